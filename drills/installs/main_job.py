"""What any installation must do: take a mail, list its stories, show the page, and stop cleanly."""

import contextlib
import subprocess
from collections.abc import Iterator
from pathlib import Path

import httpx

from benchmarks.support.service import API_TOKEN, INGEST_TOKEN, wait_until
from drills.audit import must_hold
from inbound.operations.samples import samples
from tests.support.processes import free_port, is_listening


def loopback_settings() -> dict[str, str]:
    return {
        "INBOUND_BIND": f"127.0.0.1:{free_port()}",
        "INBOUND_INGEST_TOKEN": INGEST_TOKEN,
        "INBOUND_API_TOKEN": API_TOKEN,
        "INBOUND_DNS_SERVERS": "off",
    }


@contextlib.contextmanager
def running(command: list[str], environment: dict[str, str], folder: Path) -> Iterator[httpx.Client]:
    """Yields the owner's client."""
    bind, log = environment["INBOUND_BIND"], folder / "log"
    with log.open("ab") as output:
        service = subprocess.Popen(command, env=environment, cwd=folder, stdout=output, stderr=output)
    try:
        wait_until(lambda: service.poll() is not None or is_listening(int(bind.rpartition(":")[2])), 120)
        if service.poll() is not None:
            raise SystemExit(log.read_text())
        owner = {"Authorization": f"Bearer {API_TOKEN}"}
        with httpx.Client(base_url=f"http://{bind}", headers=owner, timeout=60, trust_env=False) as client:
            yield client
    finally:
        service.terminate()
        must_hold("it stops cleanly", service.wait(120) == 0)


def stories(client: httpx.Client) -> list[dict]:
    return client.get("/api/links").json()["items"]


def do_main_job(client: httpx.Client) -> None:
    relay = {"X-Ingest-Token": INGEST_TOKEN, "Content-Type": "message/rfc822"}
    answers = {
        client.post("/api/ingest/email", content=mail.read_bytes(), headers=relay) for mail in samples()
    }
    must_hold("the samples are accepted", {answer.status_code for answer in answers} == {202})
    wait_until(lambda: len(client.get("/api/newsletters").json()["items"]) == len(answers), 120)
    listed = stories(client)
    must_hold("the page lists their stories", listed[0]["title"].split()[0] in client.get("/").text)

    client.put(f"/api/links/{listed[0]['id']}/status", json={"status": "liked"})
    wait_until(lambda: any(story["reasons"] for story in stories(client)), 120)
    wait_until(lambda: "meaning model" not in client.get("/api/stats").text, 300, step=1)
    must_hold("they are ranked, with the sentence model", len({one["score"] for one in stories(client)}) > 1)
