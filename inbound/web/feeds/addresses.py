"""Which feeds there are. Each has a token of its own, which reads that feed and nothing else."""

import re
from dataclasses import dataclass

from starlette.exceptions import HTTPException
from starlette.requests import Request

from inbound.db.pool import Connection
from inbound.library.feeds import generations, revoke
from inbound.library.read.publications import get_profile, publication_names
from inbound.web.access import sign

NAMES = {"top": "Top links", "liked": "Liked links", "saved": "Saved links", "issues": "All issues"}
_PUBLICATION = re.compile(r"publication-([1-9][0-9]{0,17})")


@dataclass(frozen=True, slots=True)
class Feed:
    id: str
    name: str
    url: str
    publication_id: int | None


async def list_feeds(request: Request) -> list[Feed]:
    async with request.app.state.pool.connection() as connection:
        current, publications = await generations(connection), await publication_names(connection)
    names = NAMES | {f"publication-{number}": name for number, name in publications.items()}
    secret, base = request.app.state.api_token, request.base_url
    return [
        Feed(
            feed,
            name,
            f"{base}feeds/{feed}.atom?token={token_of(feed, secret, current)}",
            publication_of(feed),
        )
        for feed, name in names.items()
    ]


async def revoke_feed(request: Request, feed_id: str) -> Feed:
    """The old address stops working at once. Returns the feed with its new one."""
    async with request.app.state.pool.connection() as connection:
        await name_of(connection, feed_id)
        await revoke(connection, feed_id)
    return next(feed for feed in await list_feeds(request) if feed.id == feed_id)


def token_of(feed_id: str, api_token: str, current: dict[str, int]) -> str:
    return sign(api_token, "feed", f"{feed_id}:{current.get(feed_id, 0)}")


def publication_of(feed_id: str) -> int | None:
    match = _PUBLICATION.fullmatch(feed_id)
    return int(match[1]) if match else None


async def name_of(connection: Connection, feed_id: str) -> str:
    if feed_id in NAMES:
        return NAMES[feed_id]
    if (number := publication_of(feed_id)) and (publication := await get_profile(connection, number)):
        return publication.name
    raise HTTPException(404, "id: there is no such feed.")
