"""Counts the signs of account mail. No single one decides, since a newsletter may be about passwords."""

import re
from collections.abc import Iterator

from inbound.extract.account import words
from inbound.extract.account.links import (
    SLUG,
    asks_to_confirm,
    is_headline,
    is_on_senders_site,
    is_personal,
    is_title,
)
from inbound.extract.chrome.words import WEB_VERSION
from inbound.mail.body.document import Anchor, Document, Line, Look
from inbound.mail.model import Mail
from inbound.text.phrases import Words
from inbound.urls.resolve import Target, resolve

_ENOUGH = 3  # points
_MAX_ANCHORS = 60  # a mail with more is something to read
_FEW_ANCHORS = 15  # with more, or with headlines, only a subject or a reset link makes a mail worth a look
_OPENING_LINKS = 4  # a logo and a menu may come first
_OPENING_CHARACTERS = 800  # the request comes first, whatever offers and small print follow
_MAX_CHARACTERS = 8000  # small print aside; a mail with more is something to read
_CHARACTERS_PER_POINT = 1500
_SMALL_PRINT_SIZE = 12  # pixels
_PATH_CHARACTERS = 120  # past these an address is mostly its code
_FOOTER_LINES = 10
_USUAL_CODE_DIGITS = 6

# Six digits or so, as 771204 or 771 204, or a mix such as K7P-2QX. Not a year, a price, an issue's
# number or a voucher such as SAVE20.
_ONE_TIME_CODE = re.compile(
    r"(?<![A-Za-z\d#№$€£/.,])(?!(?:19|20)\d\d(?!\d)|[A-Z]{3,}-?\d+\b)"
    r"(?:\d{4,8}|\d{3}[ -]\d{3}|\d(?: \d){5}|(?=[A-Z-]{0,8}\d)[A-Z\d]{3,5}-?[A-Z\d]{3,5})"
    r"(?![A-Za-z\d%]|[.,]\d)"
)
_BACKUP_CODES = re.compile(
    r"(?:\b(?=[a-z-]{0,8}\d)(?!(?:(?:19|20)\d\d\b.?){2})"  # not a run of years
    r"(?:[a-z\d]{4,6}[ -]?){2,4}\b[\s,]*(?:\d\d?[.)]\s)?){3}"
)
_SPELT_OUT_PASSWORD = re.compile(r"(?:[:：]|password is)\s*(?=\S*\d)\S{6,40}$", re.MULTILINE)
_URL = re.compile(r"https?://\S+")


def holds_secret(mail: Mail, document: Document) -> bool:
    """A link that signs the reader in, or a code to type. A notice about the account counts too."""
    if len(document.anchors) > _MAX_ANCHORS:
        return False
    subject = (mail.subject or "").lower()
    named = bool(words.CREDENTIALS.search(subject)) or asks_to_confirm(subject)
    is_announced = named or (
        words.CODE.search(subject) and _ONE_TIME_CODE.search(f"{subject}\n{document.visible_text}")
    )
    is_full = len(document.anchors) > _FEW_ANCHORS or sum(map(is_headline, document.anchors)) > 1
    if is_full and not is_announced:
        addresses = (anchor.href[:_PATH_CHARACTERS] for anchor in document.anchors[:_OPENING_LINKS])
        if not any(map(words.RESETTING_URL.search, addresses)):
            return False

    length = sum(_length(line) for line in document.lines if not _is_small_print(line))
    if length > _MAX_CHARACTERS:
        return False

    lines = list(_opening(document, _MAX_CHARACTERS if is_announced else _OPENING_CHARACTERS))
    anchors = [anchor for anchor in document.anchors if anchor.first < len(lines)]
    opening = _URL.sub("", "\n".join([mail.subject or "", *(line.text for line in lines)]))
    stories = min(len({anchor.href for anchor in anchors if _is_story(anchor)}), 2)
    is_brief = length <= _OPENING_CHARACTERS and not any(map(is_headline, anchors))
    secrets = list(_link_points(mail, document, anchors, is_brief and stories < 2))
    if (code := _code_points(opening, named)) > stories:
        secrets.append(code + is_brief + (not document.anchors) - stories - 1)
    may_be_notice = named and is_brief and not stories
    if not (secrets or may_be_notice):
        return False

    text, sender = opening.lower(), mail.sender.address.partition("@")[0].lower() if mail.sender else ""
    warnings = bool(words.IGNORE.search(text)) + bool(words.ACCOUNT_SENDER.search(sender))
    footer = " ".join(line.text for line in document.lines[-_FOOTER_LINES:]).lower()
    points = (
        max(secrets, default=0)
        + (2 if named else bool(words.CREDENTIALS.search(text)))
        + sum(bool(sign.search(text)) for sign in (words.SHORT_LIVED, words.ABOUT_LINK, words.ABOUT_ACCESS))
        + warnings
        - bool(words.LEAVING.search(footer))  # not list headers, which some services put on all their mail
        - length // _CHARACTERS_PER_POINT
    )
    return points >= _ENOUGH and bool(secrets or warnings)


