from urllib.parse import quote

import pytest
from playwright.async_api import expect

from inbound.web.pages import original
from tests.support.mails import newsletter
from tests.support.processes import eventually

pytestmark = pytest.mark.asyncio(loop_scope="session")

SCRIPT = "</title></h1>'><img src=x onerror=alert(1)><script>alert(1)</script>"


def hostile_mail(site):
    body = f"""<script>fetch("{site}/script"); alert(1)</script><img src="x" onerror="alert(1)">
        <a href="javascript:alert(1)">Run</a> <a href="{site}/opened">Open</a> <img src="{site}/picture.png">
        <style>@import "{site}/import.css"; h2 {{ background: url({site}/background.png) }}</style>
        <link rel="stylesheet" href="{site}/sheet.css"><iframe src="{site}/frame"></iframe>"""
    story = ("https://blog.example.org/post?a='b", f"A story about {SCRIPT}")
    return newsletter(f"Issue {SCRIPT}", [story], f'"{SCRIPT}" <a@weekly.example>', extra_html=body)


def paths(site):
    return {request.split()[1] for request in site.requests}


@pytest.fixture
def dialogs(page):
    seen = []
    page.on("dialog", lambda dialog: seen.append(dialog.message) or dialog.dismiss())
    return seen


async def test_script_in_a_mail_stays_text_in_every_view(page, pipeline, elsewhere, dialogs):
    await pipeline.deliver(hostile_mail(elsewhere.url))

    for view in [
        "/mail",
        "/mail/1",
        "/mail/1?view=links",
        "/publications",
        "/publications/1",
        "/feeds",
        f"/?q={quote(SCRIPT)}",
        "/",
    ]:
        await page.goto(view)
        assert SCRIPT in await page.inner_text("main")
        assert await page.locator("img, script:not([src])").count() == 0
    await page.keyboard.type("jl")
    await expect(page.get_by_role("status")).to_contain_text(SCRIPT)

    assert (dialogs, elsewhere.requests) == ([], [])


async def test_remote_images_are_off_until_asked_for(page, pipeline, elsewhere, dialogs):
    await pipeline.deliver(hostile_mail(elsewhere.url))
    await page.goto("/mail/1?view=original")
    frame = page.frame_locator("iframe")
    await frame.get_by_text("Run").click()
    assert elsewhere.requests == []

    async with page.context.expect_page():
        await frame.get_by_role("link", name="Open").click()
    await page.get_by_role("link", name="Load images").click()

    await eventually(lambda: len(paths(elsewhere)) >= 3)
    assert paths(elsewhere) == {"/opened", "/picture.png", "/background.png"}
    assert "referer" not in "".join(elsewhere.requests).lower()
    assert dialogs == []


async def test_the_policy_holds_without_the_sanitiser(page, pipeline, elsewhere, dialogs, monkeypatch):
    monkeypatch.setattr(original, "sanitised", lambda mail, _images: mail.html)
    await pipeline.deliver(hostile_mail(elsewhere.url))

    await page.goto("/mail/1/original")  # outside its frame, too

    assert await page.locator("script").count() == 1
    assert await page.evaluate("origin") == "null"
    assert (dialogs, elsewhere.requests) == ([], [])
