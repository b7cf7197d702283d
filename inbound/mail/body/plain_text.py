"""A text-only mail as a Document: wrapped lines are joined, and a URL links the words before it."""

import re
from collections.abc import Iterator
from html import escape
from itertools import islice

from inbound.mail.body.document import Anchor, Document, Line, Look, Run, single_spaced, tidy
from inbound.mail.body.limits import MAX_LINES, MAX_LINKS, check, check_links, check_size

# Thai, Chinese, Japanese and Korean run on after a URL with no space.
_UNSPACED = r"\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_ENDS_URL = r"\s<>\"()\[\].,;:!?*'\u3000-\u303f\uff00-\uffef"


def _url(lead: str) -> str:
    """Brackets belong to a URL only in pairs, punctuation only inside it, unspaced text only after `lead`."""
    name = rf"(?:(?<={lead})(?![をにでかはがのよへと])[{_UNSPACED}]|(?<=/wiki/))[^{_ENDS_URL}]*+"
    piece = rf"(?:(?!/wiki/)[^{_ENDS_URL}{_UNSPACED}])++|/wiki/|\([^\s<>()]{{0,200}}\)|\[\w{{0,20}}\]"
    return rf"[sS]?://(?:[.,;:!?*']*+(?:{piece})(?:{name})?){{1,2000}}"


# A URL that such text runs into is most likely followed by more of it.
URL = rf"[hH][tT][tT][pP](?:(?<=[{_UNSPACED}]....){_url('=')}|{_url('[/=#_+-]')})"
FOOTNOTE = re.compile(rf"^[ \t]*+\[(\d{{1,4}})\]:?[ \t]++<?({URL})>?[ \t\r]*+$", re.M)

_AFTER_RULE, _AFTER_BLANK, IN_PARAGRAPH = range(3)  # values of `Line.shared_depth`

_LINK = re.compile(
    rf"\[(?P<label>[^\[\]]{{1,300}})\]\((?P<marked>{URL})\)"
    rf"|(?:[(<\[（] ?)?(?P<url>{URL})(?: ?[)>\]）])?|\[(?P<note>\d{{1,4}})\]"
)
_ONLY_URL = re.compile(rf"(?:[(<\[→⇒>-]+ ?)?{URL} ?[)>\]]?")
_RULE = re.compile(r"(?:[-=_*~#+─━═―ー＝・…■□◆◇┏┓┗┛] ?){4,200}")
_FRAMED = re.compile(r"([*=~_━-])\1{2,20} ?(\w.{0,100}?) ?\1{3,80}|#{1,2} (.+)")
_MARKED = re.compile(r"(?:#{3,6} |\*\* ?|[■□◆◇●◎★☆▣┃]++ ?|(?=【))(.+)")
_BULLET = re.compile(r"[-*•・▶►▼○] ?|\d{1,2}[.)] ")
_SENTENCE_END = re.compile(r"[a-z]{3}[.!?] |[。！？].")
_CAPITALS = re.compile(r"[A-ZА-Я]{2} .{0,20}[A-ZА-Я]{2}")
_SEPARATORS = "-–—:|/·•("
_WRAPPED_WIDTH = range(55, 81)

_LONGEST_SIGNATURE = 20
_LONGEST_LABEL = 130

_PLAIN, _ITEM, _SIGNATURE = Look(), Look(listed=True), Look(region="footer")
_TITLE, _SECTION = Look(bold=True, heading=True), Look(size=20, bold=True, heading=True)


def read_text(text: str) -> Document:
    check_size(text)
    check(text.count("\n"), MAX_LINES, "lines")
    check_links(text.count("://"))
    notes = dict(FOOTNOTE.findall(text))
    cited = _cited(FOOTNOTE.sub("", text), notes) if notes else set()
    text = FOOTNOTE.sub(lambda note: "" if note[1] in cited else note[2], text)
    document = Document(plain=True)
    for content, look, shared_depth in _unwrap(text):
        runs = _runs(content, look, notes, len(document.lines))
        document.anchors.extend(run.anchor for run in runs if run.anchor)
        check_links(len(document.anchors))
        document.lines.append(Line(single_spaced("".join(run.text for run in runs)), runs, shared_depth))
    return document


def as_html(text: str) -> str:
    """Escaped, and with its URLs linked. Line ends stay as they are."""
    pieces = [escape(piece) for piece in re.split(f"({URL})", text)]
    pieces[1::2] = [f'<a href="{url}">{url}</a>' for url in pieces[1::2]]
    return "".join(pieces)


