from datetime import UTC, datetime, timedelta

import pytest

from inbound.intake.imap import follow as imap
from inbound.intake.imap import pacing, session
from inbound.intake.imap.report import mailbox_progress
from inbound.library.write.deleting import delete_newsletter
from tests.support.imap import PASSWORD, Bad, No, following, imap_server, problems, taken
from tests.support.mails import newsletter
from tests.support.processes import eventually

LONG_AGO = datetime(2020, 5, 1, tzinfo=UTC)


@pytest.fixture
async def server(pipeline, tmp_path, monkeypatch):
    monkeypatch.setattr(imap, "POLL_SECONDS", 0.01)
    monkeypatch.setattr(session, "_SEARCH_SPAN", 2)
    async with imap_server(pipeline, tmp_path) as server:
        yield server


async def test_what_was_there_is_imported_and_new_mail_goes_ahead_of_it(pipeline, server, monkeypatch):
    monkeypatch.setattr(imap, "POLL_SECONDS", 0)  # each round has time for one of the backlog
    for number in range(5):
        newest = server.add(newsletter(f"Old {number}"))
    server.before_body = lambda uid: uid == newest and server.add(newsletter("New"))
    async with following(pipeline):
        assert await taken(pipeline, 6) == [True, False, True, True, True, True]
    assert set(server.commands) == {"CAPABILITY", "AUTHENTICATE", "EXAMINE", "UID_SEARCH", "UID_FETCH"}


@pytest.mark.parametrize(("gate", "imported"), [("open", True), ("allowlist", False)])
async def test_old_mail_filed_later_keeps_its_date_but_never_passes_an_allowlist(
    pipeline, server, gate, imported
):
    pipeline.configure(gate=gate)
    async with following(pipeline):
        await server.rounds()
        server.add(newsletter("Filed later"), LONG_AGO)
        server.add(newsletter("New, and lying", date="Fri, 01 May 2020 09:00:00 +0000"))
        assert await taken(pipeline, 2) == [imported, False]


async def test_a_restart_reads_only_what_came_meanwhile(pipeline, server):
    fetched = []
    server.add(newsletter("One"))
    async with following(pipeline):
        await server.rounds()
    server.before_body, uid = fetched.append, server.add(newsletter("Two"))
    async with following(pipeline):
        await server.rounds(2)
    assert fetched == [uid]
    assert await taken(pipeline, 2) == [True, False]


async def test_a_rebuilt_mailbox_loses_and_doubles_nothing(pipeline, server):
    server.add(newsletter("One"))
    async with following(pipeline):
        await server.rounds()
    server.add(newsletter("Two"))
    server.rebuild()  # which gives Two a UID that has been read
    async with following(pipeline):
        await server.rounds(3)
    assert await taken(pipeline, 2) == [True, False]


@pytest.mark.parametrize("listed_size", [None, 10])
async def test_an_oversized_message_is_reported_until_it_fits_or_leaves(pipeline, server, listed_size):
    pipeline.configure(max_body_bytes=1000)
    async with following(pipeline):
        await server.rounds()
        server.add(newsletter("Large", extra_html="x" * 1000), listed_size=listed_size)
        huge = server.add(newsletter("Huge", extra_html="x" * 9000))
        server.add(newsletter("Small"))
        await server.rounds()
    assert len(await taken(pipeline, 1)) == 1
    assert "2 oversized messages skipped, from hello@weekly.example" in (await problems(pipeline))[0]

    pipeline.configure(max_body_bytes=2000)
    async with following(pipeline):
        await server.rounds()
        assert len(await taken(pipeline, 2)) == 2
        assert "1 oversized message skipped" in (await problems(pipeline))[0]
        del server.messages[huge]
        await server.rounds()
    assert await problems(pipeline) == []


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ("NO", "“Some messages could not be FETCHed (Failure)”"),
        ("NO to all", "“Some messages could not be FETCHed (Failure)”"),
        ("NIL", "It sent no body"),
        ("empty", "It sent an empty body"),
        ("BYE", "Internal error occurred"),
    ],
)
async def test_a_message_that_is_not_given_is_reported_passed_and_tried_again(
    pipeline, server, fault, reason
):
    server.add(newsletter("Older"))
    server.faults[server.add(newsletter("Damaged"))] = fault
    async with following(pipeline):
        assert await taken(pipeline, 1) == [True]
        server.add(newsletter("Later"))
        assert await taken(pipeline, 2) == [True, False]
        problem = (await eventually(lambda: problems(pipeline)))[-1]
        assert "did not give 1 message" in problem
        assert reason in problem
        server.faults.clear()
        assert await taken(pipeline, 3) == [True, False, True]
        await server.rounds()
    assert await problems(pipeline) == []


async def test_a_message_that_ends_the_connection_is_tried_again_only_after_the_rest(
    pipeline, server, capsys
):
    sessions = []
    server.add(newsletter("Older"))
    server.faults[server.add(newsletter("Damaged"))] = "BYE"
    server.before_body = lambda _: sessions.append(server.sign_ins)
    async with following(pipeline):
        await taken(pipeline, 1)
    assert sessions == [2]
    assert "imap.failed" not in capsys.readouterr().out


async def test_each_reason_for_a_missing_message_is_reported(pipeline, server):
    for fault in ("NO", "NIL"):
        server.faults[server.add(newsletter(fault))] = fault
    async with following(pipeline):
        await server.rounds(2)
    (problem,) = await problems(pipeline)
    assert "could not be FETCHed" in problem
    assert "It sent no body" in problem


