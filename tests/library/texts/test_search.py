import pytest

from inbound.extract.issue.text import SharedText
from inbound.library.paging import BadCursor
from inbound.library.read.search import passage
from inbound.library.texts import search
from inbound.library.texts.search import search_issues
from inbound.library.texts.write import add_text, next_unindexed
from inbound.library.write.deleting import delete_newsletter
from inbound.library.write.editing import rename
from inbound.process.searchable import search_terms
from tests.support.library import link


async def index(library, texts):
    for mail in await library.call(next_unindexed, 1000):
        text = SharedText(f"<p>{texts.get(mail.id, '')}</p>")
        await library.call(add_text, mail.id, text, search_terms(mail.heading, text))


async def stored(library, *bodies, **about):
    ids = [await library.receive(**about) for _ in bodies]
    await index(library, dict(zip(ids, bodies, strict=True)))
    return ids


async def found(library, q, **options):
    return [hit.newsletter.id for hit in (await library.call(search_issues, q, **options)).items]


@pytest.mark.parametrize("few", [1, 1000], ids=["walked", "fetched"])
async def test_words_and_phrases_of_the_body(library, monkeypatch, few):
    monkeypatch.setattr(search, "_FEW", few)
    first, second, late = await stored(
        library,
        "The <em>Crème</em> of the crop, in snake_case. 港口的堤坝一直在移动",
        "A crop of the creme. 堤坝和港口",
        "the end " * 9000 + "by the weir",
    )
    expected = {
        "creme crops": {first, second},
        '"crème of the crop"': {first},
        "“crop of” creme": {second},
        '"of crop"': set(),
        '"cro"': set(),
        '"in snake_case"': {first},
        '"by the weir"': {late},
        "weekly weir": {late},
        "港口": {first, second},
        '"港口的堤坝"': {first},
        "坝": {first, second},
        "移动 crop": {first},
        "'\\ & !": set(),
        '"': set(),
    }
    assert {q: set(await found(library, q)) for q in expected} == expected


async def test_an_issue_that_is_an_entry_is_found_among_the_links_by_its_text(library):
    otters = await library.receive(link("otters", "One"), reading_minutes=3)
    herons = await library.receive(link("herons", "Two"), reading_minutes=3)
    roundup = await library.receive(link("cited", "Three"))
    await index(library, {otters: "By the weir", herons: "On the bank", roundup: "By the weir"})
    assert await library.names(q="weir") == ["otters"]


async def test_relevance_puts_the_subject_first_and_then_the_most_mentions(library):
    [named] = await stored(library, "Nothing here.", subject="Otters")
    often, once = await stored(
        library, "Otters, otters and more otters.", "One otter, and a long day by the river."
    )
    assert await found(library, "otters") == [named, often, once]
    assert await found(library, "otters", order="date") == [once, often, named]


@pytest.mark.parametrize("order", ["relevance", "date"])
async def test_pages_neither_skip_nor_repeat_while_mail_arrives(library, order, monkeypatch):
    monkeypatch.setattr(search, "RANKED_TOGETHER", 4)
    ids = await stored(library, *("otter " * (number % 5 + 1) for number in range(10)))
    seen, after = [], None
    while after or not seen:
        page = await library.call(search_issues, "otter", order=order, limit=3, after=after)
        seen, after = seen + [hit.newsletter.id for hit in page.items], page.next
        await stored(library, "otter")
    assert sorted(seen) == ids
    with pytest.raises(BadCursor):
        await library.call(search_issues, "otter", after="nonsense")


async def test_a_publication_is_found_by_its_new_name(library):
    [mail] = await stored(library, "Hello")
    [hit] = (await library.call(search_issues, "hello")).items
    await library.call(rename, hit.newsletter.publication_id, "Sunday Reading")
    assert await found(library, '"sunday reading"') == [mail]


@pytest.mark.parametrize("about", [{"verdict": "held"}, {"account": True}])
async def test_only_a_private_search_finds_held_and_account_mail(library, about):
    [mail] = await stored(library, "Your code is 4471", subject="Code", **about)
    assert await found(library, "4471") == await found(library, "code") == []
    assert await found(library, "4471", private=True) == [mail]


async def test_a_text_goes_with_its_mail(library):
    kept, deleted = await stored(library, "otter", "otter")
    await library.call(delete_newsletter, deleted)
    await library.call(add_text, deleted, SharedText("late"), "late")
    assert await found(library, "otter") == [kept]


async def test_new_mail_is_indexed_before_the_rest_of_an_old_library(library):
    old = [await library.receive() for _ in range(3)]
    [newest] = await library.call(next_unindexed, 1)
    await library.call(add_text, newest.id, SharedText(""), ".")
    new = await library.receive()
    assert [mail.id for mail in await library.call(next_unindexed, 10)] == [new, old[1], old[0]]


@pytest.mark.parametrize(
    ("q", "marked"),
    [("creme otters", ["Crème", "otter"]), ('"the otter"', ["the otter"]), ("堤坝", ["堤坝"]), ("zebra", [])],
)
def test_the_passage_is_where_the_words_meet(q, marked):
    text = (
        "Crème. "
        + "Filler words. " * 40
        + "Crème for the otter, not the potter. 港口的堤坝一直"
        + " More." * 90
    )
    pieces = passage(text, q)
    assert [piece.text for piece in pieces if piece.matched] == marked
    assert "".join(piece.text for piece in pieces).strip("… ") in text
