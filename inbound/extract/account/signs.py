"""Counts the signs of account mail. No single one decides, since a newsletter may be about passwords."""

import re
from collections.abc import Iterator

from inbound.extract.account import words
from inbound.extract.account.links import (
    SLUG,
    asks_to_confirm,
    is_button,
    is_headline,
    is_on_senders_site,
    is_personal,
    is_web_version,
)
from inbound.extract.account.opening import URL, Opening, read_opening
from inbound.mail.body.document import Anchor, Document, Line
from inbound.mail.model import Mail
from inbound.urls.resolve import Target, resolve

_ENOUGH = 3  # points
_MAX_ANCHORS = 60  # a mail with more is something to read
_FEW_ANCHORS = 15  # with more, a mail of few words may be all pictures and offers
_OPENING_CHARACTERS = 800  # the request comes first, whatever offers and small print follow
_MAX_CHARACTERS = 8000  # small print aside; a mail with more is something to read
_MAX_UNANNOUNCED = 4500  # the same, where the subject gives no sign
_CHARACTERS_PER_POINT = 1500
_SMALL_PRINT_SIZE = 12  # pixels
_LONGEST_ADDRESS = 100  # characters; less text than this may be the sender's postal address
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
_DIGIT = re.compile(r"\d")
_SPELT_OUT_PASSWORD = re.compile(r"(?:[:：]|password is)\s*(?=\S{0,39}\d)\S{6,40}$", re.MULTILINE)


def holds_secret(mail: Mail, document: Document) -> bool:
    """A link that signs the reader in, or a code to type. A notice about the account counts too."""
    if len(document.anchors) > _MAX_ANCHORS or (length := _length(document.lines)) > _MAX_CHARACTERS:
        return False
    subject = (mail.subject or "").lower()
    named = bool(words.CREDENTIALS.search(subject)) or asks_to_confirm(subject)
    is_announced = named or bool(words.CODE.search(subject))
    if length > _MAX_UNANNOUNCED and not is_announced:
        return False
    opening = read_opening(document, _MAX_CHARACTERS if is_announced else _OPENING_CHARACTERS, is_announced)
    written = "\n".join([mail.subject or "", *opening.prose.values()])
    is_brief = length <= _OPENING_CHARACTERS and not opening.has_stories
    secrets = list(_link_points(mail, document, opening, is_brief, named))
    stories = bool(opening.story) + opening.has_stories
    if (code := _code_points(written)) > stories:
        is_bare = is_brief and len(document.anchors) <= _FEW_ANCHORS
        secrets.append(code + is_bare + (not document.anchors) - stories - 1)
    may_be_notice = named and is_brief and not stories
    if not (secrets or may_be_notice):
        return False

    text, sender = written.lower(), mail.sender.address.partition("@")[0].lower() if mail.sender else ""
    warnings = bool(words.IGNORE.search(text)) + bool(words.ACCOUNT_SENDER.search(sender))
    points = max(secrets, default=0) + warnings + 2 * named
    points -= _offers_to_leave(document) + length // _CHARACTERS_PER_POINT
    signs = [words.ABOUT_LINK, words.ABOUT_ACCESS, words.SHORT_LIVED, *([] if named else [words.CREDENTIALS])]
    while signs and points + len(signs) >= _ENOUGH:  # the last are slow, and seldom needed
        points += bool(signs.pop(0).search(text))
    return points >= _ENOUGH and bool(secrets or warnings)


def _length(lines: list[Line]) -> int:
    text = "\n".join([line.text for line in lines if line.runs[0].look.size >= _SMALL_PRINT_SIZE])
    return len(URL.sub("", text) if "://" in text else text)


def _offers_to_leave(document: Document) -> bool:
    """Not by list headers, which some services put on all their mail."""
    return bool(words.LEAVING.search(" ".join(line.text for line in document.lines[-_FOOTER_LINES:]).lower()))


