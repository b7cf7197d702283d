"""A link as it may leave the library: in a feed, event, webhook or export."""

from inbound.urls.parameters import without_tracking
from inbound.urls.resolve import domain_of, resolve


def shareable(url: str) -> str:
    """Without the secrets, subscriber ids and mail addresses that we can recognise."""
    target = resolve(url)
    if target is None or not target.opaque:
        return target.url if target else ""
    query = without_tracking(domain_of(target.host), target.path, target.query)
    return target.url.partition("?")[0] + (query and f"?{query}")
