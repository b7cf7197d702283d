import pytest

from inbound.extract.authors import attribute
from inbound.extract.model import Author
from inbound.urls.resolve import resolve


def author(url, byline=None):
    return attribute(resolve(url), byline)


@pytest.mark.parametrize(
    ("url", "key", "handle"),
    [
        ("https://medium.com/@Ann/beans-0a1b2c3d4e5f", "medium.com/@ann", "ann"),
        ("https://ann.medium.com/beans-0a1b2c3d4e5f", "medium.com/@ann", "ann"),
        ("https://medium.com/m/global-redirect?url=https://www.example.org/a", "example.org", None),
        ("https://open.substack.com/pub/notes/p/beans", "substack.com/@notes", "notes"),
        ("https://help.medium.com/a", "help.medium.com", None),
        ("https://notmedium.com/@ann/a", "notmedium.com", None),
        ("https://medium.com/@a%00/a", "medium.com", None),
    ],
)
def test_without_a_byline(url, key, handle):
    found = author(url)
    assert (found.key, found.handle, found.name) == (key, handle, None)


def test_a_handle_is_one_author_with_or_without_a_byline():
    assert author("https://medium.com/@ann/a", "Ann Lee") == Author(
        "medium.com/@ann", "Ann Lee", "ann", "medium.com"
    )


def test_bylines_divide_a_site():
    ann = author("https://example.org/a", "Ann Lee")
    assert ann.key == author("https://www.example.org/b", " ANN  LEE").key
    assert ann.key != author("https://example.org/a", "Bo Ray").key


def test_a_tracker_is_never_the_author():
    assert author("https://bit.ly/a") is None
    assert author("https://bit.ly/a", "Ann Lee") == Author("name:ann lee", "Ann Lee", None, None)


def test_a_key_fits_an_index():
    assert len(author("https://example.org/a", "庭" * 2000).key.encode()) <= 300
