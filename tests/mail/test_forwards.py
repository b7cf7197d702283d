from datetime import UTC, datetime
from email.message import EmailMessage

import pytest

from inbound.mail.forwards.dates import written_date
from inbound.mail.model import Address
from inbound.mail.parse import parse_mail

STORY = '<h2><a href="https://example.org/beans">Beans</a></h2>'
NOTE = '<div>Look at this.<br><a href="https://example.net/me">My site</a></div>'
PUBLISHER = Address("Garden Notes", "notes@example.org")
SENT = datetime(2026, 12, 15, 9, 30, tzinfo=UTC)

GMAIL = """
<div class="gmail_quote"><div class="gmail_attr">---------- Forwarded message ---------<br>From:
<strong>Garden Notes</strong> <span>&lt;<a
href="mailto:notes@example.org">notes@example.org</a>&gt;</span><br> Date: Tue, Dec 15, 2026 at
9:30\u202fAM<br>Subject: Seeds<br>To: &lt;friend@example.net&gt;<br></div><br>
"""
OUTLOOK = """
<hr><div id="divRplyFwdMsg"><font><b>Von:</b> Garden Notes &lt;notes@example.org&gt;<br>
<b>Gesendet:</b> Dienstag, 15. Dezember 2026 09:30<br><b>An:</b> Friend<br><b>Betreff:</b>
Seeds</font></div>
"""
OLD_OUTLOOK = """
<p><b>From:</b> bounce@example.com [mailto:bounce@example.com] <b>On Behalf Of </b>Garden Notes
[mailto:notes@example.org]<br><b>Sent:</b> Tuesday, December 15, 2026 9:30 AM<br><b>Subject:</b>
Seeds</p>
"""
APPLE = """
<blockquote type="cite"><div>Début du message réexpédié :</div><br><div><b>De: </b>Garden Notes
&lt;notes@example.org&gt;<br></div><div><b>Objet&nbsp;: </b><b>Seeds</b><br></div><div><b>Date: </b>15
décembre 2026 à 10:30:00 UTC+1<br></div><div><b>À: </b>friend@example.net<br></div><br>
"""
THUNDERBIRD = """
<table><tr><th>Subject: </th><td>Seeds</td></tr><tr><th>Date: </th><td>Tue, 15 Dec 2026 10:30:00
+0100</td></tr><tr><th>From: </th><td>Garden Notes &lt;notes@example.org&gt;</td></tr></table>
"""
CHINESE = """
<div>发件人： Garden Notes &lt;notes@example.org&gt;<br>Date: 2026年12月15日周二 09:30<br>
主题：Seeds<br></div>
"""


def message(subject, *, text=None, html=None, sender="Friend <friend@example.net>"):
    mail = EmailMessage()
    mail["From"], mail["To"], mail["Subject"] = sender, "reader@example.net", subject
    mail["Date"] = "Wed, 16 Dec 2026 12:00:00 +0000"
    mail.set_content(html or text, subtype="html" if html else "plain")
    return mail


def newsletter():
    mail = message("Seeds", html=STORY, sender="Garden Notes <notes@example.org>")
    mail.replace_header("Date", SENT)
    mail.replace_header("To", "friend@example.net")
    mail["List-Id"] = "<notes.example.org>"
    return mail


def assert_from_publisher(mail):
    assert (mail.forwarded, mail.sender, mail.subject, mail.date) == (True, PUBLISHER, "Seeds", SENT)
    assert mail.recipient == "reader@example.net"


