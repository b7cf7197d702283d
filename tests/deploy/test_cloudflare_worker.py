"""The Email Worker under Node, given a message as Cloudflare's manual describes it."""

import json
import shutil
import socket
import subprocess
from pathlib import Path

import pytest

from tests.deploy.ingest_receiver import ACCEPTED, JSON, PROBLEM, TOO_LARGE, answer, receiving

WORKER = Path(__file__).parents[2] / "deploy" / "cloudflare-email-worker.mjs"
MAIL = b"Subject: Caf\xe9\r\n\r\n\x00\xff body\r\n"
CLOUDFLARE = """
    const [worker, mail, envelope, ...urls] = process.argv.slice(1);
    const { email } = (await import(worker)).default;
    for (const url of urls) {
      let outcome = "stored";
      const raw = new Blob([Buffer.from(mail, "hex")]).stream();
      const message = { ...JSON.parse(envelope), raw, setReject: () => (outcome = "bounced") };
      const env = { INBOUND_URL: url, INBOUND_INGEST_TOKEN: "secret" };
      await email(message, env).catch(() => (outcome = "deferred"));
      console.log(outcome);
    }"""


def deliver(*urls, sender="bounce@example.org", to="zoë@example.com"):
    node = shutil.which("node")
    assert node, "Install Node.js (Debian: nodejs)."
    arguments = [WORKER.as_uri(), MAIL.hex(), json.dumps({"from": sender, "to": to}), *urls]
    command = [node, "--input-type=module", "--eval", CLOUDFLARE, *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=60, check=True).stdout.split()


@pytest.fixture
def receiver():
    with receiving() as server:
        yield server


def test_passes_on_the_mail_and_its_envelope(receiver):
    assert deliver(f"{receiver.url}/", sender="") == ["stored"]
    [request] = receiver.requests
    assert (request.path, request.body) == ("/api/ingest/email", MAIL)
    assert (request.headers["X-Ingest-Token"], request.headers["X-Envelope-From"]) == ("secret", "")
    assert request.headers["X-Envelope-To"].encode("latin-1").decode() == "zoë@example.com"


def test_an_address_that_cannot_be_sent_is_left_out(receiver):
    assert deliver(receiver.url, sender="a\r\nX-Client-IP: 192.0.2.9") == ["stored"]
    assert "X-Envelope-From" not in receiver.requests[0].headers


def test_only_our_own_answers_settle_a_mail(receiver):
    outcomes = [
        (answer(202, JSON, ACCEPTED), "stored"),
        (answer(200, JSON, '{"duplicate": true}'), "stored"),
        (answer(413, PROBLEM, TOO_LARGE), "bounced"),
        (answer(413, "text/html", "<h1>Request Entity Too Large</h1>"), "deferred"),
        (answer(200, "text/html", "<h1>This domain is parked</h1>"), "deferred"),
        (answer(307, "text/html", "", "Location: /elsewhere"), "deferred"),
        *((answer(code, PROBLEM, "{}"), "deferred") for code in (400, 401, 408, 429, 502, 503)),
        (b"", "deferred"),
    ]
    receiver.answers = [reply for reply, _ in outcomes]
    assert deliver(*[receiver.url] * len(outcomes)) == [outcome for _, outcome in outcomes]
    assert len(receiver.requests) == len(outcomes)


def test_defers_while_inbound_is_away_or_not_named():
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        assert deliver(f"http://127.0.0.1:{unanswered.getsockname()[1]}", "") == ["deferred", "deferred"]
