import base64

from tests.support.library import Library, link
from tests.support.mails import newsletter


def cursor(text):
    return base64.urlsafe_b64encode(text.encode()).decode()


BAD_REQUESTS = [
    ("GET /api/links?limit=0", "limit"),
    ("GET /api/links?limit=99999999999999999999999", "limit"),
    ("GET /api/links?status=read", "status"),
    ("GET /api/links?sort=id;--", "sort"),
    ("GET /api/links?q=a%00b", "q"),
    (f"GET /api/links?q={'a' * 501}", "q"),
    ("GET /api/links?author=9223372036854775808", "author"),
    ("GET /api/links?staus=liked", "staus"),
    ("GET /api/links?after=%00%ff", "after"),
    (f"GET /api/links?after={cursor('best|1||high|2027-01-01')}", "after"),
    (f"GET /api/links?after={cursor('best|9223372036854775808||5|2027-01-01')}", "after"),
    (f"GET /api/links?sort=date&after={cursor('score|1|5')}", "after"),
    (f"GET /api/links?sort=date&after={cursor('date|1||0001-01-01T00:00+23:59|2027-01-01')}", "after"),
    ("GET /api/links/9223372036854775808", "id"),
    ("GET /api/links/one", "id"),
    ("GET /api/newsletters?verdict=spam", "verdict"),
    ("GET /api/newsletters?after=x", "after"),
    ("GET /api/authors?after=x", "after"),
    ("GET /api/publications?after=x", "after"),
    ("GET /api/feeds?after=x", "after"),
    ("GET /api/events?after=-1", "after"),
    ("PUT /api/links/1/status", "body"),
    ("PUT /api/links/1/status {", "body"),
    ("PUT /api/links/1/status []", "body"),
    (f"PUT /api/links/1/status {'[' * 5000}", "body"),
    ('PUT /api/links/1/status {"status":"\\ud800"}', "body"),
    ('PUT /api/links/1/status {"status":["liked"]}', "status"),
    ('PUT /api/links/status {"status":"liked","ids":[1e40]}', "ids"),
    ('PUT /api/senders/example.org {"rule":"mute"}', "sender"),
    ('PUT /api/senders/a%00@example.org {"rule":"mute"}', "sender"),
    ('PUT /api/senders/@example.org {"rule":"block"}', "rule"),
]


async def test_a_bad_parameter_is_named(api):
    for line, name in BAD_REQUESTS:
        method, path, *body = line.split()
        response = await api.request(method, path, content="".join(body))
        assert (response.status_code, response.json()["detail"].partition(":")[0]) == (400, name), line


async def test_a_fault_is_one_plain_sentence(api):
    status, nul = [(await api.get(f"/api/links?{query}")).json()["detail"] for query in ("status=", "q=%00")]
    assert (status.count("status:"), "'liked'" in status, "'all'" in status) == (1, True, True)
    assert nul == "q: Input should not hold a NUL character."


async def test_odd_but_lawful_input_is_answered(api):
    queries = [
        "q=%F0%9F%99%82",
        "q=%ED%A0%80",
        "q='%5C",
        "q=",
        f"q={'字' * 500}",
        f"after={cursor('best|1||nan|2027-01-01')}",
    ]
    for query in queries:
        assert (await api.get(f"/api/links?{query}")).json() == {"items": [], "next": None}, query


async def test_every_list_pages_through_each_item_once(api, pool, pipeline):
    for n in range(3):
        await Library(pool).receive(link(f"s{n}", by=f"Writer {n}"), sender=f"news@{n}.example")
        await api.put(f"/api/senders/a|b/{n}@example.org", json={"rule": "allow"})
        await pipeline.accept(newsletter(subject=f"Dead {n}"))
    await pipeline.rows("UPDATE inbound_intake SET status = 'failed'")

    for name in (
        "links",
        "newsletters",
        "authors",
        "publications",
        "senders",
        "events",
        "dead-letters",
        "feeds",
    ):
        whole = (await api.get(f"/api/{name}")).json()
        page = (await api.get(f"/api/{name}?limit=2")).json()
        seen = page["items"]
        while page["next"]:
            page = (await api.get(f"/api/{name}", params={"limit": 2, "after": page["next"]})).json()
            seen += page["items"]
        assert (seen, whole["next"]) == (whole["items"], None), name
        assert len(seen) == (7 if name == "feeds" else 3), name


async def test_a_decision_moves_a_link_between_lists(api, pool):
    await Library(pool).receive(link("a"))
    liked = await api.put("/api/links/1/status", json={"status": "liked"})

    assert liked.json()["status"] == "liked"
    assert (await api.get("/api/links")).json()["items"] == []
    assert (await api.get("/api/links?status=liked")).json()["items"] == [liked.json()]
    assert (await api.get("/api/stats")).json()["library"]["links_by_status"]["liked"] == 1
    assert (await api.put("/api/links/2/status", json={"status": "liked"})).status_code == 404


async def test_held_mail_is_released_and_its_original_is_as_it_came(api, pipeline):
    raw = newsletter()
    accepted = await pipeline.deliver(newsletter(subject="Empty", stories=()))
    pipeline.configure(gate="allowlist")
    held = await pipeline.deliver(raw)
    assert (await api.get("/api/links")).json()["items"] == []

    for _ in range(2):
        assert (await api.post(f"/api/newsletters/{held}/release")).json()["verdict"] == "accepted"
    assert len((await api.get("/api/links")).json()["items"]) == 1
    assert (await api.get(f"/api/newsletters/{held}/original")).content == raw
    assert (await api.post(f"/api/newsletters/{accepted}/release")).status_code == 409
    assert (await api.post("/api/newsletters/99/release")).status_code == 404
