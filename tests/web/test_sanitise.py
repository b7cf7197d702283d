import pytest

from inbound.errors import PermanentFailure
from inbound.mail.model import Mail
from inbound.web.sanitise import sanitised


def body(remote_images=False, **parts):
    return sanitised(Mail(**parts), remote_images).partition("</style>")[2]


@pytest.mark.parametrize(
    "html",
    [
        "<script>evil()</script>",
        '<img src="data:image/png,x" onerror="evil()">',
        '<a href=" jAvascript:evil()">x</a>',
        '<a href="data:text/html,evil">x</a>',
        '<a href="/evil" ping="https://example.org/evil">x</a>',
        '<meta http-equiv="refresh" content="0; url=https://example.org/evil">',
        '<link rel="preconnect" href="https://example.org/evil"><base href="https://example.org/evil">',
        '<form action="https://example.org/evil"><input name="evil"></form>',
        '<iframe src="https://example.org/evil"></iframe><object data="evil"></object>',
        '<svg><style><img src=x onerror="evil()"></style></svg>',
        '<body onload="evil()">',
    ],
)
def test_nothing_active_is_left(html):
    assert "evil" not in body(html=html, remote_images=True)


def test_a_remote_image_keeps_only_its_words_until_asked_for():
    html = '<img src="https://example.org/a.png" alt="A chart">'
    assert body(html=html) == '<img alt="A chart">'
    assert body(html=html, remote_images=True) == html


def test_layout_and_links_survive():
    shown = body(
        html='<style>p > a {color: red}</style><body style="color:#fff"><a href="https://example.org/?a=1&b">x'
    )
    assert shown == (
        '<style>p > a {color: red}</style><div style="color:#fff">'
        '<a href="https://example.org/?a=1&amp;b" target="_blank" rel="noopener noreferrer">x</a></div>'
    )


def test_plain_text_stays_text_and_its_addresses_can_be_clicked():
    shown = body(text="<b>Confirm</b> at https://example.org/c?a=1&copy=2.")
    assert "&lt;b&gt;Confirm" in shown
    assert '<a href="https://example.org/c?a=1&amp;copy=2" ' in shown


def test_extreme_nesting_is_refused():
    with pytest.raises(PermanentFailure, match="nesting"):
        body(html="<div>" * 50_000)
