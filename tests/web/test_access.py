import re
from urllib.parse import urlsplit

import httpx
import pytest
from starlette.routing import Route
from structlog.testing import capture_logs

from inbound.web import access, guard
from inbound.web.app import create_app
from inbound.web.pages.sign_in import WRONG_PER_MINUTE
from tests.support.web import HTML, confirmation_mail, sign_in

OPEN = {*guard.INGEST_PATHS, "/healthz", "/readyz", "/sign-in"}


def another_process(pool, settings, cookies=None):
    transport = httpx.ASGITransport(create_app(pool, settings))
    return httpx.AsyncClient(transport=transport, base_url="http://127.0.0.1:8025", cookies=cookies)


def guarded(pool, settings):
    """The method and a path of every route that is the owner's alone."""
    return [
        (method, re.sub(r"{.*?}", "1", route.path))
        for route in create_app(pool, settings).routes
        if isinstance(route, Route) and route.path not in OPEN and not route.path.startswith("/feeds/")
        for method in route.methods
    ]


@pytest.mark.parametrize(
    "headers",
    [{}, {"X-Ingest-Token": "test-ingest-token"}, {"Authorization": "Bearer test-ingest-token"}],
)
async def test_every_route_is_closed_to_strangers_and_to_the_ingest_token(
    pool, settings, headers, monkeypatch
):
    requests = [*guarded(pool, settings), ("GET", "/not-written-yet")]
    monkeypatch.setattr(guard, "WRONG_BEARERS_PER_MINUTE", len(requests))
    client = another_process(pool, settings)
    assert len(requests) > 30
    for method, path in requests:
        response = await client.request(method, path, headers=headers)
        assert (path, response.status_code) == (path, 401)
        assert response.headers["content-type"] == "application/problem+json"


async def test_every_change_with_a_session_needs_its_csrf_token(client, pool, settings):
    async with another_process(pool, settings) as other:
        of_another_session = await sign_in(other, settings)
    await sign_in(client, settings)

    for method, path in guarded(pool, settings):
        if method not in ("GET", "HEAD") and path != "/mcp":  # which takes no session at all
            for sent in ({}, {"data": {"csrf": "é"}}, {"headers": {"X-CSRF-Token": of_another_session}}):
                assert (path, (await client.request(method, path, **sent)).status_code) == (path, 403)


async def test_a_browser_signs_in_and_returns_to_where_it_was(client, settings):
    asked = await client.get("/mail?show=held", headers=HTML)
    assert asked.headers["location"] == "/sign-in?next=%2Fmail%3Fshow%3Dheld"

    answer = await client.post(
        "/sign-in", data={"token": f" {settings.api_token}\n", "next": "/mail?show=held"}
    )

    assert answer.headers["location"] == "/mail?show=held"
    cookie = answer.headers["set-cookie"]
    assert "HttpOnly" in cookie and "SameSite=lax" in cookie
    assert "Secure" not in cookie and settings.api_token not in cookie
    assert (await client.get("/api/links")).status_code == 200


@pytest.mark.parametrize(
    "wanted", ["//example.org", "/\\example.org", "https://example.org", "/\t/example.org"]
)
async def test_signing_in_never_leads_to_another_site(client, settings, wanted):
    answer = await client.post("/sign-in", data={"token": settings.api_token, "next": wanted})
    assert answer.headers["location"] == "/"


async def test_the_cookie_is_secure_behind_a_tls_proxy(client, settings):
    headers = {"X-Forwarded-Proto": "https"}
    answer = await client.post("/sign-in", data={"token": settings.api_token}, headers=headers)
    assert "Secure" in answer.headers["set-cookie"]


async def test_a_session_outlives_its_process_but_not_its_token_or_its_time(client, pool, settings, pipeline):
    await sign_in(client, settings)
    async with another_process(pool, settings, client.cookies) as restarted:
        assert (await restarted.get("/")).status_code == 200
    async with another_process(
        pool, settings.model_copy(update={"api_token": "new"}), client.cookies
    ) as rotated:
        assert (await rotated.get("/")).status_code == 401

    await pipeline.rows("UPDATE sessions SET expires_at = now()")
    assert (await client.get("/")).status_code == 401


async def test_signing_out_voids_copies_of_the_cookie(client, pool, settings):
    csrf = await sign_in(client, settings)
    async with another_process(pool, settings, client.cookies) as copy:
        await client.post("/sign-out", data={"csrf": csrf})
        assert not client.cookies
        assert (await copy.get("/")).status_code == 401


async def test_the_link_holds_a_pass_that_only_signs_in_and_expires(client, settings, monkeypatch):
    link = access.sign_in_link(settings)
    live = urlsplit(link).fragment
    monkeypatch.setattr(access, "LINK_SECONDS", -1)
    expired = urlsplit(access.sign_in_link(settings)).fragment

    assert link == f"http://127.0.0.1:8025/sign-in#{live}" and settings.api_token not in link
    assert (await client.get("/api/links", headers={"Authorization": f"Bearer {live}"})).status_code == 401
    assert "has expired" in (await client.post("/sign-in", data={"token": expired})).text
    assert (await client.post("/sign-in", data={"token": f"9{expired}"})).status_code == 401
    assert (await client.post("/sign-in", data={"token": live})).status_code == 303
    assert (await client.post("/sign-in", data={"token": expired})).status_code == 303  # signed in by now


