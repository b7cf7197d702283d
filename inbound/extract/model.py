"""What extraction yields."""

from typing import Literal, NamedTuple

Kind = Literal["article", "mention", "sponsor"]


class Author(NamedTuple):
    """`key` is the same for one writer in every newsletter; `name` is set only by a byline."""

    key: str
    name: str | None
    handle: str | None
    domain: str | None


class Link(NamedTuple):
    url: str
    url_hash: bytes
    href: str
    site: str | None  # None behind an opaque tracker
    kind: Kind
    title: str | None
    summary: str | None
    author: Author | None
    place: str = ""  # equal for links in the same place and style in a publication's issues
