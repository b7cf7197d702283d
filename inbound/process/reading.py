"""Everything that is read from a mail's bytes. Pure, and run in the parser process."""

from dataclasses import dataclass, replace
from typing import Literal

from inbound.extract.account import Action, confirmation_links, is_account_mail
from inbound.extract.links import extract_links
from inbound.extract.model import Link
from inbound.library.reader import reader_addresses, without_reader
from inbound.library.write.model import Contents
from inbound.mail.body.document import Document
from inbound.mail.body.read import read_document
from inbound.mail.body.unsubscribe import unsubscribe_link
from inbound.mail.model import Address, Mail
from inbound.mail.parse import parse_mail
from inbound.text.clean import may_have_tags, without_tags
from inbound.trust.screening.evidence import Evidence, gather_evidence


@dataclass(frozen=True)  # with slots it would be slow to pickle
class Reading:
    mail: Mail  # without its bodies
    contents: Contents
    evidence: Evidence


def read(raw: bytes, parser: Literal["html5lib", "lexbor"], with_text: bool = False) -> Reading:
    mail = parse_mail(raw)
    document = read_document(mail, parser)
    # Only the evidence keeps tag characters: all the rest may be passed on to an assistant.
    return Reading(_heading(mail), _contents(mail, document), gather_evidence(mail, document, with_text))


def _contents(mail: Mail, document: Document) -> Contents:
    actions = tuple(Action(without_tags(one.text), one.href) for one in confirmation_links(mail, document))
    if is_account_mail(mail, document):
        return Contents(confirmation_links=actions, account=True)
    links, minutes = extract_links(mail, document), None
    addresses = reader_addresses(mail)
    has_header = any(url.startswith("http") for url in mail.list_unsubscribe)
    return Contents(
        links=tuple(_cleaned(link, addresses) for link in links),
        reading_minutes=minutes,
        confirmation_links=actions,
        unsubscribe_url=None if has_header else unsubscribe_link(document),
    )


def _cleaned(link: Link, addresses: list[str]) -> Link:
    author = link.author
    words = f"{link.title}{link.summary}{author and author.name}"
    if "@" not in words and not may_have_tags(words):
        return link
    return link._replace(
        title=without_reader(_untagged(link.title), addresses),
        summary=without_reader(_untagged(link.summary), addresses),
        author=author and author._replace(key=without_tags(author.key), name=_untagged(author.name)),
    )


def _heading(mail: Mail) -> Mail:
    return replace(
        mail,
        subject=_untagged(mail.subject),
        sender=mail.sender and Address(_untagged(mail.sender.name), mail.sender.address),
        recipient=_untagged(mail.recipient),
        list_id=_untagged(mail.list_id),
        list_name=_untagged(mail.list_name),
        html=None,
        text=None,
    )


def _untagged(text: str | None) -> str | None:
    return without_tags(text or "") or None
