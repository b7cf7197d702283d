import contextlib

import pytest

from inbound.jobs.sandbox import Sandbox
from inbound.library.originals import compress
from inbound.process.index import index_texts
from tests.support.library import arrival, link
from tests.support.mails import newsletter

CODE = b"""From: Shop <help@shop.example>
Subject: 481516 is your sign-in code

Your sign-in code is 481516. If you did not ask for it, ignore this mail.
"""


@pytest.fixture
def store_as_before(library, pipeline):
    """As an earlier release would have read this original."""

    async def store(raw, *links, **about):
        mail = arrival(*links, **about)
        await pipeline.rows("INSERT INTO originals VALUES (%s, %s)", mail.fingerprint, compress(raw))
        await library.store(mail)
        await pipeline.rows("UPDATE newsletters SET reading_version = 0")

    return store


async def test_old_account_mail_is_withdrawn_with_no_command(api, library, pipeline, store_as_before):
    await store_as_before(
        CODE, link("sign-in"), subject="481516 is your sign-in code", sender="help@shop.example"
    )
    await store_as_before(newsletter(), link("as-it-was"))

    async with contextlib.aclosing(Sandbox()) as sandbox:
        await index_texts(pipeline.pool, pipeline.settings, sandbox)

    assert await library.names() == ["as-it-was"]
    shown = [
        path
        for path in ("events", "publications", "newsletters")
        if "shop" in (await api.get(f"/api/{path}")).text
    ]
    assert shown == ["newsletters"]


async def test_a_new_reading_parts_two_letters_that_were_one(api, cli, pipeline, store_as_before):
    for name in ("Money Matters", "The Science Hour"):
        raw = f"From: {name} <news@weekly.example>\nSubject: Issue\n\nHello.\n".encode()
        await store_as_before(raw, name="The Science Hour")
    await pipeline.rows("UPDATE publication_senders SET name = NULL")
    await pipeline.rows("UPDATE publications SET described_at = NULL")

    await cli("reprocess")
    found = (await api.get("/api/publications")).json()["items"]
    assert {one["name"]: one["issues"] for one in found} == {"Money Matters": 1, "The Science Hour": 1}
