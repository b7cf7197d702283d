"""Reading the publications. One whose mail is all held does not show."""

from collections import Counter
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from itertools import pairwise

from psycopg.rows import class_row

from inbound.db.pool import Connection
from inbound.library.paging import PAGE_SIZE, Page, page_of, read_cursor, read_time
from inbound.library.senders import Rule, rules_for

# A publication's rhythm is judged by the gaps between its last issues.
FEWEST_GAPS, RHYTHM_GAPS = 3, 8
MISSED_ISSUES = 3
WEEKEND = timedelta(days=3)
QUIET_FORGOTTEN_AFTER = timedelta(days=120)  # by then it has ended, or the reader has left it


@dataclass(frozen=True, slots=True)
class Profile:
    """What is known of a publication without counting anything."""

    id: int
    name: str
    address: str | None
    unsubscribe_url: str | None
    muted: bool  # this publication alone; a rule may mute its sender as well
    remote_images: bool
    last_issue_at: datetime


@dataclass(frozen=True, slots=True)
class Publication(Profile):
    latest_address: str | None  # of its last issue that was not forwarded
    issues: int
    liked: int
    discarded: int
    like_rate: float | None  # None until one of its links is decided
    rule: Rule | None = None  # for the latest address


@dataclass(frozen=True, slots=True)
class QuietPublication:
    id: int
    name: str
    last_issue_at: datetime
    usual_days: int


_LISTED = """
    SELECT id, name, address, unsubscribe_url, muted, remote_images, last_issue_at FROM publications,
    LATERAL (SELECT received_at AS last_issue_at FROM newsletters
             WHERE publication_id = publications.id AND verdict <> 'held'
             ORDER BY received_at DESC LIMIT 1) latest"""
_ITS_ISSUES = "FROM newsletters WHERE publication_id = listed.id AND verdict <> 'held'"
_ORDER = "ORDER BY last_issue_at DESC, id DESC"


async def find_publications(
    connection: Connection, limit: int = PAGE_SIZE, after: str | None = None
) -> Page[Publication]:
    """The one that wrote last comes first."""
    position = read_cursor(after, "publications", read_time) if after else ()
    condition = "(last_issue_at, id) < (%s, %s)" if after else "true"
    found = await _read(connection, f"{condition} {_ORDER} LIMIT %s", [*position, limit + 1])
    return page_of(found, limit, "publications", lambda last: (last.last_issue_at, last.id))


async def get_publication(connection: Connection, publication_id: int) -> Publication | None:
    return next(iter(await _read(connection, "id = %s", [publication_id])), None)


async def get_profile(connection: Connection, publication_id: int) -> Profile | None:
    cursor = connection.cursor(row_factory=class_row(Profile))
    return await (await cursor.execute(f"{_LISTED} WHERE id = %s", [publication_id])).fetchone()


async def publication_names(connection: Connection) -> dict[int, str]:
    """All of them by id, in the order of the alphabet. Namesakes get their address, or else their id."""
    cursor = await connection.execute(
        f"SELECT id, name, address FROM ({_LISTED}) named ORDER BY lower(name), id"
    )
    rows = await cursor.fetchall()
    names, senders = Counter(row[1] for row in rows), Counter(row[1:] for row in rows)
    return {
        number: name
        if names[name] == 1
        else f"{name} ({address if address and senders[name, address] == 1 else f'id {number}'})"
        for number, name, address in rows
    }


