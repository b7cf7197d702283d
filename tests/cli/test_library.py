import csv
import io
import json

from inbound.library import paging
from tests.support.library import link
from tests.support.mails import STORY, newsletter


async def test_links_shows_titles_and_whole_urls_without_terminal_escapes(cli, library):
    await library.receive(link("a" * 300, "Queues \x1b]0;x\x07 explained"), link("other"))

    output = (await cli("links", "queue")).output
    assert "5.00  Queues  ]0;x  explained" in output
    assert f"https://stories.example/{'a' * 300}\n" in output
    assert "other" not in output


async def test_an_empty_list_says_why(cli, pipeline):
    assert "inbound import" in (await cli("links")).output
    intake_id = await pipeline.accept(newsletter())
    assert "Mail is waiting" in (await cli("links")).output
    await pipeline.attempt(intake_id)
    assert (await cli("links", "zzzz")).output == "No links match.\n"


async def test_a_mistyped_command_gets_a_suggestion(cli):
    result = await cli("lnks")
    assert result.exit_code == 2
    assert "Did you mean 'links'?" in result.output


async def test_an_export_has_every_page(cli, library, monkeypatch):
    monkeypatch.setattr(paging, "MAX_PAGE_SIZE", 2)
    assert json.loads((await cli("links", "--json")).output) == []
    await library.receive(*(link(name) for name in "abcde"))

    assert sorted(one["title"] for one in json.loads((await cli("links", "--json")).output)) == list("abcde")
    assert len(json.loads((await cli("links", "--json", "--limit", 3)).output)) == 3


async def test_a_formula_stays_text_in_csv(cli, library):
    formulas = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1"]
    await library.receive(
        *(link(f"{n}", title, summary=title) for n, title in enumerate([*formulas, 'É, "b"']))
    )

    rows = list(csv.DictReader(io.StringIO((await cli("links", "--csv")).output)))
    expected = {"'=1+1", "'+1", "'-1", "'@SUM(A1)", "' =1", 'É, "b"'}
    assert {row["title"] for row in rows} == {row["summary"] for row in rows} == expected


async def test_senders_are_muted_listed_and_forgotten(cli, library):
    assert (await cli("senders", "mute", "@Weekly.example")).output == "Muted @weekly.example.\n"
    await cli("senders", "allow", "a@b.example")
    await library.receive(link("a"))
    assert (await cli("senders", "list")).output.split()[-4:] == [
        "@weekly.example",
        "mute",
        "a@b.example",
        "allow",
    ]
    assert await library.names() == []

    assert (await cli("senders", "forget", "@weekly.example")).exit_code == 0
    assert await library.names() == ["a"]
    assert "no rule for @weekly.example" in (await cli("senders", "forget", "@weekly.example")).output
    assert "@example.org" in (await cli("senders", "mute", "weekly.example")).output


async def test_held_mail_is_listed_and_released(cli, library):
    held = await library.receive(link("a"), verdict="held")
    assert "It looks odd." in (await cli("held")).output

    result = await cli("release", held, 99)
    assert (result.exit_code, await library.names()) == (1, ["a"])
    assert result.output.splitlines() == ["Released 1 held mail.", "Error: No held mail has the id 99."]
    assert (await cli("held")).output == "No mail is held.\n"


async def test_reprocess_goes_on_past_a_mail_that_cannot_be_read(cli, pipeline):
    broken = await pipeline.deliver(newsletter(subject="Broken", stories=()))
    await pipeline.rows("UPDATE originals SET compressed = 'not zstd'")
    await pipeline.deliver(newsletter())
    await pipeline.rows("UPDATE links SET title = 'As an older version read it'")

    result = await cli("reprocess")
    assert result.exit_code == 1
    assert f"Newsletter {broken}: ZstdError" in result.output
    assert await pipeline.value("SELECT title FROM links") == STORY[1]
