from inbound.library.write.model import Contents
from inbound.library.write.release import release
from inbound.library.write.revise import revise
from tests.support.library import arrival, link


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
    assert after["kept"].title == "Better title"
    assert (len(after["shared"].newsletters), after["shared"].score) == (1, 6)
    assert (await pipeline.count("link_authors"), await pipeline.count("events")) == (0, 2)


async def test_only_the_newsletter_that_gave_a_link_its_text_may_change_it(library):
    first = await library.receive(link("a", "First"))
    second = await library.receive(link("a", "Second"))

    await reread(library, second, link("a", "Second", kind="sponsor"))
    assert (await library.links())["a"].title == "First"
    await reread(library, first, link("a", "First", kind="sponsor"))
    assert await library.names(kind="sponsor") == ["a"]


async def test_what_is_learned_follows_the_new_title(library):
    first = await library.receive(link("a", "Sailing"))
    await library.receive(link("sailing"), link("rowing"))
    await library.decide("liked", "a")

    await reread(library, first, link("a", "Rowing"))
    await library.rescore()
    assert await library.scores() == {"rowing": 6.2, "sailing": 6}


async def test_a_decision_follows_its_story_to_a_better_address(library):
    first = await library.receive(link("tracker", "A story"), link("x", "Read more"), link("y", "Read more"))
    await library.decide("discarded", "tracker", "x")

    await reread(library, first, link("decoded", "A story"), link("z", "Read more"))
    assert await library.names() == ["z"]
    assert sorted(await library.names(status="discarded")) == ["decoded", "x"]


async def test_a_decided_link_keeps_its_score(library):
    first = await library.receive(link("a", "Sailing", by="Ada"), link("tracker", "Rowing", by="Ada"))
    await library.decide("liked", "a", "tracker")

    await reread(library, first, link("a", "Sailing", by="Ada"), link("decoded", "Rowing", by="Ada"))
    liked = await library.links(status="liked")
    assert {name: found.score for name, found in liked.items()} == {"a": 6, "decoded": 6}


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
