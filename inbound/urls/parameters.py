"""Drops the query parameters that track a reader, and keeps those that name a page."""

import re


def _names(text: str) -> frozenset[str]:
    return frozenset(text.lower().split())


_PREFIXES = ("utm_", "ss_", "mtm_", "pk_", "hsa_", "_hs", "__hs", "oly_", "vero_", "bsft_", "wt_", "wt.")
_ANYWHERE = _names("""
    source fbclid gclid gclsrc dclid gbraid wbraid msclkid yclid twclid ttclid igshid igsh li_fat_id
    srsltid _ga _gl mc_cid mc_eid mkt_tok ck_subscriber_id hsCtaTracking _bhlid _kx _ke __s ml_subscriber
    ml_subscriber_hash vgo_ee elqTrackId elqTrack elqaid elqat elqCampaignId sfmc_id sfmc_sub et_rid
    et_cid ecid sc_cid s_cid sc_src sc_lid sc_uid sc_llid sc_customer sc_eh subscriber_id
    last_resource_guid jwt_token attribution_id attribution_type mbcid mblid mbuuid cndid esrc hasha hashb
    hashc bxid ncid ocid xtor at_medium at_campaign ref_src ref_url guccounter _branch_match_id
    _branch_referrer rb_clickid omnisendContactID dm_i dm_t
""")

_SUBSTACK = _names("""
    r token isFreemail publication_id post_id triedRedirect showWelcome showWelcomeOnShare redirect j s sd
""")
_MEDIUM = _names("sectionName gi")
_ON_DOMAIN = {
    "substack.com": _SUBSTACK,
    "medium.com": _MEDIUM,
    "linkedin.com": _names("trk trkEmail midToken midSig otpToken lipi eid trackingId refId fromEmail"),
    "axios.com": _names("stream"),
    "bloomberg.com": _names("cmpid alcmpid sref srnd"),
    "nytimes.com": _names("campaign_id emc instance_id nl regi_id segment_id te user_id smid smtyp"),
    "wsj.com": _names("mod"),
    "theguardian.com": _names("CMP"),
    "youtube.com": _names("si feature ab_channel pp"),
    "youtu.be": _names("si feature"),
    "spotify.com": _names("si"),
    "twitter.com": _names("s t"),
    "x.com": _names("s t"),
    "mailchi.mp": _names("e"),
    "campaign-archive.com": _names("e"),
    "campaign-archive1.com": _names("e"),
    "campaign-archive2.com": _names("e"),
}

_NONE: frozenset[str] = frozenset()

# A platform also adds its parameters to other sites' links, where only the query gives it away.
_ON_POST_PATH = re.compile(r"utm_source=substack|publication_id=|isFreemail=|(?:^|&)r=[0-9a-z]{3,7}(?:&|$)")
_BESIDE = (("source=email-", _MEDIUM), ("=newsletter_axios", _ON_DOMAIN["axios.com"]))

# Known by their value: Ghost's `ref` (elsewhere it may name a Git branch), Substack's sign-in token (the
# base64 of '{"user_id'), and the reader's own address.
_BY_VALUE = re.compile(
    r"ref=(?:[\w.-]+\.[a-z]{2,}|[\w-]*newsletter)|token=eyJ1c2VyX2lk.*"
    r"|(?!q=|id=)[^=]*+=[\w.+%-]{1,80}(?:@|%40)[\w.-]+\.[a-zA-Z]{2,}"
)


def _local_names(domain: str, path: str, query: str) -> frozenset[str]:
    if domain in _ON_DOMAIN:
        return _ON_DOMAIN[domain]
    if path.startswith("/p/") and _ON_POST_PATH.search(query):
        return _SUBSTACK
    for sign, names in _BESIDE:
        if sign in query:
            return names
    return _NONE


def without_tracking(domain: str, path: str, query: str) -> str:
    if "&amp;" in query:  # the sender escaped it twice
        query = re.sub("&(?:amp;)+", "&", query)
    local = _local_names(domain, path, query)
    kept = []
    for pair in query.split("&"):
        name = pair.partition("=")[0].lower()
        if not name or name.startswith(_PREFIXES) or name in _ANYWHERE or name in local:
            continue
        if not _BY_VALUE.fullmatch(pair):
            kept.append(pair)
    return "&".join(kept)
