"""What a mail's layout stands for: real tables among the layout ones, paragraphs, lists and headings."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

from inbound.mail.body.blocks import Block, Container, Span

_LONGEST_HEADING = 200
_LONGEST_CELL = 60  # on average, in a table of data that has no header cells
_HEADING_STEP = 3  # pixels above the body's size at which a line is a heading
_TABLE_TAGS = ("table", "tr", "td", "th")
_MARKER = re.compile(r"\W{1,2}|\d{1,2}[.)]?")  # a bullet or number in a cell of its own
_BULLET = re.compile(r"\s*(?:[•·▪◦・]\s*|[-*]\s+)(?=\S|$)")


def structured(blocks: list[Block]) -> list[Block]:
    paragraphs = [paragraph for block in _flatten_layout(blocks) for paragraph in _paragraphs(block)]
    _find_headings(paragraphs)
    _find_lists(paragraphs)
    return paragraphs


def in_table(block: Block) -> bool:
    return any(container.tag == "table" for container in block.containers)


def body_size(blocks: list[Block]) -> float:
    sizes: Counter[float] = Counter()
    for block in blocks:
        for span in block.spans:
            sizes[span.look.size] += len(span.text)
    return max(sizes, key=sizes.__getitem__, default=16.0)


def _flatten_layout(blocks: list[Block]) -> Iterator[Block]:
    tables: dict[Container, dict[Container, dict[Container, list[Block]]]] = defaultdict(dict)
    for block in blocks:
        if len(place := _place(block)) == 3:
            tables[place[0]].setdefault(place[1], {}).setdefault(place[2], []).append(block)
    data = {table for table, rows in tables.items() if _is_data(table, list(rows.values()))}
    marker: list[Span] = []
    for block in blocks:
        place = _place(block)
        if len(place) == 3 and place[0] in data:
            yield block
        elif len(place) == 3 and not marker and _is_marker(block, tables[place[0]][place[1]]):
            marker = [replace(block.spans[0], text=f"{block.text} ")]
        elif block.spans or block.tag == "hr":
            outside = tuple(container for container in block.containers if container not in place)
            yield Block(block.tag, marker + block.spans, outside)
            marker = []


def _place(block: Block) -> list[Container]:
    return [container for container in block.containers if container.tag in _TABLE_TAGS]


def _is_marker(block: Block, row: dict[Container, list[Block]]) -> bool:
    return 1 < len(row) <= 3 and next(iter(row.values()))[-1] is block and bool(_MARKER.fullmatch(block.text))


def _is_data(table: Container, rows: list[dict[Container, list[Block]]]) -> bool:
    wide = [row for row in rows if len(row) > 1]
    if table.holds_table or len(wide) < max(2, len(rows) - 2):
        return False
    texts = [[" ".join(block.text for block in cell).strip() for cell in row.values()] for row in wide]
    filled = [text for row in texts for text in row if text]
    if sum(sum(map(bool, row)) > 1 for row in texts) < 2:
        return False
    if table.attributes.get("role") != "presentation" and all(cell.tag == "th" for cell in wide[0]):
        return all(cell.tag == "td" for cell in list(wide[-1])[1:])  # some templates lay out with th alone
    bulleted = all(len(row) == 2 and _MARKER.fullmatch(row[0]) for row in texts)
    regular = len({len(row) for row in wide}) == 1 and len(filled) * 3 >= len(wide) * len(wide[0]) * 2
    return regular and not bulleted and sum(map(len, filled)) <= _LONGEST_CELL * len(filled)


def _paragraphs(block: Block) -> Iterator[Block]:
    """Two line breaks in a row end a paragraph, and so does one where the size of the text changes."""
    if block.tag in ("pre", "hr") or not block.spans:
        yield block
        return
    spans: list[Span] = []
    blanks: list[Span] = []
    for span in block.spans:
        if span.picture is None and span.text.isspace():
            blanks.append(span)
            continue
        breaks = [blank for blank in blanks if blank.text == "\n"]
        if (
            spans
            and breaks
            and (len(breaks) > 1 or abs(spans[-1].look.size - span.look.size) >= _HEADING_STEP)
        ):
            yield replace(block, spans=spans)
            spans = []
        spans += [*(breaks or blanks[:1]), span] if spans else [span]
        blanks = []
    yield replace(block, spans=spans)


def _find_headings(blocks: list[Block]) -> None:
    """Mail styles its headings more often than it tags them. The page's own title is the one h1."""
    body = body_size(blocks)
    headings: list[tuple[Block, float]] = []
    for block in blocks:
        if block.tag in ("pre", "hr"):
            continue
        sizes = [span.look.size for span in block.spans if span.picture is None and span.text.strip()]
        size, text = min(sizes, default=0), block.text
        styled = size >= body + _HEADING_STEP and not block.containers and not text.endswith((".", ","))
        if (block.tag != "p" or styled) and 0 < len(text) <= _LONGEST_HEADING and not in_table(block):
            headings.append((block, size))
        block.tag = "p"
    largest = sorted({size for _, size in headings}, reverse=True)
    uses = Counter(size for _, size in headings)
    levels, level = {}, 2
    for size in largest:
        levels[size] = min(level, 4)
        level += uses[size] > 1 or level == 2
    for block, size in headings:
        block.tag = f"h{levels[size]}"


def _find_lists(blocks: list[Block]) -> None:
    """Paragraphs with typed bullets."""
    bulleted = None
    for block in blocks:
        bullet = _BULLET.match(block.spans[0].text) if block.spans and block.tag == "p" else None
        if (
            bullet
            and not block.containers
            and len(block.text) > 2
            and all(s.text != "\n" for s in block.spans)
        ):
            bulleted = bulleted or Container("ul")
            block.containers = (bulleted, Container("li"))
            block.spans[0] = replace(block.spans[0], text=block.spans[0].text[bullet.end() :])
        else:
            bulleted = None
