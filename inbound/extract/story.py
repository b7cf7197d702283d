"""A story while it is being put together."""

from dataclasses import dataclass

from inbound.extract.model import Kind
from inbound.extract.spots import Spot
from inbound.urls.resolve import Target


@dataclass(slots=True, eq=False)
class Story:
    spot: Spot
    target: Target
    kind: Kind
    reason: str
    title: str | None
    line: int  # of its title
    card: range = range(0)  # the lines that belong to it; none for a link inside a sentence
    summary: str | None = None
    byline: str | None = None


def story_at(spot: Spot, kind: Kind, reason: str, title: str | None, line: int | None = None) -> Story:
    assert spot.target is not None, "only spots that outlived the chrome rules become stories"
    return Story(spot, spot.target, kind, reason, title, spot.line if line is None else line)
