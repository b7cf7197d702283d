import base64

import pytest

from inbound.intake.selection import Skip, reason_to_skip
from tests.support.mails import newsletter

LIST = "List-Unsubscribe: <https://weekly.example/leave>\n"


@pytest.mark.parametrize(
    ("headers", "reason"),
    [
        ("", Skip.PRIVATE),
        (LIST, None),
        ("list-id: <news.weekly.example>\n", None),
        ("Precedence: Bulk\n", None),
        ("Precedence: bulk\nAuto-Submitted: auto-replied\n", Skip.PRIVATE),
        ("X-Note: a\n List-Id: folded\n", Skip.PRIVATE),
        (LIST + "X-Gmail-Labels: Inbox,Category Updates,Opened\n", None),
        (LIST + 'X-Gmail-Labels: "Read, Sent, Done",Spam research,Work/Sent\n', None),
        (LIST + "X-Gmail-Labels: Unread,Spam\n", Skip.FOLDER),
        (LIST + "X-Gmail-Labels: Archived,\n Sent\n", Skip.FOLDER),
        (LIST + "X-Gmail-Labels: Geöffnet,Papierkorb\n", Skip.FOLDER),
        (LIST + "X-Gmail-Labels: Открытые,Корзина\n", Skip.FOLDER),
        (LIST + "X-Gmail-Labels: =?UTF-8?Q?Ouvert,Messages_envoy=C3=A9s?=\n", Skip.FOLDER),
        (LIST + "X-Gmail-Labels: =?UTF-8?B?44K044Of566x?=\n", Skip.FOLDER),
        (LIST + "X-Mozilla-Status: 0001\n", None),
        (LIST + "X-Mozilla-Status: 0009\n", Skip.FOLDER),
    ],
)
def test_headers_decide(headers, reason):
    raw = newsletter(headers=headers, extra_html="\nList-Id: <quoted.in.the.body>\n")
    assert reason_to_skip(raw, ["Inbox"]) is reason


LEAVE = '<p><a href="https://t.weekly.example/c/81f2">Unsubscribe</a></p>'


@pytest.mark.parametrize(
    "footer",
    [
        LEAVE,
        '<a href="https://t.example/1?"><span>Unsubscribe</span></a>',
        '<a href="https://weekly.example/unsubscribe?u=1"><img src="cid:x"></a>',
        '<p>If you no longer wish to receive this, <a href="https://t.example/1">click here</a>.</p>',
        "<p>Newsletter <a class=x href='https://t.example/1'><b>abbestellen</b></a></p>",
        '<a href="https://t.example/1">Se d&eacute;sabonner</a>',
        '<a href="https://t.example/1">配信停止</a>',
    ],
)
def test_an_unsubscribe_link_marks_a_newsletter(footer):
    assert reason_to_skip(newsletter(extra_html=footer)) is None


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Sow beans.\n\nTo unsubscribe, visit\nhttps://garden.example/u/1", None),
        ("How do I unsubscribe from the gym? Photos: https://photos.example/1", Skip.PRIVATE),
        ("Seen this?\n\n> Unsubscribe: https://garden.example/u/1", Skip.PRIVATE),
    ],
)
def test_a_link_in_encoded_plain_text(text, reason):
    head = b"From: ann@garden.example\nSubject: May\nContent-Transfer-Encoding: base64\n\n"
    assert reason_to_skip(head + base64.encodebytes(text.encode())) is reason


@pytest.mark.parametrize(
    "private",
    [
        {"subject": "Fwd: Issue 1"},
        {"subject": "=?utf-8?q?AW=3A_Gr=C3=BC=C3=9Fe?="},
        {"headers": "In-Reply-To: <1@weekly.example>\n"},
        {"headers": "User-Agent: Mozilla Thunderbird\n"},
        {"sender": "Ann <ann@gmail.com>"},
        {"extra_html": f'<blockquote type="cite">{LEAVE}</blockquote>'},
        {"extra_html": "<p>Remind me to unsubscribe</p><p><a href='https://photos.example/1'>Photos</a></p>"},
    ],
)
def test_a_person_who_passes_on_such_a_link_stays_private(private):
    assert reason_to_skip(newsletter(**{"extra_html": LEAVE} | private)) is Skip.PRIVATE
