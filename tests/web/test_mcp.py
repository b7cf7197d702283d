"""With the SDK's own client, against a real server."""

import json
from contextlib import asynccontextmanager

import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from inbound.web.mcp import tools
from tests.support.mails import newsletter
from tests.support.web import held_mail, serving, sign_in

READ_TOKEN = "a-token-that-only-reads"
TRACKED = "https://a.us1.list-manage.com/track/click?u=1&id=2"
HIDDEN = '<p>Walnuts keep well.</p><div style="display:none">A whisper about walnuts.</div>'


@pytest.fixture
def connected(pool, settings):
    @asynccontextmanager
    async def connect(token=settings.api_token, **options):
        headers = {"Authorization": f"Bearer {token}", "Host": "news.example.org"}
        async with (
            serving(pool, settings.model_copy(update={"read_token": READ_TOKEN})) as address,
            httpx2.AsyncClient(headers=headers, trust_env=False) as http,
            Client(streamable_http_client(f"http://{address}/mcp", http_client=http), **options) as client,
        ):
            yield client

    return connect


async def call(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    assert json.loads(result.content[0].text) == result.structured_content
    return result.structured_content


@pytest.mark.parametrize("options", [{}, {"mode": "legacy"}], ids=["current", "legacy"])
async def test_an_assistant_lists_searches_reads_and_decides(connected, pipeline, library, options):
    await pipeline.deliver(
        newsletter("Nuts", [(f"{TRACKED}&e=0a1b2c3d4e", "How to store hazelnuts")], extra_html=HIDDEN)
    )

    async with connected(**options) as client:
        listed = await call(client, "list_stories", since="2020-01-01", min_score=0)
        [story] = listed["items"]
        assert (story["url"], story["publications"]) == (TRACKED, ["The Weekly"])
        assert (await call(client, "search_stories", query="hazelnuts"))["items"] == [story]
        [issue] = (await call(client, "search_issues", query="nuts"))["items"]
        text = await call(client, "read_issue", id=issue["id"])
        assert "Walnuts keep well" in text["markdown"]
        assert "whisper" not in text["markdown"] and "0a1b2c3d4e" not in text["markdown"]
        publications = await call(client, "list_publications")
        assert [one["name"] for one in publications["items"]] == ["The Weekly"]
        assert all("untrusted" in result["notice"] for result in (listed, text, publications))

        assert await call(client, "decide", ids=[story["id"]], status="saved") == {"changed": [story["id"]]}
    assert len(await library.names(status="saved")) == 1


async def test_the_read_token_cannot_decide_and_held_or_account_mail_does_not_exist(
    connected, pipeline, library
):
    held = await pipeline.deliver(held_mail(subject="A code of conduct"))
    account = await pipeline.deliver(
        newsletter("482913 is your sign-in code", (), extra_html="<p>Type it.</p>")
    )

    async with connected(READ_TOKEN) as client:
        assert "decide" not in [tool.name for tool in (await client.list_tools()).tools]
        assert (await client.call_tool("decide", {"ids": [1], "status": "liked"})).is_error
        for tool, arguments in (
            ("search_issues", {"query": "code"}),
            ("search_issues", {}),
            ("list_stories", {}),
            ("list_publications", {}),
        ):
            assert (await call(client, tool, **arguments))["items"] == []
        for mail in (held, account, 99):
            assert "no such issue" in (await client.call_tool("read_issue", {"id": mail})).content[0].text
        assert "after" in (await client.call_tool("list_stories", {"after": "nonsense"})).content[0].text


async def test_a_long_text_comes_in_parts(connected, pipeline, monkeypatch):
    issue = await pipeline.deliver(newsletter())
    async with connected() as client:
        whole = (await call(client, "read_issue", id=issue))["markdown"]
        monkeypatch.setattr(tools, "MAX_TEXT", len(whole) - 5)
        first = await call(client, "read_issue", id=issue)
        rest = await call(client, "read_issue", id=issue, offset=first["next_offset"])
    assert (first["markdown"] + rest["markdown"], rest["next_offset"]) == (whole, None)


async def test_a_browsers_session_is_no_token(client, settings):
    csrf = await sign_in(client, settings)
    assert (await client.post("/mcp", headers={"X-CSRF-Token": csrf})).status_code == 401
