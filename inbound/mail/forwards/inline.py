"""Finds the original in a forward, so that it is filed under its own publication."""

import re
from collections.abc import Iterator
from html import unescape
from itertools import islice, pairwise

from inbound.mail.forwards.dates import written_date
from inbound.mail.forwards.words import LABELS, MARKERS, PREFIX
from inbound.mail.headers import one_line, split_mailbox
from inbound.mail.model import Mail

# The quoted header follows the forwarder's note and signature, and is looked for no further than this.
_LEAD_CHARACTERS = 100_000
_LEAD_LINES = 100
_COVER_NOTE_CHARACTERS = 1000
_FEWEST_FIELDS = 3

_BODY_TAG = re.compile(r"<body\b[^<>]*>", re.IGNORECASE)
_TOKEN = re.compile(r"<!--.*?(?:-->|\Z)|<style\b.*?(?:</style>|\Z)|</?(\w*+)[^<>]*+>|([^<]+)", re.I | re.S)
_LINE_ENDS = frozenset({"br", "div", "p", "tr", "hr", "table", "blockquote", "h1", "h2", "h3"})
_LABELLED = re.compile(r"[>* ]*+([^:：*]{1,30})[:：][* ]*(.*)")
_KNOWN_LABEL = re.compile(rf"(?:{'|'.join(sorted(LABELS, key=len, reverse=True))}) ?[:：]", re.IGNORECASE)
# On 14/12/2026 08:00, "Weir Notes" <ed@example.org> wrote:
_ATTRIBUTION = re.compile(
    r"(?:[^\W\d]+ )?(?P<date>\D{0,30}\d.{4,40}?\d[:.]\d\d(?::\d\d)?(?: ?[AP]M)?)"
    r"(?:[^\"<]{0,20}\"|,? (?:Uhr )?(?:schrieb |schreef |skrev |heeft )?)(?P<name>[^\"<]{0,100})\"? ?"
    r"(?P<address><[^<>\s]+@[^\s]+>)[^<>:]{0,40}[:：]"
)
_TIME = re.compile(r"\d{4}.*\d:\d\d|\d:\d\d.*\d{4}")
_ON_BEHALF = re.compile(r" (?:on behalf of|im auftrag von|de la part de|en nombre de|namens) ", re.IGNORECASE)

_Line = tuple[str, int]  # its text, and where it ends in the body


def is_cover_note(mail: Mail) -> bool:
    """Whether a mail only passes on the message attached to it, and is no newsletter itself."""
    if PREFIX.match(mail.subject or ""):
        return True
    note = mail.text or " ".join(line for line, _ in _html_lines(mail.html or "", 0))
    links = "://" in note or "href" in (mail.html or "")
    return not (links or mail.list_id or mail.list_unsubscribe) and len(note) < _COVER_NOTE_CHARACTERS


def unwrap_inline(mail: Mail) -> Mail | None:
    """The message quoted in a forward, without the forwarder's note. None if there is none."""
    prefix = PREFIX.match(mail.subject or "")
    if not prefix and not _has_marker(mail):
        return None
    html, text = mail.html or "", mail.text or ""
    body = _BODY_TAG.search(html, 0, _LEAD_CHARACTERS)
    head = html[: body.end()] if body else ""
    own_subject = (mail.subject or "")[prefix.end() if prefix else 0 :]
    html_lines = list(islice(_html_lines(html, len(head)), _LEAD_LINES))
    text_lines = list(islice(_text_lines(text), _LEAD_LINES))
    in_html, html_end = _quoted_header(html_lines, own_subject)
    in_text, text_end = _quoted_header(text_lines, own_subject)
    if prefix and not (in_html or in_text):
        (in_html, html_end), (in_text, text_end) = _attribution(html_lines), _attribution(text_lines)
    if not (in_html or in_text):
        return None
    if in_html:
        html = head + html[html_end:]
    if in_text:
        quoted = text[:text_end].rpartition("\n")[2].startswith(">")
        text = text[text_end:]
        if quoted:
            text = text.replace("\n> ", "\n>").replace("\n>", "\n")
    fields = in_text | in_html  # text is wrapped, so HTML is the better witness
    senders = [*reversed(_ON_BEHALF.split(fields["from"])), in_text.get("from", "")]
    subject = fields.get("subject", own_subject)
    if own_subject.startswith(subject + " ") and not in_html:  # its last line was taken for the body
        subject = own_subject
    quoted_recipient = split_mailbox(fields.get("other", ""))
    return Mail(
        subject=subject or None,
        sender=next(filter(None, map(split_mailbox, senders)), mail.sender),
        recipient=mail.recipient,
        date=written_date(fields.get("date", "")) or mail.date,
        html=html or None,
        text=text.lstrip() or None,
        forwarded=True,
        reader_addresses=(
            *mail.reader_addresses,
            *(found.address for found in (mail.sender, quoted_recipient) if found),
        ),
    )


