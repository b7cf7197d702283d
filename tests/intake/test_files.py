"""One file, read by `inbound import` and by the page's upload."""

from pathlib import Path

import pytest
from starlette.requests import Request

from inbound.intake.archives.files import messages_under
from inbound.intake.archives.importer import Tally, import_found
from inbound.intake.archives.upload import import_upload
from tests.support.mails import newsletter

ISSUES = [newsletter(f"Issue {number}", headers="List-Id: <news.weekly.example>\n") for number in (1, 2)]
MAX_BYTES = 5000


def mbox(*messages):
    return b"".join(b"From a@weekly.example Fri Jan  1 09:00:00 2027\r\n" + raw + b"\r\n" for raw in messages)


async def by_command(pool, name, content):
    Path(name).write_bytes(content)
    found = messages_under(Path(name), MAX_BYTES, lambda _: None)
    await import_found(pool, found, tally := Tally(), max_bytes=MAX_BYTES)
    return tally


async def by_upload(pool, name, content):
    async def receive():
        return {"type": "http.request", "body": content}

    return await import_upload(pool, Request({"type": "http", "headers": []}, receive), name, MAX_BYTES)


both_ways = pytest.mark.parametrize("add", [by_command, by_upload])


@both_ways
@pytest.mark.parametrize(
    ("content", "taken", "skipped"),
    [
        (mbox(*ISSUES, newsletter("Private")), ISSUES, 1),
        (mbox(*ISSUES).replace(b"\n", b""), ISSUES, 0),
        (mbox(newsletter("Saved")), [newsletter("Saved")], 0),
        (ISSUES[0].replace(b"\n", b"") + b"\n", ISSUES[:1], 0),
    ],
    ids=["mbox", "CR mbox", "one with a From line", "CR"],
)
async def test_a_file_is_read_by_its_content(pipeline, add, content, taken, skipped):
    tally = await add(pipeline.pool, "saved.eml", content)
    assert (tally.new, tally.skipped.total(), tally.refused) == (len(taken), skipped, [])
    assert [await pipeline.accept(raw) for raw in taken] == [None] * len(taken)


@both_ways
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"%PDF-1.7\r%\xe2\xe3\rSubject: a report\r", "This is a PDF, not mail. Save the message itself"),
        (b"\x89PNG\r\n\x1a\n", "This is not mail"),
        (b"\xd0\xcf\x11\xe0", "Outlook's own format"),
        (b"", "empty"),
    ],
)
async def test_what_is_not_mail_is_refused_by_name(pipeline, add, content, cause):
    (refused,) = (await add(pipeline.pool, "report.eml", content)).refused
    assert (refused.place, await pipeline.count("inbound_intake")) == ("report.eml", 0)
    assert cause in refused.cause


@both_ways
async def test_an_oversized_mail_is_on_record(pipeline, add):
    (refused,) = (await add(pipeline.pool, "big.eml", newsletter(extra_html="x" * MAX_BYTES))).refused
    assert "INBOUND_MAX_BODY_BYTES" in refused.cause
    assert await pipeline.value("SELECT sender FROM refusals") == "hello@weekly.example"


async def test_a_large_mbox_is_sent_to_the_command(pipeline):
    (refused,) = (await by_upload(pipeline.pool, "all.mbox", mbox(*ISSUES * 20))).refused
    assert "`inbound import`" in refused.cause