def _opening(document: Document, room: int) -> Iterator[Line]:
    for line in document.lines:
        if room < 0:
            return
        yield line
        room -= _length(line)


def _length(line: Line) -> int:
    return len(_URL.sub("", line.text) if "://" in line.text else line.text)


def _is_small_print(line: Line) -> bool:
    return line.runs[0].look.size < _SMALL_PRINT_SIZE


def _code_points(opening: str, named: bool) -> int:
    """For the likeliest code in the subject and the opening lines, or 0 if there is none."""
    text = opening.lower()
    gives_password = _SPELT_OUT_PASSWORD.search(text) and (named or words.CREDENTIALS.search(text))
    found = [3] if gives_password or _BACKUP_CODES.search(text) else []
    for line in opening.splitlines():
        if code := _ONE_TIME_CODE.search(line):
            set_apart = code[0] == re.split("[:：]", line)[-1].strip()
            found.append(1 + set_apart + (sum(map(str.isdecimal, code[0])) == _USUAL_CODE_DIGITS))
    return max(found) + bool(words.CODE.search(text)) if found else 0


def _link_points(mail: Mail, document: Document, anchors: list[Anchor], is_brief: bool) -> Iterator[int]:
    """For each link, up to the first story, that may have been made for this reader alone."""
    is_first = True
    is_foreign = is_brief and not words.KNOWN_LANGUAGE.search(
        f"{mail.subject} {document.visible_text}".lower()
    )
    for anchor in anchors:
        target, label = resolve(anchor.href), (anchor.text or anchor.alt or "").lower()
        if not (target and label) or words.LEAVING.search(f"{label} {target.path.lower()}"):
            continue
        if WEB_VERSION.occurs_in(Words(label)):
            continue
        points, stands_alone = _address_points(target), document.lines[anchor.first].text == anchor.text
        if _is_story(anchor):
            # A button may have a long label, or say "Read on". Then the rest of the mail has to tell.
            is_topic = anchor.text == mail.subject or words.CREDENTIALS.search(label)
            if is_brief and stands_alone and is_personal(target) and not is_topic:
                yield points + (not words.READING.match(label))
            return
        if not (points or is_personal(target)):
            continue
        if points or is_brief or (stands_alone and anchor.first):
            # Where we know none of the words, a mail's only call to action still looks like one.
            is_button = anchor.look.background not in ("", Look().background)
            stands_out = is_foreign and (is_button or is_on_senders_site(mail, target))
            says_so = "://" not in label and (words.CREDENTIALS.search(label) or words.CONFIRM.search(label))
            yield points + is_first * (bool(says_so) + is_brief * (2 + stands_out))
        is_first = False


def _is_story(anchor: Anchor) -> bool:
    label = anchor.text.lower()
    is_request = words.CREDENTIALS.search(label) and words.REQUEST.search(label)
    if words.READING.match(label) or SLUG.search(anchor.href.partition("?")[0]):
        return True
    return is_title(anchor.text) and not (is_request or words.RESETTING_URL.search(anchor.href))


def _address_points(target: Target) -> int:
    address = f"/{target.host.partition('.')[0]}{target.path}?{target.query}#{target.fragment}"
    if target.opaque or SLUG.search(target.path) or not (words.SECRET.search(address) or is_personal(target)):
        return 0
    if words.RESETTING_URL.search(address):
        return _ENOUGH + 1
    return 2 if words.SIGNING_IN_URL.search(address) else "token=" in address.lower()
