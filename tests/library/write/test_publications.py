import asyncio
from datetime import UTC, datetime

import pytest

from inbound.library.read.newsletters import get_newsletter
from inbound.library.read.publications import find_publications, quiet_publications
from inbound.library.write.editing import merge, rename
from inbound.library.write.muting import set_muted, set_rule
from tests.support.library import arrival, link

TIDE = {"name": "Tide Notes", "sender": "news@tide.example", "list_id": "notes.tide.example"}
WELCOME = TIDE | {"list_id": None, "subject": "Welcome to Tide Notes"}
TALK = {"list_id": "talk.rivers.example", "list_name": "River Talk", "discussion": True}


async def publications(library):
    return (await library.call(find_publications)).items


async def sizes(library):
    return sorted((one.name, one.issues) for one in await publications(library))


@pytest.mark.parametrize(
    ("mails", "expected"),
    [
        (
            [
                {"name": name}
                for name in ("Money Matters", "The Science Hour", "MONEY matters!", "Science Hour")
            ],
            [("MONEY matters!", 2), ("Science Hour", 2)],
        ),
        (
            [{"name": "Ann from Tide Notes"}, {"name": "Bo from Tide Notes"}, {"name": None}],
            [("Tide Notes", 3)],
        ),
        ([{"sender": "ann@tide.example"}, {"sender": "Bo@mail.tide.example"}], [("Weekly", 2)]),
        ([{"sender": "ann@tide.example"}, {"sender": "ann@other.example"}], [("Weekly", 1)] * 2),
        ([{"sender": f"{user}@substack.com"} for user in ("a", "a+b", "c")], [("Weekly", 1), ("Weekly", 2)]),
        ([{"sender": f"noreply@{user}.ghost.io"} for user in "ab"], [("Weekly", 1)] * 2),
        ([WELCOME, TIDE], [("Tide Notes", 2)]),
        ([WELCOME | {"name": "Ann Lee"}, TIDE], [("Tide Notes", 2)]),
        ([TIDE, WELCOME | {"name": "Ann Lee"}], [("Tide Notes", 2)]),
        ([TIDE, WELCOME | {"sender": "hello@tide.example"}], [("Tide Notes", 2)]),
        (
            [TIDE, TIDE | {"name": "Ebb", "list_id": "ebb"}, WELCOME | {"name": "Ann Lee"}],
            [("Ebb", 1), ("Tide Notes", 2)],
        ),
        ([TIDE, TIDE | {"sender": "bo@tide.example", "name": "Tides"}], [("Tides", 2)]),
        ([TALK | {"sender": f"{name}@{name}.example", "name": name} for name in "ab"], [("River Talk", 2)]),
        ([{"sender": None}], []),
        ([TALK | {"sender": None}] * 2, [("River Talk", 2)]),
        ([{"sender": f"ann@{host}tide.example", "dmarc": "none"} for host in ("", "mail.")], [("Weekly", 2)]),
    ],
)
async def test_publications_are_as_a_reader_knows_them(library, mails, expected):
    await library.store(*(arrival(**about) for about in mails))
    assert await sizes(library) == expected


@pytest.mark.parametrize(
    "stranger",
    [
        {"sender": "news@evil.example"},
        {"sender": "news@evil.example", "discussion": True},
        {"sender": "news@nottide.example"},
        {"sender": "news@example"},
        {"dmarc": "fail", "verdict": "flagged"},
    ],
)
async def test_a_borrowed_list_id_is_another_publication_with_a_mute_of_its_own(library, stranger):
    real = await library.call(get_newsletter, await library.receive(link("real"), **TIDE))
    fake = await library.call(get_newsletter, await library.receive(link("fake"), **TIDE | stranger))
    await library.call(set_muted, fake.publication_id, True)
    await library.receive(link("next"), **TIDE)
    await library.receive(link("fake again"), **TIDE | stranger)

    assert real.publication_id != fake.publication_id
    assert sorted(await library.names()) == ["next", "real"]


