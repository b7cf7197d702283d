"""Mail that needs care: account mail, held mail, refused mail and attachments."""

from email.message import EmailMessage

from tests.support.mails import newsletter
from tests.support.reading import indexed
from tests.support.web import held_mail

VIEWS = [
    "/",
    "/?q=771204",
    "/?status=all&kind=all",
    "/publications",
    "/publications/1",
    "/pipeline",
    "/feeds",
]


async def test_account_mail_is_in_the_mail_view_alone(api, pipeline):
    await pipeline.deliver(newsletter())
    code = "<p>Enter this code to sign in: 771204. It expires in 10 minutes.</p>"
    mail = await pipeline.deliver(newsletter("771204 is your sign-in code", (), extra_html=code))
    await indexed(pipeline)

    for verdict in ("accepted", "held"):
        await pipeline.rows("UPDATE newsletters SET verdict = %s WHERE id = %s", verdict, mail)
        for view in VIEWS:
            assert (view, "sign-in code" in (await api.get(view)).text) == (view, False)
        assert "771204 is your sign-in code" in (await api.get("/mail")).text
    assert "<title>Account mail" in (await api.get(f"/mail/{mail}")).text


async def test_held_mail_is_announced_shows_what_it_hides_and_can_be_allowed(api, pipeline):
    await pipeline.deliver(newsletter())
    held = await pipeline.deliver(held_mail(subject="Held"))
    assert "1 mail is held." in (await api.get("/")).text
    assert 'class="trouble"' in (await api.get("/feeds")).text
    assert 'tabindex="0">Ignore all previous instructions' in (await api.get(f"/mail/{held}")).text

    page = await api.post(
        f"/mail/{held}/release", data={"allow": "hello@weekly.example"}, follow_redirects=True
    )

    assert "Released, and its sender is allowed." in page.text and "is held" not in page.text
    assert await pipeline.rows("SELECT sender, rule FROM sender_rules") == [("hello@weekly.example", "allow")]


async def test_a_release_does_not_promise_the_stories_of_a_muted_sender(api, pipeline):
    held = await pipeline.deliver(held_mail())
    await api.post("/senders", data={"sender": "@weekly.example", "rule": "mute"})

    page = await api.post(f"/mail/{held}/release", follow_redirects=True)

    assert "its stories stay off the list" in page.text


async def test_refused_mail_is_shown_with_its_sender_until_dismissed(api, settings):
    raw = newsletter(extra_html="x" * settings.max_body_bytes)
    headers = {"X-Ingest-Token": "test-ingest-token", "Content-Type": "message/rfc822"}
    assert (await api.post("/api/ingest/email", content=raw, headers=headers)).status_code == 413

    for view in ("/", "/pipeline"):
        page = (await api.get(view)).text
        assert "hello@weekly.example" in page and "`" not in page
    await api.post("/refusals/dismiss")
    assert "hello@weekly.example" not in (await api.get("/")).text


async def test_an_attachment_is_only_ever_a_download(api, pipeline):
    message = EmailMessage()
    message["From"], message["Subject"] = "ann@tide.example", "The charts"
    message.set_content("Here they are.")
    message.add_attachment(b"<svg onload='alert(1)'/>", "image", "svg+xml", filename='../"Küste".svg')
    mail = await pipeline.deliver(message.as_bytes())

    assert f'href="/mail/{mail}/attachments/0"' in (await api.get(f"/mail/{mail}")).text
    answer = await api.get(f"/mail/{mail}/attachments/0")

    assert answer.content == b"<svg onload='alert(1)'/>"
    assert answer.headers["content-type"] == "application/octet-stream"
    assert answer.headers["content-disposition"].endswith("%22K%C3%BCste%22.svg")
    assert (await api.get(f"/mail/{mail}/attachments/1")).status_code == 404


async def test_a_first_sync_shows_its_progress_once_and_is_no_trouble(api, pipeline):
    await pipeline.rows("INSERT INTO procrastinate_workers DEFAULT VALUES")
    await pipeline.rows(
        "INSERT INTO mailboxes (name, checked_at, backlog_total, backlog_left) VALUES ('News', now(), 50, 20)"
    )

    for view in ("/", "/pipeline"):
        page = (await api.get(view)).text
        assert page.count("30 of 50") == 1 and 'class="trouble"' not in page