async def test_wrong_sign_ins_stop_that_client_and_nobody_else(client, pool, settings):
    await sign_in(client, settings)
    async with another_process(pool, settings) as stranger:

        async def attempt(token, address):
            return await stranger.post(
                "/sign-in", data={"token": token}, headers={"X-Forwarded-For": address}
            )

        for _ in range(WRONG_PER_MINUTE):
            assert (await attempt("guess", "192.0.2.1")).status_code == 401
        for token in ("guess", settings.api_token):
            refused = await attempt(token, "192.0.2.1")
            assert refused.status_code == 429 and int(refused.headers["retry-after"]) > 0
        assert (await attempt(settings.api_token, "192.0.2.2")).status_code == 303

        disguised = [
            (await attempt("guess", f"198.51.100.{n}")).status_code for n in range(WRONG_PER_MINUTE * 5)
        ]
        assert disguised[-1] == 429
    assert (await client.get("/")).status_code == 200


async def test_wrong_bearer_tokens_are_limited_and_leave_a_session_alone(pool, settings, monkeypatch):
    monkeypatch.setattr(guard, "WRONG_BEARERS_PER_MINUTE", 2)
    async with another_process(pool, settings) as client:
        offered = [settings.api_token] * 3 + ["guess"] * 3 + [settings.api_token]
        answers = [await client.get("/api/links", headers={"Authorization": f"Bearer {t}"}) for t in offered]
        assert [answer.status_code for answer in answers] == [200, 200, 200, 401, 401, 429, 429]

        await sign_in(client, settings)
        assert (await client.get("/api/links")).status_code == 200


async def test_another_site_cannot_use_up_the_sign_in_attempts(client, pipeline):
    answer = await client.post("/sign-in", data={"token": "guess"}, headers={"Sec-Fetch-Site": "cross-site"})
    assert (answer.status_code, await pipeline.count("rate_windows")) == (403, 0)


@pytest.mark.parametrize("path", ["/", "/sign-in", "/missing", "/api/links"])
async def test_security_headers(api, path):
    headers = (await api.get(path, headers=HTML)).headers
    assert "default-src 'none'" in headers["content-security-policy"]
    assert "unsafe" not in headers["content-security-policy"]
    assert (headers["referrer-policy"], headers["cache-control"]) == ("no-referrer", "no-store")


async def test_an_error_is_a_page_for_a_browser_and_a_problem_under_api(api):
    page, problem = await api.get("/missing", headers=HTML), await api.get("/api/missing", headers=HTML)
    assert page.status_code == 404 and "<h1>Not Found</h1>" in page.text
    assert problem.json()["status"] == 404
    assert (await api.get("/api/ingest/email")).json()["status"] == 405


@pytest.mark.parametrize(("sqlstate", "status", "retry_after"), [("53100", 503, "30"), ("P0001", 500, None)])
async def test_an_outage_is_told_from_a_fault(client, settings, pipeline, sqlstate, status, retry_after):
    async with pipeline.failing_after("INSERT ON sessions", sqlstate):
        with capture_logs() as logs:
            answer = await client.post("/sign-in", data={"token": settings.api_token}, headers=HTML)

    assert (answer.status_code, answer.headers.get("retry-after")) == (status, retry_after)
    assert "sabotaged" not in answer.text
    assert "sabotaged" in str(logs) and settings.api_token not in str(logs)


async def test_a_generated_token_is_read_once(pool, settings):
    generated = settings.model_copy(update={"api_token": None})
    async with another_process(pool, generated) as client:
        file = settings.data_dir / "api-token"
        token = file.read_text().strip()
        file.unlink()

        await client.post("/sign-in", data={"token": token})
        feed, *_ = (await client.get("/api/feeds")).json()["items"]
        assert (await client.get(feed["url"])).status_code == 200
    assert not file.exists()


async def test_the_read_token_reads_the_api_and_nothing_else(pool, settings):
    settings = settings.model_copy(update={"read_token": "a-token-that-only-reads"})
    async with another_process(pool, settings) as reader:
        reader.headers["Authorization"] = f"Bearer {settings.read_token}"
        for method, path in guarded(pool, settings):
            reads = (
                method in ("GET", "HEAD") and path.startswith(("/api/", "/metrics")) and "feeds" not in path
            )
            if path != "/mcp":
                assert (path, (await reader.request(method, path)).status_code == 403) == (path, not reads)
        assert (await reader.get("/api/links")).status_code == 200
        assert (await reader.post("/sign-in", data={"token": settings.read_token})).cookies == {}


async def test_a_form_sent_after_the_session_ended_leads_to_signing_in(client):
    assert (await client.post("/revoke-feed", headers=HTML)).headers["location"] == "/sign-in"


async def test_the_read_token_gets_no_account_mail(pool, settings, pipeline, api):
    await pipeline.deliver(confirmation_mail("https://garten.example/confirm?token=9f8e7d6c5b4a39281706"))
    settings = settings.model_copy(update={"read_token": "a-token-that-only-reads"})
    async with another_process(pool, settings) as reader:
        reader.headers["Authorization"] = f"Bearer {settings.read_token}"
        for path in ("newsletters/1", "newsletters/1/original", "newsletters/1/text", "intakes/1/original"):
            assert [(await one.get(f"/api/{path}")).status_code for one in (api, reader)] == [200, 404]
        for path in ("newsletters", "confirmations"):
            assert [len((await one.get(f"/api/{path}")).json()["items"]) for one in (api, reader)] == [1, 0]
