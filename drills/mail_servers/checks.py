"""What is asked of every mail server that delivers to us."""

import subprocess
from collections.abc import Callable
from dataclasses import dataclass

from benchmarks.support.service import Service, wait_until
from tests.support.mails import newsletter

SENDER, CLIENT, HELO = "bounce@weekly.example", "127.0.0.2", "mta.weekly.example"
ENVELOPE = (
    "SELECT ARRAY[envelope_sender, envelope_recipient, client_ip, helo] FROM inbound_intake WHERE id = 1"
)
PATIENCE_SECONDS = 60


@dataclass(frozen=True, slots=True)
class MailServer:
    port: int
    queued: Callable[[], int]
    deferred: Callable[[], bool]
    bounced: Callable[[], bool]
    flush: Callable[[], object]


def check(promise: str, found: object, expected: object = True) -> None:
    if found != expected:
        raise SystemExit(f"FAILED: {promise}: found {found!r}, expected {expected!r}")
    print(f"ok  {promise}", flush=True)


def issue(number: int, more: str = "") -> bytes:
    """With the lines that mail servers escape on the way."""
    awkward = f"<pre>\nFrom here on\n.\n.dot\nGrüße</pre>\n{more}"
    return newsletter(
        f"Issue {number}", headers=f"Message-ID: <{number}@weekly.example>\n", extra_html=awkward
    )


def swaks(port: int, recipient: str, raw: bytes, *options: str) -> str:
    """Send a mail, and return the server's side of the conversation."""
    command = ["swaks", "--server", f"127.0.0.1:{port}", "--local-interface", CLIENT, "--helo", HELO]
    command += ["--from", SENDER, "--to", recipient, "--data", "-", "--hide-send", *options]
    result = subprocess.run(command, input=raw, capture_output=True, timeout=PATIENCE_SECONDS)
    return (result.stdout + result.stderr).decode()


def stop(process: subprocess.Popen[bytes]) -> None:
    process.terminate()
    check("the service stops cleanly", process.wait(PATIENCE_SECONDS), 0)


def check_newsletters(service: Service, count: int) -> None:
    service.start_workers(1)
    wait_until(lambda: not service.count("inbound_intake WHERE status = 'accepted'"), PATIENCE_SECONDS)
    subjects = service.value("SELECT array_agg(subject ORDER BY subject) FROM newsletters")
    check("each mail is one newsletter", subjects, [f"Issue {number + 1}" for number in range(count)])


def check_delivery(server: MailServer, service: Service, recipient: str, origin: list[str | None]) -> None:
    """`origin` is the client address and HELO that this route should record."""

    def drained() -> int:
        server.flush()
        wait_until(lambda: not server.queued(), PATIENCE_SECONDS, step=0.2)
        return service.count("inbound_intake")

    listeners = service.start_listeners()
    swaks(server.port, recipient, issue(1))
    check("a mail is delivered", drained(), 1)
    check("its envelope is recorded", service.value(ENVELOPE), [SENDER, recipient, *origin])

    stop(listeners)
    swaks(server.port, recipient, issue(2))
    server.flush()
    wait_until(lambda: server.deferred() or server.bounced(), PATIENCE_SECONDS)
    check("the mail server keeps the next mail", (server.queued(), service.count("inbound_intake")), (1, 1))

    service.start_listeners()
    check("it is delivered after the restart", drained(), 2)
    check(
        "a resend is taken by the mail server",
        "<-  250" in swaks(server.port, recipient, issue(2)).partition("354 ")[2],
    )
    check("and is a duplicate to us", drained(), 2)
    check("nothing bounced", server.bounced(), False)
    check_newsletters(service, 2)
