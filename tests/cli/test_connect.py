import ssl
import stat
import subprocess
from datetime import UTC, datetime
from unittest.mock import Mock

import pytest

from inbound.intake.imap import account as accounts
from inbound.intake.imap import follow, oauth
from inbound.intake.imap.known_hosts import at_host, provider_of
from tests.support.imap import FOLDER, PASSWORD, USER, following, listening, problems, server_tls, taken
from tests.support.mails import newsletter
from tests.support.oauth import CLIENT_ID, authority_for
from tests.support.processes import eventually

LIST = "List-Id: <news.weekly.example>\n"


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(follow, "POLL_SECONDS", 0.01)
    monkeypatch.setattr(follow, "ACCOUNTS_POLL_SECONDS", 0.01)
    monkeypatch.setattr(oauth, "SLOW_DOWN_SECONDS", 0.01)


@pytest.fixture
async def server(tmp_path):
    async with listening(server_tls(tmp_path)) as server:
        yield server


@pytest.fixture
def connect(cli, server):
    async def run(*options, answers=f"{PASSWORD}\n"):
        return await cli(
            "connect", USER, "--host", server.address, "--ca-file", "ca.pem", *options, input=answers
        )

    return run


@pytest.fixture
def authority(server):
    with authority_for(server) as authority:
        authority.options = ("--provider", "outlook", "--authority", authority.url, "--client-id", CLIENT_ID)
        yield authority


def saved(tmp_path):
    return accounts.saved_files(tmp_path / "data")


@pytest.mark.parametrize(
    ("address", "server", "user"),
    [
        ("ann@Gmail.com", "imap.gmail.com:993", "ann@Gmail.com"),
        ("ann@fastmail.com", "imap.fastmail.com:993", "ann@fastmail.com"),
        ("ann@me.com", "imap.mail.me.com:993", "ann"),
        ("ann@hotmail.com", "outlook.office365.com:993", "ann@hotmail.com"),
        ("ann@proton.me", "127.0.0.1:1143", "ann@proton.me"),
    ],
)
def test_known_hosts(address, server, user):
    known = provider_of(address)
    assert (str(known.server), known.user_name(address)) == (server, user)
    assert at_host(server) == known


async def test_a_running_service_follows_what_is_connected_until_it_is_disconnected(
    pipeline, server, connect, cli, tmp_path
):
    large = "x" * 600_000
    server.add(newsletter("Filed, so taken"))
    server.add(newsletter("Too old"), datetime(2020, 5, 1, tzinfo=UTC))
    server.add(newsletter("Private", extra_html=large), folder="INBOX")
    server.add(newsletter("List", headers=LIST, extra_html=large + "<p>The end</p>"), folder="INBOX")
    async with following(pipeline):
        result = await connect(answers=f"{PASSWORD}\n1, newsletters\n2021-01-01\n")
        assert result.exit_code == 0, result.output
        assert f"INBOX of {USER} at 127.0.0.1: only newsletters since 2021-01-01" in result.output
        assert PASSWORD not in result.output
        (path,) = saved(tmp_path)
        assert stat.S_IMODE(path.stat().st_mode) == 0o600
        await taken(pipeline, 2)
        await server.rounds(4)
        assert await pipeline.count("inbound_intake") == 2
        assert (
            await pipeline.accept(newsletter("List", headers=LIST, extra_html=large + "<p>The end</p>"))
            is None
        )

        await connect("--folder", FOLDER, "--since", "all")  # which replaces the choices
        await taken(pipeline, 3)
        assert f"{FOLDER} of {USER} at 127.0.0.1: everything\n" in (await cli("disconnect")).output
        await cli("disconnect", USER)
        await eventually(lambda: pipeline.value("SELECT bool_and(checked_at IS NULL) FROM mailboxes"))
    assert saved(tmp_path) == []


async def test_connecting_takes_over_a_folder_that_the_settings_name(pipeline, server, connect, tmp_path):
    given = {"host": server.address, "user": USER, "password": PASSWORD, "folder": FOLDER}
    pipeline.configure(imap_ca_file=tmp_path / "ca.pem", **{f"imap_{name}": given[name] for name in given})
    await connect("--folder", "INBOX", "--folder", FOLDER, "--since", "2021-01-01")
    server.add(newsletter("Too old"), datetime(2020, 5, 1, tzinfo=UTC))
    async with following(pipeline):
        await server.rounds(6)
    assert (server.sign_ins, await pipeline.count("inbound_intake")) == (2, 0)


async def test_a_folder_that_has_gone_stops_no_other(pipeline, server, connect):
    await connect("--folder", "INBOX", "--folder", FOLDER, "--everything")
    del server.folders["INBOX"]
    server.add(newsletter())
    async with following(pipeline):
        await taken(pipeline, 1)
        (problem,) = await problems(pipeline)
    assert "“[NONEXISTENT] Unknown Mailbox”. Run `inbound connect` again." in problem


