"""Each provider's request as its manual describes it."""

import json
from urllib.parse import urlencode

import pytest

from inbound.intake.refusals import refusal_problems
from inbound.library.originals import original_of_intake
from tests.support.mails import newsletter

MAIL = b"From: a@weekly.example\r\nContent-Type: text/plain; charset=iso-8859-1\r\n\r\nCaf\xe9 1+1=100%\r\n"
SENDER, RECIPIENT = "bounce@weekly.example", "reader@example.com"
CREDENTIALS = ("inbound", "test-ingest-token")


def multipart(fields):
    return {"files": {name: (None, value) for name, value in fields.items() if value is not None}}


def mailgun(raw):
    return "mailgun/mime", multipart({"sender": SENDER, "recipient": RECIPIENT, "body-mime": raw})


def mailgun_urlencoded(raw):
    fields = {"sender": SENDER, "recipient": RECIPIENT} | ({} if raw is None else {"body-mime": raw})
    headers = {"Content-Type": "application/x-www-form-urlencoded"}
    return "mailgun/mime", {"content": urlencode(fields), "headers": headers}


def sendgrid(raw):
    envelope = json.dumps({"to": [RECIPIENT], "from": SENDER})
    return "sendgrid", multipart({"envelope": envelope, "sender_ip": "192.0.2.10", "email": raw})


def postmark(raw, charset="latin-1"):
    document = {"OriginalRecipient": RECIPIENT, "Headers": [{"Name": "Return-Path", "Value": f"<{SENDER}>"}]}
    return "postmark", {"json": document | ({} if raw is None else {"RawEmail": raw.decode(charset)})}


each_provider = pytest.mark.parametrize("provider", [mailgun, mailgun_urlencoded, sendgrid, postmark])


@pytest.fixture
def settings(settings):
    return settings.model_copy(update={"rate_limit": "3/hour", "max_body_bytes": 300_000})


@pytest.fixture
def post(client):
    async def send(request, auth=CREDENTIALS):
        return await client.post(f"/api/ingest/{request[0]}", auth=auth, **request[1])

    return send


async def stored(pipeline):
    async with pipeline.pool.connection() as connection:
        return await original_of_intake(connection, 1, 10**6)


@each_provider
async def test_a_message_of_the_largest_size_is_stored_byte_for_byte(post, pipeline, provider):
    raw = MAIL.ljust(300_000, b"\xfc")
    first, second = await post(provider(raw)), await post(provider(raw))
    assert (first.status_code, first.json()) == (200, {"duplicate": False, "id": 1})
    assert (second.status_code, second.json()) == (200, {"duplicate": True})
    assert await stored(pipeline) == raw
    envelope = await pipeline.row("SELECT envelope_sender, envelope_recipient, client_ip FROM inbound_intake")
    assert envelope == (SENDER, RECIPIENT, "192.0.2.10" if provider is sendgrid else None)


async def test_postmarks_text_goes_back_to_utf_8_too(post, pipeline):
    await post(postmark(raw := newsletter("Grüße 🌱"), "utf-8"))
    assert await stored(pipeline) == raw


async def test_postmarks_attachments_are_dropped_but_not_their_likeness_in_the_message(post, pipeline):
    raw = b'Subject: JSON\n\n{"Content": "aGk="}'
    await post(("postmark", {"json": {"Attachments": [{"Content": "aGk="}], "RawEmail": raw.decode()}}))
    assert await stored(pipeline) == raw


async def test_bytes_that_postmark_leaves_undecoded_stay(post, pipeline):
    body = b'{"RawEmail": "Subject: a\\n\\nCaf\xe9"}'
    await post(("postmark", {"content": body, "headers": {"Content-Type": "application/json"}}))
    assert await stored(pipeline) == b"Subject: a\n\nCaf\xe9"


async def test_a_message_may_come_as_a_file(post, pipeline):
    await post(("sendgrid", {"files": {"email": ("message.eml", MAIL)}, "data": {"envelope": "garbled"}}))
    assert await stored(pipeline) == MAIL


@pytest.mark.parametrize(
    ("provider", "statuses"),
    [
        (mailgun, [406, 406, 406, 400, 429]),
        (sendgrid, [413, 413, 400, 400, 503]),
        (postmark, [403, 403, 403, 400, 429]),
    ],
)
async def test_each_refusal_has_the_status_that_makes_the_provider_stop_or_retry(
    post, pipeline, provider, statuses
):
    requests = (b"x" * 2_000_000, MAIL.ljust(300_001), b"", None, MAIL)
    assert [(await post(provider(raw))).status_code for raw in requests] == statuses
    async with pipeline.pool.connection() as connection:
        too_large, over_the_rate, not_raw = await refusal_problems(connection)
    assert "a@weekly.example, an unknown sender was refused as too large" in too_large
    assert "a@weekly.example was refused as over the rate limit" in over_the_rate
    assert "raw MIME" in not_raw


@each_provider
async def test_only_an_ingest_token_is_let_in(post, pipeline, settings, provider):
    for auth in (None, ("test-ingest-token", ""), ("inbound", settings.api_token)):
        response = await post(provider(MAIL.ljust(400_000)), auth)
        assert (response.status_code, response.headers["www-authenticate"][:5]) == (401, "Basic")
    assert await pipeline.count("inbound_intake") == await pipeline.count("refusals") == 0


async def test_a_database_failure_is_retried_by_all(post, pipeline):
    async with pipeline.failing_after("INSERT ON inbound_intake", sqlstate="53100"):
        assert [(await post(each(MAIL))).status_code for each in (mailgun, sendgrid, postmark)] == [503] * 3


async def test_a_malformed_request_is_no_server_error(post):
    for path, content_type, body, status in (
        ("postmark", "application/json", b"[" * 100_000, 400),
        ("postmark", "application/json", b"[]", 400),
        ("postmark", "application/json", b'{"RawEmail": 7, "Headers": [1]}', 400),
        ("sendgrid", "multipart/form-data", b"x", 400),
        ("sendgrid", "multipart/form-data; boundary=b", b"--b\r\nno header\r\n", 400),
        (
            "sendgrid",
            "multipart/form-data; boundary=b",
            b'--b\r\nContent-Disposition: form-data; name="email"\r\n\r\nSubject: Cut',
            400,
        ),
        ("mailgun/mime", "message/rfc822", MAIL, 415),
    ):
        response = await post((path, {"content": body, "headers": {"Content-Type": content_type}}))
        assert response.status_code == status, body[:50]


async def test_a_mailgun_url_without_mime_is_told_what_it_lacks(post):
    response = await post(("mailgun", multipart({"sender": SENDER, "body-plain": "Hello"})))
    assert response.status_code == 400
    assert "ends in /mime" in response.json()["detail"]
