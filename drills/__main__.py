"""Fault drills: `python -m drills [DRILL]...`. A broken promise makes the run exit with status 1."""

import asyncio
import functools
import logging
import shutil
import tempfile
from pathlib import Path

import click

from benchmarks.support import report
from drills.full_disk import full_disk
from drills.outage import outage
from drills.sigterm import sigterm
from drills.storm import FAULTS, storm
from drills.supervised import supervised

DRILLS = {"storm": storm, "up": supervised, "outage": outage, "sigterm": sigterm, "full-disk": full_disk}
MAILS_PER_FAULT = 100


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice(list(DRILLS)))
@click.option("--mails", default=10_000, type=click.IntRange(100), show_default=True, help="For the storm.")
@click.option("--seed", default=1, show_default=True, help="Chooses the storm's faults and their moments.")
@click.option("--short", is_flag=True, help="Keep the storm's stalls brief, and skip the waits of recovery.")
def main(names: tuple[str, ...], mails: int, seed: int, short: bool) -> None:
    logging.getLogger("psycopg").setLevel(logging.ERROR)  # our own connections suffer the faults too
    faults = max(len(FAULTS), mails // MAILS_PER_FAULT)
    drills = DRILLS | {"storm": functools.partial(storm, mails=mails, faults=faults, seed=seed, short=short)}
    for name in names or DRILLS:
        logs, missed = Path(tempfile.mkdtemp(prefix=f"inbound-{name}-logs-")), len(report.missed)
        click.echo(f"\n{name} (logs are kept in {logs} if it fails)")
        asyncio.run(drills[name](logs))
        if len(report.missed) == missed:
            shutil.rmtree(logs)
    report.finish()


main()
