"""Weighs the signs of account mail. No single one decides, since a newsletter may be about passwords."""

import re
from collections.abc import Iterator

from inbound.extract.account import words
from inbound.extract.account.links import (
    SLUG,
    asks_to_confirm,
    is_on_senders_site,
    is_personal,
    is_title,
    text_length,
)
from inbound.mail.body.document import Anchor, Document, Look
from inbound.mail.model import Mail
from inbound.text.phrases import Words
from inbound.urls.resolve import Target, resolve

ENOUGH = 4  # points

# Longer mail is not looked at: it is something to read. With no sign in its subject, it need not be as long.
_MAX_ANCHORS = 60
_MAX_CHARACTERS = 8000
_MAX_ANCHORS_WITHOUT_SUBJECT = 15
_MAX_CHARACTERS_WITHOUT_SUBJECT = 2500
_BARE_CHARACTERS = 800
_TERSE_CHARACTERS = 250  # too few for even a teaser
_CHARACTERS_PER_POINT = 1500
_LONG_PARAGRAPH = 300  # characters
_USUAL_CODE_LENGTH = 6
_LONGEST_LABEL = 10  # words
_OPENING_LINKS = 4  # a logo and a menu may come first
_MOST_HEADLINES = 3  # that count, since shops put offers under a reset link

# Six digits or so, as 771204 or 771 204, or a mix such as K7P-2QX. Not a year, a price, an issue's
# number or a voucher such as SAVE20.
_ONE_TIME_CODE = re.compile(
    r"(?<![A-Za-z\d#№$€£/.,])(?!(?:19|20)\d\d(?!\d)|[A-Z]{3,}-?\d+\b)"
    r"(?:\d{4,8}|\d{3}[ -]\d{3}|\d(?: \d){5}|(?=[A-Z-]{0,8}\d)[A-Z\d]{3,5}-?[A-Z\d]{3,5})"
    r"(?![A-Za-z\d%]|[.,]\d)"
)
# Beside a word like `reset` a shorter code will do.
_SECRET = re.compile(
    r"(?:token|code|key)=[^&]{6}|[/=](?=[A-Za-z]*\d)(?=\d*[A-Za-z])[A-Za-z\d]{10}", re.IGNORECASE
)
_RESETTING_URL = re.compile(r"[/_?-](?:reset|passwor|recover|forgot)")
_SPELT_OUT = re.compile(r"[:：]\s*\S{6,40}$", re.MULTILINE)
_URL = re.compile(r"https?://\S+")


def points(mail: Mail, document: Document) -> int:
    subject = mail.subject or ""
    if len(document.anchors) > _MAX_ANCHORS or (length := text_length(document)) > _MAX_CHARACTERS:
        return 0
    named = _names_credentials(subject.lower())
    in_subject = named or _ONE_TIME_CODE.search(subject)
    if _opens_with_request(document, named):
        return ENOUGH
    long = length > _MAX_CHARACTERS_WITHOUT_SUBJECT or len(document.anchors) > _MAX_ANCHORS_WITHOUT_SUBJECT
    if long and not in_subject:
        return 0
    headlines = _headlines(mail, document)
    if headlines >= _MOST_HEADLINES and not in_subject:
        return 0

    text = _URL.sub("", document.visible_text).lower()
    bare = length <= _BARE_CHARACTERS and not headlines
    to_read = headlines or any(_is_story(anchor) for anchor in document.anchors)
    terse = len(text) <= _TERSE_CHARACTERS and not to_read
    if bare and not to_read and _hands_over_secret(mail, document, text, named, terse):
        return ENOUGH
    secrets = [*_code_points(subject, document), *_link_points(mail, document, bare, named)]
    sender = mail.sender.address.partition("@")[0].lower() if mail.sender else ""
    warns, from_accounts = bool(words.IGNORE.search(text)), bool(words.ACCOUNT_SENDER.search(sender))
    if not (secrets or (named and (warns or from_accounts))):
        return 0  # nothing in it to keep secret, and no notice such as "Your password was changed"
    # Some services put list headers on all their mail.
    from_list = words.LEAVING.search(text) or ((mail.list_id or mail.list_unsubscribe) and not terse)
    paragraphs = sum(len(line.text) > _LONG_PARAGRAPH and "://" not in line.text for line in document.lines)
    return (
        max(secrets, default=0)
        + (2 if named else _names_credentials(text))
        + bool(words.SHORT_LIVED.search(text))
        + warns
        + from_accounts
        + (not from_list)
        - 2 * min(headlines, _MOST_HEADLINES)
        - max(paragraphs - 1, 0)  # one may be the small print
        - length // _CHARACTERS_PER_POINT
    )


