"""Whether a mail offers its own link to unsubscribe: the mark of a newsletter without list headers."""

import html
import re

from inbound.mail import headers
from inbound.mail.body.unsubscribe import LEAVING
from inbound.mail.parse import parse_mail

MAX_BYTES = 1024 * 1024  # the text comes before any attachment
# "To unsubscribe, click here": how far, within one sentence, the words may stand from the link's address.
CHARACTERS_BEFORE = 100
CHARACTERS_AFTER = 60

_ANSWER_OR_FORWARD = re.compile(
    r"(?:\[[^\]]*\] ?)?(?:re|fwd?|aw|wg|tr|rv|enc|res|sv|vs|vb|antw|doorst|odp|pd|r|i"
    r"|отв|回复|答复|转发|轉寄|転送|전달) ?[:：]",
    re.IGNORECASE,
)
_PROGRAM_FIELDS = ("user-agent", "x-mailer", "message-id")
_MAIL_PROGRAM = re.compile(
    r"thunderbird|apple mail|ip(?:hone|ad) mail|outlook|roundcube|mutt|evolution|@mail\.gmail\.com", re.I
)
_PERSONAL_ADDRESS = re.compile(
    r"@(?:gmail|googlemail|outlook|hotmail|live|msn|yahoo|aol|icloud|me|proton(?:mail)?|pm|fastmail|gmx|web"
    r"|posteo|orange|yandex|mail|qq|163|naver)(?:\.com?)?\.[a-z]{2,3}$"
)

# A few patterns and no HTML parser: this reads every private mail of an archive, outside the sandbox.
_QUOTED_FROM_HERE = re.compile(r"<blockquote[^<>]{0,200}cite|gmail_quote|yahoo_quoted|divRplyFwdMsg", re.I)
_QUOTED_LINE = re.compile(r"^>.*", re.MULTILINE)
_ANCHOR = re.compile(r"""<a\s[^<>]{0,2000}?href\s*+=\s*+["']?([^\s"'<>]++)[^<>]{0,2000}+>""", re.IGNORECASE)
_BLOCK_END = re.compile(r"</(?:p|div|li|tr|h\d)>", re.IGNORECASE)
_TAG = re.compile(r"<[^<>]*+>")
_SENTENCE_END = re.compile(r"[.?!] ")
_LINK = re.compile(r"(?:https?://|mailto:)\S++")


def offers_to_unsubscribe(raw: bytes, header: headers.Header) -> bool:
    if _written_by_hand(header):
        return False
    try:
        mail = parse_mail(raw[:MAX_BYTES])
    except Exception:  # whatever is wrong with one private mail must not stop those behind it
        return False
    if mail.forwarded:
        return False
    text = _as_text(mail.html) if mail.html else _QUOTED_LINE.sub("", mail.text or "")
    return any(
        LEAVING.search(sentence, max(0, link.start() - CHARACTERS_BEFORE), link.end() + CHARACTERS_AFTER)
        for sentence in _SENTENCE_END.split(" ".join(text.lower().split()))
        for link in _LINK.finditer(sentence)
    )


def _written_by_hand(header: headers.Header) -> bool:
    """A friend who forwards, answers or mentions a newsletter passes on its unsubscribe link too."""
    sender = headers.mailbox(header.get("from"))
    return bool(
        header.all("in-reply-to")
        or header.all("references")
        or _ANSWER_OR_FORWARD.match(headers.text(header.get("subject")) or "")
        or _MAIL_PROGRAM.search(" ".join(header.get(name) for name in _PROGRAM_FIELDS))
        or (sender and _PERSONAL_ADDRESS.search(sender.address))
    )


def _as_text(markup: str) -> str:
    """With each link's address before its words, and a # after it lest a final ? end the sentence."""
    own = _QUOTED_FROM_HERE.split(markup, maxsplit=1)[0]
    return html.unescape(_TAG.sub(" ", _BLOCK_END.sub(" . ", _ANCHOR.sub(r" \1# ", own))))