@pytest.mark.parametrize(
    ("subject", "header"),
    [
        ("Fwd: Seeds", GMAIL),
        ("You will like this", GMAIL),
        ("WG: Seeds", OUTLOOK),
        ("FW: Seeds", OLD_OUTLOOK),
        ("TR : Seeds", APPLE),
        ("[Fwd: Seeds]", THUNDERBIRD),
        ("转发：Seeds", CHINESE),
        ("Fwd: Fwd: Seeds", GMAIL.replace("notes@", "aunt@").replace("Seeds", "Fwd: Seeds") + GMAIL),
    ],
    ids=["gmail", "new subject", "outlook", "old outlook", "apple", "thunderbird", "chinese", "twice"],
)
def test_inline_html(subject, header):
    html = f"<html><head><style>p {{}}</style></head><body>{NOTE}{header}{STORY}</body></html>"
    mail = parse_mail(bytes(message(subject, html=html)))
    assert_from_publisher(mail)
    assert STORY in mail.html
    assert "<style>" in mail.html
    assert "example.net" not in mail.html


@pytest.mark.parametrize("quote", ["", "> "])
def test_inline_text(quote):
    lines = [
        "From: Garden Notes <",
        "notes@example.org>",
        "Subject: Seeds",
        "Date: 15 December 2026 at 09:30:00 GMT",
        "",
        "Beans",
        "https://example.org/beans",
    ]
    text = "Look.\n\nBegin forwarded message:\n\n" + "".join(f"{quote}{line}\n" for line in lines)
    mail = parse_mail(bytes(message("Fwd: Seeds", text=text)).replace(b"\n", b"\r\n"))
    assert_from_publisher(mail)
    assert mail.text.splitlines() == ["Beans", "https://example.org/beans"]


def test_a_subject_wrapped_on_the_last_line_is_whole():
    text = "From: notes@example.org\nSubject: Seeds for\nspring\n\nBeans"
    assert parse_mail(bytes(message("Fwd: Seeds for spring", text=text))).subject == "Seeds for spring"


@pytest.mark.parametrize("subject", ["Fwd: Seeds", "You will like this"])
@pytest.mark.parametrize("as_file", [False, True])
def test_attached(subject, as_file):
    cover = message(subject, text="See the attachment.")
    if as_file:
        cover.add_attachment(bytes(newsletter()), "application", "octet-stream", filename="Seeds.eml")
    else:
        cover.add_attachment(newsletter())
    mail = parse_mail(bytes(cover))
    assert_from_publisher(mail)
    assert (mail.list_id, mail.html.strip()) == ("notes.example.org", STORY)


def test_a_newsletter_with_a_message_attached_stays_itself():
    own = message("Roots", html=NOTE)
    own.add_attachment(newsletter())
    mail = parse_mail(bytes(own))
    assert (mail.forwarded, mail.subject, mail.html.strip()) == (False, "Roots", NOTE)


@pytest.mark.parametrize(("subject", "html"), [("Re: Seeds", NOTE + OUTLOOK + STORY), ("Fwd: Seeds", STORY)])
def test_a_reply_or_a_mere_prefix_is_no_forward(subject, html):
    mail = parse_mail(bytes(message(subject, html=html)))
    assert (mail.forwarded, mail.sender.address, mail.html.strip()) == (False, "friend@example.net", html)


@pytest.mark.parametrize(
    "written",
    [
        "Di., 15. Dez. 2026 um 09:30 Uhr",
        "mar, 15 dic 2026 a las 9:30",
        "15.12.2026, 10:30 MEZ",
        "December 15, 2026 at 4:30:00 AM EST",
        "Dec 15, 2026, 3:00 PM GMT+5:30",
        "вт, 15 дек. 2026 г. в 09:30",
        "2026년 12월 15일 (화) 오전 9:30",
        "2026-12-15 09:30",
        "Tue, 15 Dec 2026 at 09:30",
        "Tuesday, December 15 2026 at 12:30 PM +0300",
    ],
)
def test_written_dates(written):
    assert written_date(written) == SENT


@pytest.mark.parametrize("written", ["", "01/02/2026 09:30", "yesterday at 9:30", "45.13.2026 09:30"])
def test_unclear_dates(written):
    assert written_date(written) is None


