import asyncio

import psycopg
import pytest

from inbound.library.read.newsletters import get_newsletter
from inbound.library.senders import BadSender, allowed_among, rules_for
from inbound.library.write.muting import set_muted, set_rule, unmute_sender
from inbound.library.write.release import release
from inbound.library.write.store import store_mails
from tests.support.library import arrival, link

SENDER = "news@weekly.example"


async def events(pipeline):
    rows = await pipeline.rows("SELECT type, data FROM events ORDER BY id")
    return [(kind.removeprefix("newsletter."), len(data.get("links", ()))) for kind, data in rows]


async def test_held_mail_changes_nothing_until_it_is_released_once(library, pipeline):
    await library.receive(link("known", "a mention", kind="mention"), sender="first@first.example")
    before = await pipeline.rows("SELECT * FROM links")

    held = await library.receive(link("known", "A headline"), link("new", by="Ada"), verdict="held")
    await library.rescore()
    assert await pipeline.rows("SELECT * FROM links") == before
    assert await pipeline.count("authors") == 0

    outcomes = await asyncio.gather(*(library.call(release, held, ()) for _ in range(3)))
    assert sorted(outcomes) == [False, False, True]
    assert sorted(await library.names()) == ["known", "new"]
    assert await events(pipeline) == [("received", 1), ("held", 0), ("received", 2)]
    mail = await library.call(get_newsletter, held)
    assert (mail.verdict, mail.publication, mail.link_count) == ("accepted", "Weekly", 2)


async def test_a_release_that_fails_leaves_the_mail_held(library, pipeline):
    held = await library.receive(link("a"), verdict="held")
    async with pipeline.failing_after("INSERT ON events"):
        with pytest.raises(psycopg.Error):
            await library.call(release, held, ())

    assert await library.names() == []
    assert await library.call(release, held, ())
    assert await library.names() == ["a"]


@pytest.mark.parametrize(("imported", "deliveries"), [(False, 1), (True, 0)])
async def test_releasing_an_import_sends_no_webhook(library, pipeline, imported, deliveries):
    held = await library.receive(verdict="held")
    await pipeline.rows("UPDATE newsletters SET imported = %s", imported)
    await library.call(release, held, ["http://127.0.0.1/hook"])
    assert await pipeline.count("deliveries") == deliveries


@pytest.mark.parametrize(("sender", "rule"), [("@weekly.example", None), (SENDER, "allow")])
async def test_muted_mail_adds_no_links_until_it_is_unmuted(library, pipeline, sender, rule):
    await library.call(set_rule, "@Weekly.example", "mute")
    muted = await library.receive(link("a"))
    await library.receive(link("held"), verdict="held")
    await library.rescore()
    assert await library.names() == []
    assert (await library.call(get_newsletter, muted)).muted

    await library.call(set_rule, sender, rule)
    assert await library.names() == ["a"]
    assert await events(pipeline) == [("received", 0), ("held", 0)]


async def test_released_mail_of_a_muted_sender_stays_muted(library):
    held = await library.receive(link("a"), verdict="held")
    await library.call(set_rule, SENDER, "mute")
    assert await library.call(release, held, ())
    assert await library.names() == []

    await library.call(set_rule, SENDER, None)
    assert await library.names() == ["a"]


@pytest.mark.parametrize("last", [SENDER, "@forger.example"])
async def test_a_forward_is_muted_while_its_sender_or_its_forwarder_is(library, last):
    await library.call(set_rule, last, "mute")
    await library.receive(link("a"), forwarded_by="me@forger.example")
    held = await library.receive(link("b"), forwarded_by="me@forger.example", verdict="held")
    await library.call(release, held, ())
    assert await library.names() == []

    [other] = {SENDER, "@forger.example"} - {last}
    await library.call(set_rule, other, "allow")
    assert await library.names() == []

    await library.call(set_rule, last, None)
    assert sorted(await library.names()) == ["a", "b"]


