"""`inbound up` on a small file system that fills, and is then given room again."""

import asyncio
import contextlib
import os
import random
import smtplib
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from drills.audit import audit, must_hold, settle
from drills.relay import Relay, mail
from drills.site import scratch_site
from tests.support.processes import free_port

DISK_MEGABYTES = 200
# More than the free space inside the database's files can take, however it is compressed.
WEIGHT = "".join(f"<!-- {random.Random(line).randbytes(400).hex()} -->\n" for line in range(2000))


async def full_disk(logs: Path) -> None:
    port = free_port()
    settings = {"SMTP_BIND": f"127.0.0.1:{port}", "SMTP_RECIPIENTS": "reader@example.com"}
    with _small_disk() as disk:
        async with scratch_site(logs, disk, **settings) as site:
            up, relay = site.start_up(), Relay(site.ports)
            await relay.send(range(100))

            ballast = disk / "ballast"
            with ballast.open("wb", buffering=0) as file, contextlib.suppress(OSError):
                while True:
                    file.write(bytes(4096))
            statuses = {await relay.offer(number, WEIGHT) for number in range(100, 110)}
            must_hold("HTTP answers 503 on a full disk", statuses == {503})
            must_hold("SMTP answers 451 on a full disk", await asyncio.to_thread(_smtp, port, 110) == 451)
            # Small mail may still fit. What is acknowledged now counts like the rest.
            for number in range(111, 120):
                await relay.offer(number)
            await asyncio.sleep(20)

            ballast.unlink()
            await relay.send(range(100, 110), WEIGHT)
            await relay.send(range(111, 200))
            must_hold("SMTP answers 250 once there is room", await asyncio.to_thread(_smtp, port, 110) == 250)
            await settle(site)
            up.process.terminate()
            await up.exit_status()
            audit(site, relay.acknowledged | {110})


def _smtp(port: int, number: int) -> int:
    with smtplib.SMTP("127.0.0.1", port, "relay.example", timeout=60) as client:
        try:
            client.sendmail("news@weekly.example", "reader@example.com", mail(number, WEIGHT))
        except smtplib.SMTPDataError as error:
            return error.smtp_code
    return 250


@contextlib.contextmanager
def _small_disk() -> Iterator[Path]:
    if os.geteuid() != 0:
        raise RuntimeError("This drill mounts a small tmpfs, which needs root on Linux.")
    with tempfile.TemporaryDirectory(prefix="inbound-disk-") as disk:
        subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={DISK_MEGABYTES}m", "tmpfs", disk], check=True)
        try:
            yield Path(disk)
        finally:
            subprocess.run(["umount", "--lazy", disk], check=True)
