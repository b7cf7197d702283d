"""What the reader changes about a publication. Each returns False if there is no such publication."""

from inbound.db.pool import Connection
from inbound.library.write.locks import lock_library
from inbound.library.write.muting import reconsider
from inbound.library.write.publications.identity import MAX_NAME_LENGTH
from inbound.mail.headers import one_line


class BadName(ValueError):
    def __init__(self) -> None:
        super().__init__(f"name: write 1 to {MAX_NAME_LENGTH} characters.")


async def rename(connection: Connection, publication_id: int, name: str) -> bool:
    """Its later mail no longer names it. Raises BadName."""
    name = one_line(name.encode(errors="replace").decode()) or ""
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise BadName
    cursor = await connection.execute(
        "UPDATE publications SET name = %s, renamed = true WHERE id = %s", [name, publication_id]
    )
    return cursor.rowcount == 1


async def set_remote_images(connection: Connection, publication_id: int, shown: bool) -> bool:
    cursor = await connection.execute(
        "UPDATE publications SET remote_images = %s WHERE id = %s", [shown, publication_id]
    )
    return cursor.rowcount == 1


async def merge(connection: Connection, source_id: int, into_id: int) -> bool:
    """Past and future issues go to `into_id`, which keeps its name, feed and settings."""
    ids = {"source": source_id, "into": into_id}
    async with connection.transaction():
        await lock_library(connection)
        # Otherwise its name would change with each issue of either.
        cursor = await connection.execute(
            """UPDATE publications SET renamed = true WHERE id = %(into)s
               AND EXISTS (SELECT FROM publications WHERE id = %(source)s AND id <> %(into)s)""",
            ids,
        )
        if not cursor.rowcount:
            return False
        await connection.execute(
            "UPDATE publication_senders SET publication_id = %(into)s WHERE publication_id = %(source)s", ids
        )
        cursor = await connection.execute(
            "UPDATE newsletters SET publication_id = %(into)s WHERE publication_id = %(source)s RETURNING id",
            ids,
        )
        await reconsider(connection, [moved for (moved,) in await cursor.fetchall()])
        await connection.execute("DELETE FROM publications WHERE id = %(source)s", ids)
    return True
