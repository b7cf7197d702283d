import pytest

from inbound.intake.fingerprint import fingerprint
from tests.support.mails import newsletter

MAIL = newsletter(headers="Message-ID: <1@weekly.example>\n", extra_html="\nFrom here on, a footer.\n")
AS_PIPED = MAIL.replace(b"\r\n", b"\n")


@pytest.mark.parametrize(
    "copy",
    [
        AS_PIPED,
        AS_PIPED + b"\n",
        MAIL.replace(b"\r\n", b"\r"),
        b"\xef\xbb\xbf" + MAIL,
        b"From bounce@weekly.example Fri Jan  1 09:00:07 2027\nDelivered-To: me@example.com\n" + AS_PIPED,
        b"From MAILER-DAEMON\n" + AS_PIPED,
        b"Received: from a.example\r\n\tby b.example; Fri, 1 Jan 2027\r\n" + MAIL,
        MAIL.replace(b"Subject: Issue 1", b"SUBJECT:  Issue\r\n 1"),
        b"To: reader@example.com\r\n" + MAIL.replace(b"To: reader@example.com\r\n", b""),
        MAIL.replace(b"\nFrom here", b"\n>From here"),
    ],
)
def test_transit_does_not_change_the_fingerprint(copy):
    assert fingerprint(copy) == fingerprint(MAIL)


@pytest.mark.parametrize(
    "part", [b"hello@weekly", b"reader@", b"Issue 1", b"09:00:00", b"<1@weekly", b"a footer"]
)
def test_each_identifying_header_and_the_body_count(part):
    assert fingerprint(MAIL.replace(part, part + b"x")) != fingerprint(MAIL)


@pytest.mark.parametrize(
    "shape",
    [
        b"just a line %b",
        b"Note: %b",
        b"Note: %b\n\nthe same body",
        b"From the desk of %b\n\nthe same body",
        b"Subject: same\nno blank line before %b",
        b"Subject: same\nbroken header\nDate: %b\n\nthe same body",
    ],
)
def test_malformed_messages_that_differ_stay_apart(shape):
    assert len({fingerprint(shape % b"one"), fingerprint(shape % b"two"), None}) == 3


@pytest.mark.parametrize("raw", [b"", b" \r\n\r\n", b"From a@example.com Fri Jan  1 09:00:07 2027\n\n"])
def test_nothing_has_no_fingerprint(raw):
    assert fingerprint(raw) is None
