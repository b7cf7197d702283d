import pytest

from inbound.web.access import sign_in_link
from inbound.web.pages import reading
from tests.support.processes import eventually
from tests.support.reading import decided, digest, essay
from tests.web.browser.firefox import running_firefox

pytestmark = pytest.mark.asyncio(loop_scope="session")

TITLES = "[...document.querySelectorAll('#rows .title')].map(title => title.textContent)"


async def test_a_day_of_reading_in_firefox(pipeline, address, settings, tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "LINKS_PER_PAGE", 4)
    await pipeline.deliver(digest())
    mail = await pipeline.deliver(essay())
    async with running_firefox(tmp_path) as firefox:
        await firefox.send("Navigate", url=sign_in_link(settings.model_copy(update={"bind": address})))
        await firefox.until(
            "document.readyState === 'complete' && document.querySelector('#more a') !== null"
        )
        await firefox.click("#more a")
        await firefox.until(f"{TITLES}.length === 6")
        titles = await firefox.evaluate(TITLES)

        await firefox.click(".link:has([href$=gardens]) [data-decide=liked]")
        await decided(pipeline, gardens="liked")
        await firefox.until("!document.querySelector('[aria-busy=true]')")
        await firefox.click(f".title[href='/mail/{mail}']")
        await firefox.until("document.readyState === 'complete' && document.querySelector('.text') !== null")
        await firefox.type("jjs")
        await firefox.until("scrollY > 0 && document.querySelector('[data-status=saved]') !== null")

        await firefox.send("Back")
        await firefox.until("document.querySelector('#rows [data-status=saved]') !== null")
        assert await firefox.evaluate(TITLES) == titles
        await firefox.type("uu")
        await decided(pipeline)

        await firefox.send("Navigate", url=f"http://{address}/mail/{mail}")
        await firefox.click(".commands summary")
        await firefox.click(".commands [popovertarget]")
        await firefox.click(":popover-open .danger")

        async def is_deleted():
            return await pipeline.count("newsletters") == 1

        await eventually(is_deleted, 30)
