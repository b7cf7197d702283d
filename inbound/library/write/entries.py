"""What the list shows of a link that several mails describe. Pure."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from inbound.library.write.model import Appearance, StoredMail
from inbound.library.write.publications.identity import publishes_on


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
    unmuted = [one for one in appearances if not mails[one.newsletter_id].muted]
    sources = sorted(unmuted or appearances, key=lambda one: -rank(one, mails[one.newsletter_id]))
    best = shown = sources[0]
    for other in sources[1:]:
        if is_safer(other.url, shown.url):
            shown = shown._replace(url=other.url)
        if is_headlined(other, mails[other.newsletter_id]):
            shown = shown._replace(kind="article")
    text = next((one for one in sources if _gives_text(one, mails[one.newsletter_id], one is best)), None)
    dates = [mails[one.newsletter_id].received_at for one in sources]
    return Entry(
        shown=shown,
        source_rank=rank(best, mails[best.newsletter_id]),
        muted=not unmuted,
        text_in=text.newsletter_id if text else None,
        reading_minutes=text.reading_minutes if text else None,
        publication_ids=sorted(
            set(filter(None, (mails[one.newsletter_id].publication_id for one in unmuted)))
        ),
        first_seen=min(dates),
        last_seen=max(dates),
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
        mail.dmarc == "pass" and mail.forwarded_by is None,
    )
    total = 0
    for fact in facts:
        total = 2 * total + fact
    return total


def _gives_text(appearance: Appearance, mail: StoredMail, is_best: bool) -> bool:
    """A stranger's text must not stand under another's title."""
    return bool(appearance.reading_minutes) and (
        is_best or publishes_on(mail.sender_address, appearance.site)
    )


def is_headlined(appearance: Appearance, mail: StoredMail) -> bool:
    """A story stays on the list even if a more trusted source only mentions it."""
    return appearance.kind == "article" and mail.verdict == "accepted" and appearance.position is not None


def is_safer(url: str, than: str) -> bool:
    return url.startswith("https:") and than.startswith("http:")
