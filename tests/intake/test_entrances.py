"""The contract that every entrance keeps. Each route here returns whether the mail was acknowledged."""

import re

import pytest

from inbound.intake.imap import follow as imap
from tests.support.imap import following, imap_server
from tests.support.mails import newsletter
from tests.support.processes import eventually
from tests.support.smtp import talking

MAIL = newsletter(
    headers="List-Id: <news.weekly.example>\n",
    extra_html="<pre>\n.a dot\n.\n\nFrom here on\n>From a quote\nGrüße</pre>\n",
)
PIPE_LINE = b"From bounce@weekly.example Fri Jan  1 09:00:05 2027\n"


class Routes:
    def __init__(self, pipeline, client, cli, folder):
        self.pipeline, self.client, self.cli, self.folder = pipeline, client, cli, folder

    async def http(self):
        headers = {"X-Ingest-Token": "test-ingest-token", "Content-Type": "message/rfc822"}
        piped = PIPE_LINE + b"Delivered-To: reader@example.com\n" + MAIL.replace(b"\r", b"") + b"\n"
        return (await self.client.post("/api/ingest/email", content=piped, headers=headers)).is_success

    async def smtp(self, protocol="smtp"):
        async with talking(self.pipeline, protocol) as client:
            reply = await client.send(f"Received: by {protocol}.example\r\n".encode() + MAIL)
        assert reply.startswith(("250", "451"))
        return reply.startswith("250")

    async def lmtp(self):
        return await self.smtp("lmtp")

    async def imap(self):
        await self.pipeline.rows("DELETE FROM mailboxes")
        async with imap_server(self.pipeline, self.folder) as server, following(self.pipeline):
            uid = server.add(b"Return-Path: <bounce@weekly.example>\r\n" + MAIL)
            query = "SELECT backlog_uid FROM mailboxes WHERE problem IS NOT NULL OR backlog_left = 0"
            await eventually(lambda: server.commands.count("UID_FETCH") > 1)
            ((backlog_uid,),) = await eventually(lambda: self.pipeline.rows(query))
        return backlog_uid < uid

    async def eml(self):
        return await self._import("saved.eml", MAIL)

    async def maildir(self):
        return await self._import("Maildir/cur/1.host:2,S", MAIL.replace(b"\r", b""))

    async def mbox(self):
        escaped = re.sub(rb"\n(?=>*From )", b"\n>", MAIL)
        return await self._import("all.mbox", PIPE_LINE + b"X-Gmail-Labels: Inbox\r\n" + escaped + b"\r\n")

    async def _import(self, name, content):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_bytes(content)
        result = await self.cli("import", self.folder / name.partition("/")[0])
        return result.exit_code == 0 and bool(re.search("1 (new|duplicate)", result.output))


NAMES = ("http", "smtp", "lmtp", "imap", "eml", "maildir", "mbox")


@pytest.fixture
def routes(pipeline, client, cli, tmp_path, monkeypatch):
    monkeypatch.setattr(imap, "POLL_SECONDS", 0.01)
    return Routes(pipeline, client, cli, tmp_path)


@pytest.mark.parametrize("first", NAMES)
async def test_the_same_mail_by_any_two_routes_is_one_newsletter(routes, pipeline, first):
    assert await getattr(routes, first)()
    await pipeline.attempt(await pipeline.value("SELECT id FROM inbound_intake"))
    for second in NAMES:
        assert await getattr(routes, second)(), second
        assert await pipeline.count("inbound_intake") == 1, second
    assert await pipeline.rows("SELECT subject FROM newsletters") == [("Issue 1",)]
    assert await pipeline.count("links") == 1


@pytest.mark.parametrize("name", NAMES)
async def test_nothing_is_acknowledged_before_its_commit(routes, pipeline, name):
    # A deferred trigger lets every write succeed, and fails the commit as a full disk would.
    await pipeline.rows(
        """CREATE FUNCTION disk_full() RETURNS trigger LANGUAGE plpgsql AS
           $$ BEGIN RAISE 'no space left' USING ERRCODE = '53100'; END $$;
           CREATE CONSTRAINT TRIGGER disk_full AFTER INSERT ON inbound_intake
           INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION disk_full()"""
    )
    assert not await getattr(routes, name)()
    assert await pipeline.count("inbound_intake") == 0

    await pipeline.rows("DROP FUNCTION disk_full CASCADE")
    assert await getattr(routes, name)()
    assert await pipeline.count("inbound_intake") == await pipeline.count("procrastinate_jobs") == 1
