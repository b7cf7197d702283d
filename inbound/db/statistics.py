"""The planner's statistics, where autovacuum renews them too late."""

from inbound.db.pool import Connection


async def refresh_if_outgrown(
    connection: Connection, table: str, rows: int, where: str = "true", *, wait: bool = False
) -> None:
    """Taking thousands of `rows` for a handful, the planner would read them all again for each other row."""
    cursor = await connection.execute(
        f"EXPLAIN (FORMAT json) SELECT FROM {table} WHERE {where}", prepare=False
    )
    [([explained],)] = await cursor.fetchall()
    if rows > 4 * explained["Plan"]["Plan Rows"] + 200:
        await connection.execute(f"ANALYZE (SKIP_LOCKED {not wait}) {table}")
