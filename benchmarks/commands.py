"""Every command, and the routes that `benchmarks.library` leaves out, on a small library and a large one."""

import statistics
import subprocess
import time
from pathlib import Path

from benchmarks.library import ask
from benchmarks.support.large_library import COMMONEST_WORD, fill, word
from benchmarks.support.mails import newsletter
from benchmarks.support.report import finish, report
from benchmarks.support.service import Service, post, scratch_service, wait_until
from tests.support.processes import INBOUND

COMMANDS = (
    "status",
    "links",
    f"links {word(COMMONEST_WORD)}",
    "failed",
    "retry --all",
    "held",
    "senders list",
    "senders allow @example.org",
    "webhooks",
    "migrate",
    "reconcile",
    "prune",
)
ROUTES = (
    "/healthz",
    "/readyz",
    "/metrics",
    "/api/stats",
    "/api/events",
    "/api/links",
    "/api/links/1",
    "/api/intakes/1",
    "/api/dead-letters",
    "/api/senders",
    "/api/openapi.json",
    "/",
    "/mail",
    "/api/newsletters/{id}",
    "/api/newsletters/{id}/original",
    "/mail/{id}",
)


def seconds(service: Service, command: str, runs: int = 3) -> float:
    times = []
    for _ in range(runs):
        began = time.perf_counter()
        arguments = [*INBOUND, *command.split()]
        subprocess.run(
            arguments, env=service.environment, cwd=service.folder, capture_output=True, check=True
        )
        times.append(time.perf_counter() - began)
    return statistics.median(times)


def time_everything(service: Service, size: str) -> None:
    service.start_listeners()
    service.start_workers(1)
    with service.connect() as client:
        for number in range(40):
            post(client, newsletter(number))
    wait_until(lambda: not service.count("inbound_intake WHERE status = 'accepted'"))
    latest = service.value("SELECT max(id) FROM newsletters")
    with service.connect() as client:
        for route in ROUTES:
            times = [ask(client, route.format(id=latest))[0] for _ in range(21)]
            report(f"{size}: GET {route}, p50", statistics.median(times), "ms")
    for command in COMMANDS:
        report(f"{size}: inbound {command}", seconds(service, command), "s")
    for command in ("links --csv", "backup library.zip"):
        report(f"{size}: inbound {command}", seconds(service, command, runs=1), "s")


def main() -> None:
    with scratch_service() as service:
        report("inbound --help", seconds(service, "--help"), "s", under=0.3)
        for stories in (3, 33, 330, 3300):
            size = Path(service.folder, "mail.eml").write_bytes(newsletter(1, stories))
            report(f"inbound parse, {size // 1000} kB", seconds(service, "parse --json mail.eml"), "s")
        time_everything(service, "small")
        report("small: inbound reprocess", seconds(service, "reprocess", runs=1), "s")
    with scratch_service() as service:
        fill(service.conninfo)
        time_everything(service, "large")


if __name__ == "__main__":
    main()
    finish()
