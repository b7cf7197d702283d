"""Click trackers that `embedded` cannot see through. Adding one is a row here and one in the tests."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice

from inbound.urls.encodings import decoded, percent


@dataclass(frozen=True, slots=True)
class Form:
    keys: tuple[str, ...]  # domains or /first-segments, so that a link is tried against few rows
    shape: re.Pattern[str]  # matches all after the host
    decode: Callable[[str], str] | None  # from the shape's group to the destination
    subscriber: frozenset[str]  # the parameters that name the reader


def _form(keys: str, shape: str, decode: Callable[[str], str] | None = None, subscriber: str = "") -> Form:
    return Form(tuple(keys.split()), re.compile(shape, re.ASCII), decode, frozenset(subscriber.split()))


def _postmark(value: str) -> str:
    return "https://" + percent(value)


def _proofpoint_v2(value: str) -> str:
    return percent(value.translate(str.maketrans("-_", "%/")))


def _proofpoint_v3(value: str) -> str:
    """In `<url>__;<base64>`, `*` stands for the next character of the base64 text and `**x` for a run."""
    url, _, encoded = value.rpartition("__;")
    removed = iter(decoded(encoded))

    def restore(match: re.Match[str]) -> str:
        count = _PROOFPOINT_RUNS.index(match[1]) + 2 if match[1] else 1
        return "".join(islice(removed, count))

    return re.sub(r"\*(?:\*([A-Za-z0-9_-]))?", restore, url)


_PROOFPOINT_RUNS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"
_UUID = r"[0-9a-f]{8}-[0-9a-f-]{27}"

# fmt: off
FORMS = (
    # The destination is in the link, in a form of the platform's own.
    _form("linkedin.com", r"/e/v2.*?[?&]permLink=([^&#]+)", "https://www.linkedin.com/pulse/{}".format),
    _form("proofpoint.com urldefense.com", r"/v2/url\?(?:.*?&)?u=([^&]+)", _proofpoint_v2),
    _form("proofpoint.com urldefense.com urldefense.us", r"/v3/__(.+__;[\w-]*)", _proofpoint_v3),
    _form("pstmrk.it", r"/\d\w{0,2}/(?!http)([^/]+)", _postmark),
    _form("checkpoint.com avanan.click", r"/v2/(?:r\d+/)?___(http.+?)___\.", str),
    _form("href.li", r"/\?(http.*)", percent),

    # Only the tracker's server knows the destination.
    _form("/track", r"/track/click", subscriber="e"),  # Mailchimp
    _form("list-manage.com", r"/(?!unsubscribe)[\w-]{11}(?:\?|$)", subscriber="e"),
    _form("/ls /wf /ss /uni /mps2", r"(?:/uni)?/(?:(?:ls|wf)/click|(?:ss|mps2)/c/)"),  # SendGrid, beehiiv
    _form("/e3t /e2t /e1t /events", r"/e\dt/|/events/public/v1/(?:encoded/)?track/"),  # HubSpot
    _form("/link", r"/link/\d+/(?:[0-9a-f]{8,}|web|rss)\b"),  # Cooper Press
    _form("/redirect /app-link", rf"/redirect/(?:{_UUID}|2/)|/app-link/", subscriber="r j token"),  # Substack
    _form("linkedin.com", r"/e/v2|/redir/|/safety/go", subscriber="e loid"),
    _form("/r", r"/r/[0-9a-f]{6,}/?\?(?:.*&)?m=", subscriber="m"),  # Ghost
    _form("/c", r"/c/[^?]+\?(?:.*&)?mbcid=", subscriber="mid kid"),  # Morning Brew
    _form("/c", r"/c/\d+/\d+/[0-9a-f]{8}|/c/eJ[\w-]{20}"),  # CleverReach, Mailgun
    _form("/t", r"/t/[a-z]{1,2}-[a-z]{1,2}-[a-z]{5,9}-[a-z0-9]{1,11}-[a-z]{1,3}/?$"),  # Campaign Monitor
    _form("/lists /lt.php", r"(?:/lists)?/lt\.php\?"),  # phpList, ActiveCampaign
    _form("/mk /tr", r"(?:/mk|/tr)/cl/"),  # Brevo
    _form("/lnk", r"/lnk/[\w-]{10,}/"),  # Mailjet
    _form("/click", r"/click\?s=\d+&li=", subscriber="m e md sh sh2 lctg"),  # LiveIntent
    _form("mimecast.com", r"/s/\w"),
    _form("cur.at", r"/[^#]", subscriber="sid"),  # Curated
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
        kit-mail3.com crsend.com customeriomail.com dripemail2.com emlnk.com emlnk1.com eomail1.com
        exct.net hubspotlinks.com klclick.com klclick1.com klclick2.com klclick3.com mandrillapp.com
        mimecastprotect.com mjt.lu mlsend.com mlsend2.com pstmrk.it rs6.net sendgrid.net sendibm1.com
        sendibm3.com sendibt2.com sendibt3.com awstrack.me
        """, r"/[^#]"),
)
# fmt: on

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
