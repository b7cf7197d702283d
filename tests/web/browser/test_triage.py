import pytest
from playwright.async_api import expect

from inbound.web.pages import reading
from tests.support.mails import newsletter
from tests.support.processes import eventually

pytestmark = pytest.mark.asyncio(loop_scope="session")

TOPICS = ["queues", "gardens", "bridges", "violins", "glaciers"]


async def stock(pipeline, page, site="https://blog.example.org"):
    await pipeline.deliver(
        newsletter(stories=[(f"{site}/{t}", f"All you should know of {t}") for t in TOPICS])
    )
    await page.reload()
    return page.locator(".link:visible")


async def decided(pipeline, **expected):
    """Wait until exactly these topics are decided."""
    query = "SELECT split_part(url, '/', -1), status FROM links WHERE status <> 'awaiting'"

    async def holds():
        return dict(await pipeline.rows(query)) == expected

    await eventually(holds, 30)


async def topics_of(rows):
    return [title.split()[-1] for title in await rows.locator(".title").all_inner_texts()]


async def test_triage_by_keyboard_without_a_reload(page, pipeline, elsewhere):
    rows = await stock(pipeline, page, elsewhere.url)
    first, second, third, *_ = await topics_of(rows)
    await page.evaluate("window.sameDocument = true")

    await page.keyboard.type("jjkld")
    await decided(pipeline, **{first: "liked", second: "discarded"})
    await expect(rows.first).to_be_focused()
    await expect(page.get_by_role("status")).to_have_text(f"Discarded: All you should know of {second}")

    async with page.context.expect_page() as opening:
        await page.keyboard.press("o")
    await (await opening.value).wait_for_url(f"{elsewhere.url}/{third}")
    await page.keyboard.press("d")
    await decided(pipeline, **{first: "liked", second: "discarded", third: "discarded_after_review"})
    assert "referer" not in elsewhere.requests[0].lower()

    await page.keyboard.type("uuu")
    await decided(pipeline)
    await expect(rows).to_have_count(5)
    await expect(rows.first).to_be_focused()
    assert await page.evaluate("window.sameDocument")


async def test_search_reasons_and_the_list_of_keys(page, pipeline):
    rows = await stock(pipeline, page)

    await page.keyboard.type("jw")
    await expect(rows.first.get_by_text("First seen in the last day")).to_be_visible()
    await page.keyboard.type("/violins")  # its l must not like anything
    async with page.expect_navigation():
        await page.keyboard.press("Enter")
    assert await topics_of(rows) == ["violins"]

    await page.keyboard.press("?")
    await page.get_by_role("dialog", name="Keys").get_by_role("checkbox").uncheck()
    await page.keyboard.press("Escape")
    await rows.first.focus()
    await page.keyboard.press("d")
    assert await rows.count() == 1
    await decided(pipeline)


async def test_a_decision_that_is_not_saved_comes_back(page, pipeline):
    rows = await stock(pipeline, page)
    topic, *_ = await topics_of(rows)
    await page.set_viewport_size({"width": 360, "height": 700})

    async with pipeline.failing_after("UPDATE ON links", "53100"):
        await rows.first.get_by_role("button", name="Like").click()
        await expect(page.get_by_role("status")).to_contain_text("Not saved. The database is not answering.")
    await expect(rows).to_have_count(5)

    await rows.first.get_by_role("button", name="Like").click()
    await decided(pipeline, **{topic: "liked"})
    await page.get_by_role("button", name="Undo").click()
    await decided(pipeline)


async def test_more_pages_and_bulk_discard(page, pipeline, monkeypatch):
    monkeypatch.setattr(reading, "LINKS_PER_PAGE", 2)
    rows = await stock(pipeline, page)
    shown = await topics_of(rows)

    await page.get_by_label("Discard many").click()
    await page.get_by_role("button", name="on this page").click()
    await decided(pipeline, **dict.fromkeys(shown, "discarded"))
    await expect(page.locator(".link")).to_have_count(4)  # the list fills itself again

    await page.get_by_label("Discard many").click()
    await page.get_by_role("button", name="the whole list").click()
    await expect(page.get_by_text("Nothing is waiting")).to_be_visible()
    await decided(pipeline, **dict.fromkeys(TOPICS, "discarded"))

    await page.keyboard.type("uu")
    await decided(pipeline)
    await page.reload()
    await page.get_by_role("link", name="Show more").click()
    await expect(rows).to_have_count(4)
    await expect(rows.nth(2)).to_be_focused()