def _code_points(opening: str) -> int:
    """For the likeliest code in the subject and the opening lines, or 0 if there is none."""
    lines = list(filter(_DIGIT.search, opening.splitlines()))
    text = "\n".join(lines).lower()
    gives_password = _SPELT_OUT_PASSWORD.search(text) and words.CREDENTIALS.search(opening.lower())
    found = [3] if gives_password or _BACKUP_CODES.search(text) else []
    for line in lines:
        if code := _ONE_TIME_CODE.search(line):
            set_apart = code[0] == re.split("[:：]", line)[-1].strip()
            found.append(1 + set_apart + (sum(map(str.isdecimal, code[0])) == _USUAL_CODE_DIGITS))
    return max(found) + bool(words.CODE.search(opening.lower())) if found else 0


def _link_points(
    mail: Mail, document: Document, opening: Opening, is_brief: bool, named: bool
) -> Iterator[int]:
    """For each link that may have been made for this reader alone."""
    is_first = True
    for anchor in filter(None, [*opening.anchors, opening.story]):
        label, above = (
            (anchor.text or anchor.alt or "").lower(),
            opening.prose.get(anchor.first - 1, "").lower(),
        )
        if anchor is opening.story and not (is_brief or words.ABOUT_LINK.search(above)):
            return
        if not (label and (target := resolve(anchor.href))) or is_web_version(label):
            continue
        points, stands_alone = _address_points(target), document.lines[anchor.first].text == anchor.text
        if not (points or is_personal(target)) or words.LEAVING.search(f"{label} {target.path.lower()}"):
            continue
        says_so = _says_so(label, above)
        is_introduced = min(opening.prose, default=len(document.lines)) <= anchor.first
        if anchor is opening.story:
            # A button may have a long label, or say "Read on". Then the rest of the mail has to tell.
            is_topic = anchor.text == mail.subject or words.CREDENTIALS.search(label) or is_headline(anchor)
            if stands_alone and not is_topic:
                yield points + (is_brief and not words.READING.match(label)) + says_so
        elif points < _ENOUGH and not (named and is_brief) and _is_masthead(document, opening, anchor):
            if is_introduced or points or says_so:
                yield says_so and is_introduced
        elif points or is_brief or stands_alone:
            is_call = is_first and is_brief and (named or points > 0 or len(document.anchors) <= _FEW_ANCHORS)
            stands_out = is_call and _stands_out(mail, document, anchor, target)
            yield points + says_so + 2 * is_call + stands_out
            is_first = is_first and not (is_introduced and anchor.text)  # a logo and a menu do not count


def _says_so(label: str, above: str) -> bool:
    """Whether a link is said to sign in or confirm, by its label or by the paragraph above it."""
    if "://" not in label and (words.CREDENTIALS.search(label) or words.CONFIRM.search(label)):
        return True
    return bool(words.ABOUT_LINK.search(above) and words.CREDENTIALS.search(above))


def _is_masthead(document: Document, opening: Opening, anchor: Anchor) -> bool:
    """A request leads up to its link. A newsletter's "Sign in" stands above what there is to read."""
    above = sum(len(text) for number, text in opening.prose.items() if number <= anchor.first)
    below = sum(map(len, opening.prose.values())) - above
    has_text = opening.story is not None or below > max(above, _LONGEST_ADDRESS)
    return has_text and (not above or _offers_to_leave(document))


def _stands_out(mail: Mail, document: Document, anchor: Anchor, target: Target) -> bool:
    """Where we know none of the words, a mail's only call to action still looks like one."""
    if not (is_button(anchor) or is_on_senders_site(mail, target)):
        return False
    return not words.KNOWN_LANGUAGE.search(f"{mail.subject} {document.visible_text}".lower())


def _address_points(target: Target) -> int:
    address = f"/{target.host.partition('.')[0]}{target.path}?{target.query}#{target.fragment}"
    if target.opaque or SLUG.search(target.path) or not (words.SECRET.search(address) or is_personal(target)):
        return 0
    if words.RESETTING_URL.search(address):
        return _ENOUGH + 1
    return 2 if words.SIGNING_IN_URL.search(address) else "token=" in address.lower()
