"""The shapes of click trackers. Adding a platform is one row here and one in the tests."""

import re
from dataclasses import dataclass

from inbound.urls.decoders import (
    Step,
    base32_text,
    base64_text,
    inflated,
    json_key,
    parameter,
    percent,
    prefixed,
    proofpoint_v2,
    proofpoint_v3,
    with_scheme,
)


@dataclass(frozen=True, slots=True)
class Form:
    """`shape` matches all after the host. Its group goes through `steps`; with none, it is opaque."""

    keys: tuple[str, ...]  # domains or /first-segments, so that a link is tried against few rows
    shape: re.Pattern[str]
    steps: tuple[Step, ...]


def _form(keys: str, shape: str, *steps: Step) -> Form:
    return Form(tuple(keys.split()), re.compile(shape, re.ASCII), steps)


_UUID = r"[0-9a-f]{8}-[0-9a-f-]{27}"

# fmt: off
FORMS = (
    # The destination is in the link.
    _form("/m", r"/m/global-(?:redirect|identity(?:-2)?)/?(\?.*)", parameter("url", "redirectUrl")),  # Medium
    _form("medium.com", r"/r/?(\?.*)", parameter("url")),
    _form("/L0 /CL0", r"/C?L0/([^/]+)", percent),  # Amazon SES
    _form("/click", r"/click/[\w.]+/(aHR0c[^/?]+)", base64_text),  # Sailthru
    _form("/redirect", r"/redirect/2/([\w-]+)", base64_text, json_key("e")),  # Substack
    _form("/e", r"/e/c/(eyJ[^/?]+)", base64_text, json_key("href")),  # Customer.io
    _form("/c", r"/c/(eJ[\w-]{20,})", inflated, parameter("l")),  # Mailgun
    _form("blendle.com", r"/((?i:nb2hi4)\w+)", base32_text),
    _form("/url /scholar_url", r"/\w+(\?(?:.*&)?(?:q|url)=[a-z]+[:%].*)", parameter("q", "url")),  # Google
    _form("linkedin.com", r"/e/v2.*?[?&]permLink=([^&#]+)", prefixed("https://www.linkedin.com/pulse/")),
    _form("linkedin.com", r"/(?:e/v2|redir/|safety/go)(.*)", parameter("url")),
    _form("/simplenews-c", r"/simplenews-c/(.*)", parameter("link")),
    _form("outlook.com office365.us", r"/(?:ap/[\w-]+/)?(\?(?:.*&)?url=.*)", parameter("url")),  # Safe Links
    _form("proofpoint.com urldefense.com", r"/v2/url\?(?:.*?&)?u=([^&]+)", proofpoint_v2),
    _form("proofpoint.com urldefense.com urldefense.us", r"/v3/__(.+__;[\w-]*)", proofpoint_v3),
    _form("pstmrk.it", r"/\d\w{0,2}/([^/]+)", percent, with_scheme),  # Postmark
    _form("/track", r"/track/click/.*?[?&]p=([^&]+)",  # Mandrill
          base64_text, json_key("p"), json_key("url")),
    _form("instagram.com threads.net", r"/(\?(?:.*&)?u=http.*)", parameter("u")),
    _form("youtube.com", r"/redirect(\?.*)", parameter("q")),
    _form("href.li", r"/\?(http.*)", percent),
    _form("skimresources.com redirectingat.com viglink.com", r"/?(\?.*)", parameter("url", "u")),

    # Only the tracker's server knows the destination.
    _form("/track", r"/track/click"),  # Mailchimp
    _form("/ls /wf /ss /uni /mps2", r"(?:/uni)?/(?:(?:ls|wf)/click|(?:ss|mps2)/c/)"),  # SendGrid, beehiiv
    _form("/e3t /e2t /e1t /events", r"/e\dt/|/events/public/v1/(?:encoded/)?track/"),  # HubSpot
    _form("/link", r"/link/\d+/(?:[0-9a-f]{8,}|web|rss)\b"),  # Cooper Press
    _form("/redirect /app-link", rf"/redirect/{_UUID}|/app-link/"),  # Substack
    _form("/r", r"/r/[0-9a-f]{6,}/?\?m="),  # Ghost
    _form("/c", r"/c/[^?]+\?(?:.*&)?mbcid=|/c/\d+/\d+/[0-9a-f]{8}"),  # Morning Brew, CleverReach
    _form("/t", r"/t/[a-z]{1,2}-[a-z]{1,2}-[a-z]{5,9}-[a-z0-9]{1,11}-[a-z]{1,3}/?$"),  # Campaign Monitor
    _form("/lists /lt.php", r"(?:/lists)?/lt\.php\?"),  # phpList, ActiveCampaign
    _form("/mk /tr", r"(?:/mk|/tr)/cl/"),  # Brevo
    _form("/lnk", r"/lnk/[\w-]{10,}/"),  # Mailjet
    _form("/click", r"/click\?s=\d+&li="),  # LiveIntent
    _form("/tn.jsp", r"/tn\.jsp\?"),  # Constant Contact
    _form("/e", r"/e/er\?|/e/\d+/[\w-]+/\w+/\d+"),  # Eloqua, Pardot
    _form("/r", r"/r/?\?id=[a-z][0-9a-f]+(?:,|%2C)"),  # Adobe Campaign
    _form("/pub", r"/pub/cc\?_ri_="),  # Responsys
    _form("/", r"/?\?qs=\w{32}"),  # Salesforce Marketing Cloud
    _form("/u", r"/u/(?:nrd\.php\?|click\?)"),  # Emarsys, Iterable
    _form("/f /q", r"/[fq]/[a-z]/[\w-]{20,}~"),  # SparkPost
    _form("/d /d.php", r"/d(?:\.php)?\?[a-z0-9]{30}"),  # Inxmail
    _form("/l", r"/l/[\w-]{16,}/[\w-]{10,}/[\w-]{16,}"),  # Sendy
    _form("/campaigns", r"/campaigns/\w+/track-url/"),  # MailWizz
    _form("/link", rf"/link/{_UUID}/"),  # listmonk
    _form("/ /index.php", r"/?(?:index\.php)?\?(?:mailpoet_router&endpoint=track|nltr=)"),  # WordPress
    _form("/c /e /l /r /s /t /z /ct /cl /go /click /link /track /redirect",
          r"(?:/\w{1,8}){1,3}/(?=[\w-]*[A-Z])(?=[\w-]*\d)(?![\w-]*[-_][a-z]{3,}[-_][a-z]{2,}[-_])[\w-]{40}"),
    _form("""
        acemlna.com acemlnb.com acemlnc.com acemlnd.com amxe.net cmail1.com cmail2.com cmail19.com
        cmail20.com convertkit-mail.com convertkit-mail2.com convertkit-mail3.com convertkit-mail4.com
        kit-mail3.com crsend.com cur.at customeriomail.com dripemail2.com emlnk.com emlnk1.com eomail1.com
        exct.net hubspotlinks.com klclick.com klclick1.com klclick2.com klclick3.com mandrillapp.com
        mimecastprotect.com mjt.lu mlsend.com mlsend2.com pstmrk.it rs6.net sendgrid.net sendibm1.com
        sendibm3.com sendibt2.com sendibt3.com awstrack.me
        """, r"/[^#]"),
)
# fmt: on

