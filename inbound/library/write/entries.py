"""What the list shows of a link that several mails describe. Pure."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from inbound.library.write.model import Appearance, StoredMail
from inbound.library.write.publications.identity import speaks_for


class Entry(NamedTuple):
    shown: Appearance  # of the most trusted source
    source_rank: int
    muted: bool
    text_in: int | None
    reading_minutes: int | None
    publication_ids: list[int]
    first_seen: datetime
    last_seen: datetime


def entry_of(appearances: Sequence[Appearance], mails: Mapping[int, StoredMail]) -> Entry:
    """`appearances` are in the order of storing, and among equals the first wins."""
    if len(appearances) > 1:
        appearances = sorted(appearances, key=lambda one: -rank(one, mails[one.newsletter_id]))
    entry = _entry_from(appearances[0], mails[appearances[0].newsletter_id])
    for other in appearances[1:]:
        if entry.muted or not mails[other.newsletter_id].muted:
            entry = _with_source(entry, other, mails[other.newsletter_id])
    return entry


def _entry_from(best: Appearance, mail: StoredMail) -> Entry:
    minutes, at = best.reading_minutes or None, mail.received_at
    publication_ids = [mail.publication_id] if mail.publication_id and not mail.muted else []
    return Entry(best, rank(best, mail), mail.muted, minutes and mail.id, minutes, publication_ids, at, at)


def _with_source(entry: Entry, other: Appearance, mail: StoredMail) -> Entry:
    """What a less trusted source adds."""
    shown, alone = entry.shown, _entry_from(other, mail)
    if is_safer(other.url, shown.url):
        shown = shown._replace(url=other.url)
    if is_headlined(other, mail):
        shown = shown._replace(kind="article")
    # A stranger's text must not stand under another's title.
    if alone.text_in and not entry.text_in and speaks_for(mail, other.site):
        entry = entry._replace(text_in=alone.text_in, reading_minutes=alone.reading_minutes)
    return entry._replace(
        shown=shown,
        publication_ids=sorted({*entry.publication_ids, *alone.publication_ids}),
        first_seen=min(entry.first_seen, mail.received_at),
        last_seen=max(entry.last_seen, mail.received_at),
    )


def rank(appearance: Appearance, mail: StoredMail) -> int:
    """Each fact outweighs all those below it. PRECEDENCE in read/filters.py counts on the last four."""
    facts = (
        not mail.muted,
        appearance.position is not None,
        mail.allowed,
        mail.verdict == "accepted",
        appearance.reading_minutes is not None,
        appearance.kind == "article",
        appearance.title is not None,
        # Last, because anyone can pass DMARC for a domain of their own.
        mail.dmarc == "pass" and not mail.forwarded,
    )
    total = 0
    for fact in facts:
        total = 2 * total + fact
    return total


def is_headlined(appearance: Appearance, mail: StoredMail) -> bool:
    """A story stays on the list even if a more trusted source only mentions it."""
    return appearance.kind == "article" and mail.verdict == "accepted" and appearance.position is not None


def is_safer(url: str, than: str) -> bool:
    return url.startswith("https:") and than.startswith("http:")
