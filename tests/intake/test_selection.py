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
