"""Drops the query parameters that track a reader, and keeps those that name a page."""

import re


def _names(text: str) -> frozenset[str]:
    return frozenset(text.lower().split())


_PREFIXES = ("utm_", "ss_", "mtm_", "pk_", "hsa_", "_hs", "__hs", "oly_", "vero_", "bsft_", "wt_", "wt.")
_ANYWHERE = _names("""
    source fbclid gclid gclsrc dclid gbraid wbraid msclkid yclid twclid ttclid igshid igsh li_fat_id srsltid _ga _gl
    mc_cid mc_eid mkt_tok ck_subscriber_id hsCtaTracking _bhlid _kx _ke __s ml_subscriber ml_subscriber_hash
    vgo_ee elqTrackId elqTrack elqaid elqat elqCampaignId sfmc_id sfmc_sub et_rid et_cid ecid sc_cid s_cid
    sc_src sc_lid sc_uid sc_llid sc_customer sc_eh subscriber_id last_resource_guid jwt_token attribution_id
    attribution_type mbcid mblid mbuuid cndid esrc hasha hashb hashc bxid ncid ocid xtor at_medium at_campaign
    ref_src ref_url guccounter _branch_match_id _branch_referrer rb_clickid omnisendContactID dm_i dm_t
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
    "bloomberg.com": _names("cmpid sref srnd"),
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

# Both platforms also serve publishers' own domains, where only the query gives them away.
_SUBSTACK_SIGN = re.compile(r"utm_source=substack|publication_id=|isFreemail=|triedRedirect=|token=eyJ")
_MEDIUM_SIGN = "source=email-"

# Known by their value: Ghost's `ref` (elsewhere it may name a Git branch), and the reader's own address.
_BY_VALUE = re.compile(
    r"ref=(?:[\w.-]+\.[a-z]{2,}|[\w-]*newsletter)|(?!(?:q|id)=)[^=]*=[\w.+%-]{1,80}(?:@|%40)[\w.-]+\.[a-zA-Z]{2,}"
)


def without_tracking(domain: str, path: str, query: str) -> str:
    local = _ON_DOMAIN.get(domain)
    if local is None:
        if path.startswith("/p/") and _SUBSTACK_SIGN.search(query):
            local = _SUBSTACK
        else:
            local = _MEDIUM if _MEDIUM_SIGN in query else frozenset()
    kept = []
    for pair in query.split("&"):
        # Senders that escape twice leave "amp;" before each name.
        pair = pair.rpartition("amp;")[2] if pair.startswith("amp;") else pair
        name = pair.partition("=")[0].lower()
        if not name or name.startswith(_PREFIXES) or name in _ANYWHERE or name in local:
            continue
        if not _BY_VALUE.fullmatch(pair):
            kept.append(pair)
    return "&".join(kept)
