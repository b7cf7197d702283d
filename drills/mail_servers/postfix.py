"""Postfix piping into the relay, and delivering by LMTP."""

from pathlib import Path

from benchmarks.support.service import scratch_service
from drills.mail_servers.checks import HELO, MailServer, check_delivery
from drills.mail_servers.programs import configure, daemon, owned_folder, place_relay, run, unpack
from tests.support.processes import free_port

_QUEUES = ("incoming", "active", "deferred", "defer", "bounce", "trace", "flush", "hold", "maildrop")


def relay(folder: Path) -> None:
    _drill(folder, "news+weekly@example.com", [None, HELO])  # the relay leaves out a loopback client


def lmtp(folder: Path) -> None:
    _drill(folder, "reader+weekly@news.example.com", [None, None])


def _drill(folder: Path, recipient: str, origin: list[str | None]) -> None:
    environment = unpack("postfix", folder) | {"MAIL_CONFIG": str(folder)}
    port, lmtp_port, log, commands = free_port(), free_port(), folder / "log", folder / "root/usr/sbin"
    configure("postfix-main.cf", folder / "main.cf", folder=folder, lmtp_port=lmtp_port)
    configure("postfix-master.cf", folder / "master.cf", port=port)
    (folder / "spool/pid").mkdir(parents=True)
    for name in ("data", *(f"spool/{name}" for name in (*_QUEUES, "private", "public"))):
        owned_folder(folder / name, "postfix")
    (folder / "aliases").write_text(f"news: |{folder}/ingest-relay.php\n")
    run(commands / "postalias", folder / "aliases", env=environment)

    server = MailServer(
        port,
        queued=lambda: len(run(commands / "postqueue", "-j", env=environment).splitlines()),
        deferred=lambda: "status=deferred" in log.read_text(),
        bounced=lambda: "status=bounced" in log.read_text(),
        flush=lambda: run(commands / "postqueue", "-f", env=environment),
    )
    with (
        scratch_service(
            LMTP_BIND=f"127.0.0.1:{lmtp_port}", SMTP_RECIPIENTS="reader@news.example.com"
        ) as service,
        daemon([folder / "root/usr/lib/postfix/sbin/master", "-s"], port, log, environment),
    ):
        place_relay(folder, service)
        check_delivery(server, service, recipient, origin)
