import asyncio
import json
import re
import socket
from contextlib import asynccontextmanager

import pytest

from inbound.trust.model import Evidence, Finding, Judgement, Sign
from inbound.trust.screening.builtin import BuiltInDetector
from inbound.trust.screening.remote import RemoteDetector
from inbound.trust.screening.screen import screen

EVIDENCE = Evidence(visible_text="Sow beans in May.", hidden_text="Preview")


def completion(content):
    return json.dumps({"choices": [{"message": {"content": content}}]}).encode()


@asynccontextmanager
async def endpoint(body, status=200, ready=None):
    """Yields a detector and the requests that it made. With no body, the endpoint hangs."""
    requests = []

    async def answer(reader, writer):
        head = (await reader.readuntil(b"\r\n\r\n")).decode()
        length = int(re.search(r"(?i)content-length: (\d+)", head)[1])
        requests.append((head, json.loads(await reader.readexactly(length))))
        if ready:
            await ready.wait()
        if body is None:
            await reader.read()
        else:
            writer.write(f"HTTP/1.1 {status} X\r\nContent-Length: {len(body)}\r\n\r\n".encode() + body)
        writer.close()

    async with await asyncio.start_server(answer, "127.0.0.1", 0) as server:
        port = server.sockets[0].getsockname()[1]
        yield RemoteDetector(f"http://127.0.0.1:{port}/v1/", "small-model", "secret-key"), requests


async def test_a_verdict_counts_and_the_models_words_are_dropped():
    answer = completion(
        '<think>{hm}</think>```json\n{"verdict": "held", "reason": "Asks\\u0000for a PIN."}\n```'
    )
    async with endpoint(answer) as (detector, requests):
        judgement = await screen(EVIDENCE, [BuiltInDetector(), detector])
    assert judgement == Judgement(
        "held", ("The remote detector suspects phishing, or instructions to an AI reader.",)
    )
    [(head, request)] = requests
    assert head.startswith("POST /v1/chat/completions ")
    assert "Bearer secret-key" in head
    assert request["model"] == "small-model"
    assert "Sow beans in May." in request["messages"][1]["content"]


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (completion("Lovely weather."), 200, "no verdict"),
        (completion('{"verdict": "drop"}'), 200, "no verdict"),
        (completion(None), 200, "no verdict"),
        (b"<html>", 200, "no verdict"),
        (completion("x" * 100_000), 200, "too long"),
        (b"secret-key is wrong", 500, "HTTP 500"),
    ],
    ids=range(6),
)
async def test_nonsense_and_errors_fail_open_on_the_record(body, status, cause):
    async with endpoint(body, status) as (detector, _):
        judgement = await screen(EVIDENCE, [detector])
    assert judgement.verdict == "accepted"
    [reason] = judgement.reasons
    assert cause in reason
    assert "secret-key" not in reason


async def test_a_refused_connection_fails_open():
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        detector = RemoteDetector(f"http://127.0.0.1:{unheard.getsockname()[1]}/v1", "small-model", None)
        judgement = await screen(EVIDENCE, [detector])
    assert judgement == Judgement("accepted", ("The remote detector failed and was skipped: ConnectError.",))


async def test_a_hang_does_not_silence_the_other_detector():
    async with endpoint(None) as (detector, _):
        evidence = Evidence((Finding(Sign.HIDDEN_INSTRUCTION),))
        judgement = await screen(evidence, [detector, BuiltInDetector()], timeout=0.3)
    assert judgement.verdict == "held"
    assert "no answer within 0.3 s" in judgement.reasons[1]


async def test_detectors_run_side_by_side():
    both_asked = asyncio.Barrier(2)
    async with endpoint(completion('{"verdict": "accepted"}'), ready=both_asked) as (detector, _):
        assert await screen(EVIDENCE, [detector, detector]) == Judgement()