# Squarespace, Azure, Facebook and many more. A share button or a sign-in page also holds a URL, so the
# path has to say that it redirects.
_DESTINATION = "url|u|q|r|l|to|link|target|dest|destination|redirect|redirect_?(?:url|to)|goto"
ANY_PARAMETER = _form(
    "",
    r"(?i)(?:/[^/?]+){0,4}?/(?:r|l|c|ct|go|out|away|exit|links?|clicks?|track|redir(?:ect)?)"
    rf"(?:\.\w{{2,4}}|/(?=[\w-]*\d)[\w-]++)?/?(\?(?:.*&)?(?:{_DESTINATION})=http.*)",
    parameter(_DESTINATION),
)

# Kit, Stibee, Buttondown and others: a path segment that is the base64 of "http…".
ANY_BASE64 = _form("", r"[^?]*?/(aHR0c[\w+=%-]{12,})", base64_text)

_SHORTENERS = """
    a.co aka.ms amzn.eu amzn.to apple.co bbc.in bit.ly bitly.com bloom.bg buff.ly cnb.cx cnn.it cutt.ly
    dlvr.it dub.sh econ.st eepurl.com fb.me flip.it geni.us goo.gl han.gl hubs.la hubs.li hubs.ly ift.tt
    is.gd j.mp link.medium.com lnkd.in me2.do naver.me nyti.ms on.ft.com on.wsj.com ow.ly politi.co rb.gy
    rebrand.ly reut.rs s.id shorturl.at spoti.fi stib.ee t.cn t.co t.ly t1p.de tcrn.ch tiny.cc tinyurl.com
    trib.al url.cn wapo.st wp.me feedproxy.google.com
"""
SHORTENERS = frozenset(_SHORTENERS.split())

# First labels, less any final digits, of the hosts that publishers point at their mail service.
_MAIL_HOSTS = """
    ablink c click clicks clk clt ct e elink elinks em email emails eml enews go l link links lnk mailer
    mailing mailings r redirect t track tracker tracking trk url
"""
MAIL_HOSTS = frozenset(_MAIL_HOSTS.split())
