"""More trackers are seen through and more parameters dropped, so some stored links have a new identity.

Stored events lose the reader's address, tokens and ids, and stored titles and summaries the address.
"""

from collections.abc import AsyncIterator, Sequence
from functools import partial
from typing import Any

from psycopg.types.json import Json

from inbound.db.pool import Connection
from inbound.library.reader import shareable_words, without_reader
from inbound.urls.resolve import resolve
from inbound.urls.shareable import shareable


async def migrate(connection: Connection) -> None:
    # Of several stored links that are now one page, later mail joins one that was decided.
    async for rows in _read(connection, "SELECT url, url_hash FROM links ORDER BY status = 'awaiting', id"):
        await connection.cursor().executemany(
            """UPDATE links SET url_hash = %(new)s
               WHERE url_hash = %(old)s AND NOT EXISTS (SELECT FROM links WHERE url_hash = %(new)s)""",
            [{"old": old, "new": new} for url, old in rows if (new := _new_hash(url, old))],
        )
    async for rows in _read(connection, "SELECT url, url_hash, newsletter_id FROM withheld_links"):
        await connection.cursor().executemany(
            """UPDATE withheld_links SET url_hash = %(new)s
               WHERE newsletter_id = %(mail)s AND url_hash = %(old)s AND NOT EXISTS (
                   SELECT FROM withheld_links WHERE newsletter_id = %(mail)s AND url_hash = %(new)s)""",
            [
                {"old": old, "new": new, "mail": mail}
                for url, old, mail in rows
                if (new := _new_hash(url, old))
            ],
        )
    await _take_out_reader(connection, "links", "source_id")
    await _take_out_reader(connection, "newsletter_links", "newsletter_id")
    await _take_out_reader(connection, "withheld_links", "newsletter_id")
    events = """SELECT events.id, data, reader_addresses
                FROM events JOIN newsletters ON newsletters.id = newsletter_id"""
    async for rows in _read(connection, events):
        await connection.cursor().executemany(
            "UPDATE events SET data = %s WHERE id = %s",
            [
                (Json(cleaned), event_id)
                for event_id, data, reader in rows
                if (cleaned := _shareable_data(data, reader)) != data
            ],
        )


def _shareable_data(data: dict[str, Any], addresses: Sequence[str]) -> dict[str, Any]:
    """Without the reader's addresses, and without the secrets and subscriber ids in links."""
    clean = partial(shareable_words, addresses=addresses)
    cleaned = data | {name: clean(data[name]) for name in ("subject", "sender", "forwarded_by")}
    cleaned["reasons"] = [clean(reason) for reason in data["reasons"]]
    if "links" in data:
        cleaned["links"] = [
            link | {"url": shareable(link["url"]), "title": clean(link["title"])} for link in data["links"]
        ]
    return cleaned


async def _take_out_reader(connection: Connection, table: str, mail: str) -> None:
    cursor = await connection.execute(
        f"""SELECT title, summary, reader_addresses, {table}.ctid::text
            FROM {table} JOIN newsletters ON newsletters.id = {mail} WHERE concat(title, summary) ~ '@'"""
    )
    await cursor.executemany(
        f"UPDATE {table} SET title = %s, summary = %s WHERE ctid = %s::tid",
        [
            (without_reader(title, reader), without_reader(summary, reader), row)
            for title, summary, reader, row in await cursor.fetchall()
        ],
    )


async def _read(connection: Connection, query: str) -> AsyncIterator[list[Any]]:
    async with connection.cursor("stored") as cursor:
        await cursor.execute(query)
        while rows := await cursor.fetchmany(2000):
            yield rows


def _new_hash(url: str, old: bytes) -> bytes | None:
    target = resolve(url)
    return target.url_hash if target and target.url_hash != old else None