def _cited(text: str, notes: dict[str, str]) -> set[str]:
    """Each citation becomes a link, so they are counted before any is built."""
    citations = (found[1] for found in re.finditer(r"\[(\d{1,4})\]", text) if found[1] in notes)
    numbers = list(islice(citations, MAX_LINKS + 1))
    check_links(len(numbers))
    return set(numbers)


def _unwrap(text: str) -> Iterator[tuple[str, Look, int]]:
    """Each logical line, its look, and its shared_depth."""
    lines = [tidy(line.lstrip("> ")) for line in text.split("\n")]
    long = [len(line) for line in lines if len(line) > _WRAPPED_WIDTH.start and "://" not in line]
    filled = sorted(length for length in long if length in _WRAPPED_WIDTH)
    margin = filled[len(filled) * 3 // 4] if len(filled) >= max(3, len(long) * 0.9) else None
    signature = len(lines) - lines[::-1].index("--") if "--" in lines[-_LONGEST_SIGNATURE:] else len(lines)
    pieces: list[str] = []
    look, shared_depth, gap = _PLAIN, _AFTER_RULE, _AFTER_RULE
    for number, line in enumerate(lines):
        if not line or line == "--" or _RULE.fullmatch(line):
            if (
                line
                and gap == IN_PARAGRAPH
                and len(pieces) <= 2
                and shared_depth < IN_PARAGRAPH
                and _could_be_title(pieces[-1])
            ):
                look = _SECTION if line[0] in "=━═" else _TITLE  # underlined
            gap = _AFTER_RULE if line else min(gap, _AFTER_BLANK)
        elif gap == IN_PARAGRAPH and _continues(pieces[-1], line, margin):
            pieces.append(line)
        else:
            if pieces:
                yield " ".join(pieces), look, shared_depth
            line, look = _dress(line) if number < signature else (line, _SIGNATURE)
            pieces, shared_depth, gap = [line], gap, IN_PARAGRAPH
    if pieces:
        yield " ".join(pieces), look, shared_depth


def _dress(line: str) -> tuple[str, Look]:
    """The look that a line's typed ornaments stand for, and the line without them."""
    if framed := _FRAMED.fullmatch(line):
        return framed[2] or framed[3], _SECTION
    if marked := _MARKED.fullmatch(line):
        return marked[1].rstrip("*#■□◆◇★☆ ") or line, _TITLE
    if line.isupper() and line.count(" ") and _could_be_title(line) and _CAPITALS.search(line):
        return line, _TITLE
    return line, _ITEM if _BULLET.match(line) else _PLAIN


def _could_be_title(line: str) -> bool:
    return "://" not in line and line[-1] not in ".。,"


def _continues(previous: str, line: str, margin: int | None) -> bool:
    """`margin` is the width at which the mail was wrapped, if it was."""
    if _ONLY_URL.fullmatch(line):
        bracketed = line[0] == "(" or (
            line[0] == "<" and previous[-1] != "." and len(previous) <= _LONGEST_LABEL
        )
        return "://" not in previous and (bracketed or previous[-1] in ":：(")
    if line.startswith(("( http", "(http", ")", "— ", "– ")):
        return True
    if (
        margin is None
        or len(previous) not in _WRAPPED_WIDTH
        or _BULLET.match(line)
        or _ONLY_URL.fullmatch(previous)
    ):
        return False
    if previous.isupper() != line.isupper():
        return False
    overflowed = len(previous) + len(line.partition(" ")[0]) >= margin
    return line[0].islower() or (overflowed and previous[-1] not in ".!?…")


def _runs(content: str, look: Look, notes: dict[str, str], index: int) -> list[Run]:
    runs: list[Run] = []
    position = 0
    for link in _LINK.finditer(content) if "://" in content or notes else ():
        href = link["marked"] or link["url"] or notes.get(link["note"])
        if not href:
            continue
        before, label = content[position : link.start()], link["label"]
        position = link.end()
        after = content[position : position + 3].strip()
        if not label and _is_label(before, "" if look.listed and after == "." else after):
            before, label = "", before.strip(" :：-–—|→>")
        label = (label or "").strip() or href
        if before.strip():
            runs.append(Run(before, look, None))
        runs.append(Run(label, look, Anchor(href, look, index, index, label)))
    if content[position:].strip():
        runs.append(Run(content[position:], look, None))
    return runs


def _is_label(before: str, after: str) -> bool:
    """Whether the words before a URL name it, and are not a sentence that runs on around it."""
    return (
        len(before) <= _LONGEST_LABEL
        and any(map(str.isalpha, before))
        and (not after or after[0] in _SEPARATORS or after.startswith("by"))
        and not _SENTENCE_END.search(before.rstrip())
    )
