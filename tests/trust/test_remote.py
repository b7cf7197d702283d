import socket

import pytest

from inbound.trust.model import DetectorFailure, Evidence, Judgement
from inbound.trust.screening.remote import RemoteDetector
from tests.support.screening import completion, model_server

EVIDENCE = Evidence(visible_text="Sow beans in May.", hidden_text="Preview")


async def examine(url, seconds=60):
    return await RemoteDetector(url, "small-model", "secret-key").examine(EVIDENCE, seconds)


async def test_a_verdict_counts_and_the_models_words_are_dropped():
    answer = completion(
        '<think>{hm}</think>```json\n{"verdict": "held", "reason": "Asks\\u0000for a PIN."}\n```'
    )
    async with model_server(lambda _: answer) as (url, requests):
        judgement = await examine(url)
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
async def test_nonsense_and_errors_are_named_without_their_words(body, status, cause):
    async with model_server(lambda _: body, status) as (url, _):
        with pytest.raises(DetectorFailure, match=cause) as failure:
            await examine(url)
    assert "secret-key" not in str(failure.value)


async def test_a_refused_connection_is_a_failure():
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        with pytest.raises(DetectorFailure, match="ConnectError"):
            await examine(f"http://127.0.0.1:{unheard.getsockname()[1]}/v1")


async def test_a_hang_is_a_failure():
    async with model_server(lambda _: None) as (url, _):
        with pytest.raises(DetectorFailure, match="no answer within"):
            await examine(url, seconds=0.1)
