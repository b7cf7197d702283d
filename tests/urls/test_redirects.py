import base64
import json
import zlib
from urllib.parse import quote

import pytest

from inbound.urls.resolve import MAX_HOPS, resolve

PAGE = "https://example.org/posts/beans?id=7&p=a%20b"
QUOTED = quote(PAGE, safe="")
CODE = "Xk3fT9qLm2Zr8VbN4cHs7WdY1gJp6AeU5oRi0KtQxB"
UUID = "0b1c2d3e-4f50-4a6b-8c7d-9e0f1a2b3c4d"


def b64(value):
    data = value if isinstance(value, bytes) else value.encode()
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


def safe_link(url):
    return f"https://eur01.safelinks.protection.outlook.com/?url={quote(url, safe='')}&data=05%7C01"


DECODABLE = {
    "medium": f"https://medium.com/m/global-redirect?url={QUOTED}&source=email",
    "ses": f"https://abc.r.us-east-1.awstrack.me/L0/{QUOTED}/1/0100/{CODE}",
    "ses, colon unescaped": f"https://abc.awstrack.me/L0/{quote(PAGE, safe=':')}/1/0100/{CODE}",
    "beehiiv": f"https://flight.beehiiv.net/v2/clicks/{b64('{}')}.{b64(json.dumps({'url': PAGE}))}.{CODE}",
    "cisco": f"https://secure-web.cisco.com/1{CODE}/{QUOTED}",
    "barracuda": f"https://linkprotect.cudasvc.com/url?a={QUOTED}&c=E,1,{CODE}",
    "appriver": f"https://link.edgepilot.com/s/0a1b2c3d/{CODE}?u={QUOTED}",
    "trend micro": f"https://ddec1-0-en-ctp.trendmicro.com/wis/clicktime/v1/query?url={QUOTED}&umid={UUID}",
    "fortinet": f"https://fortimail.example.com/fmlurlsvc/?fewReq=:B:{CODE}&url={QUOTED}",
    "sophos": f"https://eu-west-1.protection.sophos.com/?d=example.org&u={b64(PAGE)}&i={CODE}",
    "symantec": f"https://clicktime.symantec.com/{CODE}?u={QUOTED}",
    "titanhq": f"https://linklock.titanhq.com/analyse?url={QUOTED}&data={CODE}",
    "check point": f"https://protect.checkpoint.com/v2/___{PAGE}___.{CODE}",
    "wordpress": "https://public-api.wordpress.com/bar/?stat=x&redirect_to="
    + quote(f"https://a.wordpress.com?action=user_content_redirect&encoded_url={b64(PAGE)}", safe=""),
    "any parameter after a code": f"https://mail.example.com/x/{CODE}?d={QUOTED}",
    "any base64 parameter": f"https://example.com/x?d={b64(PAGE)}",
    "base64 of a list": f"https://example.com/x/{b64(f'17|{PAGE}|ann')}",
    "mail host": f"https://email.example.com/x/1?url={QUOTED}",
    "click under accounts": f"https://example.com/accounts/12/click?url={QUOTED}",
    "hex": f"https://example.com/x/{PAGE.encode().hex()}/1",
    "upper-case hex": f"https://example.com/x?h={PAGE.encode().hex().upper()}",
    "json": f"https://example.com/c?data={quote(json.dumps({'id': 1, 'link': PAGE}))}",
    "json with several": f"https://example.com/x/{b64(json.dumps({'a': 'https://a.example', 'href': PAGE}))}",
    "unescaped path": f"https://example.com/out/12/{PAGE}",
    "sailthru": f"https://link.example.com/click/123.456/{b64(PAGE)}/5f0c",
    "kit": f"https://click.convertkit-mail2.com/abc/def/{b64(PAGE)}==",
    "stibee": f"https://event.stibee.com/v2/click/MzI4/{b64(PAGE)}",
    "substack": f"https://substack.com/redirect/2/{b64(json.dumps({'e': PAGE}))}.{CODE}?",
    "customer.io": f"https://email.example.com/e/c/{b64(json.dumps({'href': PAGE}))}/03ab",
    "mailgun": f"https://email.mg.example.com/c/{b64(zlib.compress(f'd=1&l={QUOTED}&r=x'.encode()))}",
    "blendle": f"https://open.blendle.com/{base64.b32encode(PAGE.encode()).decode().rstrip('=').lower()}",
    "google": f"https://www.google.de/url?rct=j&q=&url={QUOTED}&ct=ga",
    "scholar": f"https://scholar.google.com/scholar_url?url={QUOTED}&hl=en",
    "linkedin": f"https://www.linkedin.com/e/v2?e=a-b&urlhash=EPM7&url={QUOTED}",
    "squarespace": f"https://f69e.engage.example.com/r?m=1&u={QUOTED}",
    "simplenews": f"https://example.com/simplenews-c/12?link={QUOTED}",
    "azure": f"https://example.com/redirect/?destination={QUOTED}&p=x",
    "safe links": safe_link(PAGE),
    "proofpoint 2": "https://urldefense.proofpoint.com/v2/url?u=https-3A__example.org_posts_beans"
    "-3Fid-3D7-26p-3Da-2520b&d=Dw",
    "proofpoint 3": f"https://urldefense.com/v3/__https://example.org/posts/beans*id=7&p=a**Bb__;{b64('?%20')}!!x$",
    "postmark": f"https://click.pstmrk.it/3s/{QUOTED.removeprefix('https%3A%2F%2F')}/ab/cd",
    "mandrill": "https://mandrillapp.com/track/click/30/example.org?p="
    + b64(json.dumps({"p": json.dumps({"url": PAGE})})),
    "facebook": f"https://l.facebook.com/l.php?u={QUOTED}&h=AT0",
    "instagram": f"https://l.instagram.com/?u={QUOTED}",
    "youtube": f"https://www.youtube.com/redirect?event=x&q={QUOTED}",
    "href.li": f"https://href.li/?{QUOTED}",
    "skimlinks": f"https://go.skimresources.com/?id=1&url={QUOTED}",
    "escaped twice": f"https://example.com/out?to={quote(QUOTED)}",
    "nested": safe_link(f"https://link.example.com/click/1.2/{b64(safe_link(PAGE))}/5f0c"),
}


