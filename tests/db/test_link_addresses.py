"""Links that were stored under older rules about trackers and parameters."""

from hashlib import sha256

import pytest

from inbound.db.migrate import migrate
from inbound.db.pool import connect
from tests.support.mails import STORY, newsletter
from tests.support.postgres import cloned_database

TRACKED = "https://blog.example.org/beans?ito=mail"
PRIVATE = "https://substack.com/app-link/post?publication_id=1&post_id=2&token=eyJ1c2VyX2lkIjo3fQ.x"


@pytest.fixture
async def database_url(postgresql_server, monkeypatch):
    with cloned_database(postgresql_server, template="template0") as conninfo:
        async with await connect(conninfo) as connection:
            await migrate(connection, through="0012_feeds")
            for url, status in ((f"{TRACKED}2", "awaiting"), (TRACKED, "liked"), (PRIVATE, "discarded")):
                await connection.execute(
                    """INSERT INTO links (url, url_hash, status, kind, first_seen, last_seen, decided_at)
                       VALUES (%s, %s, %s, 'article', now(), now(), CASE WHEN %s THEN now() END)""",
                    [
                        url,
                        sha256(url.removeprefix("https://").encode()).digest(),
                        status,
                        status != "awaiting",
                    ],
                )
            await migrate(connection)
        monkeypatch.setenv("INBOUND_DATABASE_URL", conninfo)
        yield conninfo


async def test_they_are_found_again(pipeline):
    await pipeline.deliver(
        newsletter(stories=[(TRACKED, "How to grow beans"), (PRIVATE, "A post about peas")])
    )

    assert await pipeline.rows("SELECT link_id FROM newsletter_links ORDER BY 1") == [(2,), (3,)]
    assert await pipeline.rows("SELECT status FROM links ORDER BY id") == [
        ("awaiting",),
        ("liked",),
        ("discarded",),
    ]


async def test_their_events_lose_the_token(api, pipeline, library):
    await pipeline.deliver(newsletter())
    await pipeline.rows("UPDATE events SET data = replace(data::text, %s, %s)::json", STORY[0], PRIVATE)
    await pipeline.rows("DELETE FROM inbound_migrations WHERE name = '0012_link_addresses'")
    await library.call(migrate)

    [link] = (await api.get("/api/events")).json()["items"][0]["data"]["links"]
    assert link["url"] == PRIVATE.partition("&token")[0]


async def test_their_titles_lose_the_readers_address(pipeline, library):
    await pipeline.deliver(newsletter())
    for table in ("links", "newsletter_links"):
        await pipeline.rows(f"UPDATE {table} SET title = 'For Reader@example.com' WHERE title <> ''")
    await pipeline.rows("DELETE FROM inbound_migrations WHERE name = '0012_link_addresses'")
    await library.call(migrate)

    titles = await pipeline.rows(
        "SELECT title FROM links WHERE title <> '' UNION SELECT title FROM newsletter_links"
    )
    assert titles == [("For [your address]",)]
