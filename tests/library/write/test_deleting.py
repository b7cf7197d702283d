import pytest

from inbound.extract.model import Author
from inbound.library.feeds import entry_ids
from inbound.library.write.deleting import delete_newsletter
from inbound.library.write.muting import set_rule
from tests.support.library import link
from tests.support.mails import newsletter

TABLES = """originals inbound_intake newsletters publications publication_senders links newsletter_links
    withheld_links authors link_authors events deliveries""".split()  # noqa: SIM905


async def leftovers(pipeline):
    return {table for table in TABLES if await pipeline.count(table)}


@pytest.mark.parametrize("path", ["/api/newsletters/1", "/api/publications/1"])
async def test_nothing_is_left_of_a_deleted_mail_and_it_can_be_added_again(api, library, pipeline, path):
    raw = newsletter()
    await pipeline.deliver(raw)
    await library.decide("liked", *await library.names())
    await pipeline.rows("INSERT INTO deliveries (event_id, receiver) SELECT id, 'owed' FROM events")

    assert [(await api.delete(path)).status_code for _ in range(2)] == [204, 404]
    assert await leftovers(pipeline) == set()
    assert await pipeline.count("deleted_mail") == 1
    await pipeline.deliver(raw)
    assert len(await library.names()) == 1


async def test_held_mail_is_deleted_with_its_withheld_links(library, pipeline):
    assert await library.call(delete_newsletter, await library.receive(link("a"), verdict="held"))
    assert await leftovers(pipeline) == set()


async def test_links_that_stay_lose_its_words_and_keep_their_decisions(library, pipeline):
    private = await library.receive(*(link(name, "Private", by="Ada") for name in "abc"), days_ago=9)
    await library.receive(link("a", "Public"), link("b", "Public"), sender="news@other.example")
    await library.decide("liked", "a")

    await library.call(delete_newsletter, private)
    left = await library.links(status="all")
    assert {name: (one.title, one.status) for name, one in left.items()} == {
        "a": ("Public", "liked"),
        "b": ("Public", "awaiting"),
    }
    assert left["a"].first_seen == left["a"].last_seen
    for table in TABLES:
        assert not await pipeline.rows(f"SELECT FROM {table} one WHERE one::text ~* 'private|\\mada\\M'"), (
            table
        )


async def test_a_decision_event_goes_with_the_mail_whose_words_it_had(library, pipeline):
    private = await library.receive(link("a", "Private"))
    await library.decide("liked", "a")
    await library.decide("awaiting", "a")
    await library.call(set_rule, "@other.example", "allow")
    await library.receive(link("a", "Public"), sender="news@other.example")

    await library.call(delete_newsletter, private)
    assert await pipeline.rows("SELECT type FROM events") == [("newsletter.received",)]


async def test_ranking_forgets_the_words_of_a_saved_link_that_stays(library, pipeline):
    private = await library.receive(link("a", "Private"))
    await library.receive(link("a", "Public"), sender="news@other.example")
    await library.rescore()
    await library.decide("saved", "a")

    await library.call(delete_newsletter, private)
    assert await pipeline.count("link_features") == 0


async def test_an_author_loses_the_name_that_only_the_deleted_mail_gave(library, pipeline):
    unnamed = Author("medium.com/@ann", None, "ann", "medium.com")
    private = await library.receive(link("a")._replace(author=unnamed._replace(name="Private")))
    await library.receive(link("b")._replace(author=unnamed), sender="news@other.example")

    await library.call(delete_newsletter, private)
    assert await pipeline.rows("SELECT name, handle FROM authors") == [(None, "ann")]


