import pytest
from playwright.async_api import expect

from tests.support.mails import STORY, newsletter
from tests.support.web import confirmation_mail, held_mail

pytestmark = pytest.mark.asyncio(loop_scope="session")

DROP = """files => {
    const dataTransfer = new DataTransfer();
    for (const [name, text] of files) dataTransfer.items.add(new File([text], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


async def test_signing_in_with_the_token_and_out_again(stranger, settings, address):
    await stranger.goto("/pipeline")
    for token in ("wrong", settings.api_token):
        await stranger.get_by_label("API token").fill(token)
        async with stranger.expect_navigation():
            await stranger.keyboard.press("Enter")
        assert await stranger.get_by_role("alert").count() == (token == "wrong")

    assert stranger.url == f"http://{address}/pipeline"
    assert await stranger.evaluate("document.cookie") == ""
    await stranger.get_by_role("button", name="Sign out").click()
    await expect(stranger.get_by_label("API token")).to_be_visible()


async def test_files_dropped_on_an_empty_library(page, pipeline):
    mail = newsletter().decode()
    await page.evaluate(DROP, [("notes.pdf", "%PDF"), ("empty.eml", "")])
    await expect(page.locator("#drop li")).to_have_text(
        ["notes.pdf: Only .eml files can be dropped here.", "empty.eml: The message is empty."]
    )

    await page.evaluate(DROP, [("one.eml", mail), ("copy.EML", mail)])
    await expect(page.get_by_role("status")).to_have_text("1 added, 1 already here.")
    await pipeline.attempt(1)

    await expect(page.get_by_role("link", name=STORY[1])).to_be_visible()
    assert await pipeline.value("SELECT imported FROM newsletters")


async def test_good_files_dropped_with_bad_ones_are_not_forgotten(page, pipeline):
    await page.evaluate(DROP, [("notes.pdf", "%PDF"), ("one.eml", newsletter().decode())])
    await expect(page.locator("#drop").get_by_text("1 added, 1 refused.")).to_be_visible()
    await pipeline.attempt(1)

    await page.get_by_role("link", name="Show the reading list").click()
    await expect(page.get_by_role("link", name=STORY[1])).to_be_visible()


async def test_long_and_foreign_text_fits_a_small_phone(page, pipeline):
    long, url = "W" * 200, f"https://{'a' * 60}.example.org/{'x' * 300}"
    stories = [(url, f"A title {long}"), (f"{url}/ar", "لماذا توضع الطوابير في قاعدة البيانات")]
    await pipeline.deliver(newsletter("キューの話" * 30, stories, f"{long} <{long[:60]}@weekly.example>"))
    await pipeline.deliver(held_mail(subject=long))
    await pipeline.deliver(confirmation_mail(f"{url}/confirm?token=a1b2c3d4e5f6a7b8c9d0"))
    await page.set_viewport_size({"width": 320, "height": 640})

    for view in ["/", "/mail", "/mail/1", "/mail/2", "/publications", "/pipeline", "/feeds"]:
        await page.goto(view)
        assert (view, await page.evaluate("document.documentElement.scrollWidth <= innerWidth")) == (
            view,
            True,
        )
        unnamed = [
            line
            for line in (await page.locator("body").aria_snapshot()).splitlines()
            if line.strip(" -:") in ("button", "link", "textbox", "searchbox", "combobox", "navigation")
        ]
        assert (view, unnamed) == (view, [])
