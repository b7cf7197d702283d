"""Stopping a transaction that holds several mails, so that a fault can strike in the middle of it."""

import contextlib
from collections.abc import Callable, Iterator

from drills.site import Daemon, Site

SHARED_ACCEPT, BATCH = 1, 2  # advisory locks

_GATES = f"""
    CREATE FUNCTION gate() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        PERFORM pg_advisory_xact_lock_shared(TG_ARGV[0]::int) FROM written HAVING count(*) > 1;
        RETURN NULL;
    END $$;
    CREATE TRIGGER gate AFTER INSERT ON inbound_intake REFERENCING NEW TABLE AS written
    EXECUTE FUNCTION gate({SHARED_ACCEPT});
    CREATE TRIGGER gate AFTER INSERT ON newsletters REFERENCING NEW TABLE AS written
    EXECUTE FUNCTION gate({BATCH})"""
_WAITING = """SELECT application_name FROM pg_stat_activity
              WHERE pg_backend_pid() = ANY(pg_blocking_pids(pid)) LIMIT 1"""


def install_gates(site: Site) -> None:
    site.rows(_GATES)


@contextlib.contextmanager
def closed(site: Site, gate: int) -> Iterator[Callable[[], Daemon | None]]:
    """Yields a function that gives the process which is stopped at the gate, if any."""
    with contextlib.closing(site.connect()) as keeper:
        keeper.execute("SELECT pg_advisory_lock(%s)", [gate])

        def stopped() -> Daemon | None:
            row = keeper.execute(_WAITING).fetchone()
            return site.daemons[int(row[0])] if row else None

        yield stopped