def _has_marker(mail: Mail) -> bool:
    """People rewrite the subject, but seldom remove the line that their mail program puts in."""
    if mail.list_id or mail.list_unsubscribe:
        return False
    opening = (mail.text or mail.html or "")[:1500].lower()
    return any(marker in opening for marker in MARKERS)


def _quoted_header(lines: list[_Line], subject: str) -> tuple[dict[str, str], int]:
    """The first run of lines like "From: …" and "Subject: …", by field, and where it ends."""
    fields: dict[str, str] = {}
    last, end = "", 0
    wrapped: list[str] = []
    for line, line_end in [(piece, place) for whole, place in lines for piece in _apart(whole)]:
        match = _LABELLED.match(line)
        name = match and (LABELS.get(match[1].strip().lower()) or _field_by_value(match[2], fields, subject))
        if match and name and (name == "other" or name not in fields):
            if wrapped:
                fields[last] = " ".join([fields[last], *wrapped])
            fields[name], last, end, wrapped = match[2], name, line_end, []
        elif fields and line.strip("> ") and len(wrapped) < 2:
            wrapped.append(line.lstrip("> "))  # part of the field above, if another field follows
        elif _is_header(fields):
            break
        else:
            fields, wrapped = {}, []
    return (fields, end) if _is_header(fields) else ({}, 0)


def _field_by_value(value: str, known: dict[str, str], subject: str) -> str | None:
    if value and value == subject:
        return "subject"
    if split_mailbox(value):
        return "other" if "from" in known else "from"
    return "date" if len(value) < 70 and _TIME.search(value) else None


def _apart(line: str) -> list[str]:
    """Yahoo runs the fields together on one line."""
    may_be_header = "@" in line and line.count(":") + line.count("：") - line.count("://") >= _FEWEST_FIELDS
    labels = _KNOWN_LABEL.finditer(line[:1000]) if may_be_header else ()
    starts = [label.start() for label in labels if not label[0][0].islower()]
    return [line[a:b] for a, b in pairwise([*starts, len(line)])] if len(starts) >= _FEWEST_FIELDS else [line]


def _attribution(lines: list[_Line]) -> tuple[dict[str, str], int]:
    """Some programs introduce a forward as they do a reply, with one sentence, which may be wrapped."""
    for (before, _), (line, end) in pairwise([("", 0), *lines]):
        sentences = (line, f"{before} {line}") if line.endswith((":", "：")) else ()
        if found := next(filter(None, (_ATTRIBUTION.fullmatch(text[:400]) for text in sentences)), None):
            return {"from": f"{found['name']} {found['address']}", "date": found["date"]}, end
    return {}, 0


def _is_header(fields: dict[str, str]) -> bool:
    return "from" in fields and ("subject" in fields or "date" in fields)


def _text_lines(text: str) -> Iterator[_Line]:
    for line in re.finditer(r".*\n?", text[:_LEAD_CHARACTERS]):
        yield one_line(line[0]) or "", line.end() - line[0].endswith("\n")


def _html_lines(html: str, start: int) -> Iterator[_Line]:
    """Lines with their place in the source, which a parsed tree does not keep."""
    pieces: list[str] = []
    for token in _TOKEN.finditer(html, start, start + _LEAD_CHARACTERS):
        if token[2]:
            pieces.append(token[2][:2000])
        elif token[1] and token[1].lower() in _LINE_ENDS:
            if line := one_line(unescape("".join(pieces)[:2000])):
                yield line, token.start()
            pieces = []
