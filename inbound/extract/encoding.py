"""Links as the JSON that the library stores, so that they cross a pipe and reach SQL in one piece."""

from collections.abc import Iterable

import orjson

from inbound.extract.model import Link


def links_as_json(links: Iterable[Link]) -> str:
    return orjson.dumps([_record(link) for link in links]).decode()


def _record(link: Link) -> dict[str, str | None]:
    record = {
        "url_hash": link.url_hash.hex(),
        "url": link.url,
        "site": link.site,
        "kind": link.kind,
        "title": link.title,
        "summary": link.summary,
    }
    if author := link.author:
        record.update(author_key=author.key, byline=author.name, handle=author.handle, domain=author.domain)
    return record
