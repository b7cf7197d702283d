"""Exim piping into the relay."""

from pathlib import Path

from benchmarks.support.service import scratch_service
from drills.mail_servers.checks import HELO, MailServer, check_delivery
from drills.mail_servers.programs import configure, daemon, owned_folder, place_relay, run, unpack
from tests.support.processes import free_port


def relay(folder: Path) -> None:
    _drill(folder, "news+weekly@example.com", [None, HELO])  # the relay leaves out a loopback client


def forwarder(folder: Path) -> None:
    _drill(folder, "forwarded@example.com", [None, None])


def _drill(folder: Path, recipient: str, origin: list[str | None]) -> None:
    environment, port, log = unpack("exim4-daemon-light", folder), free_port(), folder / "spool/mainlog"
    configure("exim.conf", folder / "exim.conf", folder=folder, port=port)
    owned_folder(folder / "spool", "Debian-exim")
    exim = [folder / "root/usr/sbin/exim4", "-C", folder / "exim.conf"]
    server = MailServer(
        port,
        queued=lambda: int(run(*exim, "-bpc", env=environment)),
        deferred=lambda: " == " in log.read_text(),
        bounced=lambda: " ** " in log.read_text(),
        flush=lambda: run(*exim, "-qff", env=environment),
    )
    # The daemon only queues: without its set-user-id bit, only a queue run by root can deliver.
    with scratch_service() as service, daemon([*exim, "-bdf", "-odq"], port, folder / "log", environment):
        place_relay(folder, service)
        check_delivery(server, service, recipient, origin)
