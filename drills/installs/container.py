"""Run the Containerfile's steps, its command and its health check in a debootstrap folder. Needs root.

This is for a machine with no container engine, and builds no image.
"""

import json
import os
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

from benchmarks.support.report import finish
from drills.audit import must_hold
from drills.installs.main_job import do_main_job, loopback_settings, running, stories

CHECKOUT = Path(__file__).resolve().parents[2]
# How this machine reaches packages and models, which an engine would be told in its own settings.
HOST_FILES = ("/etc/hosts", "/etc/resolv.conf", "/etc/apt/apt.conf.d")
HOST_CERTIFICATES = "/etc/ssl/certs/ca-certificates.crt"
CERTIFICATE_VARIABLES = ("PIP_CERT", "SSL_CERT_FILE")

# The mounts are private to the command, and so end with it.
_ENTER = """
    root=$1 user=$2 folder=$3; shift 3
    mount --rbind /proc "$root/proc" && mount --rbind /dev "$root/dev" &&
    exec chroot --userspec="$user:$user" "$root" env --chdir="$folder" "$@"
"""


class Image:
    """Has a method for each instruction that the Containerfile uses, so that any other is an error."""

    def __init__(self, root: Path) -> None:
        self.root, self.uid, self.folder = root, "0", "/"
        self.variables = {"PATH": "/usr/sbin:/usr/bin", **dict.fromkeys(CERTIFICATE_VARIABLES, "/host.crt")}
        self.variables |= {name: value for name, value in os.environ.items() if name.startswith("HF_HUB_")}

    def inside(self, *command: str) -> list[str]:
        enter = ["/bin/sh", "-c", f"PATH=$PATH:/usr/sbin; {_ENTER}", "enter", str(self.root), self.uid]
        return ["unshare", "--mount", *enter, self.folder, *command]

    def shell(self, line: str, **settings: str) -> int:
        command = self.inside("sh", "-c", line)
        return subprocess.run(command, env=self.variables | settings, stdout=subprocess.DEVNULL).returncode

    def FROM(self, image: str) -> None:
        suite = image.rpartition(":")[2].removesuffix("-slim")
        subprocess.run(
            ["debootstrap", "--variant=minbase", suite, self.root], check=True, capture_output=True
        )
        self.root.chmod(0o755)
        subprocess.run(["cp", "-rL", "--parents", *HOST_FILES, self.root], check=True)
        shutil.copy(HOST_CERTIFICATES, self.root / "host.crt")
        # As in Debian's images, installing a package starts no service.
        (self.root / "usr/sbin/policy-rc.d").write_text("#!/bin/sh\nexit 101\n")
        (self.root / "usr/sbin/policy-rc.d").chmod(0o755)

    def RUN(self, line: str) -> None:
        if self.shell(line):
            raise SystemExit(f"Failed: {line}")

    def COPY(self, line: str) -> None:
        *sources, target = line.split()
        Path(f"{self.root}{target}").mkdir(parents=True, exist_ok=True)
        contents = [f"{source}/." if (CHECKOUT / source).is_dir() else source for source in sources]
        subprocess.run(["cp", "-a", *contents, f"{self.root}{target}"], cwd=CHECKOUT, check=True)

    def ENV(self, line: str) -> None:
        self.variables |= dict(pair.split("=", 1) for pair in shlex.split(line))

    def USER(self, uid: str) -> None:
        self.uid = uid

    def WORKDIR(self, folder: str) -> None:
        self.folder = folder

    def VOLUME(self, folder: str) -> None:
        self.volume = Path(f"{self.root}{folder}")

    def EXPOSE(self, port: str) -> None:
        must_hold("the exposed port is the bound one", self.variables["INBOUND_BIND"].endswith(f":{port}"))

    def HEALTHCHECK(self, line: str) -> None:
        self.health_check = line.partition("CMD ")[2]

    def ENTRYPOINT(self, line: str) -> None:
        self.entry_point = json.loads(line)

    def CMD(self, line: str) -> None:
        self.arguments = json.loads(line)


def build(root: Path) -> Image:
    image = Image(root)
    for line in (CHECKOUT / "deploy/Containerfile").read_text().replace("\\\n", " ").splitlines():
        if line and not line.startswith("#"):
            print(line[:70], flush=True)
            instruction, _, rest = line.partition(" ")
            getattr(image, instruction)(rest)
    return image


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        image, settings = build(Path(scratch, "root")), loopback_settings()
        command = image.inside(*image.entry_point, *image.arguments)
        with running(command, image.variables | settings, Path(scratch)) as client:
            do_main_job(client)
            must_hold("the health check passes", image.shell(image.health_check, **settings) == 0)
            before = {story["id"] for story in stories(client)}
        must_hold("and fails once it has stopped", image.shell(f"{image.health_check} 2>&1", **settings) != 0)
        must_hold(
            "the database is not root's", (image.volume / "postgres").stat().st_uid == int(image.uid) > 0
        )
        with running(command, image.variables | settings, Path(scratch)) as client:
            must_hold("a restart finds the library", {story["id"] for story in stories(client)} == before)


if __name__ == "__main__":
    main()
    finish()
