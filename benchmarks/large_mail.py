"""Peak memory for the largest mail that is accepted by default: alone, and eight at once."""

import base64
import contextlib
import random
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil

from benchmarks.support.report import finish, report
from benchmarks.support.service import Service, post, scratch_service, wait_until
from inbound.settings import Settings

SIZE = Settings.model_fields["max_body_bytes"].default
AT_ONCE = 8


def with_attachment(number: int) -> bytes:
    head = (
        f"From: news@weekly.example\nSubject: Issue {number}\nContent-Type: multipart/mixed; boundary=b\n\n"
        "--b\nContent-Type: text/html\n\n<h2><a href=https://example.org/story>A story to read</a></h2>\n"
        "--b\nContent-Type: application/pdf\nContent-Transfer-Encoding: base64\n\n"
    )
    return (
        head.encode() + base64.encodebytes(random.Random(number).randbytes(SIZE))[: SIZE - 500] + b"\n--b--\n"
    )


def all_text(number: int) -> bytes:
    head = f"From: news@weekly.example\nSubject: Issue {number}\nContent-Type: text/html; charset=utf-8\n\n"
    paragraph = f"<p>{'Sow beans in May, and water them well. ' * 25}🌱</p>\n".encode()
    return head.encode() + paragraph * (SIZE // len(paragraph) - 1)


def peak_megabytes(process: psutil.Process) -> float:
    """Linux keeps the high-water mark."""
    return int(Path(f"/proc/{process.pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


def send(service: Service, raw: bytes) -> None:
    with service.connect() as client:
        post(client, raw)


def measure(name: str, mails: list[bytes]) -> None:
    with scratch_service() as service, ThreadPoolExecutor(AT_ONCE) as senders:
        web = psutil.Process(service.start_listeners().pid)
        worker = psutil.Process(service.start_workers(1)[0].pid)
        list(senders.map(lambda raw: send(service, raw), mails))
        parsers = []

        def all_done() -> bool:
            with contextlib.suppress(OSError, IndexError):  # a parser process has just ended
                parsers.extend(map(peak_megabytes, worker.children()))
            return not service.count("inbound_intake WHERE status = 'accepted'")

        wait_until(all_done, 180)
        report(f"{name}: failed", service.count("inbound_intake WHERE status = 'failed'"), "mails", under=1)
        report(f"{name}: web process", peak_megabytes(web), "MB")
        report(f"{name}: worker process", peak_megabytes(worker), "MB")
        report(f"{name}: parser process", max(parsers), "MB")


if __name__ == "__main__":
    measure("one attachment", [with_attachment(0)])
    measure("all text", [all_text(0)])
    measure(f"{AT_ONCE} attachments at once", [with_attachment(number) for number in range(AT_ONCE)])
    finish()
