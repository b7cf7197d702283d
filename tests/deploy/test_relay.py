"""The PHP relay, run as a mail server runs it, against a receiver that answers as it is told."""

import shutil
import socket
import ssl
import subprocess
from pathlib import Path

import pytest
import trustme

from tests.deploy.ingest_receiver import ACCEPTED, EMPTY, JSON, PROBLEM, TOO_LARGE, answer, receiving

RELAY = Path(__file__).parents[2] / "deploy" / "ingest-relay.php"
MAIL = b"From news@example.org Fri Jan  1 09:00:00 2027\nSubject: Caf\xe9\n\n\x00\xff body\r\n.\n"
STORED, BOUNCE, TRY_LATER = 0, 65, 75


@pytest.fixture
def receiver():
    with receiving() as server:
        yield server


@pytest.fixture
def pipe(tmp_path, receiver):
    php = shutil.which("php")
    assert php, "Install PHP's command line (Debian: php-cli)."
    relay = shutil.copy(RELAY, tmp_path)

    def deliver(mail=MAIL, ini="", **env):
        (tmp_path / "php.ini").write_text(f"display_errors=1\nlog_errors=1\nallow_url_fopen=0\n{ini}")
        settings = {"INBOUND_URL": receiver.url, "INBOUND_INGEST_TOKEN": "secret"}
        env = {"PATH": str(Path(php).parent), "PHPRC": str(tmp_path)} | settings | env
        done = subprocess.run([relay], input=mail, env=env, capture_output=True, timeout=60)
        assert done.stdout + done.stderr == b""
        return done.returncode

    return deliver


def test_passes_on_the_mail_and_its_envelope(pipe, receiver):
    mail = MAIL * 50_000
    status = pipe(
        mail,
        SENDER="bounce@example.org",
        RECIPIENT="me+news@example.com",
        CLIENT_ADDRESS="192.0.2.1",
        CLIENT_HELO="out.example.org",
    )

    [request] = receiver.requests
    assert (status, request.path, request.body == mail) == (STORED, "/api/ingest/email", True)
    expected = {
        "Content-Type": "message/rfc822",
        "X-Ingest-Token": "secret",
        "X-Envelope-From": "bounce@example.org",
        "X-Envelope-To": "me+news@example.com",
        "X-Client-IP": "192.0.2.1",
        "X-Client-Helo": "out.example.org",
    }
    assert {name: request.headers[name] for name in expected} == expected


@pytest.mark.parametrize("address", ["127.0.0.1", "127.0.1.1", "::1", "IPv6:::1", "::ffff:127.0.0.1"])
def test_a_loopback_client_is_left_out(pipe, receiver, address):
    assert pipe(CLIENT_ADDRESS=address) == STORED
    assert "X-Client-IP" not in receiver.requests[0].headers


def test_an_address_that_only_ends_like_loopback_is_passed_on(pipe, receiver):
    pipe(CLIENT_ADDRESS="IPv6:2001:db8::1")
    assert receiver.requests[0].headers["X-Client-IP"] == "IPv6:2001:db8::1"


@pytest.mark.parametrize(
    ("reply", "status"),
    [
        (answer(200, f"{JSON}; charset=utf-8", '{"duplicate":true}'), STORED),
        (
            answer(200, JSON, '5\r\n{"dup\r\nd\r\nlicate":true}\r\n0\r\n\r\n', "Transfer-Encoding: chunked"),
            STORED,
        ),
        (answer(413, PROBLEM, TOO_LARGE), BOUNCE),
        (answer(400, PROBLEM, EMPTY), BOUNCE),
        (answer(200, "text/html", "<h1>This domain is parked</h1>"), TRY_LATER),
        (answer(200, JSON, '{"ok": true}'), TRY_LATER),
        (answer(202, JSON, '{"duplicate": false}'), TRY_LATER),
        (answer(202, JSON, ACCEPTED[:-3]), TRY_LATER),
        (answer(500, JSON, ACCEPTED), TRY_LATER),
        (answer(413, "text/html", "<h1>Request Entity Too Large</h1>"), TRY_LATER),
        (answer(413, PROBLEM, '{"type": "about:blank"}'), TRY_LATER),
        (answer(400, PROBLEM, TOO_LARGE), TRY_LATER),
        (answer(400, "text/plain", EMPTY), TRY_LATER),
        *[(answer(code, PROBLEM, "{}"), TRY_LATER) for code in (401, 408, 429, 503)],
        (answer(307, "text/html", "", "Location: /elsewhere"), TRY_LATER),
        (b"", TRY_LATER),
    ],
)
def test_only_our_own_answers_settle_a_mail(pipe, receiver, reply, status):
    receiver.answer = reply
    assert pipe() == status
    assert len(receiver.requests) == 1


def test_waits_for_a_stopped_service_and_can_say_why(pipe, tmp_path):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unanswered.getsockname()[1]}"
        assert pipe(INBOUND_URL=url, INBOUND_RELAY_LOG=str(tmp_path / "log")) == TRY_LATER
    assert "deferred: no connection" in (tmp_path / "log").read_text()


@pytest.mark.parametrize(
    "env", [{"INBOUND_URL": ""}, {"INBOUND_URL": "/inbound"}, {"INBOUND_INGEST_TOKEN": ""}]
)
def test_waits_while_its_settings_are_wrong(pipe, receiver, env):
    assert (pipe(**env), receiver.requests) == (TRY_LATER, [])


def test_reads_settings_from_the_file_beside_it(pipe, receiver, tmp_path):
    lines = ["# inbound", f"INBOUND_URL = {receiver.url}/news/", 'INBOUND_INGEST_TOKEN="a=b"']
    (tmp_path / "ingest-relay.env").write_text("\r\n".join(lines))

    assert pipe(INBOUND_URL="", INBOUND_INGEST_TOKEN="") == STORED
    [request] = receiver.requests
    assert (request.path, request.headers["X-Ingest-Token"]) == ("/news/api/ingest/email", "a=b")


def test_an_envelope_with_a_line_break_is_left_out(pipe, receiver):
    assert pipe(CLIENT_HELO="out.example.org\r\nX-Client-IP: 192.0.2.9") == STORED
    assert not {"X-Client-Helo", "X-Client-IP"} & set(receiver.requests[0].headers)


def test_a_fatal_error_is_silent_and_temporary(pipe):
    assert pipe(b"x" * 3_900_000, ini="memory_limit=2M") == TRY_LATER


def test_a_mail_of_the_default_size_needs_little_memory(pipe, receiver):
    mail = MAIL * (35 * 1024 * 1024 // len(MAIL))
    assert pipe(mail, ini="memory_limit=16M") == STORED
    assert receiver.requests[0].body == mail


def test_a_large_mail_waits_while_there_is_no_temporary_folder(pipe, receiver):
    assert (pipe(b"x" * 5_000_000, ini="sys_temp_dir=/absent"), receiver.requests) == (TRY_LATER, [])


def test_a_warning_at_start_up_is_silent(pipe):
    assert pipe(ini="display_startup_errors=1\nextension=absent") == STORED


def test_https_needs_a_trusted_certificate(pipe, receiver, tmp_path):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    receiver.socket = context.wrap_socket(receiver.socket, server_side=True)
    url = receiver.url.replace("http", "https")

    assert (pipe(INBOUND_URL=url), receiver.requests) == (TRY_LATER, [])
    assert pipe(INBOUND_URL=url, ini=f"openssl.cafile={tmp_path}/ca.pem") == STORED
