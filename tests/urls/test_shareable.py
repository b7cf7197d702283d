import base64
import json
from urllib.parse import quote

import pytest

from inbound.urls.resolve import resolve
from inbound.urls.shareable import shareable, shareable_resolved, shareable_text

READER = "ann.lee+news@example.net"
UUID = "0b1c2d3e-4f50-4a6b-8c7d-9e0f1a2b3c4d"
CODE = "Xk3fT9qLm2Zr8VbN4cHs7WdY1gJp6AeU5oRi0KtQxB"
DIGEST = "0a1b2c3d" * 4


def b64(text):
    return base64.urlsafe_b64encode(text.encode()).decode().rstrip("=")


TOKEN = b64(json.dumps({"user_id": 7, "post_id": 2})) + "." + CODE
SPELLINGS = {
    "plain": READER,
    "escaped": quote(READER),
    "escaped twice": quote(quote(READER)),
    "upper case": READER.upper(),
    "base64": b64(READER),
    "padded base64": quote(base64.b64encode(f"{READER}|1".encode())),
    "base64 of escaped": b64(quote(READER)),
    "hex": READER.encode().hex(),
    "in json": b64(json.dumps({"to": READER})),
    "after a prefix": f"12.{b64(READER)}",
    "after an id": b64(f"7702@{READER}"),
    "token": TOKEN,
}


@pytest.mark.parametrize("spelling", SPELLINGS)
@pytest.mark.parametrize(
    ("url", "shared"),
    [
        ("https://example.org/a?id=7&x={}", "https://example.org/a?id=7"),
        ("https://example.org/a?q={}", "https://example.org/a"),
        ("https://example.org/a?{}", "https://example.org/a"),
        ("https://example.org/a/{}/b", "https://example.org/a/b"),
        ("https://example.org/a#{}", "https://example.org/a"),
        ("https://example.org/#/a?id=7&x={}", "https://example.org/#/a?id=7"),
        ("https://example.org/ls/click?upn=abc&x={}", "https://example.org/ls/click?upn=abc"),
        ("https://example.org/ss/c/abc/{}", "https://example.org/ss/c/abc"),
    ],
)
def test_the_reader_is_taken_out_wherever_and_however_spelt(url, shared, spelling):
    assert shareable(url.format(SPELLINGS[spelling])) == shared


@pytest.mark.parametrize(
    ("kept", "personal"),
    [
        ("https://a.us1.list-manage.com/track/click?u=78cb&id=35f6", "e=1234567890"),
        ("https://us.list-manage.com/aB3dE5fG7hJ?c2id=0a1b", "e=0a1b2c3d4e"),
        ("https://mailchi.mp/a/b?x=1", "e=1234567890"),
        (f"https://substack.com/redirect/{UUID}?x=1", f"j={b64(json.dumps({'u': 'abc'}))}.{CODE}&r=abcde"),
        ("https://substack.com/app-link/post?publication_id=1&post_id=2", f"r=abcde&token={TOKEN}"),
        ("https://www.linkedin.com/e/v2?a=article", "e=ab1-cd2&midToken=abc&eid=ab1-cd2"),
        ("https://links.example.com/c/abc?lp=logo", f"mbcid=1.2&mid={DIGEST}&mbuuid=abc&kid=94958cdd"),
        ("https://example.org/r/0a1b2c3d?x=1", f"m={UUID}"),
        ("https://cur.at/abc?m=email", "sid=Abc1"),
        ("https://example.org/a?id=7", f"access_token={CODE}"),
        ("https://example.org/a?id=7", f"uuid={UUID}&key={DIGEST * 2}"),
        ("https://example.org/a?id=7", "recipient_id=12"),
        ("https://example.org/about?id=7", "r=6jkay"),
        ("https://example.org/about?id=7", "sid=Abc1xYz"),
    ],
)
def test_subscriber_ids_go(kept, personal):
    target = resolve(f"{kept}&{personal}")

    assert shareable(f"{kept}&{personal}") == shareable_resolved(target.url, target.site is None) == kept


@pytest.mark.parametrize("address", ["ann@example.net", "ann_@example.net", "ann-@example.net"])
@pytest.mark.parametrize("query", ["", "?page=2"])
def test_an_address_among_plain_words_goes(address, query):
    assert (
        shareable(f"https://example.org/for/{address}/news{query}") == f"https://example.org/for/news{query}"
    )


@pytest.mark.parametrize("page", ["reset", "users/password_reset", "magic-link"])
def test_a_secret_in_the_path_of_a_sign_in_page_goes(page):
    assert shareable(f"https://example.org/{page}/Mg/{CODE}/") == f"https://example.org/{page}"


def test_a_link_inside_a_link_is_cleaned_and_kept():
    outer = "https://example.org/login?next="
    inner = quote("https://notes.substack.com/p/a?r=abcde", safe="")
    assert shareable(outer + inner) == outer + quote("https://notes.substack.com/p/a", safe="")


@pytest.mark.parametrize(
    "url",
    [
        "https://example.org/a/?id=7&p=2&v=abc#part-two",
        "https://medium.com/@ann.lee/beans-0a1b2c3d4e5f",
        "https://example.social/@ann@example.net/123",
        "https://unpkg.com/beans@1.2.3/index.js",
        "https://lore.kernel.org/all/20260101.123@example.net/",
        "https://example.org/swap?token=USDC",
        f"https://example.org/paper?uuid={UUID}",
        f"https://docs.google.com/document/d/{CODE}/edit",
        "https://example.org:8443/",
        "https://example.org/docs/auth/getting-started-with-oauth2",
        "/mail/12",
    ],
)
def test_what_names_the_page_stays(url):
    assert shareable(url) == url


@pytest.mark.parametrize("url", ["", "javascript:alert(1)", f"mailto:{READER}", "//example.org/a"])
def test_what_is_no_web_link_gives_nothing(url):
    assert shareable(url) == ""


def test_links_in_a_text():
    text = f"See https://example.org/a?token={CODE}. Or (https://example.org/b?to={READER})"
    assert shareable_text(text) == "See https://example.org/a. Or (https://example.org/b)"
    assert shareable_text("Share example.org/r/?subscriber=7, or x=1?") == "Share example.org/r/, or x=1?"


def test_a_hash_of_the_reader_does_not_leave():
    assert shareable(f"https://a.example/p?id=7&hashed_user={'5a' * 16}") == "https://a.example/p?id=7"
