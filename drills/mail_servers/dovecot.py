"""Following a Dovecot folder."""

import ssl
import subprocess
import time
from datetime import UTC, datetime
from pathlib import Path

from imapclient import IMAPClient

from benchmarks.support.service import Service, scratch_service, wait_until
from drills.mail_servers.checks import PATIENCE_SECONDS, check, check_newsletters, issue, stop
from drills.mail_servers.programs import configure, daemon, install, owned_folder
from tests.support.imap import server_tls
from tests.support.processes import INBOUND, free_port

USER, PASSWORD, FOLDER = "reader@example.com", "app-password", "Newsletters für später"


def imap(folder: Path) -> None:
    install("dovecot-imapd")
    port, starttls_port, log = free_port(), free_port(), folder / "log"
    server_tls(folder)
    configure(
        "dovecot.conf",
        folder / "dovecot.conf",
        folder=folder,
        port=port,
        starttls_port=starttls_port,
        password=PASSWORD,
    )
    owned_folder(folder / "mail", "nobody")
    tls = ssl.create_default_context(cafile=folder / "ca.pem")
    with (
        daemon(["dovecot", "-F", "-c", folder / "dovecot.conf"], port, log),
        IMAPClient("127.0.0.1", port, ssl_context=tls) as owner,
        scratch_service(
            IMAP_HOST=f"127.0.0.1:{port}",
            IMAP_USER=USER,
            IMAP_PASSWORD=PASSWORD,
            IMAP_FOLDER=FOLDER,
            IMAP_CA_FILE=str(folder / "ca.pem"),
            MAX_BODY_BYTES="100000",
        ) as service,
    ):
        owner.login(USER, PASSWORD)
        _check_following(owner, service)
        service.environment["INBOUND_IMAP_PASSWORD"] = "wrong"
        service.start_listeners()
        wait_until(lambda: service.count("mailboxes WHERE problem IS NOT NULL"), PATIENCE_SECONDS)
        check("a wrong password shows in status", "refused the user name or password" in _status(service))
        _check_connecting(owner, service, starttls_port, folder)
        check_newsletters(service, 8)


def _check_following(owner: IMAPClient, service: Service) -> None:
    def taken(count: int) -> list[bool]:
        wait_until(lambda: service.count("inbound_intake") >= count, PATIENCE_SECONDS)
        return service.value("SELECT array_agg(imported ORDER BY id) FROM inbound_intake")

    owner.create_folder(FOLDER)
    for raw in (issue(1), issue(9, "x" * 200_000), issue(2)):
        owner.append(FOLDER, raw)
    listeners = service.start_listeners()
    check("what the folder held is imported", taken(2), [True, True])
    began = time.monotonic()
    owner.append(FOLDER, issue(3))
    arrived = taken(3)[2:]
    check(f"new mail appears as live mail, after {time.monotonic() - began:.0f} s", arrived, [False])
    check("the oversized message shows in status", "1 oversized message skipped" in _status(service))

    listeners.kill()
    listeners.wait()
    owner.append(FOLDER, issue(4))
    listeners = service.start_listeners()
    check("mail that came after a kill is taken on restart", taken(4)[3:], [False])
    stop(listeners)
    owner.select_folder(FOLDER, readonly=True)
    flags = list(owner.get_flags(owner.search()).values())
    check("nothing is marked, moved or deleted", flags, [(b"\\Recent",)] * 5)
    owner.close_folder()

    owner.delete_folder(FOLDER)
    owner.create_folder(FOLDER)
    for number in (5, 4, 3, 2, 1):
        owner.append(FOLDER, issue(number))
    listeners = service.start_listeners()
    wait_until(lambda: service.count("mailboxes WHERE renumbered AND backlog_uid = 0"), PATIENCE_SECONDS)
    check("a rebuilt folder loses and doubles nothing", taken(5)[4:], [False])
    stop(listeners)


def _check_connecting(owner: IMAPClient, service: Service, port: int, folder: Path) -> None:
    owner.create_folder("Later")
    leave = '<a href="https://weekly.example/leave">Unsubscribe</a>'
    owner.append("INBOX", issue(6, leave))
    owner.append("INBOX", issue(10))  # which has no mark of a newsletter
    owner.append("Later", issue(11), msg_time=datetime(2020, 5, 1, tzinfo=UTC))
    owner.append("Later", issue(7, "unreadable"))
    owner.append("Later", issue(8))
    (unreadable,) = (path for path in folder.glob("mail/.Later/*/*") if b"unreadable" in path.read_bytes())
    unreadable.chmod(0)
    answers = f"y\n{PASSWORD}\nINBOX, Later\n2021-01-01\n"
    command = [*INBOUND, "connect", USER, "--host", f"127.0.0.1:{port}"]
    done = subprocess.run(
        command, input=answers, text=True, env=service.environment, cwd=service.folder, capture_output=True
    )
    check("connect finds STARTTLS, and trusts the certificate when told", done.returncode and done.stderr, 0)
    wait_until(lambda: "did not give 1 message" in _status(service), 2 * PATIENCE_SECONDS, step=3)
    check(
        "the running service takes what was chosen, past a damaged message",
        service.count("inbound_intake"),
        7,
    )
    unreadable.chmod(0o600)
    wait_until(lambda: not service.count("skipped_messages WHERE cause <> 'oversized'"), PATIENCE_SECONDS)
    check("and that one once it is mended", service.count("inbound_intake"), 8)


def _status(service: Service) -> str:
    """`inbound status` exits with 1 when it has problems to show."""
    result = subprocess.run(
        [*INBOUND, "status"], env=service.environment, cwd=service.folder, capture_output=True
    )
    return " ".join(result.stdout.decode().split())
