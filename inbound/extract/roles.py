"""What an anchor can turn out to be: a story, or dropped for a reason. Each anchor gets one role, once."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from inbound.extract.anchors.facts import AnchorFacts
from inbound.extract.model import Kind


class Dropped(StrEnum):
    """The values are what `inbound parse --explain` prints."""

    ACTS = "acts for the reader"
    NOT_SHOWN = "an icon, or shows nothing of its own"
    NOT_WEB = "not an http or https address"
    WEB_VERSION = "the mail on the web"
    SITE_BUTTON = "a share, social or site button"
    PROFILE = "a profile or channel"
    HOUSEKEEPING = "about the mail itself"
    OWN_NAME = "the publication's own name"
    MARGIN = "in the masthead or the footer"
    MENU = "in a menu"
    POLL = "an answer to a poll"
    PICTURE = "a picture with no story of its own"
    CARD_PART = "a label, subtitle or button of a story"
    CHAPTER = "a time in a podcast or a video"
    BYLINE = "a byline"
    BUTTON = "a button that adds no story"
    REPEAT = "repeats another link"


# How much of the mail a story has to itself: several lines, one line of a list, or a few words.
Form = Literal["card", "item", "citation"]


@dataclass(slots=True, eq=False)
class Story:
    anchor: AnchorFacts
    kind: Kind
    reason: str  # for people: no rule reads it
    title: str | None
    line: int  # of its title
    form: Form = "card"
    card: range = range(0)  # its lines: kicker, title, byline, blurb and button
    summary: str | None = None
    byline: str | None = None
    place: str = ""


Roles = dict[AnchorFacts, Story | Dropped]
Owners = dict[int, Story]  # by the lines of their cards


def article(anchor: AnchorFacts, reason: str, title: str | None, line: int | None = None) -> Story:
    return Story(anchor, "article", reason, title, anchor.line if line is None else line)


def mention(anchor: AnchorFacts, reason: str) -> Story:
    return Story(anchor, "mention", reason, None if anchor.pointer else anchor.text, anchor.line, "citation")
