"""The planner's statistics, where autovacuum renews them too late."""

from inbound.db.pool import Connection


async def planned_rows(connection: Connection, source: str) -> int:
    """How many rows the planner expects of a table, with any condition."""
    cursor = await connection.execute(f"EXPLAIN (FORMAT json) SELECT FROM {source}", prepare=False)
    [([explained],)] = await cursor.fetchall()
    return int(explained["Plan"]["Plan Rows"])


async def refresh_if_outgrown(
    connection: Connection, table: str, rows: int, expected: float, *, wait: bool = False
) -> None:
    """Taking thousands of `rows` for a handful, the planner would read them all again for each other row."""
    if rows > 4 * expected + 200:
        await connection.execute(f"ANALYZE (SKIP_LOCKED {not wait}) {table}")
