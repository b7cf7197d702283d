"""Forward-only migrations: Procrastinate's from its package, then ours from migrations/."""

import runpy
from pathlib import Path

import psycopg
from procrastinate.schema import SchemaManager

from inbound.db.pool import Connection
from inbound.errors import SetupError

OURS = Path(__file__).with_name("migrations")
THEIRS = Path(SchemaManager.get_migrations_path())
OLDEST_SERVER = 15
_LOCK = "hashtext('inbound.migrate')"


def known_migrations() -> dict[str, Path]:
    """Every migration that this code knows, by its recorded name, in order."""
    theirs = sorted(THEIRS.glob("*.sql"))
    ours = sorted([*OURS.glob("*.sql"), *OURS.glob("*.py")])
    return {f"procrastinate/{path.stem}": path for path in theirs} | {path.stem: path for path in ours}


async def pending_migrations(connection: Connection) -> list[str]:
    """The migrations that the database lacks. One that has more than the code is refused."""
    cursor = await connection.execute("SELECT to_regclass('inbound_migrations') IS NOT NULL")
    applied: set[str] = set()
    if await cursor.fetchone() == (True,):
        applied = {name async for (name,) in await connection.execute("SELECT name FROM inbound_migrations")}
    known = known_migrations()
    if unknown := applied - known.keys():
        raise SetupError(f"The database is newer than this code (it has {max(unknown)}). Upgrade inbound.")
    return [name for name in known if name not in applied]


async def require_current(connection: Connection) -> None:
    if await pending_migrations(connection):
        raise SetupError("The database's schema is missing or out of date. Run `inbound migrate`.")


async def migrate(connection: Connection, through: str | None = None) -> list[str]:
    """Apply what is pending, or stop after our migration `through`. Returns the names of ours."""
    _require_suitable_server(connection)
    await connection.execute(f"SELECT pg_advisory_lock({_LOCK})")
    try:
        known, pending = known_migrations(), await pending_migrations(connection)
        theirs = [name for name in pending if "/" in name]
        ours = [name for name in pending if "/" not in name and (through is None or name <= through)]
        if len(pending) == len(known):
            # Procrastinate's schema is the sum of its migrations.
            await _apply(connection, THEIRS.with_name("schema.sql"), theirs)
            theirs = []
        for name in theirs + ours:
            await _apply(connection, known[name], [name])
        return ours
    finally:
        if not connection.broken:
            await connection.execute(f"SELECT pg_advisory_unlock({_LOCK})")


async def _apply(connection: Connection, script: Path, names: list[str]) -> None:
    try:
        async with connection.transaction():
            await connection.execute(
                """CREATE TABLE IF NOT EXISTS inbound_migrations (
                       name text PRIMARY KEY, applied_at timestamptz NOT NULL DEFAULT now())"""
            )
            if script.suffix == ".py":  # for a change of data that SQL cannot compute
                await runpy.run_path(str(script))["migrate"](connection)
            else:
                await connection.execute(script.read_bytes())
            await connection.execute("INSERT INTO inbound_migrations SELECT unnest(%s::text[])", [names])
    except psycopg.ProgrammingError as error:
        raise SetupError(
            f"Cannot apply {script.name}: {error.diag.message_primary}. "
            "Give inbound a database of its own, owned by its user."
        ) from error


def _require_suitable_server(connection: Connection) -> None:
    if connection.info.server_version < OLDEST_SERVER * 10_000:
        raise SetupError(f"The database server is too old. Use PostgreSQL {OLDEST_SERVER} or later.")
    if connection.info.parameter_status("server_encoding") != "UTF8":
        raise SetupError("The database cannot hold all text. Create it with `createdb -E UTF8 -T template0`.")
