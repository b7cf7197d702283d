"""What a feed holds. Feed readers remember an entry by its id, so how one is made must not change."""

from dataclasses import replace
from functools import partial
from html import escape

from inbound.db.pool import Connection
from inbound.library.feeds import entry_ids, mail_with_images, urn
from inbound.library.model import Newsletter, StoredLink
from inbound.library.read.links import LinkQuery, first_links, shared
from inbound.library.read.newsletters import Article, NewsletterQuery, articles_of, find_newsletters
from inbound.library.reader import shareable_words
from inbound.library.texts.read import shared_texts
from inbound.urls.shareable import absolute, shareable
from inbound.web.feeds.addresses import publication_of
from inbound.web.feeds.atom import Entry

MAX_ENTRIES = 50
MAX_ENTRIES_OF_PUBLICATION = 20
MAX_LINKS_PER_ISSUE = 50
MAX_BYTES = 2_000_000  # of all entries; hosted feed readers give up on a few megabytes
TEXTS_AT_ONCE = 10  # bounds memory

_LINKS = {
    "top": LinkQuery(group="story"),
    "liked": LinkQuery(status="liked", kind="all", sort="decided", group="story"),
    "saved": LinkQuery(status="saved", kind="all", sort="decided", group="story"),
}


async def entries_of(connection: Connection, feed_id: str, base: str) -> list[Entry]:
    if feed_id in _LINKS:
        brief = await _links(connection, _LINKS[feed_id], base)
    else:
        brief = await _issues(connection, publication_of(feed_id), base)
    return await _with_full_texts(connection, brief)


async def _with_full_texts(connection: Connection, brief: list[Entry]) -> list[Entry]:
    """Every entry that fits in brief comes first. The room that is left goes to texts, from the top."""
    entries, room = [], MAX_BYTES
    for entry in brief:
        if entry.size <= room:
            entries.append(entry)
            room -= entry.size
    with_images = await mail_with_images(connection, [entry.text_in for entry in entries if entry.text_in])
    for number, entry in enumerate(entries):
        if number % TEXTS_AT_ONCE == 0:
            ids = [one.text_in for one in entries[number : number + TEXTS_AT_ONCE] if one.text_in]
            texts = await shared_texts(connection, ids) if ids else {}
        if entry.text_in and (text := texts.get(entry.text_in)):
            full = replace(entry, html=text.with_images if entry.text_in in with_images else text.html)
            if full.html.strip() and (growth := full.size - entry.size) <= room:
                entries[number] = full
                room -= growth
    return entries


async def _links(connection: Connection, query: LinkQuery, base: str) -> list[Entry]:
    links = await first_links(connection, query, MAX_ENTRIES)
    # A story keeps the id of its first link, whichever of its links is shown.
    ids = await entry_ids(connection, [number for link in links for number in (link.id, link.story_id)])
    return [
        _link_entry(shared(link), ids.get(link.story_id) or ids.get(link.id) or urn(link.url), base)
        for link in links
    ]


def _link_entry(link: StoredLink, entry_id: str, base: str) -> Entry:
    others = ", ".join(_anchor(other.url, other.title, base) for other in link.others)
    return Entry(
        id=entry_id,
        title=link.title or link.url,
        url=absolute(link.url, base),
        updated=link.decided_at or link.first_seen,
        author=(link.author and (link.author.name or link.author.handle)) or link.site,
        html=f"<p>{escape(link.summary)}</p>" if link.summary else "",
        footer=f"<p>Also: {others}</p>" if others else "",
        text_in=link.text_in,
    )


async def _issues(connection: Connection, publication_id: int | None, base: str) -> list[Entry]:
    query = NewsletterQuery(publication=publication_id, shared=True)
    limit = MAX_ENTRIES_OF_PUBLICATION if publication_id else MAX_ENTRIES
    issues = (await find_newsletters(connection, query, limit)).items
    articles = await articles_of(connection, [issue.id for issue in issues], MAX_LINKS_PER_ISSUE)
    return [_issue_entry(issue, its, base) for issue, its in zip(issues, articles, strict=True)]


def _issue_entry(issue: Newsletter, articles: list[Article], base: str) -> Entry:
    clean = partial(shareable_words, addresses=issue.reader_addresses)
    return Entry(
        id=urn(f"inbound:newsletter:{issue.id}:{issue.received_at.isoformat()}"),
        title=clean(issue.subject) or "(no subject)",
        url=f"{base}mail/{issue.id}",
        updated=issue.received_at,
        author=issue.sender_name or issue.sender_address,
        html="".join(
            f"<p>{_anchor(shareable(article.url), clean(article.title), base)}"
            f"<br>{escape(clean(article.summary) or '')}</p>"
            for article in articles
        ),
        footer="",
        text_in=issue.id,
    )


def _anchor(url: str, title: str | None, base: str) -> str:
    return f'<a href="{escape(absolute(url, base))}">{escape(title or url)}</a>'
