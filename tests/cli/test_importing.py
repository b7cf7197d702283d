from datetime import UTC, datetime
from pathlib import Path

from tests.support.mails import newsletter

LIST = "List-Id: <news.weekly.example>\n"


def write(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content)


def bulk(subject, headers="", **more):
    return newsletter(subject, headers=LIST + headers, **more)


def mbox(*messages):
    return b"".join(b"From 1@xxx Fri Jan 01 09:00:00 +0000 2027\r\n" + raw + b"\r\n" for raw in messages)


async def subjects(pipeline):
    for (intake_id,) in await pipeline.rows("SELECT id FROM inbound_intake"):
        await pipeline.attempt(intake_id)
    return sorted(subject for (subject,) in await pipeline.rows("SELECT subject FROM newsletters"))


async def test_a_takeout_gives_its_newsletters_and_all_gives_the_rest(cli, pipeline):
    name = "All mail Including Spam and Trash.mbox"
    write(
        name, mbox(bulk("News"), newsletter("Private"), bulk("Junk", "X-Gmail-Labels: Spam\n"), bulk("News"))
    )
    result = await cli("import", name)
    assert result.exit_code == 0
    assert result.stdout.splitlines() == [
        "1 new, 1 duplicate, 2 skipped, 0 refused.",
        "Skipped: 1 not list or bulk mail; 1 in Spam, Trash, Sent or Drafts.",
        "From an archive only newsletters are taken. --list-skipped names the rest; --all takes it.",
        "Waiting to be read: 1. No worker is running: start `inbound up`, and the links will appear.",
    ]
    assert await subjects(pipeline) == ["News"]

    await pipeline.rows("INSERT INTO procrastinate_workers DEFAULT VALUES")
    output = (await cli("import", "--all", name)).output
    assert "2 new, 2 duplicate, 0 skipped" in output
    assert "The service is on it" in output


async def test_saved_messages_are_all_taken_and_keep_their_dates(cli, pipeline):
    write("saved/a.eml", newsletter("A", date="Fri, 01 May 2020 09:00:00 +0000"))
    write("saved/deep/B.EML", b"\xef\xbb\xbf" + mbox(newsletter("B")))
    write("saved/notes.txt", b"Note: these are my newsletters\n")
    write("saved/._a.eml", b"\0\5\x16\7")
    write("named.txt", newsletter("C"))
    Path("saved/deep/circle").symlink_to("..")
    assert "3 new, 0 duplicate, 1 skipped, 0 refused" in (await cli("import", "saved", "named.txt")).output
    assert await subjects(pipeline) == ["A", "B", "C"]
    assert await pipeline.value("SELECT first_seen FROM links") == datetime(2020, 5, 1, 9, tzinfo=UTC)


async def test_maildir(cli, pipeline):
    for name in ("cur/1.host:2,S", "new/2.host", ".Lists.Weekly/cur/3.host:2,"):
        write(f"Maildir/{name}", bulk(f"Taken {name}"))
    for name in ("cur/4.host:2,ST", "tmp/5", ".Junk/cur/6", ".INBOX.Sent/cur/7", ".Envoy&AOk-s/cur/8"):
        write(f"Maildir/{name}", bulk(f"Left {name}"))
    write("Maildir/cur/9.eml", newsletter("Private"))
    write("Maildir/dovecot-uidlist", b"3 V1 N10\n")
    assert "3 new, 0 duplicate, 5 skipped, 0 refused" in (await cli("import", "Maildir")).output
    assert all(subject.startswith("Taken") for subject in await subjects(pipeline))
    # A part of a Maildir is still an archive.
    assert (
        "0 new, 0 duplicate, 2 skipped"
        in (await cli("import", "Maildir/.Junk/cur", "Maildir/cur/9.eml")).output
    )


async def test_the_folders_of_thunderbird_and_apple_mail(cli, pipeline):
    write("Mail/Inbox", mbox(bulk("A"), newsletter("Private")))
    write("Mail/Inbox.msf", b'// <!-- <mdb:mork:z v="1.4"/> -->\n')
    write("Mail/Inbox.sbd/Weekly", mbox(bulk("B")))
    write("Mail/Trash", b"")
    write("Mail/Trash.sbd/Old", mbox(bulk("Deleted")))
    write("Mail/News.mbox/mbox", mbox(bulk("C")))
    write("Mail/Sent Messages.mbox/mbox", mbox(bulk("Sent")))
    write("Mail/Kept.mbox/Messages/1.emlx", b"%d    \n%b<?xml?><plist/>" % (len(bulk("D")), bulk("D")))
    write("again.eml", bulk("D"))
    assert "4 new, 1 duplicate, 5 skipped, 0 refused" in (await cli("import", "Mail", "again.eml")).output
    assert await subjects(pipeline) == ["A", "B", "C", "D"]


async def test_each_refusal_is_named_and_stops_nothing(cli, pipeline, monkeypatch):
    monkeypatch.setenv("INBOUND_MAX_BODY_BYTES", "1000")
    padding = "x" * 3_000_000
    write(
        "all.mbox", mbox(newsletter(extra_html=padding), bulk("Big\x1b[2J", extra_html=padding), bulk("Fits"))
    )
    files = {
        "big.eml": bulk("Big", extra_html=padding),
        "empty.eml": b"",
        "takeout.zip": b"PK\3\4",
        "a.mbox": b"?",
    }
    for name, content in files.items():
        write(name, content)
    result = await cli("import", "all.mbox", *files)
    assert result.exit_code == 1
    too_large = "The message is larger than 1000 bytes (INBOUND_MAX_BODY_BYTES)."
    assert result.stdout.splitlines()[:6] == [
        f"Refused all.mbox, message 2 (Big [2J): {too_large}",
        f"Refused big.eml (Big): {too_large}",
        "Refused empty.eml: The file is empty.",
        "Refused takeout.zip: This is a compressed archive. Unpack it first.",
        'Refused a.mbox: This is not an mbox: it has no "From " line and headers first. '
        "Name a single message .eml.",
        "1 new, 0 duplicate, 1 skipped, 5 refused.",
    ]


async def test_a_run_that_the_database_ends_is_resumed(cli, pipeline):
    write("all.mbox", mbox(*(bulk(f"Issue {number}") for number in range(20))))
    await pipeline.rows("ALTER TABLE inbound_intake ADD CONSTRAINT full_disk CHECK (id <= 5)")
    result = await cli("import", "all.mbox")
    assert result.exit_code == 1
    assert "Run the same command again to resume" in result.output
    await pipeline.rows("ALTER TABLE inbound_intake DROP CONSTRAINT full_disk")
    before = await pipeline.count("inbound_intake")
    assert 0 < before <= 5
    assert f"{20 - before} new, {before} duplicate" in (await cli("import", "all.mbox")).output


async def test_what_was_skipped_can_be_listed(cli, pipeline):
    write("all.mbox", mbox(bulk("News"), newsletter("Lunch?\x1b[2J", sender="Ann <ann@home.example>")))
    assert "Lunch" not in (await cli("import", "all.mbox")).output
    listed = "Skipped all.mbox, message 2 (Lunch? [2J), from ann@home.example: not list or bulk mail"
    assert (await cli("import", "--list-skipped", "all.mbox")).stdout.splitlines()[0] == listed
