import pytest

from inbound.extract.destinations import _labelled_urls
from tests.support.stories import PROSE, TITLES, cards, links, page, tracker

BY_ID = "https://substack.com/app-link/post?publication_id=1&post_id=%d"
PRIVATE = BY_ID + "&token=eyJ1c2VyX2lkIjo3fQ"
PUBLIC = "https://quay.substack.com/p/7c1"
IN_APP = "https://open.substack.com/pub/quay/p/7c1?utm_source=email"
TITLE = f'<h1><a href="{PRIVATE % 2}">Tides</a></h1>'


@pytest.mark.parametrize(
    ("header", "text"),
    [
        (f'{TITLE}<p><a href="{IN_APP}">READ IN APP</a></p>', None),
        (f'{TITLE}<p><a href="{IN_APP}">IN DER APP LESEN</a></p>', None),
        (f'{TITLE}<a href="{IN_APP}&action=restack-comment"><img src="x.png" width="18"></a>', None),
        (f'<p><a href="{IN_APP}">Open in app</a></p>{TITLE}', None),
        (TITLE, f"View this post on the web at {PUBLIC}\n\nTides"),
    ],
)
def test_a_post_is_stored_by_its_public_address_and_never_with_the_sign_in_token(header, text):
    more = f'<p>There is more in <a href="{PRIVATE % 2}&x=1">the whole of this post</a>.</p>'
    body = PROSE * 5 + more + PROSE * 5
    found = links(header + body, text=text, subject="Something else")
    assert [(link.kind, link.title, link.url) for link in found] == [("article", "Tides", PUBLIC)]


def test_a_post_cited_under_the_title_is_not_taken_for_the_post_itself():
    found = links(f'{TITLE}<p>Last week I wrote <a href="{PUBLIC}">this</a> about cranes.</p>{PROSE * 5}')
    assert [link.url for link in found] == [BY_ID % 2, PUBLIC]


def test_the_posts_of_a_digest_stay_apart():
    posts = "".join(f'<h2><a href="{PRIVATE % n}">{title}</a></h2>{PROSE}' for n, title in enumerate(TITLES))
    found = links(f'<p><a href="{IN_APP}">Open in app</a></p>{posts}')
    assert [link.url for link in found] == [BY_ID % n for n in range(4)]


@pytest.mark.parametrize("line", ["{title} ({url})\n", "[{title}]({url})", "{title} <{url}>\n{blurb} {a}\n"])
def test_the_text_part_gives_the_destination_behind_a_tracker(line):
    found = links(cards('<h2><a href="{a}">{title}</a></h2><p>{blurb}</p>'), text=cards(line))
    assert [(link.href, link.url) for link in found] == [(tracker(("a", n)), page(n)) for n in range(4)]


def test_addresses_that_run_into_each_other_are_read_once():
    text = "https://quay.example/xé" * 50
    assert sum(len(url) for found in _labelled_urls(text, set()).values() for _, url in found) <= len(text)
