"""Liked and saved stories as Markdown notes with front matter, as Obsidian and its kind read them."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from html import escape
from pathlib import Path

from inbound.db.pool import Connection
from inbound.errors import SetupError
from inbound.extract.issue.text import SharedText
from inbound.library.model import StoredLink
from inbound.library.read.links import LinkQuery, every_link, shared
from inbound.library.read.listing import count_links
from inbound.library.texts.read import shared_texts
from inbound.text.clean import printable
from inbound.urls.shareable import absolute

_QUERIES = [
    LinkQuery(status=status, kind="all", sort="decided", group="story") for status in ("liked", "saved")
]
_MAX_TITLE_BYTES = 120  # in a file name, of which most systems allow 255
_NOT_IN_A_NAME = re.compile(r"[^\w\u0300-\u036f\u0900-\u0e7f]+")  # the ranges are accents and vowel signs


@dataclass(slots=True)
class Notes:
    written: int = 0
    kept: int = 0  # from an earlier export: the reader may have added to them


async def export_notes(
    connection: Connection, folder: Path, home: str, progress: Callable[[int, int], None]
) -> Notes:
    """`home` is the service's address, for an issue that has none on the web."""
    total, notes = sum([(await count_links(connection, query)).count for query in _QUERIES]), Notes()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for query in _QUERIES:
            async for stored in every_link(connection, query):
                link = shared(stored)
                if (path := folder / _file_name(link)).exists():
                    notes.kept += 1
                else:
                    note = _front_matter(link, home) + await _body(connection, link)
                    with path.open("x", encoding="utf-8") as file:
                        file.write(note)
                    notes.written += 1
                progress(notes.written + notes.kept, total)
    except OSError as error:
        raise SetupError(f"Cannot write to {folder}: {error.strerror}.") from None
    return notes


def _file_name(link: StoredLink) -> str:
    """Only letters and digits are taken from the mail. The id keeps two notes apart."""
    words = _NOT_IN_A_NAME.sub(" ", link.title or "").encode()[:_MAX_TITLE_BYTES].decode(errors="ignore")
    return f"{words.strip() or 'Untitled'} ({link.id}).md"


def _front_matter(link: StoredLink, home: str) -> str:
    fields = {
        "title": link.title,
        "url": absolute(link.url, home),
        "site": link.site,
        "author": (link.author.name or link.author.handle) if link.author else None,
        "publication": next((source.publication for source in link.newsletters), None),
        "status": link.status,
        "date": f"{link.first_seen:%Y-%m-%d}",
        "decided": link.decided_at and f"{link.decided_at:%Y-%m-%d}",
    }
    # A JSON string on one line is a YAML string, whatever it holds.
    lines = (
        f"{name}: {json.dumps(printable(value), ensure_ascii=False)}\n"
        for name, value in fields.items()
        if value
    )
    return f"---\n{''.join(lines)}---\n\n"


async def _body(connection: Connection, link: StoredLink) -> str:
    if link.text_in and (text := (await shared_texts(connection, [link.text_in])).get(link.text_in)):
        return text.markdown
    title, summary = (escape(printable(words)) for words in (link.title or link.url, link.summary or ""))
    return SharedText(f"<h1>{title}</h1><p>{summary}</p>").markdown
