"""What a released version stored opens, whole, in this one.

Each file in released/ is a data-only dump, named for the last migration of its release. Its first line
has the SHA-256 of that release's migrations.
"""

import hashlib
from pathlib import Path

import pytest

from inbound.db.migrate import OURS, migrate
from inbound.db.pool import connect
from inbound.intake.reconcile import reconcile
from inbound.library.write.muting import set_rule
from tests.support.mails import newsletter
from tests.support.postgres import cloned_database

DUMPS = sorted(Path(__file__).with_name("released").glob("*.sql"))


@pytest.fixture(params=DUMPS, ids=lambda dump: dump.stem)
def dump(request):
    return request.param


@pytest.fixture
async def database_url(postgresql_server, dump, monkeypatch):
    with cloned_database(postgresql_server, template="template0") as conninfo:
        async with await connect(conninfo) as connection:
            await migrate(connection, through=dump.stem)
            await connection.execute(dump.read_bytes())
            await migrate(connection)
        monkeypatch.setenv("INBOUND_DATABASE_URL", conninfo)
        yield conninfo


def test_released_migrations_are_never_edited(dump):
    released = [path.read_bytes() for path in sorted(OURS.glob("*.sql")) if path.stem <= dump.stem]

    assert hashlib.sha256(b"".join(released)).hexdigest() in dump.read_text().splitlines()[0]


async def test_mail_links_and_decisions_come_through(api, library):
    mail = (await api.get("/api/newsletters")).json()["items"]
    assert [(one["subject"], one["verdict"]) for one in mail] == [
        ("Held", "held"),
        ("Muted", "accepted"),
        ("Größe 📬", "accepted"),
    ]
    assert "Subject: Größe 📬".encode() in (await api.get("/api/newsletters/1/original")).content
    statuses = {name: link.status for name, link in (await library.links(status="all")).items()}
    assert statuses == {"liked": "liked", "discarded": "discarded", "waiting": "awaiting"}
    assert set(await library.names(q="compilers", status="all")) == {"liked", "waiting"}
    await library.rescore()
    assert "keywords" in [reason.factor for reason in (await library.get("waiting")).reasons]
    assert len((await api.get("/api/events")).json()["items"]) == 4
    assert len((await api.get("/api/dead-letters")).json()["items"]) == 1


async def test_what_was_waiting_carries_on(api, library, pipeline):
    assert (await reconcile(pipeline.pool, pipeline.settings)).enqueued == 1
    await pipeline.attempt(await pipeline.value("SELECT id FROM inbound_intake WHERE status = 'accepted'"))
    await api.post("/api/newsletters/3/release")
    await library.call(set_rule, "@noisy.example", None)

    assert set(await library.names()) == {"waiting", "queued", "held", "muted"}


async def test_known_mail_and_links_are_still_recognised(api, library, pipeline):
    original = (await api.get("/api/newsletters/1/original")).content
    await pipeline.deliver(newsletter("Again", [("https://blog.example.org/liked", "The same story again")]))

    assert await pipeline.accept(original) is None
    assert await pipeline.count("links") == 3