async def test_a_publication_is_described_by_the_mail_that_is_left(library, pipeline):
    for name in ("public", "private"):
        headers = (
            f"List-Id: <weekly.example>\nList-Unsubscribe: <https://weekly.example/unsubscribe/{name}>\n"
        )
        await pipeline.deliver(newsletter(name, sender=f"{name} <hello@weekly.example>", headers=headers))
    described = "SELECT name, unsubscribe_url FROM publications"
    assert await pipeline.rows(described) == [("private", "https://weekly.example/unsubscribe/private")]

    await library.call(delete_newsletter, 2)
    assert await pipeline.rows(described) == [("public", "https://weekly.example/unsubscribe/public")]


@pytest.mark.parametrize("header", ["", "List-Unsubscribe: <mailto:leave@weekly.example>\n"])
async def test_an_unsubscribe_link_comes_from_a_body_that_is_left(library, pipeline, header):
    for name in ("oldest", "older", None, "latest"):
        footer = f'<a href="https://weekly.example/leave/{name}">Unsubscribe</a>' if name else ""
        await pipeline.deliver(newsletter(f"Issue {name}", headers=header * bool(name), extra_html=footer))

    for deleted, left in ((4, "older"), (3, "older"), (2, "oldest")):
        await library.call(delete_newsletter, deleted)
        url = await pipeline.value("SELECT unsubscribe_url FROM publications")
        assert url == f"https://weekly.example/leave/{left}"


async def test_a_forward_that_is_left_gives_no_unsubscribe_link(library, pipeline):
    quoted = "---------- Forwarded message ---------\nFrom: The Weekly <hello@weekly.example>\nSubject: Old\n"
    forward = (
        f"From: x@evil.example\nSubject: Fwd: Old\n\n{quoted}\nUnsubscribe: https://evil.example/leave\n"
    )
    for raw in (newsletter("First"), forward.encode(), newsletter("Latest")):
        await pipeline.deliver(raw)

    await library.call(delete_newsletter, 3)
    assert await pipeline.rows("SELECT unsubscribe_url FROM publications") == [(None,)]


async def test_a_description_stays_while_the_mail_that_gave_it_does(library, pipeline):
    for number in range(3):
        headers = "List-Id: <g.lists.example>\nList-Post: <mailto:g@lists.example>\n"
        headers += f"List-Unsubscribe: <https://lists.example/leave/{number}>\n"
        await pipeline.deliver(newsletter(f"Post {number}", sender=f"p{number}@a.example", headers=headers))

    await library.call(delete_newsletter, 2)
    assert await pipeline.value("SELECT unsubscribe_url FROM publications") == "https://lists.example/leave/0"


async def test_a_link_loses_the_deleted_mails_address_and_keeps_its_feed_entry(library, pipeline):
    private = await library.receive(link("a")._replace(url="https://stories.example/a?private"))
    await library.receive(link("a"), sender="news@other.example")
    before = await library.call(entry_ids, [1])

    await library.call(delete_newsletter, private)
    assert not await pipeline.rows("SELECT FROM links WHERE links::text ~ 'private'")
    assert await library.call(entry_ids, [1]) == before != {}


async def test_only_a_dead_letter_is_deleted_as_one(api, cli, pipeline):
    await pipeline.accept(newsletter(subject="Broken"))
    assert (await api.delete("/api/intakes/1")).status_code == 404
    await pipeline.rows("UPDATE inbound_intake SET status = 'failed'")

    assert "“Broken”" in (await cli("delete", "failed", 1, input="y\n")).output
    assert await leftovers(pipeline) == set()


@pytest.mark.parametrize("what", ["mail", "publication"])
async def test_the_command_asks_first_and_deletes_nothing_if_an_id_is_unknown(cli, library, pipeline, what):
    await library.receive(link("a"))

    assert (await cli("delete", what, 1, input="n\n")).exit_code == 1
    assert "'abc' is not a valid whole number" in (await cli("delete", what, "abc")).output
    assert "has the id 7" in (await cli("delete", what, 1, 7, "--yes")).output
    assert await library.names() == ["a"]
    assert (await cli("delete", what, 1, "--yes")).output == f"Deleted 1 {what}.\n"
    assert await leftovers(pipeline) == set()
