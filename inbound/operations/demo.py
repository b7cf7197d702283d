"""A throw-away service that is sent the sample newsletters."""

import os
import secrets
import socket
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx

from inbound.errors import SetupError
from inbound.operations.samples import samples
from inbound.operations.up.host import answers
from inbound.operations.up.parts import spawn
from inbound.settings import HostPort

PATIENCE_SECONDS = 120


def read_samples() -> list[tuple[str | None, str]]:
    """POST the samples to a real service on a scratch database, and return its list's titles and URLs."""
    with tempfile.TemporaryDirectory(prefix="inbound-demo-") as scratch, _service(Path(scratch)) as client:
        intakes = [_post(client, sample) for sample in samples()]
        _wait_for("store the samples", lambda: all(_is_processed(client, intake) for intake in intakes))
        items = client.get("/api/links", params={"limit": 100}).raise_for_status().json()["items"]
        return [(item["title"], item["url"]) for item in items]


@contextmanager
def _service(scratch: Path) -> Iterator[httpx.Client]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        bind = HostPort(*free.getsockname())
    ingest_token, api_token = secrets.token_urlsafe(), secrets.token_urlsafe()
    # The user's own settings stay out: their variables are dropped, and the scratch folder has no .env.
    env = {name: value for name, value in os.environ.items() if not name.upper().startswith("INBOUND_")} | {
        "INBOUND_DATA_DIR": str(scratch),
        "INBOUND_BIND": str(bind),
        "INBOUND_DNS_SERVERS": "off",
        "INBOUND_INGEST_TOKEN": ingest_token,
        "INBOUND_API_TOKEN": api_token,
    }
    headers = {"X-Ingest-Token": ingest_token, "Authorization": f"Bearer {api_token}"}
    log = scratch / "log"
    with log.open("w") as out, spawn(["inbound", "up"], env=env, cwd=scratch, stdout=out, stderr=out) as up:
        try:
            _wait_for("start", lambda: up.poll() is not None or answers(bind))
            if up.poll() is not None:
                raise SetupError(f"The demo did not start. {' '.join(log.read_text().splitlines()[-1:])}")
            with httpx.Client(
                base_url=f"http://{bind}", headers=headers, timeout=30, trust_env=False
            ) as client:
                yield client
        finally:
            up.terminate()
            up.wait()


def _post(client: httpx.Client, sample: Path) -> int:
    headers = {"Content-Type": "message/rfc822"}
    response = client.post("/api/ingest/email", content=sample.read_bytes(), headers=headers)
    return int(response.raise_for_status().json()["id"])


def _is_processed(client: httpx.Client, intake_id: int) -> bool:
    intake = client.get(f"/api/intakes/{intake_id}").raise_for_status().json()
    if intake["error"]:
        raise SetupError(f"The demo could not process a sample: {intake['error']}")
    return bool(intake["status"] == "processed")


def _wait_for(goal: str, reached: Callable[[], bool]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not reached():
        if time.monotonic() > deadline:
            raise SetupError(f"The demo did not {goal} within {PATIENCE_SECONDS} seconds.")
        time.sleep(0.05)
