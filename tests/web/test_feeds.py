import feedparser

from inbound.web import feeds
from tests.support.library import link


async def addresses(api):
    return {feed["id"]: feed["url"] for feed in (await api.get("/api/feeds")).json()["items"]}


async def fetch(api, url, **headers):
    return await api.get(url, headers={"Authorization": ""} | headers)


async def entries(api, feed_id):
    feed = feedparser.parse((await fetch(api, (await addresses(api))[feed_id])).content)
    assert (feed.bozo, feed.version) == (False, "atom10")
    return feed.entries


async def test_feeds_stay_valid_and_text_stays_text_whatever_the_mail_held(api, library):
    odd = "<script>x</script> ]]> & \x0b\ufffe🙂"
    await library.receive(link("a?x=1&y=2", odd, summary=odd, by=odd), subject=odd, name=odd)

    (top,), (issue,) = await entries(api, "top"), await entries(api, "publication-1")
    assert top.title == issue.title == "<script>x</script> ]]> &   🙂"
    assert top.link == "https://stories.example/a?x=1&y=2"
    assert "&lt;script&gt;" in top.content[0].value
    assert issue.content[0].value.count("&lt;script&gt;") == 2
    assert await entries(api, "liked") == []


async def test_feeds_are_bounded_and_leave_out_held_mail(api, library, monkeypatch):
    monkeypatch.setattr(feeds, "MAX_LINKS", 2)
    monkeypatch.setattr(feeds, "MAX_ISSUES", 2)
    for name in "abc":
        await library.receive(link(name), subject=name)
    await library.receive(link("held"), subject="held", verdict="held")

    for feed_id in ("top", "publication-1"):
        assert [entry.title for entry in await entries(api, feed_id)] == ["c", "b"]


async def test_ids_are_stable_and_the_last_like_comes_first(api, library):
    await library.receive(link("old"), days_ago=100)
    await library.receive(link("new"))
    ids = [entry.id for entry in await entries(api, "top")]
    await library.decide("liked", "new")
    await library.decide("liked", "old")

    assert [entry.id for entry in await entries(api, "liked")] == ids[::-1]


async def test_conditional_get(api, library):
    url = (await addresses(api))["top"]
    known = {"If-None-Match": "W/" + (await fetch(api, url)).headers["etag"]}
    assert (await fetch(api, url, **known)).status_code == 304

    await library.receive(link("a"))
    assert (await fetch(api, url, **known)).status_code == 200


async def test_a_token_reads_one_feed_until_it_is_revoked(api):
    before = await addresses(api)
    token = before["top"].partition("token=")[2]
    assert (await fetch(api, f"/feeds/liked.atom?token={token}")).status_code == 403
    assert (await fetch(api, "/feeds/top.atom")).status_code == 403
    assert (await fetch(api, "/api/links", Authorization=f"Bearer {token}")).status_code == 401

    renewed = (await api.post("/api/feeds/top/revoke")).json()["url"]
    urls = (before["top"], renewed, before["liked"])
    assert [(await fetch(api, url)).status_code for url in urls] == [403, 200, 200]
    assert (await api.post("/api/feeds/publication-9/revoke")).status_code == 404
