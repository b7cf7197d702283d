"""Extracting links from stored mail again, as after an upgrade."""

import contextlib

import click
from rich.console import Console
from rich.progress import track

from inbound.cli.options import ROW_ID
from inbound.cli.running import with_database
from inbound.db.pool import Pool
from inbound.jobs.sandbox import Sandbox
from inbound.library.read.newsletters import newsletter_ids
from inbound.process.reprocess import reprocess as reprocess_one
from inbound.settings import Settings
from inbound.text.numbers import counted


@click.command()
@click.argument("ids", nargs=-1, type=ROW_ID)
@with_database
async def reprocess(pool: Pool, settings: Settings, ids: tuple[int, ...]) -> None:
    """Extract links from all stored mail again, or from the newsletters with these ids.

    Every decision and correction is kept. A waiting link that is no longer found is dropped.
    """
    async with pool.connection() as connection:
        wanted = list(dict.fromkeys(ids)) or await newsletter_ids(connection)
    console, dropped, failed = Console(stderr=True), 0, 0
    async with contextlib.aclosing(Sandbox()) as sandbox:
        for newsletter_id in track(wanted, "Reading", console=console, disable=not console.is_terminal):
            outcome = await reprocess_one(pool, settings, sandbox, newsletter_id)
            dropped += outcome.dropped
            if outcome.error:
                failed += 1
                console.out(f"Newsletter {newsletter_id}: {outcome.error}", highlight=False)
    click.echo(
        f"Read {counted(len(wanted) - failed, 'newsletter')} again and dropped {counted(dropped, 'link')}."
    )
    if failed:
        raise click.ClickException(f"Left {counted(failed, 'newsletter')} unchanged.")
