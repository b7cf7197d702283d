from tests.support.library import arrival, link


async def test_publications_are_listed_muted_renamed_and_merged(cli, api, library):
    await library.store(arrival(link("a")), arrival(link("b"), name="Other", subject="Second"))

    await cli("publications", "mute", 2)
    assert await library.names() == ["a"]
    assert (await cli("publications", "rename", 1, " ")).exit_code == 2
    await cli("publications", "rename", 1, "Mine")
    await cli("publications", "merge", 2, 1, "--yes")

    assert (await cli("publications", "list")).output.split()[-4:] == [
        "1",
        "Mine",
        "news@weekly.example",
        "2",
    ]
    assert "Second" in (await cli("publications", "issues", 1)).output
    assert sorted(await library.names()) == ["a", "b"]
    assert (await api.patch("/api/publications/1", json={"muted": True})).json()["muted"]
    assert await library.names() == []
    await cli("publications", "unmute", 1)
    assert len(await library.names()) == 2


async def test_status_tells_of_a_quiet_publication_and_offers_reprocess(cli, library, pipeline):
    await library.store(*(arrival(days_ago=ago) for ago in (51, 44, 37, 30)))
    assert "inbound reprocess" not in (await cli("status")).output
    await pipeline.rows("UPDATE newsletters SET reading_version = 0")

    output = " ".join((await cli("status")).output.split())
    assert "“Weekly” has gone quiet. It wrote about every 7 days" in output
    assert "4 stored mails would gain. Run `inbound reprocess`" in output


async def test_the_question_before_a_merge_tells_namesakes_apart(cli, library):
    await library.store(arrival(), arrival(sender="post@other.example"))

    question = (await cli("publications", "merge", 2, 1, input="n\n")).output

    assert "(id 2, from post@other.example, issues: 1) into “Weekly” (id 1, from news@weekly" in question
