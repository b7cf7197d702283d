"""Writing the library to a file: a zip with a manifest, and each table in COPY's binary format.

pg_dump would not do, as its output does not go back to an older server.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

import orjson

from inbound.db.migrate import pending_migrations
from inbound.db.pool import Connection
from inbound.errors import SetupError
from inbound.files import replacing
from inbound.jobs.tables import IS_UNFINISHED
from inbound.operations.backup.tables import (
    JOBS,
    Table,
    library_tables,
    our_migrations,
    sequence_values,
)

MANIFEST = "inbound-backup.json"


@dataclass(frozen=True, slots=True)
class Manifest:
    migrations: list[str]
    tables: list[Table]
    rows: dict[str, int]
    sequences: dict[str, int]


async def back_up(connection: Connection, path: Path) -> Manifest:
    """Replace the file with one snapshot of the library, or leave it as it was."""
    with replacing(path) as file:
        async with connection.transaction():
            await connection.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            manifest = await write_archive(connection, file)
        if path.exists() and path.stat().st_size and not manifest.rows["originals"]:
            raise SetupError(
                f"This library has no mail, so {path} was not replaced. "
                "Check INBOUND_DATA_DIR and INBOUND_DATABASE_URL, or name a new file."
            )
    return manifest


async def write_archive(connection: Connection, file: IO[bytes]) -> Manifest:
    await connection.execute("SET LOCAL statement_timeout = 0")
    pending = await pending_migrations(connection)
    if not (migrations := [name for name in our_migrations() if name not in pending]):
        raise SetupError("There is no library to back up. Check INBOUND_DATA_DIR and INBOUND_DATABASE_URL.")
    tables = [*await library_tables(connection), JOBS]
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        rows = {table.name: await _write_table(connection, table, archive) for table in tables}
        manifest = Manifest(migrations, tables, rows, await sequence_values(connection))
        archive.writestr(MANIFEST, orjson.dumps(manifest))
    return manifest


async def _write_table(connection: Connection, table: Table, archive: ZipFile) -> int:
    condition = IS_UNFINISHED if table == JOBS else "true"
    statement = f"COPY (SELECT {{columns}} FROM {{table}} WHERE {condition}) TO STDOUT (FORMAT binary)"
    cursor = connection.cursor()
    with archive.open(table.name, "w", force_zip64=True) as member:
        async with cursor.copy(table.compose(statement)) as copy:
            async for row in copy:
                member.write(row)
    return cursor.rowcount
