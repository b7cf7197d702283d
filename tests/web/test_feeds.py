import uuid
from xml.etree import ElementTree

import feedparser

from inbound.web.feeds import entries as feeds
from tests.support.library import link
from tests.support.mails import newsletter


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
    monkeypatch.setattr(feeds, "MAX_ENTRIES", 2)
    monkeypatch.setattr(feeds, "MAX_ENTRIES_OF_PUBLICATION", 2)
    for name in "abc":
        await library.receive(link(name), subject=name)
    await library.receive(link("held"), subject="held", verdict="held")
    await library.receive(subject="482913 is your code", account=True)

    for feed_id in ("top", "issues", "publication-1"):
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


async def test_a_revocation_after_a_restore_gives_no_address_that_was_revoked_before(api, pipeline):
    revoked = (await api.post("/api/feeds/top/revoke")).json()["url"]
    await api.post("/api/feeds/top/revoke")
    await pipeline.rows("DELETE FROM feed_revocations")

    assert (await api.post("/api/feeds/top/revoke")).json()["url"] != revoked


def essay(subject, extra=""):
    return newsletter(
        subject,
        (),
        extra_html=f"<p>{'Walnuts keep for a year. ' * 12}</p>" * 12 + f"<p>The end of {subject}.</p>{extra}",
    )


async def test_an_issues_whole_text_is_in_every_feed_with_no_id_or_remote_image(api, pipeline, library):
    extra = '<p>As <a href="https://example.org/a?to=reader%40example.com">Ann wrote</a>, they do.</p>'
    await pipeline.deliver(essay("nuts", '<img src="https://example.org/nut.png" width="400">' + extra))
    found = [entry for feed_id in ("top", "issues", "publication-1") for entry in await entries(api, feed_id)]
    await library.decide("saved", "1")
    found += await entries(api, "saved")

    assert [entry.link for entry in found] == ["http://127.0.0.1:8025/mail/1"] * 4
    for html in (entry.content[0].value for entry in found):
        assert "The end of nuts." in html and 'href="https://example.org/a"' in html and "<img" not in html
    await pipeline.rows("UPDATE publications SET remote_images = true")
    assert "nut.png" in (await entries(api, "issues"))[0].content[0].value


async def test_past_the_cap_the_older_issues_come_without_their_text(api, pipeline, monkeypatch):
    monkeypatch.setattr(feeds, "MAX_BYTES", 6000)
    for subject in ("one", "two"):
        await pipeline.deliver(essay(subject))

    assert [(entry.title, "content" in entry) for entry in await entries(api, "issues")] == [
        ("two", True),
        ("one", False),
    ]


async def test_a_story_is_one_entry_whose_id_outlasts_a_better_address(api, library, pipeline):
    await library.receive(link("a?subscriber=7"), link("b"))
    await pipeline.rows("UPDATE links SET story_id = 1; UPDATE links SET url = url || '&x=1' WHERE id = 1")

    [entry] = await entries(api, "top")
    assert entry.id == uuid.uuid5(uuid.NAMESPACE_URL, "https://stories.example/a?subscriber=7").urn
    shown = entry.link + entry.content[0].value
    assert "stories.example/a?x=1" in shown and "stories.example/b" in shown and "subscriber" not in shown


async def test_opml_has_every_feed(api, library):
    await library.receive(link("a"), name='"><x/> & \x0b')

    outlines = ElementTree.fromstring((await api.get("/api/feeds.opml")).content).findall("body/outline")
    assert [outline.get("xmlUrl") for outline in outlines] == list((await addresses(api)).values())
    assert outlines[-1].get("text").startswith('"><x/> &')


async def test_a_subject_does_not_give_away_the_readers_address(api, pipeline):
    await pipeline.deliver(newsletter(subject="Picks for Reader@example.com"))
    for feed_id in ("issues", "publication-1"):
        assert [entry.title for entry in await entries(api, feed_id)] == ["Picks for [your address]"]
