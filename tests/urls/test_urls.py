from hashlib import sha256

import pytest
from ada_url import URL
from hypothesis import given, settings
from hypothesis import strategies as st

from inbound.urls.resolve import MAX_URL_LENGTH, resolve
from inbound.urls.shareable import shareable


@pytest.mark.parametrize(
    ("href", "url"),
    [
        ("https://example.org/a/?utm_source=x&source=y&UTM_Medium=z#top", "https://example.org/a/#top"),
        (" HTTP://WWW.Example.ORG.:80/A/../B\n", "http://www.example.org/B"),
        ("https://example.org/?p=1&fbclid=x&amp;v=2&mc_eid=3", "https://example.org/?p=1&v=2"),
        ("https://bücher.example/ä b", "https://xn--bcher-kva.example/%C3%A4%20b"),
        ("https://medium.com@example.org:8443/", "https://example.org:8443/"),
        ("https://example.org/a?id=7?utm_source=x&utm_medium=y", "https://example.org/a?id=7"),
        ("https://example.org/a&utm_source=x", "https://example.org/a"),
        ("https://example.org/log/#may?utm_source=x", "https://example.org/log/#may"),
        ("https://example.org/a#xtor=EPR-1", "https://example.org/a"),
        ("https://example.org/a#.YgkdMe7MJhF", "https://example.org/a"),
        ("https://example.org/play#code=print(1)", "https://example.org/play#code=print(1)"),
        ("https://example.org/a?ito=1&sr_share=2&guce_referrer=3&e=0a1b2c3d4e", "https://example.org/a"),
        ("https://example.org/a?id=ann%2540example.net&u=YW5uQGV4YW1wbGUubmV0", "https://example.org/a"),
        ("https://example.org/a?img=logo@2x.png", "https://example.org/a?img=logo@2x.png"),
        ("https://www.reddit.com/r/a/?$deep_link=true&correlation_id=1&ref=x", "https://www.reddit.com/r/a/"),
        (
            "https://substack.com/app-link/post?publication_id=1&post_id=2&r=1x&token=t",
            "https://substack.com/app-link/post?publication_id=1&post_id=2",
        ),
        ("https://example.org/#/posts/7", "https://example.org/#/posts/7"),
        ("https://example.org/a?ref=notes.example.com", "https://example.org/a"),
        ("https://example.org/a?email=reader%40example.net", "https://example.org/a"),
        ("https://notes.substack.com/p/a?r=1x&token=t&isFreemail=true", "https://notes.substack.com/p/a"),
        ("https://example.org/p/a?utm_source=substack&token=t&r=1x", "https://example.org/p/a"),
        ("https://example.org/subscribe?token=eyJ1c2VyX2lkIjox.x", "https://example.org/subscribe"),
        ("https://open.substack.com/pub/notes/p/a?r=1x", "https://notes.substack.com/p/a"),
        ("https://medium.com/@ann/a?source=email-1&sectionName=top", "https://medium.com/@ann/a"),
        ("https://www.linkedin.com/comm/pulse/a?trk=x&midToken=y", "https://www.linkedin.com/pulse/a"),
        ("https://example.org/a?utm_campaign=newsletter_axiosam&stream=top", "https://example.org/a"),
    ],
)
def test_normalises(href, url):
    assert resolve(href).url == url


def test_a_platforms_parameters_stay_on_other_sites():
    url = "https://example.org/a?id=1&r=2&token=3&ref=main&stream=top&sectionName=4&trk=5&cmpid=6"
    assert resolve(url).url == url


@pytest.mark.parametrize(
    "href",
    [
        *[
            "",
            "#top",
            "/a",
            "*|ARCHIVE|*",
            "mailto:a@example.org",
            "javascript:alert(1)",
            "ftp://example.org/",
        ],
        *["https://", "http://[::1", "https://exa mple.org/", "http://example.org:x/", "http://intranet/"],
        "http://example.1../",
        pytest.param("https://example.org/" + "a" * MAX_URL_LENGTH, id="too long"),
        pytest.param("https://example.org/\ud800", id="lone surrogate"),
    ],
)
def test_refuses(href):
    assert resolve(href) is None


