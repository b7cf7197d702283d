"""Getting Debian's programs, and running them."""

import contextlib
import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from benchmarks.support.service import INGEST_TOKEN, Service, wait_until
from tests.support.processes import is_listening

PROJECT = Path(__file__).parents[2]
_USERS = {"root": 0, "Debian-exim": 64001, "postfix": 64002, "postdrop": 64003, "nobody": 65534}


def install(*packages: str) -> None:
    options = ("--yes", "--no-install-recommends", "--no-upgrade", "-o", "DPkg::Lock::Timeout=120")
    run("apt-get", "install", *options, *packages, env=os.environ | {"DEBIAN_FRONTEND": "noninteractive"})


def run(*command: object, **options: object) -> str:
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=300, **options)
    if result.returncode:
        raise SystemExit(
            f"{command[0]} ended with status {result.returncode}:\n{result.stdout}{result.stderr}"
        )
    return result.stdout


def unpack(package: str, folder: Path) -> dict[str, str]:
    """Unpack a package and the libraries it lacks into folder/root. Returns the environment to run it in.

    Installing it would remove the machine's own mail server. Its users exist only through nss_wrapper.
    """
    plan = run("apt-get", "install", "--simulate", "--no-install-recommends", package)
    libraries = re.findall(r"^Inst (lib\S+)", plan, re.MULTILINE)
    run("apt-get", "download", package, "libnss-wrapper", *libraries, cwd=folder)
    for archive in folder.glob("*.deb"):
        run("dpkg", "--extract", archive, folder / "root")
    run("chmod", "--recursive", "a-s", folder / "root")  # nobody else may become root through these
    (folder / "passwd").write_text("".join(f"{name}:x:{n}:{n}::/:/bin/false\n" for name, n in _USERS.items()))
    (folder / "group").write_text("".join(f"{name}:x:{n}:\n" for name, n in _USERS.items()))
    return {
        "PATH": "/usr/bin:/bin",
        "LD_LIBRARY_PATH": ":".join({str(path.parent) for path in folder.glob("root/**/lib*.so*")}),
        "LD_PRELOAD": str(next(folder.glob("root/**/libnss_wrapper.so"))),
        "NSS_WRAPPER_PASSWD": str(folder / "passwd"),
        "NSS_WRAPPER_GROUP": str(folder / "group"),
    }


def owned_folder(path: Path, user: str) -> None:
    path.mkdir(mode=0o700, parents=True)
    shutil.chown(path, _USERS[user], _USERS[user])


def configure(template: str, destination: Path, **values: object) -> None:
    """Write a configuration file of this package, with each @NAME@ filled in."""
    text = Path(__file__).with_name(template).read_text()
    destination.write_text(re.sub(r"@([A-Z_]+)@", lambda name: str(values[name[1].lower()]), text))


def place_relay(folder: Path, service: Service) -> None:
    shutil.copy(PROJECT / "deploy/ingest-relay.php", folder)
    settings = f"INBOUND_URL=http://127.0.0.1:{service.port}\nINBOUND_INGEST_TOKEN={INGEST_TOKEN}\n"
    (folder / "ingest-relay.env").write_text(settings)


@contextlib.contextmanager
def daemon(
    command: list[object], port: int, log: Path, environment: dict[str, str] | None = None
) -> Iterator[None]:
    with log.open("ab") as output:
        # A session of its own: Postfix signals its whole process group as it ends.
        process = subprocess.Popen(
            list(map(str, command)), env=environment, stdout=output, stderr=output, start_new_session=True
        )
    try:
        wait_until(lambda: process.poll() is not None or is_listening(port), 60)
        if process.poll() is not None:
            raise SystemExit(f"{command[0]} did not start:\n{log.read_text()}")
        yield
    finally:
        process.terminate()
        process.wait()