async def test_a_stranger_who_is_first_with_a_list_id_does_not_get_its_issues(library):
    await library.receive(**TIDE | {"sender": "news@evil.example", "discussion": True, "list_name": "Evil"})
    await library.receive(**TIDE)
    assert await sizes(library) == [("Evil", 1), ("Tide Notes", 1)]


@pytest.mark.parametrize("order", ["allow real fake", "real allow fake", "allow fake real"])
@pytest.mark.parametrize(
    ("real", "fake"),
    [
        (TIDE, TIDE | {"forwarded_by": "x@evil.example"}),
        (TIDE | {"sender": "news@tide.host.example"}, TIDE | {"sender": "x@host.example"}),
        (TIDE | TALK, TALK | {"sender": "x@evil.example"}),
    ],
)
async def test_a_stranger_cannot_forward_or_post_into_an_allowed_publication(
    library, pipeline, order, real, fake
):
    mails = {"real": real, "fake": fake}
    batch = []
    for step in [*order.split(), "real", "fake"]:
        if step in mails:
            batch.append(arrival(**mails[step] | {"subject": step, "dmarc": "unchecked"}))
        else:
            await library.store(*batch)
            batch = []
            await library.call(set_rule, real["sender"], "allow")
    await library.store(*batch)

    grouped = await pipeline.rows("SELECT array_agg(subject) FROM newsletters GROUP BY publication_id")
    assert sorted(subjects for (subjects,) in grouped) == [["fake", "fake"], ["real", "real"]]


async def test_a_forward_joins_signed_mail_only_if_its_forwarder_is_allowed(library):
    """A merge takes in everyone's forwards of a publication, so it speaks for no forwarder."""
    await library.receive(**TIDE)
    for forwarder in ("me@home.example", "x@evil.example"):
        await library.receive(**TIDE, forwarded_by=forwarder)
    assert await sizes(library) == [("Tide Notes", 1), ("Tide Notes", 2)]

    await library.call(merge, 2, 1)
    await library.call(set_rule, "me@home.example", "allow")
    for forwarder in ("me@home.example", "x@evil.example"):
        await library.receive(**TIDE, forwarded_by=forwarder)
    assert await sizes(library) == [("Tide Notes", 1), ("Tide Notes", 4)]


async def test_a_strangers_forward_opens_no_discussion_to_other_strangers(library):
    await library.receive(**TALK, sender="a@a.example", dmarc="none")
    await library.receive(**TALK, sender="a@a.example", forwarded_by="x@evil.example")
    await library.call(set_rule, "a@a.example", "allow")
    await library.receive(**TALK, sender="z@stranger.example")
    assert [size for _, size in await sizes(library)] == [1, 2]


@pytest.mark.parametrize("in_one_batch", [False, True])
async def test_a_forwarder_who_joined_unchecked_mail_is_not_believed_once_it_passes(library, in_one_batch):
    forward = TIDE | {"forwarded_by": "x@evil.example"}
    mails = [TIDE | {"dmarc": "unchecked"}, forward | {"dmarc": "unchecked"}, TIDE, forward, forward]
    for batch in [mails] if in_one_batch else [[mail] for mail in mails]:
        await library.store(*(arrival(**mail) for mail in batch))
    assert await sizes(library) == [("Tide Notes", 2), ("Tide Notes", 3)]


async def test_a_forwarder_who_joined_a_publication_is_not_believed_once_it_is_allowed(library):
    await library.receive(**TIDE, dmarc="none")
    await library.receive(**TIDE, forwarded_by="x@evil.example")
    await library.call(set_rule, TIDE["sender"], "allow")
    await library.receive(**TIDE, forwarded_by="x@evil.example")
    assert await sizes(library) == [("Tide Notes", 1), ("Tide Notes", 2)]


async def test_a_discussion_stays_one_when_a_poster_is_allowed_later(library):
    for name in "ab":
        await library.receive(**TALK, sender=f"{name}@{name}.example")
    await library.call(set_rule, "a@a.example", "allow")
    for name in "abc":
        await library.receive(**TALK, sender=f"{name}@{name}.example")
    assert await sizes(library) == [("River Talk", 5)]


