"""swaks into the SMTP listener."""

from pathlib import Path

from benchmarks.support.service import scratch_service
from drills.mail_servers.checks import (
    CLIENT,
    ENVELOPE,
    HELO,
    SENDER,
    check,
    check_newsletters,
    issue,
    stop,
    swaks,
)
from tests.support.imap import server_tls
from tests.support.processes import free_port

RECIPIENT = "Reader+weekly@news.example.com"


def smtp(folder: Path) -> None:
    port = free_port()
    server_tls(folder)
    with scratch_service(
        SMTP_BIND=f"127.0.0.1:{port}",
        SMTP_RECIPIENTS="reader@news.example.com",
        SMTP_TLS_CERT=str(folder / "server.pem"),
        MAX_BODY_BYTES="100000",
    ) as service:
        listeners = service.start_listeners()
        verified = ("--tls", "--tls-verify", "--tls-ca-path", str(folder / "ca.pem"))
        answers = swaks(port, RECIPIENT, issue(1), *verified)
        check("a mail is taken over STARTTLS", "<~  250 2.0.0 Queued" in answers)
        check("the size limit is advertised", "SIZE 100000" in answers)
        check("its envelope is recorded", service.value(ENVELOPE), [SENDER, RECIPIENT, CLIENT, HELO])
        check("a duplicate gets 250", "250 2.0.0 Already" in swaks(port, RECIPIENT, issue(1), "--pipeline"))
        check(
            "a line of 50 kB is taken", "250 2.0.0 Queued" in swaks(port, RECIPIENT, issue(2, "x" * 50_000))
        )
        check("an oversized mail gets 552", "552 5.3.4" in swaks(port, RECIPIENT, issue(9, "x" * 500_000)))
        check("another recipient gets 550", "550 5.1.1" in swaks(port, "other@news.example.com", issue(9)))

        service.database.execute("ALTER TABLE inbound_intake ADD CONSTRAINT broken CHECK (false) NOT VALID")
        check("a failed commit gets 451", "451 4.3.0" in swaks(port, RECIPIENT, issue(3)))
        service.database.execute("ALTER TABLE inbound_intake DROP CONSTRAINT broken")
        stop(listeners)
        check("a stopped service takes nothing", "Connection refused" in swaks(port, RECIPIENT, issue(3)))
        service.start_listeners()
        check("the retry is taken", "250 2.0.0 Queued" in swaks(port, RECIPIENT, issue(3)))
        check_newsletters(service, 3)
