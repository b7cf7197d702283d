"""Atom feeds of links and of issues."""

from inbound.web.feeds.addresses import Feed, list_feeds, revoke_feed
from inbound.web.feeds.serve import routes

__all__ = ["Feed", "list_feeds", "revoke_feed", "routes"]
