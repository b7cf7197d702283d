"""Where a mail's links lead, and what an address shows of its page."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import cache

from inbound.mail.body.document import Anchor
from inbound.urls.resolve import Target, resolve

NOWHERE = Target("", b"", "", "", "", "", opaque=False, site=None)  # where an href leads that is not http(s)
Resolver = Callable[[str], Target]

_SLUG = re.compile(r"[^\W\d_]{2}(?:[-_][^\W_]{1,20}){3}")
_CODE = re.compile(r"\b(?=[A-Za-z]*\d)(?=\d*[A-Za-z])[A-Za-z\d]{10}")
_FEWEST_TRACKED, _TRACKED_SHARE = 8, 0.8


def has_slug(target: Target) -> bool:
    """Whether the path spells out a title, as an article's does."""
    return not target.opaque and _SLUG.search(target.path) is not None


def resolver_for(anchors: list[Anchor]) -> Resolver:
    """A host that takes nearly all of a mail's links, each with a code, is a tracker, listed or not."""
    hosts = Counter([parts[2] for anchor in anchors if len(parts := anchor.href.split("/", 3)) > 2])
    least = max(_FEWEST_TRACKED, hosts.total() * _TRACKED_SHARE)
    usual = {host for host, links in hosts.items() if links >= least}

    @cache  # a picture, a title and a button often share an href
    def resolve_in_mail(href: str) -> Target:
        target = resolve(href) or NOWHERE
        coded = target.host in usual and not target.opaque and _CODE.search(f"{target.path}?{target.query}")
        return replace(target, opaque=True) if coded and not has_slug(target) else target

    return resolve_in_mail
