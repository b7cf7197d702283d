"""Everything that is read from a mail's bytes. Pure, and run in the parser process."""

from collections.abc import Generator
from dataclasses import dataclass, replace
from hashlib import sha256
from typing import cast

from inbound.extract.account import Action, confirmation_links, is_account_mail
from inbound.extract.authors import attribute
from inbound.extract.issue.entry import IssueEntry, issue_entry
from inbound.extract.links import extract_links
from inbound.extract.model import Link
from inbound.library.reader import reader_addresses, without_reader
from inbound.library.write.model import Contents
from inbound.mail.body.document import Document
from inbound.mail.body.read import Parser, read_document
from inbound.mail.body.unsubscribe import unsubscribe_link
from inbound.mail.model import LARGE_MAIL_BYTES, Address, Mail
from inbound.mail.parse import parse_mail
from inbound.text.clean import may_have_tags, without_tags
from inbound.trust.screening.evidence import Evidence, gather_evidence
from inbound.urls.resolve import resolve

WORDS_A_MINUTE = 230


@dataclass(frozen=True)  # with slots it would be slow to pickle
class Reading:
    mail: Mail  # without its bodies
    contents: Contents
    evidence: Evidence


def read(raw: bytes, parser: Parser, with_text: bool = False) -> Reading:
    steps = read_in_steps(raw, parser, with_text)
    try:
        while True:
            next(steps)
    except StopIteration as end:
        return cast(Reading, end.value)


def read_in_steps(raw: bytes, parser: Parser, with_text: bool) -> Generator[None, None, Reading]:
    """Mails that take each step together find its code in the CPU's cache."""
    pause = [None] if len(raw) <= LARGE_MAIL_BYTES else []  # large ones must not be in memory together
    mail = parse_mail(raw)
    yield from pause
    document = read_document(mail, parser)
    yield from pause
    # Only the evidence keeps tag characters: all the rest may be passed on to an assistant.
    heading, evidence = _heading(mail), gather_evidence(mail, document, with_text)
    yield from pause
    actions = tuple(Action(without_tags(one.text), one.href) for one in confirmation_links(mail, document))
    if is_account_mail(mail, document, actions):
        return Reading(heading, Contents(confirmation_links=actions, account=True), evidence)
    yield from pause
    links = extract_links(mail, document, actions)
    yield from pause
    return Reading(heading, _contents(mail, document, links, actions), evidence)


def _contents(mail: Mail, document: Document, links: list[Link], actions: tuple[Action, ...]) -> Contents:
    minutes = None
    if entry := issue_entry(mail, document, links):
        own = _own_link(mail, document, entry, links)
        links = [own, *(link for link in links if link.url_hash != own.url_hash)]
        minutes = max(1, round(entry.words / WORDS_A_MINUTE))
    addresses = reader_addresses(mail)
    has_header = any(url.startswith("http") for url in mail.list_unsubscribe)
    return Contents(
        links=tuple(_cleaned(link, addresses) for link in links),
        reading_minutes=minutes,
        confirmation_links=actions,
        unsubscribe_url=None if has_header else unsubscribe_link(document),
    )


def _own_link(mail: Mail, document: Document, entry: IssueEntry, links: list[Link]) -> Link:
    """The issue itself, as a link. It has no href unless the mail links to it."""
    if own := next((link for link in links if link.url_hash == entry.replaces), None):
        return own._replace(kind="article", title=entry.title, summary=entry.summary or own.summary)
    if target := resolve(entry.url or ""):
        author = attribute(target, None)
        return Link(
            target.url,
            target.url_hash,
            "",
            target.site,
            "article",
            entry.title,
            entry.summary,
            author,
        )
    # With no web address it is known by what it says, so that a second copy is no second entry.
    said = f"{mail.sender and mail.sender.address}\n{entry.title}\n{document.visible_text}"
    return Link("", sha256(said.encode()).digest(), "", None, "article", entry.title, entry.summary, None)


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
