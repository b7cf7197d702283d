"""Import's rate and memory, live mail behind an import, and what SMTP costs next to HTTP."""

import base64
import random
import resource
import socket
import statistics
import time
from collections.abc import Callable
from pathlib import Path

import psutil

from benchmarks.support.mails import newsletter
from benchmarks.support.report import finish, report
from benchmarks.support.service import Service, post, scratch_service, wait_until
from tests.support.processes import free_port

ARCHIVED, LARGE, LIVE, ROUNDS, PER_ROUND = 23_000, 10, 20, 10, 100
SEPARATOR = b"From news@weekly.example Fri Jan  1 09:00:00 2027\r\n"


def distinct(count: int) -> Callable[[int], bytes]:
    """Mails that differ in their Message-ID, since writing each afresh takes longer than importing it."""
    bodies = [newsletter(number) for number in range(count)]
    return lambda number: bodies[number % count].replace(b"Message-ID: <", b"Message-ID: <%d." % number, 1)


def write_archive(path: Path) -> None:
    mail = distinct(200)
    with path.open("wb") as archive:
        for number in range(ARCHIVED):
            archive.write(SEPARATOR + mail(number) + b"\r\n")
        # Messages near the size limit that do not compress much.
        picture = base64.encodebytes(random.Random(0).randbytes(7_600_000))
        for number in range(LARGE):
            archive.write(
                SEPARATOR + b"Subject: %d\r\nList-Id: <a>\r\nContent-Type: image/png\r\n\r\n" % number
            )
            archive.write(picture)
        # A message of 300 MB on one line, which is skipped as private, and must not be held in memory.
        archive.write(SEPARATOR + b"Subject: Holiday video\r\n\r\n")
        archive.writelines(b"x" * 1_000_000 for _ in range(300))


def measure_import(service: Service) -> None:
    write_archive(archive := service.folder / "archive.mbox")
    for name, goal in (("import, 100 kB", 500), ("import again, all duplicates", None)):
        began = time.perf_counter()
        service.run("import", str(archive))
        report(name, service.count("inbound_intake") / (time.perf_counter() - began), "mails/s", over=goal)
    archive.unlink()
    # The largest of the children that have ended, and Linux counts it in kB.
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1000
    report("import, peak memory", peak, "MB", under=200)


def measure_live_mail(service: Service) -> None:
    service.start_listeners()
    service.start_workers()
    waits = []
    with service.connect() as client:
        for raw in [newsletter(ARCHIVED + number) for number in range(LIVE)]:
            began = time.perf_counter()
            post(client, raw)
            waiting = (
                f"inbound_intake WHERE id = {ARCHIVED + LARGE + len(waits) + 1} AND status = 'processed'"
            )
            wait_until(lambda waiting=waiting: service.count(waiting), step=0.01)
            waits.append(time.perf_counter() - began)
    report(f"live mail behind an import, slowest of {LIVE}", max(waits), "s", under=2)
    backlog = service.count("inbound_intake WHERE status = 'accepted'")
    report("imported mail still waiting then", backlog, "mails", over=20_000)


class SmtpClient:
    """smtplib spends longer on doubling dots than the server does on the whole mail."""

    def __init__(self, port: int) -> None:
        self._stream = socket.create_connection(("127.0.0.1", port)).makefile("rwb")
        self._expect(b"220 ")
        self._say(b"HELO bench.example", b"250 ")

    def send(self, raw: bytes) -> None:
        self._say(b"MAIL FROM:<news@weekly.example>", b"250 ")
        self._say(b"RCPT TO:<reader@example.com>", b"250 ")
        self._say(b"DATA", b"354 ")
        self._say(raw.replace(b"\n.", b"\n..") + b".", b"250 2.0.0 Queued")

    def _say(self, line: bytes, answer: bytes) -> None:
        self._stream.write(line + b"\r\n")
        self._stream.flush()
        self._expect(answer)

    def _expect(self, answer: bytes) -> None:
        if not (reply := self._stream.readline()).startswith(answer):
            raise SystemExit(f"SMTP answered {reply!r}")


def compare_smtp_with_http() -> None:
    port, mail = free_port(), distinct(PER_ROUND)
    with scratch_service(SMTP_BIND=f"127.0.0.1:{port}", SMTP_RECIPIENTS="reader@example.com") as service:
        server = psutil.Process(service.start_listeners().pid)
        with service.connect() as client:
            routes = {"HTTP": lambda raw: post(client, raw), "SMTP": SmtpClient(port).send}
            cpu, latencies, sent = dict.fromkeys(routes, 0.0), {name: [] for name in routes}, 0
            # In turns, so that a change in the machine's load falls on both.
            for name, send in [*routes.items()] * ROUNDS:
                before = sum(server.cpu_times()[:2])
                for raw in [mail(sent + number) for number in range(PER_ROUND)]:
                    began = time.perf_counter()
                    send(raw)
                    latencies[name].append((time.perf_counter() - began) * 1000)
                cpu[name] += sum(server.cpu_times()[:2]) - before
                sent += PER_ROUND

    median = {name: statistics.median(samples) for name, samples in latencies.items()}
    for name in routes:
        report(f"{name} accept, 100 kB, listener CPU", cpu[name] * 1000 / (ROUNDS * PER_ROUND), "ms")
        report(f"{name} accept, 100 kB, p50", median[name], "ms")
    report("SMTP over HTTP, listener CPU", cpu["SMTP"] / cpu["HTTP"], "times", under=1.5)
    report("SMTP over HTTP, p50", median["SMTP"] / median["HTTP"], "times", under=1.5)


def main() -> None:
    with scratch_service() as service:
        measure_import(service)
        measure_live_mail(service)
    compare_smtp_with_http()


if __name__ == "__main__":
    main()
    finish()
