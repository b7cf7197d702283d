from tests.support.library import link


async def test_a_decision_on_a_link_that_has_moved_on_is_refused(api, library):
    await library.receive(link("a"))
    await library.decide("liked", "a")
    refused = await api.put("/api/links/1/status", json={"status": "discarded", "seen": "awaiting"})
    assert (refused.status_code, (await library.get("a")).status) == (409, "liked")
    assert (await api.put("/api/links/1/status", json={"status": "saved"})).json()["status"] == "saved"


async def test_count_then_archive_then_undo(api, library):
    await library.receive(link("old"), days_ago=4000)
    await library.receive(link("new"))
    counted = (await api.get("/api/links/count?until=2024-01-01")).json()
    change = (await api.post(f"/api/links/archive?until=2024-01-01&up_to={counted['up_to']}")).json()
    assert (counted["count"], change["changed"], await library.names()) == (1, [1], ["new"])
    undone = await api.post(f"/api/changes/{change['undo']}/undo")
    assert undone.json() == {"restored": [{"id": 1, "status": "awaiting"}]}


async def test_interests_are_tidied_and_bounded(api):
    await api.put("/api/interests", json={"more": [" tide  tables ", "tide tables", ""], "blocked": ["nft"]})
    assert (await api.get("/api/interests")).json() == {
        "more": ["tide tables"],
        "less": [],
        "blocked": ["nft"],
    }
    for bad in (["x" * 201], ["x"] * 101, ["a\0b"], "tides"):
        refused = await api.put("/api/interests", json={"less": bad})
        assert (refused.status_code, refused.json()["detail"][:5]) == (400, "less:")


async def test_the_command_line_exports_no_subscriber_id(cli, library):
    await library.receive(link("post?subscriber_id=4471", "A post"))
    for form in ("--json", "--csv", "--sort=date"):
        output = (await cli("links", form, "--since", "2020-01-01", "--min-score", 5)).output
        assert "https://stories.example/post" in output and "subscriber_id" not in output
