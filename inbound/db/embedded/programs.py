"""Running PostgreSQL's programs, never as root, which they refuse."""

import os
import subprocess
from pathlib import Path
from typing import Any

from inbound.errors import SetupError


def run(command: list[str | Path], cluster: Path, env: dict[str, str] | None = None, **options: Any) -> None:
    """Run a command on the cluster as its owner, out of reach of our terminal and of PG* variables."""
    env = {"PATH": os.defpath, "LC_ALL": "C", "TZ": "UTC", "PGDATA": str(cluster)} | (env or {})
    options = {
        "input": "",
        "stdout": subprocess.DEVNULL,
        "stderr": subprocess.PIPE,
        "pass_fds": [],
        **options,
    }
    folder = os.open(cluster, os.O_RDONLY)
    try:
        if os.geteuid() == 0:
            owner = cluster.stat()
            options |= {"user": owner.st_uid, "group": owner.st_gid, "extra_groups": []}
            # By its descriptor the owner needs no way through the folders above, so a home stays private.
            if (by_descriptor := Path(f"/proc/self/fd/{folder}")).exists():
                env["PGDATA"] = str(by_descriptor)
                options["pass_fds"].append(folder)
        done = subprocess.run(command, cwd="/", env=env, text=True, start_new_session=True, **options)
    finally:
        os.close(folder)
    if done.returncode:
        cause = " ".join((done.stderr or f"exit status {done.returncode}").split())
        raise SetupError(f"The embedded PostgreSQL failed in {cluster.parent}: {cause}")
