"""Links that were stored under older rules about trackers and parameters."""

from hashlib import sha256

import pytest
from psycopg.types.json import Json

from inbound.db.migrate import migrate
from inbound.db.pool import connect
from tests.support.mails import newsletter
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
            data = {"links": [{"id": 3, "url": PRIVATE, "title": None, "kind": "article"}]}
            await connection.execute(
                "INSERT INTO events (type, data) VALUES ('newsletter.received', %s)", [Json(data)]
            )
            await migrate(connection)
        monkeypatch.setenv("INBOUND_DATABASE_URL", conninfo)
        yield conninfo


async def test_they_are_found_again_and_their_events_hold_no_token(api, pipeline):
    await pipeline.deliver(
        newsletter(stories=[(TRACKED, "How to grow beans"), (PRIVATE, "A post about peas")])
    )

    assert await pipeline.rows("SELECT link_id FROM newsletter_links ORDER BY 1") == [(2,), (3,)]
    assert await pipeline.rows("SELECT status FROM links ORDER BY id") == [
        ("awaiting",),
        ("liked",),
        ("discarded",),
    ]
    [link] = (await api.get("/api/events")).json()["items"][0]["data"]["links"]
    assert link["url"] == PRIVATE.partition("&token")[0]
