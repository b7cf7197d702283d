"""What one mail yields, with no database and no network."""

import sys
from dataclasses import dataclass
from typing import BinaryIO

import click

from inbound.cli.output import print_json, print_table
from inbound.errors import PermanentFailure
from inbound.extract.account import confirmation_links, is_account_mail
from inbound.extract.links import find_roles
from inbound.extract.model import Link
from inbound.extract.roles import Dropped, Story
from inbound.intake.archives.formats import File, Refused, read_file, why_not_mail
from inbound.intake.archives.mbox import is_mbox, split_mbox
from inbound.mail.body.document import Document
from inbound.mail.body.read import read_document
from inbound.mail.model import Mail
from inbound.mail.parse import parse_mail
from inbound.process.reading import read
from inbound.settings import load_settings
from inbound.text.clean import printable


@dataclass(frozen=True, slots=True)
class Explanation:
    href: str
    text: str
    kept: bool
    reason: str


@click.command()
@click.argument("file", type=click.File("rb"))
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@click.option("--explain", "explaining", is_flag=True, help="Say why each anchor was kept or dropped.")
def parse(file: BinaryIO, as_json: bool, explaining: bool) -> None:
    """Show the links in FILE, a raw message; - is standard input. Nothing is stored."""
    settings = load_settings()
    raw = file.read(settings.max_body_bytes + 1)
    if len(raw) > settings.max_body_bytes:
        raise click.ClickException(
            f"{file.name} is larger than {settings.max_body_bytes} bytes (INBOUND_MAX_BODY_BYTES)."
        )
    if not raw.strip():
        raise click.ClickException(f"{file.name} is empty.")
    if is_mbox(raw) and len(list(split_mbox([raw], keep=1))) > 1:
        raise click.ClickException(f"{file.name} is an mbox of several mails. Take it with `inbound import`.")
    try:
        reading = read(raw, settings.html_parser)
        whole = parse_mail(raw) if explaining else None
        explanations = explain(whole, read_document(whole, settings.html_parser)) if whole else []
    except PermanentFailure as failure:
        raise click.ClickException(str(failure)) from None
    mail = reading.mail
    links = [link for link in reading.contents.links if link.href]  # without an entry for the issue itself
    if (b"\0" in raw or raw.startswith(b"%PDF")) and not (mail.sender or mail.subject):
        raise click.ClickException(f"{file.name}: {why_not_mail(raw)}")
    # A file that yields nothing is judged as `inbound import` does. What is piped in is taken for mail.
    if file is not sys.stdin.buffer and not (links or mail.sender or mail.subject):
        found = next(read_file(File(file.name, None, None), iter([raw]), settings.max_body_bytes), None)
        if isinstance(found, Refused):
            raise click.ClickException(f"{file.name}: {found.cause}")

    if as_json:
        print_json(_as_json(mail, links) | ({"anchors": explanations} if explaining else {}))
        return
    _print_headers(mail)
    if explanations:
        rows = (("kept" if r.kept else "dropped", r.reason, r.text, r.href) for r in explanations)
        print_table(("Anchor", "Why", "Text", "Href"), rows)
    elif links:
        rows = ((link.kind, link.title or "", _author(link), link.url) for link in links)
        print_table(("Kind", "Title", "Author", "URL"), rows)
    else:
        click.echo("No links.")


def explain(mail: Mail, document: Document) -> list[Explanation]:
    """What became of each anchor, and why."""
    if is_account_mail(mail, document):
        return [Explanation(each.href, each.text, False, "in account mail") for each in document.anchors]
    roles, links = find_roles(mail, document, confirmation_links(mail, document))
    reasons = dict.fromkeys(document.anchors, Dropped.NOT_SHOWN.value)
    for anchor, role in roles.items():
        reasons[anchor.element] = (Dropped.REPEAT if isinstance(role, Story) else role).value
    kept = {a.element: f"{role.kind}: {role.reason}" for a in links if isinstance(role := roles[a], Story)}
    return [Explanation(a.href, a.text or a.alt or "", a in kept, why) for a, why in (reasons | kept).items()]


def _print_headers(mail: Mail) -> None:
    sender = mail.sender and f"{mail.sender.name or ''} <{mail.sender.address}>".lstrip()
    date = mail.date and f"{mail.date:%Y-%m-%d %H:%M} UTC"
    for name, value in (("Subject", mail.subject), ("From", sender), ("To", mail.recipient), ("Date", date)):
        if value:
            click.echo(f"{name + ':':9}{printable(value)}")
    click.echo()


def _author(link: Link) -> str:
    author = link.author
    return (author and (author.name or author.handle or author.domain)) or ""


def _as_json(mail: Mail, links: list[Link]) -> dict[str, object]:
    return {
        "subject": mail.subject,
        "sender": mail.sender or {"name": None, "address": None},
        "recipient": mail.recipient,
        "date": mail.date,
        "publication": mail.publication,
        "links": [
            {
                "url": link.url,
                "href": link.href,
                "kind": link.kind,
                "title": link.title,
                "summary": link.summary,
                "author": {
                    field: getattr(link.author, field, None) for field in ("name", "handle", "domain")
                },
            }
            for link in links
        ],
    }
