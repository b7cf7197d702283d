"""Where a mail's links lead, and what an address shows of its page."""

import re
from collections import Counter
from dataclasses import replace

from inbound.mail.body.document import Anchor
from inbound.urls.resolve import Target, resolve

NOWHERE = Target("", b"", "", "", "", "", opaque=False, site=None)  # where an href leads that is not http(s)

_SLUG = re.compile(r"[^\W\d_]{2}(?:[-_][^\W_]{1,20}){3}")
_CODE = re.compile(r"\b(?=[A-Za-z]*\d)(?=\d*[A-Za-z])[A-Za-z\d]{10}")
_FEWEST_TRACKED, _TRACKED_SHARE = 8, 0.8


def has_slug(target: Target) -> bool:
    """Whether the path spells out a title, as an article's does."""
    return not target.opaque and _SLUG.search(target.path) is not None


def usual_host(anchors: list[Anchor]) -> str | None:
    """The host that takes nearly all of a mail's links, if one does."""
    hosts = Counter([parts[2] for anchor in anchors if len(parts := anchor.href.split("/", 3)) > 2])
    least = max(_FEWEST_TRACKED, hosts.total() * _TRACKED_SHARE)
    return next((host for host, links in hosts.items() if links >= least), None)


def target_of(href: str, usual: str | None) -> Target:
    """A code on the usual host is a tracker's, whether or not that tracker is listed."""
    target = resolve(href) or NOWHERE
    coded = target.host == usual and not target.opaque and _CODE.search(f"{target.path}?{target.query}")
    return replace(target, opaque=True) if coded and not has_slug(target) else target
