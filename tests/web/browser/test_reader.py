import pytest
from playwright.async_api import expect

from inbound.web.pages import reading
from tests.support.processes import eventually
from tests.support.reading import button, digest, essay, stock
from tests.support.web import held_mail

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_an_essay_is_read_decided_and_left_for_the_next(page, pipeline):
    await page.set_viewport_size({"width": 390, "height": 720})
    rows = await stock(pipeline, page, essay("On lighthouses"), essay("On tides", "<p>And the moon.</p>"))
    first, second = await rows.locator(".title").all_inner_texts()

    await page.keyboard.type("jxo")  # an essay cannot be "not a story", so x leaves the cursor on it
    await expect(page.get_by_role("heading", level=1)).to_have_text(first)
    await page.wait_for_load_state()
    assert await page.locator("iframe").count() == 0
    await page.keyboard.type("jjjs")
    await expect(button(page, "Save")).to_have_attribute("aria-pressed", "true")
    await expect(button(page, "Like")).to_be_in_viewport()
    assert await page.evaluate("scrollY") > 300

    await page.keyboard.press("n")
    await expect(page.get_by_role("heading", level=1)).to_have_text(second)
    await page.get_by_role("link", name="Original").click()
    await expect(page.frame_locator("iframe").get_by_text("The keeper").first).to_be_visible()
    await page.get_by_role("link", name="Back to the list").click()
    await expect(rows.first.get_by_text("Saved for later")).to_be_visible()


async def test_back_returns_to_the_same_rows_place_and_filters(page, pipeline, monkeypatch):
    monkeypatch.setattr(reading, "LINKS_PER_PAGE", 4)
    await page.set_viewport_size({"width": 390, "height": 500})
    rows = await stock(pipeline, page, digest(), digest(["tides"], sender="Other <hi@other.example>"))
    await page.get_by_role("link", name="Show more").click()
    await expect(rows).to_have_count(6)
    await rows.nth(4).locator(".via a").scroll_into_view_if_needed()
    titles, top = await rows.locator(".title").all_inner_texts(), (await rows.nth(4).bounding_box())["y"]

    await rows.nth(4).locator(".via a").click()
    await expect(page.locator("#reader")).to_be_visible()
    await page.go_back()
    await expect(rows.locator(".title")).to_have_text(titles)
    await expect(rows.nth(4)).to_be_focused()
    assert (await rows.nth(4).bounding_box())["y"] == pytest.approx(top, abs=1)

    await page.get_by_text("Filter", exact=True).click()
    await page.get_by_label("Publication").select_option(label="Other")
    await button(page, "Apply").click()
    await expect(rows).to_have_count(1)
    await page.go_back()
    await page.get_by_role("searchbox").fill("violins")
    await page.keyboard.press("Enter")
    await expect(rows.locator(".title")).to_have_text(["All you should know of violins"])


async def test_images_are_off_until_asked_for_and_can_be_remembered(page, pipeline, elsewhere):
    def with_picture(name, **fields):
        return essay(
            name, f'<p><img src="{elsewhere.url}/{name}.png" width="500" alt="A lamp"></p>', **fields
        )

    def paths():
        return {request.split()[1] for request in elsewhere.requests}

    one, two = [await pipeline.deliver(with_picture(name)) for name in ("one", "two")]
    other = await pipeline.deliver(with_picture("other", sender="Other <hi@other.example>"))
    await page.goto("/mail")
    await page.get_by_role("link", name="one", exact=True).click()
    await page.wait_for_url(f"**/mail/{one}")
    assert paths() == set()

    await button(page, "Always load for this publication").click()
    await eventually(lambda: paths() == {"/one.png"})
    await page.go_back()
    await expect(page.get_by_role("heading", level=1)).to_have_text("Mail")
    for mail in (other, two):
        await page.goto(f"/mail/{mail}")
    await eventually(lambda: paths() == {"/one.png", "/two.png"})
    assert "referer" not in "".join(elsewhere.requests).lower()


async def test_deleting_asks_first_and_returns_to_the_list_that_was_open(page, pipeline):
    mail = await pipeline.deliver(essay())
    await pipeline.deliver(digest())
    await page.goto("/mail?verdict=accepted")
    await page.locator(f"#mail-{mail} .title").click()
    await page.wait_for_url(f"**/mail/{mail}")
    await page.get_by_label("More").click()
    for answer in ("Cancel", "Delete for good"):
        assert await pipeline.count("newsletters") == 2
        await button(page, "Delete On lighthouses").click()
        await button(page.get_by_role("alertdialog"), answer).click()
    await expect(page.get_by_role("status")).to_have_text("Deleted.")
    assert page.url.endswith("/mail?verdict=accepted")

    await page.goto("/publications")
    await page.get_by_role("link", name="The Weekly").click()
    await page.get_by_text("Rename, merge or delete").click()
    await button(page, "Delete The Weekly").click()
    await button(page, "Delete for good").click()
    await expect(page.get_by_text("No publications yet")).to_be_visible()
    assert await pipeline.count("links") == 0


async def test_mute_then_unmute_keeps_allow(page, pipeline):
    await pipeline.deliver(digest())
    await page.goto("/publications")
    for name in ("Allow", "Mute", "Unmute"):
        await button(page, f"{name} The Weekly").click()
    await expect(page.get_by_role("status")).to_have_text("Unmuted.")

    await page.get_by_label("Address or @domain").fill("hello@weekly.example")
    await button(page, "Mute").click()
    await button(page, "Unmute hello@weekly.example").click()
    await expect(page.get_by_role("status")).to_have_text("Unmuted.")
    await expect(page.locator("#rows .tag")).to_have_text(["Allowed"])


async def test_a_double_click_releases_one_mail_however_quick_the_answer(page, pipeline):
    for number in range(3):
        await pipeline.deliver(held_mail(subject=f"Issue {number}"))
    await page.goto("/pipeline")
    release = page.get_by_role("button", name="Release Issue").first

    await release.click()
    await expect(page.get_by_role("status")).to_have_text("Released.")
    await release.hover()
    await page.evaluate("addEventListener('submit', () => (window.isSent = true))")
    await page.mouse.down(click_count=2)
    await page.mouse.up(click_count=2)

    assert not await page.evaluate("window.isSent")
    await page.reload()
    assert await pipeline.count("newsletters WHERE verdict = 'held'") == 2
