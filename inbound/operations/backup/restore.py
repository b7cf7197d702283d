"""Reading a backup into an empty library, in one transaction."""

import tempfile
import zlib
from pathlib import Path
from typing import IO
from zipfile import BadZipFile, ZipFile

import psycopg
from psycopg import sql
from pydantic import TypeAdapter

from inbound.db.migrate import migrate
from inbound.db.pool import Connection, is_outage
from inbound.errors import SetupError, describe
from inbound.operations.backup.tables import JOBS, Table, library_tables, our_migrations
from inbound.operations.backup.write import MANIFEST, Manifest, write_archive

CHUNK_BYTES = 1 << 17
# The ways in which zipfile and pydantic report a broken file.
_DAMAGE = (BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError, OSError)


def check_backup(path: Path) -> Manifest:
    """Read the whole file against its checksums."""
    try:
        with ZipFile(path) as archive:
            manifest = TypeAdapter(Manifest).validate_json(archive.read(MANIFEST))
            if archive.testzip() or {table.name for table in manifest.tables} - set(archive.namelist()):
                raise BadZipFile
    except _DAMAGE:
        raise SetupError(
            f"{path} is damaged, or is not a backup from inbound. Nothing was changed."
        ) from None
    if unknown := set(manifest.migrations) - set(our_migrations()):
        raise SetupError(f"The backup is newer than this code (it has {max(unknown)}). Upgrade inbound.")
    return manifest


async def restore(connection: Connection, path: Path) -> Manifest:
    manifest = check_backup(path)
    await migrate(connection)
    await _require_empty(connection)
    try:
        with path.open("rb") as file, tempfile.TemporaryFile() as upgraded:
            if is_old := manifest.migrations != our_migrations():
                manifest = await _upgrade(connection, file, manifest, upgraded)
            async with connection.transaction():
                await _load(connection, upgraded if is_old else file, manifest)
    except (psycopg.Error, OSError) as error:
        if is_outage(error):
            raise
        raise SetupError(f"Cannot restore {path} ({describe(error)}). Nothing was changed.") from None
    return manifest


async def _upgrade(connection: Connection, old: IO[bytes], manifest: Manifest, new: IO[bytes]) -> Manifest:
    """Write an older backup anew in today's layout, by migrating it in a schema that is never committed."""
    async with connection.transaction(force_rollback=True):
        await connection.execute("CREATE SCHEMA inbound_upgrade; SET LOCAL search_path = inbound_upgrade")
        await migrate(connection, through=max(manifest.migrations, default=""))
        await _load(connection, old, manifest)
        await migrate(connection)
        return await write_archive(connection, new)


async def _load(connection: Connection, file: IO[bytes], manifest: Manifest) -> None:
    ours = {table.name for table in (*await library_tables(connection), JOBS)}
    tables = [table for table in manifest.tables if table.name in ours]
    names = sql.SQL(", ").join(map(sql.Identifier, sorted(ours)))
    await connection.execute("SET LOCAL statement_timeout = 0; SET CONSTRAINTS ALL IMMEDIATE")
    # Under the lock, no mail can arrive between the check and the clearing of what an idle service leaves.
    await connection.execute(sql.SQL("LOCK {}").format(names))
    await _require_empty(connection)
    await connection.execute(sql.SQL("TRUNCATE {} CASCADE").format(names))
    with ZipFile(file) as archive:
        for table in tables:
            await _load_table(connection, table, archive)
    for name, value in manifest.sequences.items():
        await connection.execute(
            """SELECT setval(quote_ident(sequencename), greatest(%s, last_value)) FROM pg_sequences
               WHERE schemaname = current_schema() AND sequencename = %s""",
            [value, name],
        )
    await connection.execute(sql.SQL("ANALYZE {}").format(names))


async def _load_table(connection: Connection, table: Table, archive: ZipFile) -> None:
    # What a trigger would derive from these rows is in the backup already.
    await connection.execute(table.compose("ALTER TABLE {table} DISABLE TRIGGER USER"))
    statement = table.compose("COPY {table} ({columns}) FROM STDIN (FORMAT binary)")
    with archive.open(table.name) as member:
        async with connection.cursor().copy(statement) as copy:
            while chunk := member.read(CHUNK_BYTES):
                await copy.write(chunk)
    await connection.execute(table.compose("ALTER TABLE {table} ENABLE TRIGGER USER"))


async def _require_empty(connection: Connection) -> None:
    # Every mail that was ever accepted has an original.
    for table in await library_tables(connection):
        if table.name in ("originals", "inbound_intake", "newsletters", "links", "sender_rules"):
            cursor = await connection.execute(table.compose("SELECT FROM {table} LIMIT 1"))
            if cursor.rowcount:
                raise SetupError(
                    "This library is not empty, so nothing was changed. "
                    "Restore into a new INBOUND_DATA_DIR or a new database."
                )
