"""Whom the page names as a mail's sender, and whom its buttons act on."""

import re

from tests.support.mails import newsletter

FORWARD = (
    b"From: Someone <Me@Forger.example>\r\nSubject: Fwd: Your account\r\n\r\n"
    b"From: Bank <news@bank.example>\r\nDate: Fri, 1 Jan 2027 09:00:00 +0000\r\n"
    b"Subject: Your account\r\nTo: me@forger.example\r\n\r\nSee https://forger.example/account\r\n"
)


async def test_a_forward_names_who_really_sent_it(api, pipeline):
    forward, direct = await pipeline.deliver(FORWARD), await pipeline.deliver(newsletter())

    mail = (await api.get(f"/api/newsletters/{forward}")).json()
    assert (mail["sender_address"], mail["forwarded_by"]) == ("news@bank.example", "me@forger.example")
    events = (await api.get("/api/events")).json()["items"]
    assert [event["data"]["forwarded_by"] for event in events] == ["[your address]", None]
    assert (
        "for the forwarder, <bdi>me@forger.example" in (await api.get(f"/mail/{forward}?view=original")).text
    )
    assert "according to <bdi>me@forger.example" in (await api.get(f"/mail/{forward}")).text
    assert "forwarder" not in (await api.get(f"/mail/{direct}?view=original")).text


async def test_allow_stays_with_the_established_address(api, library):
    for about in (
        {"sender": "news@old.example"},
        {"sender": "news@held.example", "verdict": "held"},
        {"sender": "news@claimed.example", "forwarded_by": "me@example.com"},
    ):
        await library.receive(list_id="weekly.example", **about)

    page = (await api.get("/publications/1")).text

    assert re.findall(r'name="sender" value="(.*)"', page) == ["news@old.example"]


async def test_allow_on_a_held_forward_is_for_the_forwarder(api, library):
    await library.receive(sender="news@bank.example", forwarded_by="me@forger.example", verdict="held")

    assert re.findall(r'name="allow" value="(.*)"', (await api.get("/pipeline")).text) == [
        "me@forger.example"
    ]
