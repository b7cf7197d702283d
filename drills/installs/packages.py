"""Install the wheel, and the git URL, outside the checkout: `python -m drills.installs.packages PYTHON...`"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.support.report import finish
from drills.installs.main_job import do_main_job, loopback_settings, running

CHECKOUT = Path(__file__).resolve().parents[2]


def try_install(python: str, requirement: str, folder: Path) -> None:
    print(f"\n{python}: {requirement}", flush=True)
    subprocess.run([python, "-m", "venv", folder / "venv"], check=True)
    _pip(folder / "venv/bin/python", "install", requirement)
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("INBOUND_")}
    environment = inherited | loopback_settings() | {"INBOUND_DATA_DIR": str(folder / "data")}
    with running([str(folder / "venv/bin/inbound"), "up"], environment, folder) as client:
        do_main_job(client)


def _pip(python: Path | str, *arguments: str | Path) -> None:
    pins = dict.fromkeys(("PIP_CONSTRAINT", "PIP_BUILD_CONSTRAINT"), str(CHECKOUT / "constraints.txt"))
    subprocess.run([python, "-m", "pip", "-qq", *arguments], env=os.environ | pins, check=True)


def main(pythons: list[str]) -> None:
    if missing := [python for python in pythons if not shutil.which(python)]:
        raise SystemExit(f"Cannot find {', '.join(missing)}. Name them: make installs PYTHONS='/path/one …'")
    with tempfile.TemporaryDirectory() as wheels:
        _pip(pythons[0], "wheel", "--no-deps", "--wheel-dir", wheels, CHECKOUT)
        [wheel] = Path(wheels).glob("*.whl")
        for python in pythons:
            for requirement in (str(wheel), f"inbound[speedups,mcp] @ git+file://localhost{CHECKOUT}"):
                with tempfile.TemporaryDirectory() as folder:
                    try_install(python, requirement, Path(folder))


if __name__ == "__main__":
    main(sys.argv[1:])
    finish()
