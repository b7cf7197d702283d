import asyncio

import pytest
from playwright.async_api import expect

from inbound.web.pages import reading, visits
from tests.support.reading import TOPICS, button, decided, digest, stock, topics_of

pytestmark = pytest.mark.asyncio(loop_scope="session")

PHONE = {"width": 360, "height": 700}
PLACES = (
    "[...document.querySelectorAll('.link, .link [data-decide]')].map(e => e.getBoundingClientRect().top)"
)


async def test_triage_by_keyboard_without_a_reload(page, pipeline, elsewhere):
    rows = await stock(pipeline, page, digest(site=elsewhere.url))
    first, second, third, fourth, fifth = await topics_of(rows)
    await page.evaluate("window.sameDocument = true")

    await page.keyboard.type("jjkld")
    await expect(page.get_by_role("status")).to_have_text(f"Discarded: All you should know of {second}")
    await expect(rows.nth(2)).to_be_focused()
    async with page.context.expect_page() as opening:
        await page.keyboard.press("o")
    await (await opening.value).wait_for_url(f"{elsewhere.url}/{third}")
    await page.keyboard.type("dse")
    states = {first: "liked", second: "discarded", third: "discarded_after_review"}
    await decided(pipeline, **states, **{fourth: "saved", fifth: "archived"})
    await expect(page.locator("[data-count]")).to_have_text(["0", "1", "1", "1", "1", "1"])
    assert "referer" not in elsewhere.requests[0].lower()

    await page.keyboard.type("uuuuu")
    await decided(pipeline)
    await expect(rows.first).to_be_focused()
    assert await page.evaluate("window.sameDocument")


async def test_search_reasons_and_the_list_of_keys(page, pipeline):
    rows = await stock(pipeline, page)

    await page.keyboard.type("jw")
    await expect(rows.first.get_by_text("Every story starts at 5.")).to_be_visible()
    await page.keyboard.type("/violins")  # its l and s must not decide anything
    async with page.expect_navigation():
        await page.keyboard.press("Enter")
    assert await topics_of(rows) == ["violins"]

    await page.keyboard.press("?")
    await page.get_by_role("dialog", name="Keys").get_by_role("checkbox").uncheck()
    await page.keyboard.press("Escape")
    await rows.first.focus()
    await page.keyboard.press("d")
    assert await rows.first.get_attribute("data-phase") is None


async def test_an_older_tab_changes_only_what_it_saw(page, pipeline):
    rows = await stock(pipeline, page)
    first, second, *rest = await topics_of(rows)
    await page.get_by_role("link", name="Archive many").click()
    newer = await page.context.new_page()
    await newer.goto("/")
    await newer.keyboard.type("jll")
    await decided(pipeline, **{first: "liked", second: "liked"})
    await pipeline.deliver(digest(["latecomers"], subject="Issue 2"))

    await button(page, "Archive 5 stories").click()
    await decided(pipeline, **{first: "liked", second: "liked"}, **dict.fromkeys(rest, "archived"))
    await expect(page.get_by_text("You archived 3 stories")).to_be_visible()

    await button(newer.locator(".link").nth(2), "Discard").click()
    await expect(newer.get_by_role("status")).to_contain_text("Not changed. It was decided elsewhere")
    await page.get_by_role("link", name="Archived").click()
    await button(page, "Undo archiving them").click()
    await decided(pipeline, **{first: "liked", second: "liked"})


async def test_archiving_many_is_a_step_of_undo(page, pipeline):
    rows = await stock(pipeline, page)
    first, *_ = await topics_of(rows)
    await button(rows.first, "Like").click()
    await expect(page.get_by_role("status")).to_contain_text("Liked")
    for path, undo in ("/archive-many?status=all", "#undo"), ("/archive-many", "#clearing button"):
        await page.goto(path)
        await button(page, "Archive 4 stories").click()
        await page.wait_for_url(lambda url: "archive" not in url)
        await page.locator(undo).click()
        await expect(page.locator("[data-count=awaiting]")).to_have_text("4")
        await expect(page.get_by_role("status")).to_contain_text("Undone")
        await decided(pipeline, **{first: "liked"})
    await page.locator("#undo").click()
    await decided(pipeline)


async def test_undo_restores_what_the_server_had_and_spares_later_decisions(page, pipeline, api):
    rows = await stock(pipeline, page)
    first, second, *_ = await topics_of(rows)
    await page.keyboard.type("jsl")
    await decided(pipeline, **{first: "saved", second: "liked"})
    await expect(page.get_by_role("status")).to_contain_text("Liked")
    await api.put(
        f"/api/links/{await rows.nth(1).get_attribute('data-id')}/status", json={"status": "archived"}
    )
    saved = await pipeline.rows("SELECT id, decided_at FROM links WHERE status = 'saved'")

    await page.get_by_role("link", name="Saved").click()
    await button(rows.first, "Discard").click()
    await decided(pipeline, **{first: "discarded", second: "archived"})
    await button(rows.first, "Undo").click()
    await expect(page.get_by_role("status")).to_contain_text("Undone")
    await page.locator("#undo").click()
    await expect(page.get_by_role("status")).to_contain_text("Not undone")

    await decided(pipeline, **{first: "saved", second: "archived"})
    assert await pipeline.rows("SELECT id, decided_at FROM links WHERE status = 'saved'") == saved