async def quiet_publications(connection: Connection, now: datetime) -> list[QuietPublication]:
    """Those that wrote regularly and have stopped, the latest first."""
    cursor = await connection.execute(
        """SELECT id, name, (SELECT muted FROM newsletters WHERE publication_id = publications.id
                             ORDER BY received_at DESC LIMIT 1), ARRAY(
                  SELECT max(received_at) FROM (
                      SELECT received_at FROM newsletters WHERE publication_id = publications.id
                      ORDER BY received_at DESC LIMIT 50) recent
                  GROUP BY received_at::date ORDER BY 1 DESC LIMIT %(days)s)
           FROM publications, CAST(ARRAY(
               SELECT received_at FROM newsletters WHERE publication_id = publications.id
               ORDER BY received_at DESC LIMIT 5) AS timestamptz[]) at
           -- Every page asks, so spare it those whose silence is no longer than their last gaps.
           WHERE address IS NOT NULL AND at[1] >= %(now)s - %(forgotten)s AND %(now)s - at[1] - %(weekend)s
                 > greatest(at[1] - at[2], at[2] - at[3], at[3] - at[4], at[4] - at[5])""",
        {"now": now, "forgotten": QUIET_FORGOTTEN_AFTER, "weekend": WEEKEND, "days": RHYTHM_GAPS + 1},
    )
    quiet = []
    for publication_id, name, is_muted, dates in await cursor.fetchall():
        gaps = [later - earlier for later, earlier in pairwise(dates)]
        if is_muted or len(gaps) < FEWEST_GAPS:
            continue
        usual, longest = sorted(gaps)[len(gaps) // 2], max(gaps)
        is_regular = longest <= MISSED_ISSUES * usual + WEEKEND
        if is_regular and now - dates[0] > max(MISSED_ISSUES * usual, longest + WEEKEND):
            quiet.append(
                QuietPublication(publication_id, name, dates[0], round(usual / timedelta(days=1)) or 1)
            )
    return sorted(quiet, key=lambda one: one.last_issue_at, reverse=True)


async def issue_ids(connection: Connection, publication_id: int) -> list[int]:
    """Held mail too."""
    cursor = await connection.execute(
        "SELECT id FROM newsletters WHERE publication_id = %s", [publication_id]
    )
    return [newsletter_id for (newsletter_id,) in await cursor.fetchall()]


async def _read(connection: Connection, condition: str, values: list[object]) -> list[Publication]:
    cursor = connection.cursor(row_factory=class_row(Publication))
    # MATERIALIZED starts from the few judged links, and one pass over the issues counts them and finds those.
    await cursor.execute(
        f"""WITH listed AS ({_LISTED} WHERE {condition}), judged AS MATERIALIZED (
                SELECT newsletter_id, link_id,
                       link_id IN (SELECT id FROM links WHERE status = 'liked') AS liked
                FROM newsletter_links WHERE link_id = ANY(array(
                    SELECT id FROM links WHERE status IN ('liked', 'discarded', 'discarded_after_review')))
            ), counted AS (
                SELECT id, issues, judged_in FROM listed, LATERAL (
                    SELECT count(*) AS issues,
                           array_agg(id) FILTER (WHERE id IN (SELECT newsletter_id FROM judged)) AS judged_in
                    {_ITS_ISSUES}) its
            ), decisions AS (
                SELECT id, count(DISTINCT link_id) FILTER (WHERE liked) AS liked,
                       count(DISTINCT link_id) FILTER (WHERE NOT liked) AS discarded
                FROM (SELECT id, unnest(judged_in) AS newsletter_id FROM counted) issue
                JOIN judged USING (newsletter_id) GROUP BY id)
            SELECT listed.*, issues, coalesce(liked, 0) AS liked, coalesce(discarded, 0) AS discarded,
                   liked::float8 / nullif(liked + discarded, 0) AS like_rate,
                   coalesce((SELECT sender_address {_ITS_ISSUES} AND NOT forwarded
                             ORDER BY received_at DESC, id DESC LIMIT 1), address) AS latest_address
            FROM listed JOIN counted USING (id) LEFT JOIN decisions USING (id) {_ORDER}""",
        values,
    )
    found = await cursor.fetchall()
    rules = await rules_for(connection, [one.latest_address for one in found])
    return [replace(one, rule=rules.rule(one.latest_address)) for one in found]
