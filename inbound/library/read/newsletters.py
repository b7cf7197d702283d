"""Reading the stored mail: every message, with links or without."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

from psycopg.rows import class_row

from inbound.db.pool import Connection
from inbound.extract.account import Action
from inbound.library.model import Auth, Newsletter
from inbound.library.paging import PAGE_SIZE, Page, page_of, read_cursor, read_time
from inbound.library.write.model import READING_VERSION
from inbound.trust.model import Verdict

CONFIRMATION_DAYS = 30

_COLUMNS = """
    id, subject, sender_name, sender_address, recipient, reader_addresses, publication_id,
    (SELECT name FROM publications WHERE id = publication_id),
    sent_at, received_at, imported, forwarded, forwarded_by, verdict, reasons, released_at,
    muted AND verdict <> 'held', (SELECT count(*) FROM newsletter_links WHERE newsletter_id = id),
    account, (SELECT min(id) FROM links WHERE text_in = newsletters.id), spf, dkim, dmarc"""
_FILTERS = {
    "verdict": "verdict = %(verdict)s",
    "publication": "publication_id = %(publication)s",
    "no_account": "NOT account",
    "shared": "verdict <> 'held' AND NOT account AND NOT muted",
    "id": "(received_at, id) < (%(key)s, %(id)s)",
}


@dataclass(frozen=True, slots=True)
class NewsletterQuery:
    verdict: Verdict | None = None
    publication: int | None = None
    account: bool = True  # False leaves out account mail
    shared: bool = False  # True leaves out held, muted and account mail, which no feed or assistant gets


@dataclass(frozen=True, slots=True)
class Confirmation:
    newsletter: Newsletter
    links: list[Action]


@dataclass(frozen=True, slots=True)
class Article:
    url: str
    title: str | None
    summary: str | None


@dataclass(frozen=True, slots=True)
class MailDay:
    day: date
    count: int


async def find_newsletters(
    connection: Connection,
    query: NewsletterQuery,
    limit: int = PAGE_SIZE,
    after: str | None = None,
) -> Page[Newsletter]:
    """Newest first."""
    values: dict[str, object] = {
        "verdict": query.verdict,
        "publication": query.publication,
        "no_account": not query.account or None,
        "shared": query.shared or None,
        "limit": limit + 1,
    }
    if after:
        values["key"], values["id"] = read_cursor(after, "mail", read_time)
    conditions = " AND ".join(sql for name, sql in _FILTERS.items() if values.get(name) is not None)
    cursor = await connection.execute(
        f"""SELECT {_COLUMNS} FROM newsletters WHERE {conditions or "true"}
            ORDER BY received_at DESC, id DESC LIMIT %(limit)s""",
        values,
    )
    found = [_newsletter(row) for row in await cursor.fetchall()]
    return page_of(found, limit, "mail", lambda mail: (mail.received_at, mail.id))


async def get_newsletter(connection: Connection, newsletter_id: int) -> Newsletter | None:
    return (await newsletters_by_id(connection, [newsletter_id])).get(newsletter_id)


async def newsletters_by_id(connection: Connection, newsletter_ids: list[int]) -> dict[int, Newsletter]:
    cursor = await connection.execute(
        f"SELECT {_COLUMNS} FROM newsletters WHERE id = ANY(%s)", [newsletter_ids]
    )
    return {row[0]: _newsletter(row) for row in await cursor.fetchall()}


async def articles_of(
    connection: Connection, newsletter_ids: Sequence[int], limit: int
) -> list[list[Article]]:
    """In each mail's own words and order. Where an earlier release kept none, the entry's stand in."""
    cursor = await connection.execute(
        """SELECT array(
               SELECT json_build_array(said.url, coalesce(links.title, said.title),
                                       coalesce(links.summary, said.summary))
               FROM newsletter_links said LEFT JOIN links ON id = link_id AND position IS NULL
               WHERE newsletter_id = mail AND said.kind = 'article' AND said.reading_minutes IS NULL
               ORDER BY position, link_id LIMIT %s)
           FROM unnest(%s::bigint[]) WITH ORDINALITY wanted (mail, place) ORDER BY place""",
        [limit, list(newsletter_ids)],
    )
    return [[Article(*one) for one in articles] for (articles,) in await cursor.fetchall()]


async def link_ids_of(connection: Connection, newsletter_ids: Sequence[int]) -> list[int]:
    """In the mails' own order."""
    cursor = await connection.execute(
        "SELECT link_id FROM newsletter_links WHERE newsletter_id = ANY(%s) ORDER BY position, link_id",
        [newsletter_ids],
    )
    return list(dict.fromkeys(link_id for (link_id,) in await cursor.fetchall()))


async def newsletter_ids(connection: Connection) -> list[int]:
    cursor = await connection.execute("SELECT id FROM newsletters ORDER BY id")
    return [newsletter_id for (newsletter_id,) in await cursor.fetchall()]


async def count_outdated(connection: Connection) -> int:
    """The mails that an earlier release read, and that would gain from `inbound reprocess`."""
    cursor = await connection.execute(
        "SELECT count(*) FROM newsletters WHERE reading_version < %s", [READING_VERSION]
    )
    [(count,)] = await cursor.fetchall()
    return int(count)


async def confirmations(connection: Connection, now: datetime, limit: int | None = 20) -> list[Confirmation]:
    """Recent mail that probably waits for a click, newest first. Held mail is never among it."""
    cursor = await connection.execute(
        f"""SELECT confirmation_links, {_COLUMNS} FROM newsletters
            WHERE confirmation_links IS NOT NULL AND NOT confirmation_dismissed AND verdict <> 'held'
              AND received_at > %s - interval '{CONFIRMATION_DAYS} days'
            ORDER BY received_at DESC, id DESC LIMIT %s""",
        [now, limit],
    )
    return [
        Confirmation(_newsletter(row[1:]), [Action(**link) for link in row[0]])
        for row in await cursor.fetchall()
    ]


async def dismiss_confirmation(connection: Connection, newsletter_id: int) -> bool:
    cursor = await connection.execute(
        "UPDATE newsletters SET confirmation_dismissed = true WHERE id = %s", [newsletter_id]
    )
    return cursor.rowcount == 1


async def mail_per_day(connection: Connection, today: date, days: int = 30) -> list[MailDay]:
    """Every day up to `today`, in UTC, oldest first."""
    cursor = connection.cursor(row_factory=class_row(MailDay))
    await cursor.execute(
        """SELECT day, (SELECT count(*) FROM newsletters WHERE received_at >= day AND received_at < day + 1)
           FROM (SELECT %s::date - generate_series(0, %s::int - 1) AS day) days ORDER BY day""",
        [today, days],
    )
    return await cursor.fetchall()


def _newsletter(row: tuple[Any, ...]) -> Newsletter:
    fields: list[Any] = [*row[:-3], Auth(*row[-3:])]
    return Newsletter(*fields)