@pytest.mark.parametrize("topics", [TOPICS, TOPICS[:1]])
async def test_undo_after_a_reload_brings_back_the_row_and_the_counts(
    page, pipeline, library, monkeypatch, topics
):
    monkeypatch.setattr(reading, "LINKS_PER_PAGE", 2)
    await pipeline.deliver(digest(topics))
    await library.rescore()
    await page.reload()
    rows = page.locator("#rows > .link")
    before, counts = await topics_of(rows), page.locator("[data-count=awaiting], [data-count=liked]")
    await button(rows.first, "Like").click()
    await expect(page.get_by_role("status")).to_contain_text("Liked")
    await library.rescore()
    await page.reload()
    await expect(counts).to_have_text([str(len(topics) - 1), "1"])

    await page.locator("#undo").click()

    await expect(counts).to_have_text([str(len(topics)), "0"])
    await expect(rows.first).to_be_focused()
    assert (await topics_of(rows))[0] == before[0]
    await expect(page.get_by_text("Nothing is waiting")).to_have_count(0)


async def test_the_number_of_new_stories_follows_decisions_and_undo(page, pipeline):
    await stock(pipeline, page, digest(["queues"]))
    await page.context.clear_cookies(name=visits._BEFORE_THIS_VISIT)  # as a pause does
    rows = await stock(pipeline, page, digest(["gardens", "bridges"], subject="The next issue"))
    new, waiting = page.locator("#new"), page.locator("[data-count=awaiting]")

    for topic, left, new_left in ("gardens", "2", 1), ("queues", "1", 1), ("bridges", "0", 0):
        await button(rows.filter(has_text=topic), "Like").click()
        await expect(waiting).to_have_text(left)
        await expect(new).to_have_text(f"{new_left} new since your last visit")
    await page.reload()
    await expect(new).to_have_count(0)
    for new_left in 1, 1, 2:
        await page.keyboard.press("u")
        await expect(new).to_have_text(f"{new_left} new since your last visit")


async def test_a_count_stands_apart_from_its_label(page, pipeline):
    await stock(pipeline, page)
    gap = """count => {
        const label = new Range();
        label.selectNode(count.previousSibling);
        return count.getBoundingClientRect().left - label.getBoundingClientRect().right;
    }"""
    assert await page.locator("[data-count=awaiting]").evaluate(gap) >= 3


@pytest.mark.parametrize("touch", [True])
async def test_a_double_tap_or_click_decides_one_story_and_nothing_moves(page, pipeline):
    await page.set_viewport_size(PHONE)
    rows = await stock(pipeline, page, digest([*TOPICS, "tides", "maps", "kilns"]))
    _, second, third, *_ = await topics_of(rows)
    await button(rows.nth(1), "Discard").evaluate("e => scrollBy(0, e.getBoundingClientRect().top - 20)")
    before = await page.evaluate(PLACES)

    box = await button(rows.nth(1), "Discard").bounding_box()
    await asyncio.gather(*(page.touchscreen.tap(box["x"] + 20, box["y"] + 20) for _ in range(2)))
    await button(rows.nth(2), "Like").dblclick()

    await expect(page.locator("[data-phase=done]")).to_have_count(2)
    await expect(page.get_by_role("status")).to_contain_text("Liked")
    await decided(pipeline, **{second: "discarded", third: "liked"})
    assert await page.evaluate(PLACES) == before


async def test_after_a_failed_save_the_cursor_is_on_that_story(page, pipeline):
    rows = await stock(pipeline, page)
    topic, *_ = await topics_of(rows)

    async with pipeline.failing_after("UPDATE ON links", "53100"):
        await page.keyboard.type("jl")
        await expect(rows.first.get_by_text("Not saved. The database is not answering.")).to_be_visible()
    await expect(button(rows.first, "Like")).to_have_attribute("aria-pressed", "false")

    await page.keyboard.press("l")
    await decided(pipeline, **{topic: "liked"})


async def test_a_save_that_hangs_never_looks_saved(page, pipeline, pool):
    rows = await stock(pipeline, page)
    topic, *_ = await topics_of(rows)
    await page.evaluate(
        "window.clock = new AbortController(), void (AbortSignal.timeout = () => clock.signal)"
    )

    async with pool.connection() as connection, connection.transaction():
        await connection.execute("SELECT FROM links FOR UPDATE")
        await button(rows.first, "Like").click()
        await expect(rows.first.get_by_text("Saving…")).to_be_visible()
        await expect(button(rows.first, "Like")).to_have_attribute("aria-pressed", "false")
        assert not await page.evaluate("dispatchEvent(new Event('beforeunload', {cancelable: true}))")
        await page.evaluate("clock.abort(), clock = new AbortController()")
        await expect(rows.first.get_by_text("Not confirmed")).to_be_visible()

    await button(rows.first, "Like").click()  # whether or not the first got through
    await expect(button(rows.first, "Like")).to_have_attribute("aria-pressed", "true")
    await decided(pipeline, **{topic: "liked"})


