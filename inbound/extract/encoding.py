"""Links as the JSON that the library stores, so that they cross a pipe and reach SQL in one piece."""

import hashlib
from collections.abc import Iterable

import orjson

from inbound.extract.model import Link
from inbound.text.stop_words import STOP_WORDS
from inbound.text.terms import keywords, terms


def links_as_json(links: Iterable[Link]) -> str:
    return orjson.dumps([_record(link) for link in links]).decode()


def _record(link: Link) -> dict[str, object]:
    record: dict[str, object] = {
        "url_hash": "\\x" + link.url_hash.hex(),
        "url": link.url,
        "site": link.site,
        "kind": link.kind,
        "title": link.title,
        "summary": link.summary,
    }
    about = f"{link.summary or ''} {link.site or ''}"
    if author := link.author:
        record["author_id"] = _author_id(author.key)
        record["author_key"] = author.key
        record["byline"] = author.name
        record["handle"] = author.handle
        record["domain"] = author.domain
        about += f" {author.name or ''} {author.handle or ''}"
    title = terms(link.title or "")
    record["keywords"] = keywords(title)
    record["words"] = " ".join(title + [term for term in terms(about) if term not in STOP_WORDS])
    return record


def _author_id(key: str) -> int:
    """53 bits, which every JSON reader keeps whole."""
    return int.from_bytes(hashlib.sha256(key.encode()).digest()[:8]) >> 11
