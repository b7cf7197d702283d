from inbound.library.read.newsletters import count_outdated
from inbound.library.write.model import Contents
from inbound.library.write.muting import set_muted
from inbound.library.write.release import release
from inbound.library.write.revise import revise
from tests.support.library import arrival, link
from tests.support.mails import newsletter


async def reread(library, newsletter_id, *links):
    return await library.call(revise, newsletter_id, arrival().mail, Contents(links))


async def test_a_new_reading_keeps_decisions_and_drops_undecided_leftovers(library, pipeline):
    first = await library.receive(
        link("kept", "Old title"), link("junk", by="Ada"), link("liked"), link("shared")
    )
    await library.receive(link("shared"), sender="news@other.example")
    await library.decide("liked", "liked")
    await library.decide("discarded", "kept")

    assert await reread(library, first, link("kept", "Better title"), link("found")) == 2

    after = await library.links(status="all")
    assert {name: found.status for name, found in after.items()} == {
        "kept": "discarded",
        "liked": "liked",
        "found": "awaiting",
        "shared": "awaiting",
    }
    assert after["kept"].title == "Old title"
    assert len(after["shared"].newsletters) == 1
    assert (await pipeline.count("link_authors"), await pipeline.count("authors")) == (0, 0)


async def test_only_the_newsletter_that_gave_a_link_its_text_may_change_it(library):
    first = await library.receive(link("a", "First"))
    second = await library.receive(link("a", "Second"))

    await reread(library, second, link("a", "Second", kind="sponsor"))
    assert (await library.links())["a"].title == "First"
    await reread(library, first, link("a", "First", kind="sponsor"))
    assert await library.names(kind="sponsor") == ["a"]


async def test_a_decision_follows_its_story_to_a_better_address(library):
    first = await library.receive(link("tracker", "A story"), link("x", "Read more"), link("y", "Read more"))
    await library.decide("discarded", "tracker", "x")
    before = await library.get("tracker")

    await reread(library, first, link("decoded", "A story"), link("z", "Read more"))
    assert await library.names() == ["z"]
    assert sorted(await library.names(status="discarded")) == ["decoded", "x"]
    assert (await library.get("decoded")).id == before.id


async def test_mail_that_turns_out_to_be_account_mail_leaves_only_itself(library, pipeline):
    [reset] = await library.store(arrival(link("reset"), link("liked")), webhook_urls=["http://127.0.0.1/"])
    await library.decide("liked", "liked")

    await library.call(revise, reset, arrival().mail, Contents(account=True))
    left = [
        await pipeline.count(table)
        for table in ("newsletters", "links", "publications", "events", "deliveries")
    ]
    assert left == [1, 0, 0, 0, 0]


async def test_a_new_reading_is_recorded_and_leaves_muted_links_muted(library, pipeline):
    first = await library.receive(link("a"))
    before = await library.get("a")
    await library.call(set_muted, 1, True)
    await pipeline.rows("UPDATE newsletters SET reading_version = 0")
    assert await library.call(count_outdated) == 1

    await reread(library, first, link("a"), link("b"))
    assert (await library.call(count_outdated), await library.names()) == (0, [])
    await library.call(set_muted, 1, False)
    assert sorted(await library.names()) == ["a", "b"]
    assert (await library.get("a")).id == before.id


async def test_a_decision_stays_on_a_link_that_other_mail_still_carries(library):
    first = await library.receive(link("tracker", "A story"))
    await library.receive(link("tracker", "A story"))
    await library.decide("liked", "tracker")

    await reread(library, first, link("decoded", "A story"))
    assert await library.names(status="liked") == ["tracker"]


async def test_held_mail_stays_held_and_is_released_with_its_new_links(library):
    held = await library.receive(link("old"), verdict="held")
    await reread(library, held, link("new"))
    assert await library.names() == []

    await library.call(release, held, ())
    assert await library.names() == ["new"]


async def test_a_second_reading_learns_the_addresses_that_an_earlier_release_did_not_keep(cli, pipeline):
    await pipeline.deliver(newsletter())
    await pipeline.rows("UPDATE newsletters SET reader_addresses = '{relay@example.com}'")
    await cli("reprocess")
    addresses = await pipeline.value("SELECT reader_addresses FROM newsletters")
    assert addresses == ["relay@example.com", "reader@example.com"]