async def test_show_more_misses_nothing_while_the_order_changes(page, pipeline, library, monkeypatch):
    monkeypatch.setattr(reading, "LINKS_PER_PAGE", 2)
    rows = await stock(pipeline, page)
    await page.keyboard.type("jl")
    await expect(page.get_by_role("status")).to_contain_text("Liked")
    await library.rescore()

    for count in (4, 5):
        await page.get_by_role("link", name="Show more").click()
        await expect(rows).to_have_count(count)
    assert sorted(await topics_of(rows)) == sorted(TOPICS)
    await expect(rows.nth(4)).to_be_focused()


async def test_keys_pressed_while_more_rows_load_change_nothing(page, pipeline, monkeypatch):
    monkeypatch.setattr(reading, "LINKS_PER_PAGE", 2)
    rows = await stock(pipeline, page)
    first, second = await topics_of(rows)
    slow = asyncio.Queue()
    await page.route("**/*after=*", slow.put)

    await page.keyboard.type("jlld/vi")
    await (await slow.get()).continue_()
    await expect(rows).to_have_count(4)
    await page.keyboard.type("olins")

    await expect(page.get_by_role("searchbox")).to_have_value("violins")
    await expect(page.locator("[data-phase=done]")).to_have_count(2)
    await decided(pipeline, **{first: "liked", second: "liked"})


async def test_a_story_is_one_entry_until_it_is_split_and_again_after_undo(page, pipeline):
    await pipeline.deliver(digest(["queues", "gardens"]))
    await pipeline.rows("UPDATE links SET story_id = (SELECT min(id) FROM links)")
    await page.reload()
    rows = page.locator(".link")
    await expect(rows).to_have_count(1)

    await page.get_by_text("1 other link to this story").click()
    await button(page, "Not the same story").click()

    await expect(rows).to_have_count(2)
    await expect(page.locator("[data-count=awaiting]")).to_have_text("2")
    assert await pipeline.value("SELECT count(DISTINCT story_id) FROM links") == 2

    await rows.last.evaluate("row => row.remove()")  # as if a reload had left it on a later page
    await page.keyboard.press("u")
    await expect(page.locator("[data-count=awaiting]")).to_have_text("1")
    await button(page, "Not the same story").press("Enter")
    await expect(rows).to_have_count(2)
    await page.keyboard.press("u")
    await expect(rows).to_have_count(1)
    await expect(page.locator("[data-count=awaiting]")).to_have_text("1")
    await expect(button(page, "Not the same story")).to_be_visible()
    assert await pipeline.value("SELECT count(DISTINCT story_id) FROM links") == 1


async def test_a_link_is_corrected_from_the_list_and_from_its_issue(page, pipeline):
    rows = await stock(pipeline, page, digest(["queues"]))
    await rows.first.get_by_label("More").click()
    await button(page, "Not a story").click()
    await expect(rows.first.get_by_text("Marked as not a story")).to_be_visible()
    await expect(page.get_by_role("status")).to_contain_text("this publication's later issues")
    assert await pipeline.value("SELECT kind FROM links WHERE text_in IS NULL") == "mention"

    await page.goto("/mail/1?view=links")
    await button(page, "This is a story").click()
    await expect(rows.first.get_by_text("Marked as a story")).to_be_visible()
    for kind in ("mention", "article"):
        await page.keyboard.press("u")
        await expect(rows.first).to_have_attribute("data-kind", kind)


async def test_a_correction_shows_what_went_with_it(page, pipeline):
    rows = await stock(pipeline, page, digest(["queues"]), digest(["gardens", "bridges"], subject="Issue 2"))
    waiting = page.locator("[data-count=awaiting]")
    await rows.filter(has_text="bridges").evaluate("row => row.remove()")  # as if on a later page
    await rows.filter(has_text="queues").press("x")
    await expect(page.get_by_role("status")).to_contain_text("with 2 other links now")
    await expect(waiting).to_have_text("0")
    await expect(rows.get_by_text("Marked as not a story")).to_have_count(2)

    await button(rows.filter(has_text="gardens"), "Undo").click()
    await expect(waiting).to_have_text("3")
    await expect(page.locator(".link[data-kind=article]")).to_have_count(3)


async def test_a_newcomer_is_offered_interests_and_can_block_a_phrase(page, pipeline):
    rows = await stock(pipeline, page)
    await page.get_by_role("link", name="Set your interests").click()
    await page.get_by_label("More of").fill("string instruments\n\n  glaciers ")
    await page.get_by_label("Blocked").fill("of gardens")
    await button(page, "Save").click()

    await expect(page.get_by_role("status")).to_contain_text("Saved.")
    assert "gardens" not in await topics_of(rows)
    assert await page.get_by_role("link", name="Set your interests").count() == 0
    await page.get_by_role("link", name="Interests").click()
    await expect(page.get_by_label("More of")).to_have_value("string instruments\nglaciers")
    await page.get_by_role("link", name="now hidden").click()
    await expect(rows.locator(".title")).to_have_text(["All you should know of gardens"])
