"""What a backup holds, read from the catalogue so that a new table is never forgotten."""

import re
from dataclasses import dataclass
from graphlib import TopologicalSorter

from psycopg import sql

from inbound.db.migrate import known_migrations
from inbound.db.pool import Connection
from inbound.jobs.tables import JOB_COLUMNS, JOBS_TABLE, TABLE_PREFIX


@dataclass(frozen=True, slots=True)
class Table:
    name: str
    columns: list[str]

    def compose(self, statement: str) -> sql.Composed:
        columns = sql.SQL(", ").join(map(sql.Identifier, self.columns))
        return sql.SQL(statement).format(table=sql.Identifier(self.name), columns=columns)


# Of the queue, only the unfinished jobs are kept.
JOBS = Table(JOBS_TABLE, JOB_COLUMNS)


def our_migrations() -> list[str]:
    return [name for name in known_migrations() if "/" not in name]


async def library_tables(connection: Connection) -> list[Table]:
    """Our durable tables, each after those that it refers to. Unlogged ones hold only passing counts."""
    cursor = await connection.execute(
        """SELECT relname,
                  array(SELECT attname::text FROM pg_attribute
                        WHERE attrelid = class.oid AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
                        ORDER BY attnum),
                  array(SELECT parent.relname::text FROM pg_constraint
                        JOIN pg_class parent ON parent.oid = confrelid
                        WHERE conrelid = class.oid AND confrelid <> conrelid)
           FROM pg_class class JOIN pg_namespace namespace ON namespace.oid = relnamespace
           WHERE nspname = current_schema() AND relkind = 'r' AND relpersistence = 'p'
             AND relname <> 'inbound_migrations' AND NOT starts_with(relname, %s)
           ORDER BY relname""",
        [TABLE_PREFIX],
    )
    # A table that no migration names is another program's.
    scripts = known_migrations()
    words = set(re.findall(r"\w+", " ".join(scripts[name].read_text("utf-8") for name in our_migrations())))
    rows = [row for row in await cursor.fetchall() if row[0] in words]
    tables = {name: Table(name, columns) for name, columns, _ in rows}
    order = TopologicalSorter({name: parents for name, _, parents in rows}).static_order()
    return [tables[name] for name in order if name in tables]


async def sequence_values(connection: Connection) -> dict[str, int]:
    """The last value of every sequence in use, which may be past the highest id that is left."""
    cursor = await connection.execute(
        """SELECT sequencename, last_value FROM pg_sequences
           WHERE schemaname = current_schema() AND last_value IS NOT NULL"""
    )
    return dict(await cursor.fetchall())
