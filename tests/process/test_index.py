from inbound.process.index import index_texts
from tests.support.pipeline import SameProcess

ESSAY = b"""From: Tide Notes <notes@tide.example>
To: me@example.net
Subject: The sluice
List-Id: <notes.tide.example>
Content-Type: text/html

<p style="display:none">Secret preheader</p><h2>Mud</h2><p>An <em>otter</em> came, for me@example.net.</p>
<p>It left by the sluice at dawn, and nobody in the village has seen it since.</p>
<p><a href="https://tide.example/unsubscribe?u=1">Unsubscribe</a></p>"""
RESET = b"""From: Shop <hello@shop.example>
Subject: Reset your password
Content-Type: text/html

<p><a href="https://shop.example/reset?token=Zx81kQ0pLm3vTy77aB4c9dEf">Reset your password</a></p>"""


async def index(pipeline):
    while await index_texts(pipeline.pool, pipeline.settings, SameProcess()):
        pass


async def test_the_text_is_there_at_once_and_found_after_the_later_job(pipeline, api):
    await pipeline.deliver(ESSAY)
    path = f"/api/newsletters/{await pipeline.value('SELECT id FROM newsletters')}/text"
    at_once = await api.get(path)
    assert at_once.headers["content-type"] == "text/markdown; charset=utf-8"
    assert at_once.text.startswith("## Mud\n\nAn *otter* came, for ….\n\nIt left")
    assert "Unsubscribe" not in at_once.text

    await index(pipeline)
    assert (await api.get(path)).text == at_once.text
    [found] = (await api.get("/api/newsletters", params={"q": '"otter came"'})).json()["items"]
    assert {"text": "otter came", "matched": True} in found["passage"]
    assert (await api.get("/api/newsletters?q=preheader")).json()["items"] == []
    assert (await api.get("/api/newsletters/999/text")).status_code == 404


async def test_old_mail_is_brought_up_to_date(pipeline):
    await pipeline.deliver(RESET)
    story = b'<h2><a href="https://a.example/tidal-mills">How tidal mills work</a></h2>'
    await pipeline.deliver(ESSAY.replace(b"<p><a href", story + b"<p><a href"))  # above the footer
    await pipeline.rows("UPDATE newsletters SET account = false, reading_version = 0 RETURNING id")
    await pipeline.rows("UPDATE links SET words = strip(words) RETURNING id")
    await index(pipeline)
    assert await pipeline.value("SELECT array_agg(account ORDER BY id) FROM newsletters") == [True, False]
    assert await pipeline.value("SELECT count(*) FROM links WHERE words @@ 'tidal <-> mills'::tsquery") == 1


async def test_a_mail_that_cannot_be_read_does_not_stop_the_rest(pipeline, monkeypatch):
    await pipeline.deliver(ESSAY)
    await pipeline.deliver(ESSAY.replace(b"<h2>", b"<br>" * 50 + b"<h2>"))
    monkeypatch.setattr("inbound.mail.body.nesting.MAX_TAGS", 40)
    await index(pipeline)
    lengths = await pipeline.value(
        "SELECT array_agg(html <> '' ORDER BY newsletter_id) FROM newsletter_texts"
    )
    assert lengths == [True, False]
