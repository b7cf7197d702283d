import pytest

from inbound.urls.sites import publishes_on


@pytest.mark.parametrize(
    ("address", "own", "others"),
    [
        ("ann@tide.example", "blog.tide.example", "nottide.example"),
        ("ann@mail.tide.example", "tide.example", "tide.example.org"),
        ("ann@mail.tide.co.uk", "app.tide.co.uk", "ebb.co.uk"),
        ("ann@ann.github.io", "ann.github.io", "bo.github.io"),
        ("ann+notes@substack.com", "ann.substack.com", "bo.substack.com"),
        ("ann@substack.com", "ann.substack.com", "substack.com"),
        ("ann@mail.beehiiv.com", "ann.beehiiv.com", "bo.beehiiv.com"),
        ("x@ann.ccsend.com", "ann.ccsend.com", "bo.ccsend.com"),
        ("noreply@ann.ghost.io", "ann.ghost.io", "bo.ghost.io"),
        ("ann@tide.example", "tide.example", None),
    ],
)
def test_a_senders_own_site(address, own, others):
    assert publishes_on(address, own)
    assert not publishes_on(address, others)
