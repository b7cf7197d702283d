"""One pass each of the work that the service does by itself."""

from datetime import UTC, datetime

import click

from inbound.cli.running import on_any_schema, with_database
from inbound.db import migrate as migrations
from inbound.db.pool import Pool
from inbound.intake import reconcile as reconciler
from inbound.retention.sweep import delete_spent
from inbound.settings import Settings
from inbound.text.numbers import counted


@click.command()
def migrate() -> None:
    """Bring the database's schema up to date."""
    applied = on_any_schema(migrations.migrate, may_create=True)
    click.echo(f"Applied {', '.join(applied)}." if applied else "The schema is up to date.")


@click.command()
@with_database
async def reconcile(pool: Pool, settings: Settings) -> None:
    """Rescue jobs whose worker died, and enqueue accepted mail that has no live job."""
    done = await reconciler.reconcile(pool, settings)
    click.echo(f"Rescued {counted(done.rescued, 'job')} and queued {counted(done.enqueued, 'mail')}.")


@click.command()
@with_database
async def prune(pool: Pool, settings: Settings) -> None:
    """Delete old processed intake rows, finished jobs, spent rate windows and old events. Mail is kept."""
    swept = await delete_spent(pool, settings, datetime.now(UTC))
    click.echo(
        f"Deleted {counted(swept.intakes, 'intake row')}, {counted(swept.jobs, 'job')}, "
        f"{counted(swept.rate_windows, 'rate window')} and {counted(swept.events, 'event')}."
    )
