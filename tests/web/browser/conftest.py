"""Real Chromium against a real server. The browser starts once, so these tests share one event loop."""

import asyncio
import shutil

import httpx
import pytest
import pytest_asyncio
from playwright.async_api import async_playwright, expect

from inbound.db.pool import open_pool
from tests.support.web import serving

fixture = pytest_asyncio.fixture(loop_scope="session")

OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",  # nothing else can be reached
]


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def chromium():
    program = shutil.which("chromium") or pytest.fail("These tests need `chromium` on PATH.")
    expect.set_options(timeout=30_000)
    async with async_playwright() as playwright:
        yield await playwright.chromium.launch(executable_path=program, args=OFFLINE)


@fixture
async def pool(database_url):
    async with open_pool(database_url) as pool:
        yield pool


@fixture
async def address(pool, settings):
    async with serving(pool, settings) as address:
        yield address


@pytest.fixture
def touch():
    """A test that wants a touch screen sets this with `parametrize`."""
    return False


@fixture
async def api(address, settings):
    headers = {"Authorization": f"Bearer {settings.api_token}"}
    async with httpx.AsyncClient(base_url=f"http://{address}", headers=headers, trust_env=False) as client:
        yield client


@fixture
async def stranger(chromium, address, touch):
    """A tab that is not signed in. A script error, a breach of our policy or a request off loopback fails."""
    faults = []

    def check(request):
        if not request.url.startswith("http://127.0.0.1:"):
            faults.append(f"requested {request.url}")

    def note(message):
        in_a_mail = any("/original" in url for url in (message.location["url"], message.page.url))
        if "Content Security Policy" in message.text and not in_a_mail:
            faults.append(message.text)

    context = await chromium.new_context(
        base_url=f"http://{address}", has_touch=touch, timezone_id="Asia/Tokyo"
    )
    context.on("request", check)
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("console", note)
    yield await context.new_page()
    await context.close()
    assert faults == []


@fixture
async def page(stranger, settings):
    """A tab on the list. It signs in without the form, which saves every test a page."""
    await stranger.request.post("/sign-in", form={"token": settings.api_token}, max_redirects=0)
    await stranger.goto("/")
    return stranger


@fixture
async def elsewhere():
    """Another web server, which notes the head of each request."""

    class Elsewhere:
        def __init__(self):
            self.requests = []

        async def answer(self, reader, writer):
            if (head := await reader.read(8192)) and b"/favicon.ico" not in head:
                self.requests.append(head.decode())
                writer.write(b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nConnection: close\r\n\r\nHello")
            writer.close()

    site = Elsewhere()
    server = await asyncio.start_server(site.answer, "127.0.0.1")
    site.url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
    yield site
    server.close()