@pytest.mark.parametrize(
    ("options", "password", "message"),
    [
        ((), "wrong-secret", "refused the user name or password: “[AUTHENTICATIONFAILED] No such pair"),
        (("--folder", "Nieuws"), PASSWORD, "There is no folder 'Nieuws'"),
        (("--since", "May"), PASSWORD, "'May' is no date"),
        (("--host", "imaps://127.0.0.1"), PASSWORD, "not a URL"),
        ((), "", "Give the password"),
    ],
)
async def test_nothing_is_saved_unless_it_works(connect, tmp_path, options, password, message):
    result = await connect(*options, answers=f"{password}\n")
    assert result.exit_code
    assert message in result.output
    assert "wrong-secret" not in result.output
    assert saved(tmp_path) == []


async def test_a_person_is_asked_again_after_a_slip(connect, monkeypatch):
    monkeypatch.setattr("inbound.cli.intake.questions.sys", Mock(**{"stdin.isatty.return_value": True}))
    result = await connect(answers=f"{PASSWORD}\n9\n2\nMay\n2021-05-01\n")
    assert "There is no folder '9'" in result.output
    assert f"{FOLDER} of {USER} at 127.0.0.1: everything since 2021-05-01" in result.output


async def test_a_damaged_file_shows_in_status_without_its_content(pipeline, connect, tmp_path):
    await connect()
    (path,) = saved(tmp_path)
    path.write_text('{"password": "secret"')
    async with following(pipeline):
        (problem,) = await eventually(lambda: problems(pipeline))
    assert "it is damaged" in problem
    assert "secret" not in problem


def own_certificate(name):
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=127.0.0.1"
    files = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", f"{name}.key", "-out", f"{name}.pem"]
    subprocess.run([*command.split(), *files], check=True, capture_output=True)
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(f"{name}.pem", f"{name}.key")
    return context


@pytest.mark.parametrize("provider", [("--provider", "proton"), ()])
async def test_starttls_with_the_servers_own_certificate_and_no_other(pipeline, cli, provider):
    async with listening(own_certificate("bridge"), starttls=True) as server:
        command = ("connect", USER, "--host", server.address, *provider)
        assert "Nothing was sent" in (await cli(*command, input="your password\n")).output
        assert server.sign_ins == 0
        assert (await cli(*command, input=f"y\n{PASSWORD}\n")).exit_code == 0
        server.add(newsletter())
        async with following(pipeline):
            await taken(pipeline, 1)
            sign_ins = server.sign_ins
            server.starttls = own_certificate("other")
            server.end_sessions("restarting")
            assert "not trusted" in (await eventually(lambda: problems(pipeline)))[0]
            server.starttls = None
            await eventually(
                lambda: pipeline.value("SELECT problem ~ 'does not offer STARTTLS' FROM mailboxes")
            )
        assert server.sign_ins == sign_ins


async def test_outlook_signs_in_by_device_code_and_keeps_each_new_refresh_token(
    pipeline, server, connect, authority, tmp_path, capsys
):
    authority.errors = ["authorization_pending", "slow_down", 503, "authorization_pending"]
    result = await connect(*authority.options, answers="")
    assert "Open https://login.example/device and enter the code WDJB-MJHT" in result.output
    assert "INBOUND_TRUSTED_PROVIDER=outlook" in result.output
    for number in (1, 2):  # the second time after a restart
        async with following(pipeline):
            await server.rounds()
            server.end_sessions("Session invalidated - AccessTokenExpired")
            server.add(newsletter(f"Issue {number}"))
            await taken(pipeline, number)
    (path,) = saved(tmp_path)
    assert accounts.load(path).oauth.refresh_token == "refresh-5"
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert "imap.failed" not in capsys.readouterr().out


async def test_an_outage_at_microsoft_passes_and_a_lapsed_token_needs_the_reader(
    pipeline, server, connect, authority
):
    await connect(*authority.options, answers="")
    authority.errors = [500, 502]
    async with following(pipeline):
        await server.rounds()
        authority.issued += 1
        server.end_sessions("Session invalidated")
        (problem,) = await eventually(lambda: problems(pipeline))
        assert "(invalid_grant). AADSTS700082: The token expired. Run `inbound connect` again." in problem
        await connect(*authority.options, answers="")
        server.add(newsletter())
        await taken(pipeline, 1)


@pytest.mark.parametrize("error", ["authorization_declined", "expired_token", "bad_verification_code"])
async def test_a_device_code_that_is_not_approved_saves_nothing(connect, authority, tmp_path, error):
    authority.errors = ["authorization_pending", error]
    result = await connect(*authority.options, answers="")
    assert (result.exit_code, error in result.output, saved(tmp_path)) == (1, True, [])


async def test_an_access_token_that_the_server_refuses_saves_nothing(connect, server, authority, tmp_path):
    server.access_tokens = set()
    result = await connect(*authority.options, answers="")
    assert "refused the access token: “[AUTHENTICATIONFAILED] Invalid credentials (Failure)”" in result.output
    assert saved(tmp_path) == []