async def test_unmuting_waits_for_a_worker_that_has_seen_the_old_rule(library, pipeline):
    await library.call(set_rule, "@weekly.example", "mute")
    async with library.pool.connection() as worker, worker.transaction():
        await store_mails(worker, [arrival(link("a"))], (), statement_seconds=60)
        unmuting = asyncio.create_task(library.call(set_rule, SENDER, "allow"))
        await library.until_blocked(unmuting)
    await unmuting
    assert await library.names() == ["a"]


async def test_an_unmuting_that_fails_changes_nothing(library, pipeline):
    await library.call(set_rule, SENDER, "mute")
    await library.receive(link("a"))
    async with pipeline.failing_after("INSERT ON links"):
        with pytest.raises(psycopg.Error):
            await library.call(set_rule, SENDER, None)

    assert await library.call(set_rule, SENDER, None)
    assert await library.names() == ["a"]


@pytest.mark.parametrize(("before", "after"), [("allow", "allow"), (None, None)])
async def test_unmuting_goes_back_to_the_rule_from_before(library, before, after):
    await library.call(set_rule, SENDER, before)
    await library.call(set_rule, SENDER, "mute")
    assert bool(await library.call(allowed_among, [SENDER])) == bool(before)

    assert await library.call(unmute_sender, SENDER)
    assert (await library.call(rules_for, [SENDER])).rule(SENDER) == after


async def test_forgetting_a_mute_keeps_the_allow_from_before(api, library):
    for rule in ("allow", "mute"):
        await api.put(f"/api/senders/{SENDER}", json={"rule": rule})

    for left in ([{"sender": SENDER, "rule": "allow"}], []):
        assert (await api.delete(f"/api/senders/{SENDER}")).status_code == 204
        assert (await api.get("/api/senders")).json()["items"] == left


async def test_muting_one_publication_is_undone_exactly(library, pipeline):
    await library.receive(link("own"), link("liked"), link("shared", "Its words"))
    await library.receive(link("other"), link("shared", "Other words"), name="Same address")
    await library.decide("liked", "liked")
    rows = "SELECT id, url, title, status, added_at, last_seen, publication_ids FROM links ORDER BY id"
    before = await pipeline.rows(rows)

    await library.call(set_muted, 1, True)
    assert {name: one.title for name, one in (await library.links(status="all")).items()} == {
        "liked": "liked",
        "shared": "Other words",
        "other": "other",
    }
    await library.call(set_muted, 1, False)
    assert await pipeline.rows(rows) == before


async def test_a_muted_story_is_back_when_another_publication_brings_it(library):
    await library.receive(link("a", "Muted words"))
    await library.call(set_muted, 1, True)
    await library.receive(link("a", "here", kind="mention"), sender="news@other.example")

    assert (await library.links(kind="mention"))["a"].title == "here"


async def test_the_rule_for_an_address_beats_its_domains(library):
    await library.call(set_rule, "@weekly.example", "allow")
    await library.call(set_rule, SENDER, "mute")

    addresses = (SENDER, "other@weekly.example", "news@notweekly.example", None)
    rules = await library.call(rules_for, addresses)
    assert [rules.rule(address) for address in addresses] == ["mute", "allow", None, None]


@pytest.mark.parametrize(
    "sender", ["weekly.example", "*@weekly.example", "a\0@b.example", "News <a@b.example>"]
)
async def test_a_rule_that_could_never_match_is_refused(library, sender):
    with pytest.raises(BadSender):
        await library.call(set_rule, sender, "mute")


async def test_a_release_leaves_an_entry_as_any_later_mute_and_unmute_would(library):
    held = await library.receive(link("a", "First"), verdict="held")
    await library.receive(link("a", "Second"), sender="news@other.example")
    await library.call(release, held, ())
    titles = [(await library.get("a")).title]
    for muted in (True, False):
        await library.call(set_muted, 2, muted)
    assert [*titles, (await library.get("a")).title] == ["First", "First"]