PAGES = [
    ["https://example.org/a", "http://www.EXAMPLE.org/a/", "https://example.org/%61?utm_id=1#b"],
    ["https://example.org/A"],
    ["https://example.org:8443/a"],
    ["https://example.org/a?x=1&y=%c3%a4", "https://example.org/a?y=ä&x=1"],
    ["https://example.org/a?x=1%26y=%c3%a4"],
    [
        "https://medium.com/@ann/beans-0a1b2c3d4e5f",
        "https://ann.medium.com/beans-renamed-0a1b2c3d4e5f?sk=1",
        "https://medium.com/gardens/beans-0a1b2c3d4e5f",
        "https://medium.com/p/0a1b2c3d4e5f",
        "https://uxdesign.cc/beans-0a1b2c3d4e5f",
    ],
    ["https://example.org/beans-0a1b2c3d4e5f"],
    ["https://notes.substack.com/p/beans", "https://open.substack.com/pub/notes/p/beans"],
    ["https://other.substack.com/p/beans"],
    [
        "https://substack.com/home/post/p-12",
        "https://substack.com/@ann/p-12",
        "https://substack.com/app-link/post?post_id=12&token=t",
    ],
    ["https://youtu.be/abcdefghijk?si=1", "https://m.youtube.com/watch?v=abcdefghijk&t=9"],
]


def test_one_hash_for_each_page():
    hashes = [{resolve(address).url_hash for address in addresses} for addresses in PAGES]
    assert [len(found) for found in hashes] == [1] * len(PAGES)
    assert len(set().union(*hashes)) == len(PAGES)


@pytest.mark.parametrize(
    ("href", "identity"),
    [
        ("https://www.example.org/a/?y=2&x=1#b", "example.org/a?x=1&y=2"),
        ("https://example.org/", "example.org"),
        ("https://example.org/?p=1", "example.org/?p=1"),
        ("https://example.org/#/posts/7", "example.org/#/posts/7"),
        ("https://youtu.be/abcdefghijk", "youtube post abcdefghijk"),
        ("https://bit.ly/beans/?a=1", "bit.ly/beans/?a=1"),
    ],
)
def test_the_hash_is_the_one_that_libraries_have_stored(href, identity):
    assert resolve(href).url_hash == sha256(identity.encode()).digest()


def test_sections_of_a_page_have_hashes_of_their_own():
    page, may, june = (resolve(f"https://example.org/log{end}") for end in ("", "#may", "/#june"))
    assert page.section_hash == page.url_hash == may.url_hash == june.url_hash
    assert len({page.section_hash, may.section_hash, june.section_hash}) == 3


STARTS = (
    "example.org www.example.org medium.com open.substack.com/pub/a links.example.org urldefense.com bit.ly"
)
PIECES = """
    / / ? & = # % . .. %2e %2F : @ ' " ^ | ` { \\ ä amp; &amp; utm_x=1 source=email-1 r=abc ref=a.org /p/
    /r /c/eJ /track/click /redirect/2/ /L0/ /v3/__ __; * url= https://example.net #/ Ab1Cd2
    aHR0cHM6Ly9leGFtcGxlLm5ldA
"""
HREFS = st.builds(
    lambda start, pieces: f"https://{start}{''.join(pieces)}",
    st.sampled_from(STARTS.split()),
    st.lists(st.sampled_from(PIECES.split()) | st.characters(), max_size=12),
)


@settings(derandomize=True, deadline=None, max_examples=1500)
@given(HREFS)
def test_resolving_is_idempotent_and_gives_a_standard_url(href):
    if target := resolve(href):
        assert resolve(target.url) == target
        assert URL(target.url).href in (target.url, target.url + "/")
        assert target.url.isascii()
        assert target.url.isprintable()
        assert shareable(shareable(href)) == shareable(href)
