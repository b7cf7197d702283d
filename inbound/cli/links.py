"""Showing and exporting the reading list."""

import csv
import sys
from collections.abc import AsyncIterator
from datetime import datetime
from typing import Any, get_args

import click
import orjson

from inbound.cli.options import ROW_ID
from inbound.cli.running import with_connection
from inbound.db.pool import Connection
from inbound.extract.model import Kind
from inbound.library.model import Status, StoredLink
from inbound.library.paging import PAGE_SIZE
from inbound.library.read.counts import count_library
from inbound.library.read.links import LinkQuery, Sort, every_link, shared
from inbound.operations.status.report import read_status
from inbound.settings import Settings
from inbound.text.clean import printable

_CSV_FIELDS = ("id", "score", "title", "url", "site", "author", "summary", "kind", "status", "first_seen")
_CONTROLS = dict.fromkeys([*range(0x20), *range(0x7F, 0xA0)], " ")


@click.command(context_settings={"show_default": True})
@click.argument("words", nargs=-1)
@click.option("--status", type=click.Choice([*get_args(Status), "all"]), default="awaiting")
@click.option("--kind", type=click.Choice([*get_args(Kind), "all"]), default="article")
@click.option("--publication", type=ROW_ID, metavar="ID", help="Only those of this publication.")
@click.option("--author", type=ROW_ID, metavar="ID", help="Only those of this author.")
@click.option("--newsletter", type=ROW_ID, metavar="ID", help="Only those of this mail.")
@click.option("--since", type=click.DateTime(), metavar="DATE", help="Only those first seen from then on.")
@click.option("--min-score", type=click.FloatRange(0, 10), help="Only those with this score or more.")
@click.option("--group", type=click.Choice(["story"]), help="Give one link for each story.")
@click.option("--sort", type=click.Choice(get_args(Sort)), default="best")
@click.option(
    "--limit", type=ROW_ID, metavar="N", help=f"At most this many; {PAGE_SIZE} on a terminal, else all."
)
@click.option("--json", "as_json", is_flag=True, help="Export as JSON.")
@click.option("--csv", "as_csv", is_flag=True, help="Export as CSV.")
@with_connection
async def links(
    connection: Connection,
    settings: Settings,
    /,
    words: tuple[str, ...],
    since: datetime | None,
    limit: int | None,
    as_json: bool,
    as_csv: bool,
    **filters: Any,
) -> None:
    """Show or export the reading list, or those of its links that have all of WORDS."""
    if as_json and as_csv:
        raise click.UsageError("Give either --json or --csv.")
    if limit is None and not (as_json or as_csv) and sys.stdout.isatty():
        limit = PAGE_SIZE
    query = LinkQuery(q=" ".join(words), since=since and since.astimezone(), **filters)
    found = every_link(connection, query, limit or None, brief=not as_json)
    # On a terminal the links are for the reader's own click. Anywhere else they are an export.
    if as_json or as_csv or not sys.stdout.isatty():
        found = (shared(link) async for link in found)
    if as_json:
        await _write_json(found)
    elif as_csv:
        await _write_csv(found)
    elif not await _write_list(found):
        click.echo(await _why_none(connection, settings))


async def _write_list(found: AsyncIterator[StoredLink]) -> bool:
    """False if there was nothing to write."""
    written = False
    async for link in found:
        written = True
        notes = (
            _author(link),
            link.kind != "article" and link.kind,
            link.status != "awaiting" and link.status,
        )
        title = click.style(printable(link.title or "Untitled"), bold=True)
        about = click.style(printable(" · ".join(note for note in notes if note)), dim=True)
        click.echo(f"{link.score:5.2f}  {title}  {about}\n       {printable(link.url)}")
    return written


async def _why_none(connection: Connection, settings: Settings) -> str:
    if (await read_status(connection, settings)).queue_depth:
        return "No links match yet. Mail is waiting to be processed: see `inbound status`."
    if (await count_library(connection)).newsletters:
        return "No links match."
    return "The library is empty. `inbound import PATH` takes mail in."


async def _write_json(found: AsyncIterator[StoredLink]) -> None:
    separator = b"\n"
    click.echo("[", nl=False)
    async for link in found:
        click.echo(separator + orjson.dumps(link, option=orjson.OPT_UTC_Z), nl=False)
        separator = b",\n"
    click.echo("\n]")


async def _write_csv(found: AsyncIterator[StoredLink]) -> None:
    # Quoted, so that a spreadsheet that splits at semicolons cannot start a formula inside a title.
    writer = csv.writer(sys.stdout, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(_CSV_FIELDS)
    async for link in found:
        texts = (link.title, link.url, link.site, _author(link), link.summary, link.kind, link.status)
        writer.writerow(
            [link.id, link.score, *map(_inert, texts), link.first_seen.isoformat(timespec="seconds")]
        )


def _author(link: StoredLink) -> str | None:
    return (link.author.name or link.author.handle or link.author.domain) if link.author else None


def _inert(text: str | None) -> str:
    """A cell that a spreadsheet takes as text, and never as a formula."""
    text = (text or "").translate(_CONTROLS)
    return "'" + text if text.lstrip().startswith(tuple("=+-@＝＋－＠")) else text