@pytest.mark.parametrize("platform", DECODABLE)
def test_decodes(platform):
    assert resolve(DECODABLE[platform]) == resolve(PAGE)
    assert resolve(PAGE).url == PAGE


def test_linkedin_names_an_article():
    target = resolve("https://www.linkedin.com/e/v2/pulse?e=a&midToken=x&permLink=beans-ann-lee")
    assert target.url == "https://www.linkedin.com/pulse/beans-ann-lee"


@pytest.mark.parametrize(
    "url",
    [
        "https://notes.us1.list-manage.com/track/click?u=78cb&id=35f6&e=b37a",
        f"https://example.com/ls/click?upn={CODE}&utm_source=mail",
        f"https://example.com/ss/c/{CODE}/3k5/",
        "https://example.com/e3t/Ctc/AB+113/x",
        "https://example.com/link/12345/0a1b2c3d4e",
        f"https://substack.com/redirect/{UUID}?j=eyJ1",
        "https://substack.com/app-link/post?publication_id=1&post_id=2",
        "https://example.com/r/0a1b2c3d?m=" + UUID,
        "https://example.com/c/12345/678/0a1b2c3d4e-abc",
        "https://example.com/c/sru?mbcid=1.2",
        "https://example.com/t/r-l-tabcde-fghijk-y/",
        "https://example.com/lists/lt.php?tid=abc",
        "https://example.com/mk/cl/f/abc",
        f"https://example.com/lnk/{CODE}/1/abc",
        "https://example.com/tn.jsp?f=001",
        "https://example.com/e/er?s=1&lid=2",
        "https://example.com/r/?id=h1a2b,3c4d,5e6f",
        "https://example.com/pub/cc?_ri_=X0",
        f"https://example.com/?qs={CODE}",
        "https://example.com/u/nrd.php?p=a_1",
        "https://example.com/f/a/abcdefghijklmnopqrstuv~~/AAAA",
        "https://example.com/d?" + "o0b2" * 10,
        f"https://example.com/l/{CODE}/{CODE}/{CODE}",
        "https://example.com/campaigns/ab12/track-url/cd34/ef56",
        f"https://example.com/link/{UUID}/{UUID}/{UUID}",
        "https://example.com/?mailpoet_router&endpoint=track&action=click&data=Wy",
        "https://example.com/click?s=1&li=2",
        f"https://example.com/s/c/{CODE}",
        "https://cur.at/abc?m=email",
        "https://us.list-manage.com/aB3dE5fG7hJ?e=0a1b2c3d4e&c2id=0a1b",
        "https://bit.ly/beans",
        "https://protect-eu.mimecast.com/s/AbC1CxyZ9?domain=example.org",
        f"https://url1234.example.com/unlisted/{CODE}",
        "https://links.example.com/udEpca",
        "https://substack.com/redirect/2/damaged.x",
        f"https://substack.com/redirect/2/{b64('[1]')}.x",
        "https://example.com/c/" + b64(zlib.compress(f"l={QUOTED}&x={'0' * 100_000}".encode())),
    ],
    ids=lambda url: url[8:50],
)
def test_an_opaque_tracker_is_kept_whole(url):
    target = resolve(url)
    assert (target.url, target.opaque, target.site) == (url, True, None)


@pytest.mark.parametrize(
    "url",
    [
        f"https://www.facebook.com/sharer.php?u={QUOTED}",
        f"https://twitter.com/intent/tweet?url={QUOTED}",
        f"https://example.org/login?redirect={QUOTED}",
        "https://web.archive.org/web/2020/https://example.org/beans",
        f"https://web.archive.org/web/2020/{QUOTED}",
        f"https://translate.google.com/website?sl=de&u={QUOTED}",
        f"https://tool.example.org/check?url={QUOTED}",
        f"https://example.org/?x_referrer={b64(PAGE)}",
        f"https://example.org/green-beans?seen={b64(PAGE)}",
        f"https://example.org/how-to-grow-beans?link={QUOTED}",
        f"https://example.org/auth/{CODE}?redirect={QUOTED}",
        "https://us1.list-manage.com/unsubscribe?u=1&id=2",
        f"https://docs.google.com/document/d/{CODE}/edit",
        "https://open.spotify.com/track/4uLU6hMCjMI75M1A2tKUQC",
        "https://www.reddit.com/r/gardening/comments/1a2b3c/How_to_grow_100_beans_in_a_very_small_garden",
        "https://link.springer.com/article/10.1007/s10664x021x09999",
        "https://go.example.com/guides/how-to-grow-beans?pageSize=2",
        "https://go.dev/blog/go1.22",
        "https://example.org/link/2026/beans",
        "https://example.org/t/growing-beans/123",
    ],
)
def test_a_page_that_resembles_a_tracker_is_a_page(url):
    target = resolve(url)
    assert (target.url, target.opaque) == (url, False)


def test_depth_is_bounded():
    url = PAGE
    for _ in range(MAX_HOPS):
        url = safe_link(url)
    assert resolve(url).url == PAGE
    assert resolve(safe_link(url)) is None


def test_a_wrapped_script_is_no_link():
    assert resolve(safe_link("javascript:alert(1)")) is None
