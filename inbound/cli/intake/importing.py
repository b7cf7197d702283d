"""Taking in mail that is already on disk."""

import asyncio
import contextlib
import logging
import sys
from collections.abc import Iterator
from pathlib import Path

import click
import structlog

from inbound.cli.running import creating_database
from inbound.db.pool import Pool
from inbound.errors import Refusal
from inbound.intake.archives.files import messages_under
from inbound.intake.archives.formats import Skipped
from inbound.intake.archives.importer import Tally, import_found, total_bytes
from inbound.intake.selection import Skip
from inbound.operations.status.gauges import read_gauges
from inbound.settings import Settings
from inbound.text.clean import printable

RESUME = "Run the same command again to resume."


@click.command("import")
@click.argument(
    "paths", nargs=-1, required=True, type=click.Path(exists=True, readable=False, path_type=Path)
)
@click.option("--all", "everything", is_flag=True, help="Also take private mail, Spam, Trash and Sent.")
@click.option("--list-skipped", is_flag=True, help="Name each message that is skipped, and say why.")
@creating_database
async def import_(
    pool: Pool, settings: Settings, paths: tuple[Path, ...], everything: bool, list_skipped: bool
) -> None:
    """Take in .eml files, folders of them, Maildir and mbox.

    From Maildir and mbox only newsletters are taken: list and bulk mail, and mail with an unsubscribe
    link of its own. Running it again resumes.
    The exit status is 1 if anything was refused.
    """
    tally, max_bytes = Tally(), settings.max_body_bytes
    found = (item for root in paths for item in messages_under(root, max_bytes, tally.advance))
    on_skip = _print_skipped if list_skipped else None
    try:
        with _showing_progress(tally, total_bytes(paths)):
            await import_found(
                pool, found, tally, max_bytes=max_bytes, everything=everything, on_skip=on_skip
            )
    except Refusal:
        raise click.ClickException(
            f"The database stopped taking mail. Check it and its disk. {RESUME}"
        ) from None
    except asyncio.CancelledError:
        raise click.ClickException(f"Interrupted. {RESUME}") from None
    finally:
        _summarise(tally)

    async with pool.connection() as connection:
        status = await read_gauges(connection)
    if status.queue_depth:
        waiting = f"Waiting to be read: {status.queue_depth:,}."
        if status.live_workers:
            click.echo(
                f"{waiting} The service is on it, live mail first; `inbound status` shows how far it is."
            )
        else:
            click.echo(f"{waiting} No worker is running: start `inbound up`, and the links will appear.")
    if tally.refused:
        raise click.exceptions.Exit(1)


def _print_skipped(skipped: Skipped) -> None:
    click.echo(_erase_line(), err=True, nl=False)
    click.echo(printable(f"Skipped {skipped.place}: {skipped.reason.value}"))


def _erase_line() -> str:
    return "\r\x1b[K" if sys.stderr.isatty() else ""


def _counts(tally: Tally) -> str:
    return (
        f"{tally.new:,} new, {tally.duplicate:,} duplicate, "
        f"{tally.skipped.total():,} skipped, {len(tally.refused):,} refused"
    )


def _summarise(tally: Tally) -> None:
    for refused in tally.refused:
        click.echo(printable(f"Refused {refused.place}: {refused.cause}"))
    click.echo(f"{_counts(tally)}.")
    if tally.skipped:
        reasons = "; ".join(f"{tally.skipped[skip]:,} {skip.value}" for skip in Skip if tally.skipped[skip])
        click.echo(f"Skipped: {reasons}.")
    if tally.skipped.keys() - {Skip.NOT_MAIL}:
        click.echo(
            "From an archive only newsletters are taken. --list-skipped names the rest; --all takes it."
        )


@contextlib.contextmanager
def _showing_progress(tally: Tally, total: int) -> Iterator[None]:
    """One line that is rewritten on a terminal, and a line now and then in a log."""
    on_terminal, erase = sys.stderr.isatty(), _erase_line()

    async def show() -> None:
        while True:
            await asyncio.sleep(0.2 if on_terminal else 5)
            of_total = f" of {total / 1e6:,.0f}" if total else ""  # a pipe has no size
            line = f"{erase}{tally.bytes_read / 1e6:,.0f}{of_total} MB: {_counts(tally)}"
            click.echo(line, err=True, nl=not on_terminal)

    # The log has a line for every accepted message.
    usual = structlog.get_config()["wrapper_class"]
    structlog.configure(wrapper_class=structlog.make_filtering_bound_logger(logging.WARNING))
    showing = asyncio.create_task(show())
    try:
        yield
    finally:
        showing.cancel()
        structlog.configure(wrapper_class=usual)
        click.echo(erase, err=True, nl=False)