async def test_a_new_name_and_a_merge_hold_for_later_issues(library):
    await library.receive(link("a"), **TIDE)
    await library.receive(link("a"))
    assert await library.call(rename, 1, " My\ntides ")
    assert await library.call(merge, 2, 1)
    await library.store(arrival(**TIDE), arrival())

    assert await sizes(library) == [("My tides", 4)]
    assert await library.names(publication=1) == ["a"]
    assert not any([await library.call(merge, *ids) for ids in ((1, 1), (2, 1), (1, 2))])


async def test_the_link_in_the_body_stands_in_for_a_missing_unsubscribe_header(library):
    body = {"unsubscribe_url": "https://weekly.example/body"}
    await library.receive(list_unsubscribe=("mailto:leave@weekly.example",), **body)
    await library.receive(list_unsubscribe=("https://tide.example/header",), **TIDE, **body)

    urls = [one.unsubscribe_url for one in await publications(library)]
    assert urls == ["https://tide.example/header", "https://weekly.example/body"]


async def test_only_a_regular_publication_that_has_stopped_is_quiet(library):
    days = {
        "muted": [51, 44, 37, 30],
        "weekly": [51, 44, 37, 30],
        "late": [31, 24, 17, 10],
        "daily": [15, 14, 13, 10, 9, 8],
        "irregular": [100, 99, 98, 70],
        "new": [44, 37],
        "ended": [221, 214, 207, 200],
    }
    await library.store(*(arrival(name=name, days_ago=ago) for name in days for ago in days[name]))
    await library.call(set_muted, 1, True)

    quiet = await library.call(quiet_publications, datetime.now(UTC))
    assert [(one.name, one.usual_days) for one in quiet] == [("daily", 1), ("weekly", 7)]


async def test_a_forward_goes_to_the_publication_with_its_address(library):
    await library.receive(list_id="weekly.example")
    forward = await library.receive(forwarded=True, name="Another name")

    (publication,) = await publications(library)
    assert (publication.name, publication.issues) == ("Weekly", 2)
    assert (await library.call(get_newsletter, forward)).publication == "Weekly"


async def test_direct_issues_adopt_the_publication_that_a_forward_made(library):
    await library.receive(forwarded=True, name="As quoted")
    direct = {"list_id": "weekly.example", "list_unsubscribe": ("https://weekly.example/leave",)}
    await asyncio.gather(*(library.receive(**direct) for _ in range(3)))
    await library.receive(forwarded=True)

    (publication,) = await publications(library)
    assert (publication.name, publication.issues) == ("Weekly", 5)
    assert publication.unsubscribe_url == "https://weekly.example/leave"


async def test_only_trusted_mail_sets_the_unsubscribe_link(library):
    async def receive(url, **about):
        await library.receive(list_id="weekly.example", list_unsubscribe=("javascript:x", url), **about)

    await receive("https://other.example/first", sender="news@other.example", verdict="held", name="Other")
    assert await publications(library) == []
    await receive("https://weekly.example/1")
    await receive("https://weekly.example/2")
    await receive("https://weekly.example/old", days_ago=40, name="Other")
    for about in ({"verdict": "held"}, {"forwarded": True}):
        await receive("https://other.example/", name="Other", **about)

    (publication,) = await publications(library)
    assert (publication.name, publication.address) == ("Weekly", "news@weekly.example")
    assert publication.unsubscribe_url == "https://weekly.example/2"


@pytest.mark.parametrize("weak", ["none", "unchecked", "temperror", "permerror"])
async def test_mail_that_passed_dmarc_outranks_mail_that_did_not(library, weak):
    async def described_after(name, **about):
        await library.receive(
            name=name, list_id="a", list_unsubscribe=(f"https://weekly.example/{name}",), **about
        )
        (publication,) = await publications(library)
        return publication.name, publication.unsubscribe_url.rpartition("/")[2]

    assert await described_after("first", dmarc=weak) == ("first", "first")
    assert await described_after("second", dmarc=weak) == ("second", "second")
    assert await described_after("signed", days_ago=1) == ("signed", "signed")
    assert await described_after("forged", dmarc=weak) == ("signed", "signed")
    assert await described_after("later") == ("later", "later")