def _opens_with_request(document: Document, named: bool) -> bool:
    """Then it does not matter how many offers follow, or how much small print."""
    for anchor in document.anchors[:_OPENING_LINKS]:
        before = " ".join(line.text for line in document.lines[: anchor.first])
        if len(before) > _BARE_CHARACTERS or _is_story(anchor):
            break
        resets = _RESETTING_URL.search(anchor.href)
        if not (resets or named) or words.LEAVING.search(anchor.text.lower()):
            continue
        target = resolve(anchor.href)
        if target and resets and _signs_in(target):
            return True
        stands_alone = anchor.text and document.lines[anchor.first].text == anchor.text
        if (
            target
            and named
            and stands_alone
            and is_personal(target)
            and words.SHORT_LIVED.search(before.lower())
        ):
            return True
    return False


def _is_story(anchor: Anchor) -> bool:
    label = anchor.text.lower()
    return bool(is_title(anchor.text) or _leads_to_story(label) or SLUG.search(anchor.href.partition("?")[0]))


def _hands_over_secret(mail: Mail, document: Document, text: str, named: bool, terse: bool) -> bool:
    """A password spelt out, or a code with no word that we know. Such a mail links to no other site."""
    codes = _ONE_TIME_CODE.findall(f"{mail.subject}\n{text}") if terse else []
    gives_code = any(sum(map(str.isdecimal, code)) == _USUAL_CODE_LENGTH for code in codes)
    if not (gives_code or (codes and words.SHORT_LIVED.search(text)) or (named and _SPELT_OUT.search(text))):
        return False
    targets = filter(None, (resolve(anchor.href) for anchor in document.anchors))
    return all(target.opaque or is_on_senders_site(mail, target) for target in targets)


def _names_credentials(text: str) -> bool:
    return bool(words.CREDENTIALS.search(text)) or asks_to_confirm(text)


def _headlines(mail: Mail, document: Document) -> int:
    """Links that are a line of their own and read as a title, or that name an article on another site."""
    sender_site = mail.sender.address.rpartition("@")[2] if mail.sender else "@"
    headings: set[str] = set()
    others: set[str] = set()
    for anchor in document.anchors:
        if SLUG.search(anchor.href.partition("?")[0]) and sender_site not in anchor.href:
            headings.add(anchor.href)
        elif anchor.text and document.lines[anchor.first].text == anchor.text and is_title(anchor.text):
            (headings if anchor.look.heading else others).add(anchor.href)
    # A long label on a button reads as a title too.
    return len(headings) + max(len(others - headings) - 1, 0)


def _code_points(subject: str, document: Document) -> Iterator[int]:
    """For each code that may be one to type in."""
    announced = bool(words.CODE.search(subject.lower()))
    in_subject = _ONE_TIME_CODE.search(subject)
    if in_subject and announced:
        yield 4 if len(in_subject[0]) >= _USUAL_CODE_LENGTH or not document.anchors else 3
    before = ""
    for line in document.lines:
        if code := _ONE_TIME_CODE.search(line.text):
            set_apart, introduced = code[0] == line.text, words.CODE.search(f"{before} {line.text}".lower())
            if set_apart and in_subject and in_subject[0] == code[0] and len(code[0]) >= _USUAL_CODE_LENGTH:
                yield 5  # this needs no word that we know
            elif set_apart or introduced:
                yield 1 + set_apart + bool(introduced) + 2 * (announced or _is_request(subject.lower()))
        before = line.text


def _link_points(mail: Mail, document: Document, bare: bool, named: bool) -> Iterator[int]:
    """For each link that may hold a secret."""
    first, after_story = True, False
    for anchor in document.anchors:
        target, label = resolve(anchor.href), (anchor.text or anchor.alt or "").lower()
        if target is None or not label or words.LEAVING.search(f"{label} {target.path.lower()}"):
            continue
        after_story = after_story or _leads_to_story(anchor.text.lower())  # what follows is the footer
        if _signs_in(target):
            yield 3 + first
        elif is_personal(target) and not after_story:
            says_so = Words(label).count <= _LONGEST_LABEL and "://" not in label and _is_request(label)
            at_home = is_on_senders_site(mail, target) and not is_title(anchor.text)
            # Where we know none of the words, a mail's only call to action still looks like one.
            button = anchor.look.background not in ("", Look().background) and not is_title(anchor.text)
            stands_out = named or (first and (at_home or button))
            yield says_so * (1 + 2 * first) + (at_home or button) + 2 * (bare and stands_out)
        first = first and not (target.opaque or target.path)  # a masthead leads to the home page


def _leads_to_story(label: str) -> bool:
    is_about_passwords = is_title(label) and words.CREDENTIALS.search(label)
    return bool(words.READING.match(label) or (is_about_passwords and not words.REQUEST.search(label)))


def _is_request(label: str) -> bool:
    return bool(words.CREDENTIALS.search(label) or words.CONFIRM.search(label))


def _signs_in(target: Target) -> bool:
    if target.opaque or SLUG.search(target.path):
        return False
    address = f"{target.host.partition('.')[0]}{target.path}?{target.query}#{target.fragment}"
    return bool(words.SIGNING_IN_URL.search(address) and (_SECRET.search(address) or is_personal(target)))
