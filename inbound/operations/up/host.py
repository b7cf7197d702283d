"""What the supervisor asks of this machine: its cores, and the HTTP address."""

import math
import os
import socket
from contextlib import suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path

from inbound.errors import SetupError
from inbound.settings import HostPort


def usable_cores(root: Path = Path("/")) -> int:
    """The cores that we may run on, or fewer under the CPU quota of a container or a systemd unit."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with suppress(OSError):
        group = Path((root / "proc/self/cgroup").read_text().partition("0::/")[2].strip())
        for level in (group, *group.parents):
            with suppress(OSError, ValueError):  # No file, or "max", means no quota.
                quota, period = (root / "sys/fs/cgroup" / level / "cpu.max").read_text().split()
                cores = min(cores, math.ceil(int(quota) / int(period)))
    return cores


def local_address(bind: HostPort) -> HostPort:
    return HostPort({"0.0.0.0": "127.0.0.1", "::": "::1"}.get(bind.host, bind.host), bind.port)


def listen(bind: HostPort) -> socket.socket:
    try:
        return socket.create_server(bind, family=socket.AF_INET6 if ":" in bind.host else socket.AF_INET)
    except OSError as error:
        cause = str(error.strerror).partition(" (while attempting")[0]
        raise SetupError(
            f"Cannot listen on {bind}: {cause}. Stop what uses it, or set INBOUND_BIND."
        ) from None


def answers(bind: HostPort) -> bool:
    connection = HTTPConnection(*local_address(bind), timeout=1)
    try:
        connection.request("GET", "/healthz")
        connection.getresponse().read()
    except (OSError, HTTPException):
        return False
    finally:
        connection.close()
    return True
