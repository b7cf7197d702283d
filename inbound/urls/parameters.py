"""Drops the query parameters that track a reader, and keeps those that name a page."""

import re

from inbound.urls.personal import holds_personal_data


def _names(text: str) -> frozenset[str]:
    return frozenset(text.lower().split())


_PREFIXES = tuple(
    _names("""
    utm_ ss_ mtm_ pk_ hsa_ _hs __hs oly_ vero_ bsft_ wt_ wt. guce_ matomo_ piwik_ itm_ at_custom sfmc_ gad_
    """)
)
_ANYWHERE = _names("""
    source fbclid gclid gclsrc dclid gbraid wbraid msclkid yclid twclid ttclid igshid igsh li_fat_id srsltid
    _ga _gl mc_cid mc_eid mkt_tok ck_subscriber_id hsCtaTracking _bhlid _kx _ke __s ml_subscriber
    ml_subscriber_hash vgo_ee elqTrackId elqTrack elqaid elqat elqCampaignId et_rid et_cid ecid sc_cid s_cid
    sc_src sc_lid sc_uid sc_llid sc_customer sc_eh subscriber_id last_resource_guid jwt_token attribution_id
    attribution_type mbcid mblid mbuuid cndid esrc hasha hashb hashc bxid ncid ocid xtor at_medium
    at_campaign ref_src ref_url guccounter _branch_match_id _branch_referrer rb_clickid omnisendContactID
    dm_i dm_t ito sr_share ICID CMP_BUNIT ftag ftcamp mbid itid taid tpcc sr_source wickedid irclickid irgwc
    cjevent rdt_cid epik ScCid mibextid fb_action_ids fb_action_types fb_ref fb_source __twitter_impression
    _openstat ysclid ns_mchannel ns_source ns_campaign ns_linkname ns_fee ml_link at_link_id at_link_type
    at_link_origin at_ptr_name at_bbc_team at_format at_campaign_type at_email_send_date at_send_id
    at_recipient_id at_list_id spMailingID spUserID spJobID spReportId trk_contact trk_msg trk_module
    trk_sid sms_click sms_source sms_uph bbeml oft_id oft_k oft_lk oft_d oft_c oft_ck lctg ueid user_email
    sh_kit mkt_hm s_kwcid ef_id nr_email_referer cm_mmc cm_ven cm_cat cm_pla cm_ite $deep_link %24deep_link
    $3p %243p ~campaign referrer_token axios_adlink Echobox
    wpisrc wpmm wpmk carta-url sfnsn sc_channel sc_campaign trkCampaign intcmp int_source int_medium
    int_campaign dicbo tblci obOrigUrl emci emdi recipient_hashed
""")

_SUBSTACK = _names("""
    r token isFreemail publication_id post_id triedRedirect showWelcome showWelcomeOnShare redirect j s sd
""")
_MAILCHIMP = """
    mailchi.mp list-manage.com list-manage1.com list-manage2.com campaign-archive.com campaign-archive1.com
    campaign-archive2.com forward-to-friend.com forward-to-friend1.com forward-to-friend2.com
"""
_MEDIUM = _names("sectionName gi")
_ON_DOMAIN = {
    "substack.com": _SUBSTACK,
    "medium.com": _MEDIUM,
    "linkedin.com": _names("rcm trk trkEmail midToken midSig otpToken lipi eid trackingId refId fromEmail"),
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
    "reddit.com": _names("correlation_id ref ref_campaign ref_source post_fullname post_index share_id rdt"),
    "google.com": _names("hist oi pos folt html scisig ei ved"),
    "ft.com": _names("emailId segmentId desktop shareType"),
    "blendle.com": _names("p t sharer"),
    "quora.com": _names("__nsrc__ __snid3__"),
    "morningbrew.com": _names("mid kid bid access_token"),
    **dict.fromkeys(_MAILCHIMP.split(), _names("e")),
}

_NONE: frozenset[str] = frozenset()

# A platform also adds its parameters to other sites' links, where only the query gives it away.
_ON_POST_PATH = re.compile(r"utm_source=substack|publication_id=|isFreemail=|(?:^|&)r=[0-9a-z]{3,7}(?:&|$)")
_BESIDE = (
    ("source=email-", _MEDIUM),
    ("=newsletter_axios", _ON_DOMAIN["axios.com"]),
    ("utm_source=substack", _names("r isFreemail")),
)
_SUBSTACK_POST_LINK = _SUBSTACK - _names("publication_id post_id")

# Names that other sites use for a page, so the value has to agree.
_BY_VALUE = re.compile(
    r"ref=(?:[\w.-]+\.[a-z]{2,}|[\w-]*newsletter)"  # Ghost; elsewhere `ref` may name a Git branch
    r"|e=(?=\d*[a-f])[0-9a-f]{10}|goal=0_[0-9a-f]{10}-.*|ct=t(?:\(|%28).*"  # Mailchimp
    r"|mid=[0-9a-f]{32}"  # Morning Brew
)
# A sender escaped the query twice, or added its own to a link that had one.
_FALSE_SEPARATOR = re.compile(r"&(?:amp;)+|\?(?=utm_|mc_cid=|ref=|source=)")
# What AddThis, Bloomberg and Tynt append to count shares.
_COUNTING_FRAGMENT = re.compile(r"\.[\w-]{9,12}(?:\.\w+)?|xj4y7vzkg|ixzz\w+")


def _local_names(domain: str, path: str, query: str) -> frozenset[str]:
    if domain in _ON_DOMAIN:
        return _SUBSTACK_POST_LINK if path == "/app-link/post" else _ON_DOMAIN[domain]
    if path.startswith("/p/") and _ON_POST_PATH.search(query):
        return _SUBSTACK
    for sign, names in _BESIDE:
        if sign in query:
            return names
    return _NONE


def without_tracking(domain: str, path: str, query: str) -> str:
    pairs = untracked_pairs(domain, path, query)
    # A search for an address is not about the reader.
    return "&".join([pair for pair in pairs if pair.startswith("q=") or not holds_personal_data(pair)])


def untracked_pairs(domain: str, path: str, query: str) -> list[str]:
    if "&amp;" in query or "?" in query:
        query = _FALSE_SEPARATOR.sub("&", query)
    local = _local_names(domain, path, query)
    kept = []
    for pair in query.split("&"):
        name = pair.partition("=")[0].lower()
        if not name or name.startswith(_PREFIXES) or name in _ANYWHERE or name in local:
            continue
        if not _BY_VALUE.fullmatch(pair):
            kept.append(pair)
    return kept


def clean_fragment(fragment: str) -> str:
    """Empty unless it may name a part of the page."""
    if fragment.startswith(("/", "!/")):
        return fragment  # a single-page site's route
    fragment = fragment.partition("?utm_")[0]
    only_tracking = "=" in fragment and not without_tracking("", "", fragment)
    return "" if only_tracking or _COUNTING_FRAGMENT.fullmatch(fragment) else fragment