@pytest.mark.parametrize(
    "quoted",
    [
        "Feladó: Garden Notes <notes@example.org>\nTárgy: Seeds\nDátum: 2026. december 15. 10:30:00 CET",
        "Người gửi: Garden Notes <notes@example.org>\nNgày: 2026-12-15 09:30\nChủ đề: Seeds\nTới: a@b.net",
        '--- Forwarded Message --- From: Garden Notes <notes@example.org>To: "a@example.net" <a@example.net>'
        "Sent: Tuesday, December 15, 2026, 09:30:00 AM GMTSubject: Seeds",
        'On 15/12/2026 09:30, "Garden Notes" <notes@example.org> wrote:',
        'Am 15.12.2026, 09:30 schrieb "Garden Notes" <notes@example.org>:',
        "On Tue, Dec 15, 2026 at 9:30 AM Garden Notes <notes@example.org>\nwrote:",
    ],
)
def test_other_languages_and_forms(quoted):
    mail = parse_mail(bytes(message("Fw: Seeds", text=f"Look.\n\n{quoted}\n\nBeans")))
    assert_from_publisher(mail)
    assert mail.text == "Beans\n"


def test_every_attached_newsletter_is_read_and_none_is_named_for_all():
    cover = message("Fwd: two", text="Both are good.")
    cover.add_attachment(newsletter())
    cover.add_attachment(message("Roots", text="Carrots https://example.org/carrots"))
    mail = parse_mail(bytes(cover))
    assert (mail.subject, mail.sender.address, mail.list_id) == ("Fwd: two", "friend@example.net", None)
    assert STORY in mail.html
    assert '<a href="https://example.org/carrots">' in mail.html


@pytest.mark.parametrize("label", [b"", b"Content-Type: message/rfc822\n"])
def test_a_digest_is_its_posts_under_its_own_header(label):
    posts = b"".join(
        b"--d\n%b\nFrom: a@example.net\nSubject: Post %d\n\nText %d\n" % (label, n, n) for n in (1, 2)
    )
    mail = parse_mail(
        b"From: list@example.org\nContent-Type: multipart/digest; boundary=d\n\n" + posts + b"--d--"
    )
    assert (mail.sender.address, mail.forwarded) == ("list@example.org", False)
    assert [line for line in mail.text.splitlines() if line.strip("-")] == [
        "### Post 1", "Text 1", "### Post 2", "Text 2",
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("header", "name"),
    [
        ("From: a@simplelogin.co\nX-SimpleLogin-Original-From: Notes <notes@example.org>", "Notes"),
        ('From: "Notes - notes at example.org" <qz@simplelogin.co>', "Notes"),
        ('From: "Notes - notes(a)example.org" <qz@alias.example>\nX-SimpleLogin-Type: Forward', "Notes"),
        ("From: \"Notes 'notes at example.org'\" <me+notes=example.org@me.anonaddy.com>", "Notes"),
        ("From: Notes <me@alias.example>\nX-AnonAddy-Original-Sender: notes@example.org", "Notes"),
        ('From: "notes@example.org [via Relay]" <k3@mozmail.com>', None),
        ('From: "Notes <notes@example.org> [via Relay]" <k3@mozmail.com>', "Notes"),
        ("From: Notes <notes_at_example.org_me@duck.com>", "Notes"),
        ("From: Notes <notes_at_example_org_k4m2x9q7ab_9c1d22e0@icloud.com>", "Notes"),
        ("From: Notes <x@icloud.com>\nX-ICLOUD-HME: p=me@icloud.com; d=; r=to; s=notes@example.org", "Notes"),
    ],
)
def test_an_alias_service_names_a_sender_for_whom_nothing_vouches(header, name):
    mail = parse_mail(f"{header}\n\nBeans".encode())
    assert (mail.sender, mail.forwarded) == (Address(name, "notes@example.org"), True)


def test_an_address_in_an_ordinary_name_is_only_a_name():
    mail = parse_mail(b'From: "notes at example.org" <other@example.net>\n\nBeans')
    assert (mail.sender.address, mail.forwarded) == ("other@example.net", False)