async def test_a_message_that_has_failed_for_long_is_tried_less_often(pipeline, server):
    uid = server.add(newsletter())
    server.faults[uid] = "NIL"
    async with following(pipeline):
        await server.rounds()
    await pipeline.rows("UPDATE skipped_messages SET first_tried_at = now() - interval '1 day'")
    server.faults.clear()
    async with following(pipeline):
        await server.rounds(3)
        assert await pipeline.count("inbound_intake") == 0
        await pipeline.rows("UPDATE skipped_messages SET last_tried_at = now() - interval '1 hour'")
        assert await taken(pipeline, 1) == [True]


async def test_login_is_used_where_plain_is_refused(pipeline, server):
    server.password, server.refusals["AUTHENTICATE"] = "app-password", Bad("Parse Error")
    pipeline.configure(imap_password="app-password")
    server.add(newsletter())
    async with following(pipeline):
        assert await taken(pipeline, 1) == [True]


@pytest.mark.parametrize(
    ("command", "refusal"),
    [
        ("AUTHENTICATE", No("[ALERT] Too many simultaneous connections. (Failure)")),
        ("AUTHENTICATE", No("[UNAVAILABLE] Back at noon")),
        ("EXAMINE", Bad("User is authenticated but not connected")),
    ],
)
async def test_a_problem_is_told_in_the_servers_words_and_blames_no_setting(
    pipeline, server, command, refusal
):
    server.refusals[command] = refusal
    async with following(pipeline):
        (problem,) = await eventually(lambda: problems(pipeline))
    assert f"“{refusal}”" in problem
    assert "INBOUND_" not in problem


async def test_a_deleted_mail_comes_back_by_hand_only(pipeline, server):
    server.add(newsletter())
    async with following(pipeline):
        await taken(pipeline, 1)
    await pipeline.attempt(1)
    async with pipeline.pool.connection() as connection:
        assert await delete_newsletter(connection, 1)
    server.rebuild()
    async with following(pipeline):
        await server.rounds(3)
    assert await pipeline.count("inbound_intake") == 0
    assert await pipeline.deliver(newsletter())


async def test_a_mail_was_first_received_when_the_mailbox_got_it(pipeline, server):
    last_night = datetime.now(UTC).replace(microsecond=0) - timedelta(hours=14)
    async with following(pipeline):
        await server.rounds()
        server.add(newsletter(), last_night)
        assert await taken(pipeline, 1) == [False]
    assert await pipeline.value("SELECT received_at FROM inbound_intake") == last_night


async def test_a_first_sync_keeps_to_gmails_daily_limit_and_new_mail_does_not_wait(
    pipeline, server, cli, monkeypatch
):
    monkeypatch.setattr(pacing, "GMAIL_BYTES_PER_DAY", 3 * len(newsletter("Old 0")))
    server.capabilities += " X-GM-EXT-1"
    for number in range(5):
        server.add(newsletter(f"Old {number}"))
    async with following(pipeline):
        await taken(pipeline, 3)
        await server.rounds(2)
        server.add(newsletter("New"))
        assert await taken(pipeline, 4) == [True, True, True, False]
        output = " ".join((await cli("status")).output.split())
        assert "the first sync has read 3 of 5 messages. It goes on at" in output
        await pipeline.rows("UPDATE mailbox_downloads SET day_ends_at = now()")
        await taken(pipeline, 6)
        await server.rounds()
    async with pipeline.pool.connection() as connection:
        assert await mailbox_progress(connection) == []


@pytest.mark.parametrize(
    ("wrong", "advice"),
    [
        ({"imap_password": "wrong-secret"}, "refused the user name or password"),
        ({"imap_folder": "Nieuws"}, "one of: INBOX, Newsletters"),
        ({"imap_ca_file": None}, "certificate is not trusted"),
        ({"imap_ca_file": "absent.pem"}, "INBOUND_IMAP_CA_FILE: No such file"),
    ],
)
async def test_a_wrong_setting_shows_in_status_until_it_is_corrected(pipeline, server, cli, wrong, advice):
    right = pipeline.settings
    pipeline.configure(**wrong)
    async with following(pipeline):
        (problem,) = await eventually(lambda: problems(pipeline))
        output = " ".join((await cli("status")).output.split())
    assert advice in problem
    assert advice in output
    assert "wrong-secret" not in output
    assert PASSWORD not in output
    if "imap_folder" not in wrong:
        assert server.sign_ins == ("imap_password" in wrong)

    pipeline.settings = right
    async with following(pipeline):
        await server.rounds(3)
    assert await problems(pipeline) == []


async def test_a_server_that_hangs_up_at_sign_in_is_soon_tried_again(pipeline, server):
    server.sign_ins_to_drop = 2
    server.add(newsletter())
    async with following(pipeline):
        assert await taken(pipeline, 1) == [True]
    assert server.sign_ins == 3


async def test_one_replica_follows_and_another_takes_over(pipeline, server):
    first = following(pipeline)
    await first.__aenter__()
    await server.rounds()
    async with following(pipeline):
        await server.rounds(5)
        assert server.sign_ins == 1
        await first.__aexit__(None, None, None)
        server.add(newsletter())
        assert await taken(pipeline, 1) == [False]
    assert server.sign_ins == 2


async def test_following_outlasts_a_lost_database_connection(pipeline, server):
    async with following(pipeline):
        await server.rounds()
        assert await pipeline.value(
            """SELECT pg_terminate_backend(pid, 5000) FROM pg_locks JOIN pg_database ON oid = database
               WHERE locktype = 'advisory' AND datname = current_database()"""
        )
        server.add(newsletter())
        assert await taken(pipeline, 1) == [False]
