"""Writing many rows in one statement."""

from collections.abc import Iterable, Sequence
from typing import Any

from inbound.db.pool import Connection


async def copy_rows(connection: Connection, statement: str, rows: Sequence[Sequence[object]]) -> None:
    """COPY costs both Python and PostgreSQL less than INSERT does."""
    if rows:
        async with connection.cursor().copy(statement) as copy:
            for row in rows:
                await copy.write_row(row)


def id_array(ids: Iterable[int]) -> str:
    """psycopg writes a list in Python, which is slow for a long one and for each row of a COPY."""
    return f"{{{','.join(map(str, ids))}}}"


async def draw_ids(connection: Connection, table: str, count: int) -> list[int]:
    """The ids of rows to come, since COPY returns none."""
    cursor = await connection.execute(
        """SELECT nextval(sequence)
           FROM CAST(pg_get_serial_sequence(%s, 'id') AS regclass) sequence,
                generate_series(1, %s::integer)""",
        [table, count],
    )
    return [row_id for (row_id,) in await cursor.fetchall()]


def columns(rows: Iterable[Sequence[Any]]) -> list[list[Any]]:
    """One list for each column, as `unnest` takes them."""
    return [list(column) for column in zip(*rows, strict=True)]
