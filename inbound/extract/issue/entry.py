"""Whether an issue is itself something to read, and its entry on the list if so."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from inbound.extract.chrome.words import ACTIONS, HOUSEKEEPING, WEB_VERSION
from inbound.extract.issue.notices import ABOUT_ITSELF
from inbound.extract.issue.receipts import is_receipt
from inbound.extract.model import Link
from inbound.extract.stories.titles import without_urls
from inbound.mail.body.document import Document, Line
from inbound.mail.model import Mail
from inbound.text.phrases import IDEOGRAPH, Words
from inbound.urls.platforms import PRIVATE_POST
from inbound.urls.resolve import resolve
from inbound.urls.sites import publishes_on

MAX_SUMMARY = 300

_SHORTEST_SENTENCE = 50  # bytes; shorter lines are labels, bylines and buttons
# In words: the least text that makes a mail worth reading for itself, and the most that is only a blurb.
_SHORTEST_ESSAY = 150
_LONGEST_BLURB = 100
_MOST_OF_THE_TEXT = 0.7
_TITLE_SIZE = 22  # pixels
_SMALL_PRINT_SIZE = 12
_TITLE_LINES = 15  # a post's own title is among the first lines
_FOOTER_LINES = 10

_REPLY = re.compile(r"(?:re|aw|sv|antw|回复) ?[:：]", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class IssueEntry:
    title: str
    summary: str | None
    words: int
    url: str | None  # where the issue is on the web
    replaces: bytes | None  # the `url_hash` of the mail's link that is the issue itself


def issue_entry(mail: Mail, document: Document, links: Sequence[Link]) -> IssueEntry | None:
    """None for a plain link digest, a receipt and a private note. The caller has left out account mail."""
    articles = [link for link in links if link.kind == "article"]
    lengths = [_prose_words(line) for line in document.lines]
    prose, target = sum(lengths), resolve(mail.post_url or "")
    own = next((link for link in articles if target and link.url_hash == target.url_hash), None)
    own = own or (articles[0] if articles and _is_own_title(mail, document, articles, lengths) else None)
    if own is None:
        is_long = prose >= _SHORTEST_ESSAY
        if (articles and not _is_more_than_blurbs(prose, links)) or is_receipt(mail, document, is_long):
            return None
        if not mail.bulk and (
            _REPLY.match(mail.subject or "") or not (is_long or _offers_to_leave(document))
        ):
            return None
        own = next((link for link in articles if _is_web_copy(mail, link)), None)
    title_line = next(
        (n for n, line in enumerate(document.lines[:_TITLE_LINES]) if own and line.text == own.title), -1
    )
    heading = next((line.text for line in document.lines[:_TITLE_LINES] if line.runs[0].look.heading), None)
    return IssueEntry(
        title=(own and own.title) or mail.subject or heading or mail.publication or "Untitled",
        summary=_summary(document.lines[title_line + 1 :]),
        words=sum(count or _word_count(one.text) for count, one in zip(lengths, document.lines, strict=True)),
        url=own.url if own else target.url if target else None,
        replaces=own.url_hash if own else None,
    )


def _word_count(text: str) -> int:
    spaces = text.count(" ")
    unspaced = spaces * 12 < len(text) and not text.isascii() and IDEOGRAPH.search(text)
    return len(text) // 2 if unspaced else spaces + 1


def _prose_words(line: Line) -> int:
    text = line.text
    if len(text) < _SHORTEST_SENTENCE and (text.isascii() or len(text.encode()) < _SHORTEST_SENTENCE):
        return 0
    run = line.runs[-1]
    is_link = run.anchor is not None and len(line.runs) == 1
    return 0 if is_link or run.look.heading or run.look.size < _SMALL_PRINT_SIZE else _word_count(text)


def _is_more_than_blurbs(prose: int, links: Sequence[Link]) -> bool:
    described = [link for link in links if link.kind != "mention"]
    blurbs = sum(min(_word_count(f"{link.title} {link.summary or ''}"), _LONGEST_BLURB) for link in described)
    return prose - blurbs >= max(_SHORTEST_ESSAY, blurbs * 0.75)


def _is_own_title(mail: Mail, document: Document, articles: list[Link], lengths: list[int]) -> bool:
    """Whether the first article is the issue itself. A digest too may be named after its first article."""
    first, others = articles[0], {link.href for link in articles[1:]}
    start = next((a.first for a in document.anchors if a.href == first.href and a.text), 0)
    end = next((a.first for a in document.anchors if a.href in others and a.first > start), len(lengths))
    under_it = sum(lengths[start + 1 : end]) if sum(lengths[:start]) < _LONGEST_BLURB else 0
    title, subject = Words(first.title or "").text, Words(mail.subject or "").text
    if subject and (title in subject or subject in title) and len(title) * 2 > len(subject):
        on_platform = PRIVATE_POST.match(first.href) or (
            "/p/" in first.url and sum(lengths) >= _LONGEST_BLURB
        )
        return bool(on_platform) or under_it >= _SHORTEST_ESSAY
    is_most = under_it >= max(_SHORTEST_ESSAY * 2, sum(lengths) * _MOST_OF_THE_TEXT)
    return is_most and document.lines[start].runs[0].look.size >= _TITLE_SIZE


def _is_web_copy(mail: Mail, link: Link) -> bool:
    """A story on another site may lend the issue its title, and is still another thing to read."""
    address = mail.sender.address if mail.sender else None
    return link.title == mail.subject and (link.site is None or publishes_on(address, link.site))


def _offers_to_leave(document: Document) -> bool:
    """A forward has lost the header fields that mark a newsletter, but not its footer."""
    texts = map(Words, [line.text for line in document.lines[-_FOOTER_LINES:]])
    return any(ACTIONS.occurs_in(text) or WEB_VERSION.occurs_in(text) for text in texts)


def _summary(lines: list[Line]) -> str | None:
    """The opening sentences, past what the mail says about itself."""
    text = ""
    for line in islice(filter(_prose_words, lines), 8):
        words = Words(line.text[:200])
        if not any(table.occurs_in(words) for table in (ACTIONS, WEB_VERSION, HOUSEKEEPING, ABOUT_ITSELF)):
            text = f"{text} {without_urls(line.text[: 2 * MAX_SUMMARY]).removeprefix('* ')}".lstrip()
        if len(text) > MAX_SUMMARY // 2:
            break
    if len(text) > MAX_SUMMARY:
        return text[: max(text.rfind(" ", 0, MAX_SUMMARY), MAX_SUMMARY - 30)].rstrip() + "…"
    return text or next((line.text[:MAX_SUMMARY] for line in lines if not line.runs[0].anchor), None)
