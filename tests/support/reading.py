"""Mail for the browser's tests, and ways to see what became of it."""

from inbound.process.index import index_texts
from tests.support.mails import newsletter
from tests.support.pipeline import SameProcess
from tests.support.processes import eventually

TOPICS = ["queues", "gardens", "bridges", "violins", "glaciers"]
PARAGRAPH = (
    "<p>The keeper climbed the stairs each evening, trimmed the wick and wrote down the weather, "
    "because somebody on a dark sea might one day depend on a habit that nobody had ever seen.</p>"
)


def digest(topics=TOPICS, site="https://blog.example.org", **fields):
    return newsletter(stories=[(f"{site}/{t}", f"All you should know of {t}") for t in topics], **fields)


def essay(subject="On lighthouses", html="", sender="Tide Notes <ann@tide.example>"):
    headers = "List-Unsubscribe: <https://tide.example/leave>\n"
    return newsletter(subject, (), sender, headers=headers, extra_html=PARAGRAPH + html + PARAGRAPH * 25)


async def indexed(pipeline):
    while await index_texts(pipeline.pool, pipeline.settings, SameProcess()):
        pass


async def stock(pipeline, page, *mails):
    """Delivers the mails, or a digest, and gives the rows of the list."""
    for raw in mails or [digest()]:
        await pipeline.deliver(raw)
    await page.reload()
    return page.locator("#rows > .link")


async def decided(pipeline, **expected):
    """Wait until exactly these topics are decided."""
    query = "SELECT split_part(url, '/', -1), status FROM links WHERE status <> 'awaiting'"

    async def holds():
        return dict(await pipeline.rows(query)) == expected

    await eventually(holds, 30)


async def topics_of(rows):
    return [title.split()[-1] for title in await rows.locator(".title").all_inner_texts()]


def button(place, name):
    return place.get_by_role("button", name=name, exact=True)
