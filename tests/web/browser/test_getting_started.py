import pytest
from playwright.async_api import expect

from inbound.web.access import sign_in_link
from tests.support.mails import STORY, newsletter
from tests.support.reading import button, essay
from tests.support.web import confirmation_mail, held_mail

pytestmark = pytest.mark.asyncio(loop_scope="session")

DROP = """files => {
    const dataTransfer = new DataTransfer();
    for (const [name, text] of files) dataTransfer.items.add(new File([text], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""
MENUS_OFF_SCREEN = """async () => {
    const off = [];
    for (const menu of document.querySelectorAll(".menu")) {
        menu.open = true;
        await new Promise((opened) => menu.addEventListener("toggle", opened, { once: true }));
        const box = menu.lastElementChild.getBoundingClientRect();
        const fits = box.left >= 0 && box.top >= 0 && box.right <= innerWidth && box.bottom <= innerHeight;
        if (!fits) off.push(box.toJSON());
        menu.open = false;
    }
    return off;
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


async def test_the_sign_in_link_opens_the_list_in_the_browsers_zone(stranger, pipeline, settings, address):
    await pipeline.deliver(newsletter())
    await stranger.goto(sign_in_link(settings.model_copy(update={"bind": address})), wait_until="commit")
    await stranger.wait_for_url(f"http://{address}/")
    assert (await stranger.locator(".link time").get_attribute("title")).endswith(" JST")


async def test_an_ended_session_leads_to_the_sign_in_form(page, pipeline, settings, address):
    await pipeline.deliver(newsletter())
    for view, name in [("/?status=all", "Like"), ("/publications", "Mute The Weekly")]:
        await page.goto(view)
        await pipeline.rows("DELETE FROM sessions")
        await button(page, name).click()
        await page.get_by_label("API token").fill(settings.api_token)
        await page.keyboard.press("Enter")
        await page.wait_for_url(f"http://{address}{view}")


async def test_each_dropped_file_has_a_result_that_outlives_the_reload(page, pipeline):
    mail = newsletter().decode()
    await page.evaluate(DROP, [("one.eml", mail), ("copy.EML", mail), ("notes.eml", "%PDF-1.7")])
    await expect(page.locator("#uploads h2")).to_have_text("1 added, 1 already here, 1 not added")
    await pipeline.attempt(1)

    await expect(page.get_by_role("link", name=STORY[1])).to_be_visible()
    await expect(page.locator("#uploads li")).to_contain_text(
        ["one.eml added", "copy.EML already here", "notes.eml not added: "]
    )
    added, refused = [await page.locator(f"#uploads .{name}").bounding_box() for name in ("added", "refused")]
    assert refused["y"] < added["y"]  # or a long list would hide it
    assert await pipeline.value("SELECT imported FROM newsletters")


async def test_files_chosen_during_an_upload_join_its_queue(page, pipeline, pool):
    def files(*numbers):
        return [
            {"name": f"{n}.eml", "mimeType": "message/rfc822", "buffer": newsletter(f"Issue {n}")}
            for n in numbers
        ]

    may_leave = "dispatchEvent(new Event('beforeunload', {cancelable: true}))"
    await page.goto("/feeds")
    async with pool.connection() as connection, connection.transaction():
        await connection.execute("LOCK TABLE inbound_intake IN SHARE MODE")
        for numbers in (range(7), [7]):
            async with page.expect_file_chooser() as choosing:
                await button(page, "Add mail files").click()
            await (await choosing.value).set_files(files(*numbers))
        await expect(page.locator("#uploads h2")).to_have_text("8 waiting")
        assert not await page.evaluate(may_leave)

    await expect(page.locator("#uploads h2")).to_have_text("8 added")
    assert await pipeline.count("inbound_intake") == 8
    assert await page.evaluate(may_leave)


async def test_files_can_be_added_while_reading_on_a_phone(page, pipeline):
    await page.set_viewport_size({"width": 320, "height": 640})
    await page.goto(f"/mail/{await pipeline.deliver(essay())}")
    await page.get_by_label("More").click()
    async with page.expect_file_chooser() as choosing:
        await button(page, "Add mail files").click()
    await (await choosing.value).set_files({"name": "a.eml", "mimeType": "", "buffer": newsletter()})
    await expect(page.locator("#uploads h2")).to_have_text("1 added")


async def test_the_page_can_be_installed(page):
    devtools = await page.context.new_cdp_session(page)
    manifest = await devtools.send("Page.getAppManifest")
    obstacles = (await devtools.send("Page.getInstallabilityErrors"))["installabilityErrors"]

    assert manifest["errors"] == [] and '"standalone"' in manifest["data"]
    assert {obstacle["errorId"] for obstacle in obstacles} <= {"in-incognito"}


async def test_long_and_foreign_text_fits_a_small_phone(page, pipeline):
    long, url = "W" * 200, f"https://{'a' * 60}.example.org/{'x' * 300}"
    stories = [(url, f"A title {long}"), (f"{url}/ar", "لماذا توضع الطوابير في قاعدة البيانات")]
    await pipeline.deliver(newsletter("キューの話" * 30, stories, f"{long} <{long[:60]}@weekly.example>"))
    await pipeline.deliver(held_mail(subject=long))
    await pipeline.deliver(confirmation_mail(f"{url}/confirm?token=a1b2c3d4e5f6a7b8c9d0"))
    await pipeline.deliver(
        essay(html=f"<pre>{long}</pre><table><tr>{'<th>Column</th>' * 30}</tr></table>{long}")
    )
    await page.set_viewport_size({"width": 320, "height": 640})

    mails = ["/mail", "/mail/1?view=links", "/mail/2", "/mail/3", "/mail/4"]
    for view in ["/", *mails, "/publications", "/publications/1", "/pipeline", "/feeds", "/interests"]:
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
        assert (view, await page.evaluate(MENUS_OFF_SCREEN)) == (view, [])
