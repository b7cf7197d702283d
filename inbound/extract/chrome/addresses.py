"""Addresses that are never reading. Adding a platform is one row."""

import re

from inbound.extract.anchors.targets import NOWHERE, has_slug
from inbound.extract.roles import Dropped
from inbound.urls.resolve import Target, domain_of

_ACTS, _PROFILE, _SERVICE = Dropped.ACTS, Dropped.PROFILE, Dropped.HOUSEKEEPING

_ONE_SEGMENT = r"(?:/[^/]*)?$"

# Domains, what the path and query match, and why such a link is dropped.
_PLATFORMS = (
    ("twitter.com x.com", r"/(?:intent|share|home)", _ACTS),
    ("twitter.com x.com", r"(?:/[^/]*|/hashtag/.*)?$", _PROFILE),
    ("facebook.com", r"/(?:sharer|share\.php|dialog)", _ACTS),
    ("facebook.com", r"(?:/pages/.*|(?:/groups)?/[^/]*)?$", _PROFILE),
    ("linkedin.com", r"/(?:shareArticle|sharing|cws/share)", _ACTS),
    ("linkedin.com", r"$|/(?:in|company|school|showcase|groups|profile|today/author)/", _PROFILE),
    ("linkedin.com", r"/(?:help|psettings|feed(?:$|/?\?)|premium|my[a-z]+|messaging)", _SERVICE),
    ("pinterest.com", r"/pin/create", _ACTS),
    ("bsky.app reddit.com ycombinator.com t.me telegram.me", r"/(?:intent|submit|share)", _ACTS),
    ("instagram.com tiktok.com threads.net threads.com snapchat.com pinterest.com", _ONE_SEGMENT, _PROFILE),
    ("xing.com vk.com weibo.com t.me telegram.me discord.gg", _ONE_SEGMENT, _PROFILE),
    ("patreon.com ko-fi.com buymeacoffee.com", _ONE_SEGMENT, _PROFILE),
    ("youtube.com", r"$|/(?:@[^/]*$|c/|channel/|user/|(?!watch|playlist)\w+$)", _PROFILE),
    ("bsky.app substack.com", r"/(?:@|profile/)[^/]*$", _PROFILE),
    ("reddit.com", r"(?:/(?:r|u|user)/[^/]*)?(?:$|\?)", _PROFILE),
    ("quora.com", r"/(?:profile|topic)/", _PROFILE),
    ("wa.me whatsapp.com addtoany.com sharethis.com forward-to-friend.com forward-to-friend1.com", "", _ACTS),
    ("getpocket.com instapaper.com buffer.com bufferapp.com", r"/(?:save|edit|add|hello2)", _ACTS),
    ("medium.com", r"/(?:me|m|plans|membership|tag|topics?|policy|jobs-at-medium|hc)(?:[/?]|$)", _SERVICE),
    ("medium.com", r"(?:/@[^/]*|/(?![^/?]*[0-9a-f]{10})[^/]*)?$", _PROFILE),
    ("substack.com", r"/(?:app|signup)(?:$|[/?])|/app-link/(?!post)", _SERVICE),
    ("list-manage.com list-manage1.com", r"/(?:profile|subscribe|vcard|about|survey)\b", _ACTS),
    ("mailchi.mp campaign-archive.com campaign-archive1.com campaign-archive2.com", "", Dropped.WEB_VERSION),
    ("mailchimp.com", r"/(?:monkey-rewards|email-referral|referral|abuse)", _SERVICE),
    ("google.com", r"/(?:alerts|citations|scholar_(?:alerts|share)|maps|store/apps|news/story)", _SERVICE),
    ("google.com", r"/scholar\?(?!(?:.*&)?cluster=)|/forms/", _SERVICE),
    ("apple.com", r"(?:/\w\w)?/app/", _SERVICE),
    ("sparklp.co liveintent.com typeform.com forms.gle surveymonkey.com", "", _SERVICE),
)
_BY_DOMAIN = {
    domain: [(re.compile(shape), reason) for names, shape, reason in _PLATFORMS if domain in names.split()]
    for domain in " ".join(row[0] for row in _PLATFORMS).split()
}

# Whole path segments, or the first label of a host, on any site.
_ACTING = """
    optout opt-out opt_out optin opt-in disable_email leave abmelden abmeldung austragen desinscription
    desabonnement afmelden baja confirm confirmation confirm-email confirm-subscription confirm_subscription
    verify verify-email activate login log-in signin sign-in sign_in logout magic-link reset-password
    preferences email-preferences manage-preferences preference-center manage manage-subscription
    edit_subscription update-profile settings account email-reaction
"""
_HOUSEKEEPING = """
    subscribe subscription subscriptions signup sign-up join upgrade refer referral referrals share forward
    advertise sponsorship privacy privacy-policy terms terms-of-service tos legal imprint impressum
    datenschutz contact kontakt feedback web-version webversion view-in-browser vcard profile polls
"""
_ACTING_SEGMENTS, _HOUSEKEEPING_SEGMENTS = frozenset(_ACTING.split()), frozenset(_HOUSEKEEPING.split())
_UNSUBSCRIBE = re.compile(r"[/?&=.](?:\w{1,12}[-_])?unsub(?:scribe)?(?:[-_]?\w{1,12})?(?:[/?&=.]|$)")
_ACTING_QUERY = re.compile(
    r"&(?:(?:action|do|op|act|mode)=(?:confirm|verify|share|restack|opt|remove|sign|log)|submitlike=)"
)
_LIST_SERVER = re.compile(
    r"(?:/cgi-bin)?/(?:mailman3?/(?:listinfo|options|lists)|listinfo|postorius|pipermail/[^/]+/attachments)\b"
)
_PAGE_ENDING = re.compile(r"\.(?:php|html?|aspx?|jsp|cfm)$")
_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".heic", ".svg")
# A value that could tell a server who the reader is.
_SECRET = re.compile(
    r"[/=](?=[a-z-]*\d)(?=[\d-]*[a-z])[a-z\d]{6,}(?:[-/&.?]|$)|\b(?:token|e|u|email|key|code|id)="
)


def chrome_by_address(target: Target) -> Dropped | None:
    if target is NOWHERE:
        return Dropped.NOT_WEB
    query = target.query
    for shape, reason in _BY_DOMAIN.get(domain_of(target.host), ()):
        if shape.match(f"{target.path or '/'}?{query}" if query else target.path):
            return reason
    url = target.url.lower()
    if ("unsub" in url and _UNSUBSCRIBE.search(url)) or (query and _ACTING_QUERY.search(f"&{query.lower()}")):
        return _ACTS
    if target.site is None:  # a tracker's path says nothing of the page
        return None
    path = target.path.lower()
    if _LIST_SERVER.match(path):
        return _SERVICE
    if path.endswith(_PICTURES):
        return Dropped.PICTURE
    names = (_PAGE_ENDING.sub("", path) if "." in path else path).split("/")
    if target.host.count(".") > 1:
        names.append(target.host.partition(".")[0])
    if not _ACTING_SEGMENTS.isdisjoint(names):
        return None if has_slug(target) and not target.query else _ACTS
    return None if _HOUSEKEEPING_SEGMENTS.isdisjoint(names) or has_slug(target) else _SERVICE


def acts_for_reader(target: Target) -> bool:
    return chrome_by_address(target) is _ACTS


def may_act(target: Target) -> bool:
    """Without knowing the reader, a page called `login` or `settings` can only be read."""
    address = f"{target.path}?{target.query}".lower()
    return target.opaque or "url=" in address or bool(_SECRET.search(address) and not has_slug(target))
