import base64
import quopri
import subprocess
import sys
from dataclasses import astuple
from datetime import UTC, datetime
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inbound.errors import PermanentFailure
from inbound.mail import mime
from inbound.mail.headers import MAX_HEADER_BYTES
from inbound.mail.mime import MAX_NESTING, MAX_PARTS
from inbound.mail.model import Address, Mail
from inbound.mail.parse import attachments, parse_mail

HEADER = b"From: Garden Notes <Notes@Example.org>\nSubject: Seeds\n"
HTML = b"Content-Type: text/html\n\n<p>Sow now</p>"
TEXT = b"Content-Type: text/plain\n\nSow now"
ENCODERS = {"8bit": bytes, "Base64": base64.encodebytes, "QUOTED-PRINTABLE": quopri.encodestring}


def multipart(subtype, *parts, boundary=b"b"):
    body = b"".join(b"--%s\n%s\n" % (boundary, part) for part in parts)
    return b'Content-Type: multipart/%s; boundary="%s"\n\n%s--%s--\n' % (subtype, boundary, body, boundary)


def attachment(media_type, body, more=b""):
    return b"Content-Type: %s\nContent-Disposition: attachment\n%s\n%s" % (media_type, more, body)


BOTH = multipart(b"alternative", TEXT, HTML, boundary=b"=_alt")
CLEAN = HEADER + BOTH


def test_reads_every_field():
    mail = parse_mail(
        b"To: Reader <READER@example.net>, other@example.net\nDate: Tue, 15 Dec 2026 09:30:00 +0100\n"
        b"List-Id: Garden <Notes.Example.org>\n"
        b"List-Unsubscribe: <mailto:leave@example.org>,\n <https://example.org/u?a=1,2>, <javascript:x>\n"
        + CLEAN
    )
    assert mail == Mail(
        subject="Seeds",
        sender=Address("Garden Notes", "notes@example.org"),
        recipient="reader@example.net",
        date=datetime(2026, 12, 15, 8, 30, tzinfo=UTC),
        list_id="notes.example.org",
        list_unsubscribe=("mailto:leave@example.org", "https://example.org/u?a=1,2"),
        html="<p>Sow now</p>",
        text="Sow now",
        list_name="Garden",
        list_pages=("mailto:leave@example.org", "https://example.org/u?a=1,2"),
        bulk=True,
        reader_addresses=("reader@example.net",),
    )


FORMS = {
    "crlf": CLEAN.replace(b"\n", b"\r\n"),
    "byte-order mark": b"\xef\xbb\xbf" + CLEAN,
    "cr": CLEAN.replace(b"\n", b"\r"),
    "cr under a line of a relay": b"Received: by relay\r\n" + CLEAN.replace(b"\n", b"\r") + b"\r\n",
    "mbox line": b"From notes@example.org Tue Dec 15 09:30:00 2026\n" + CLEAN,
    "blank lines first": b"\r\n\n" + CLEAN,
    "unquoted boundary": CLEAN.replace(b'"=_alt"', b"=_alt"),
    "blanks after boundary": CLEAN.replace(b"--=_alt\n", b"--=_alt \t\n"),
    "odd boundary": CLEAN.replace(b"=_alt", b"=?a b\xe9\\?="),
    "no closing boundary": CLEAN.replace(b"\n--=_alt--\n", b""),
    "upper case": CLEAN.replace(b"Content-Type: text/html", b"CONTENT-TYPE : TEXT/HTML"),
    "stray header line": CLEAN.replace(b"Subject", b"not a field\nSubject"),
    "nul": CLEAN.replace(b"Sow", b"S\0ow").replace(b"Seeds", b"See\0ds"),
    "unknown charset": CLEAN.replace(b"text/html", b"text/html; charset=x-\xffmartian"),
    "preamble and epilogue": CLEAN.replace(b"\n\n--", b"\n\nThis is MIME.\n--", 1) + b"--=_alt\n\nLeft over",
    "related": HEADER + multipart(b"alternative", TEXT, multipart(b"related", HTML, boundary=b"r")),
    "empty alternative": HEADER + multipart(b"alternative", TEXT, HTML, b"Content-Type: text/html\n\n \n"),
    "boundary used twice": HEADER + multipart(b"mixed", multipart(b"related", TEXT), HTML),
    "part with no header": HEADER + multipart(b"alternative", b"\nSow now", HTML),
    "html attachment": HEADER + multipart(b"mixed", attachment(b"text/html", b"<p>Other</p>"), BOTH),
    "inner part not closed": HEADER
    + multipart(b"mixed", BOTH.replace(b"\n--=_alt--\n", b""), attachment(b"text/html", b"<p>Other</p>")),
    "broken attachment": HEADER
    + multipart(b"mixed", BOTH, attachment(b"image/png", b"\xff!", b"Content-Transfer-Encoding: base64\n")),
    "partial message": HEADER + multipart(b"mixed", BOTH, attachment(b"message/partial", b"Subject: Half")),
    "multipart with no parts": HEADER
    + multipart(b"mixed", attachment(b"multipart/mixed; boundary=x", b"?"), BOTH),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_form_gives_the_same_as_the_clean_mail(form):
    assert parse_mail(FORMS[form]) == parse_mail(CLEAN)


@pytest.mark.parametrize("encoding", ENCODERS)
@pytest.mark.parametrize(
    ("label", "codec", "words"),
    [
        ("utf-8", "utf-8-sig", "Crème 東京 🍮"),
        ("us-ascii", "utf-8", "Crème"),
        ("iso-8859-1", "cp1252", "“Crème” – 5 €"),
        ("GB2312", "gb18030", "花园 喆 𠀀"),
        ("shift_jis", "cp932", "庭 ①"),
        ("iso-2022-jp", "iso2022_jp", "庭の話"),
        ("ks_c_5601-1987", "cp949", "정원 똠"),
        ("koi8-r", "koi8-r", "Огород"),
    ],
)
def test_a_part_is_decoded_by_its_label(label, codec, words, encoding):
    header = f"Content-Type: text/html; charset={label}\nContent-Transfer-Encoding: {encoding}\n\n"
    part = header.encode() + ENCODERS[encoding](words.encode(codec))
    assert parse_mail(HEADER + multipart(b"alternative", TEXT, part)).html == words


@pytest.mark.parametrize(
    ("field", "subject"),
    [
        (b"=?utf-8?B?Q3LD?=\n =?utf-8?B?qG1l?=", "Crème"),
        (b"=?iso-8859-1?Q?Cr=E8me_?= =?koi8-r?B?08HE?= now", "Crème сад now"),
        ("Crème =?utf-8*fr?Q?br=C3=BBl=C3=A9e?=".encode(), "Crème brûlée"),
        (b"=?x-martian?Q?Seeds?=", "Seeds"),
        (b"=?utf-8?B?A?= Seeds", "=?utf-8?B?A?= Seeds"),
        (b"=?utf-8?Q?a=0D=0Ab=00=1B?=", "a b"),
        (b"", None),
    ],
)
def test_subject(field, subject):
    assert parse_mail(b"Subject: " + field + b"\n\nHello").subject == subject


@pytest.mark.parametrize(
    ("field", "name"),
    [
        (b"a@example.org", None),
        (b"a@example.org (Ann)", "Ann"),
        (b"Lee, Ann <a@example.org>", "Lee, Ann"),
        (b'"Ann \\"A\\" Lee" <a@example.org>', 'Ann "A" Lee'),
        (b'"<b@example.net>" <a@example.org>', "<b@example.net>"),
        (b"=?utf-8?Q?=3Cb=40example.net=3E?= <a@example.org>", "<b@example.net>"),
        (b"=?utf-8?Q?Ann_=3Ca=40example.org=3E?=", "Ann"),
        ("Zoë <a@example.org>".encode(), "Zoë"),
    ],
)
def test_sender(field, name):
    assert parse_mail(b"From: " + field + b"\n\nHello").sender == Address(name, "a@example.org")


@pytest.mark.parametrize(
    "date",
    [
        "soon",
        "1 Jan 1970 00:00 +0000",
        "31 Dec 9999 23:59 -1200",
        "31 Feb 2026 09:00",
        "1 Jan 2026 09:00 +9999",
    ],
)
def test_an_absurd_date_costs_only_the_date(date):
    assert parse_mail(f"Date: {date}\n".encode() + CLEAN) == parse_mail(CLEAN)


def test_what_cannot_be_read_as_mime_is_text():
    assert parse_mail(b"") == Mail()
    assert parse_mail(b"https://example.org/a\n\nHello") == Mail(text="https://example.org/a\n\nHello")
    assert parse_mail(HEADER + b"Content-Type: multipart/mixed; boundary=x\n\nHello").text == "Hello"


def test_base64_cut_short_keeps_what_came():
    assert parse_mail(b"Content-Transfer-Encoding: base64\n\nU293IG5vd").text == "Sow no"


def test_a_body_split_around_a_picture_is_joined():
    mail = parse_mail(HEADER + multipart(b"mixed", HTML, b"Content-Type: image/png\n\nPNG", HTML))
    assert mail.html == "<p>Sow now</p>\n<p>Sow now</p>"


def test_an_attachment_is_the_body_when_there_is_no_other():
    assert (
        parse_mail(HEADER + multipart(b"mixed", attachment(b"text/html", b"<p>Sow</p>"))).html == "<p>Sow</p>"
    )


def test_text_has_one_kind_of_line_end():
    assert parse_mail(HEADER + b"\none\r\ntwo\rthree\n").text == "one\ntwo\nthree\n"


def test_flowed_text_is_joined():
    raw = b"Content-Type: text/plain; format=flowed; delsp=yes\n\nhttps://example.org/a- \nb \n\nNext"
    assert parse_mail(raw).text == "https://example.org/a-b \n\nNext"


def nested(depth):
    part = HTML
    for level in range(depth):
        part = multipart(b"mixed", part, boundary=b"level%d" % level)
    return part


@pytest.mark.parametrize(
    ("build", "limit", "name"),
    [
        (lambda count: multipart(b"mixed", *[HTML] * count), MAX_PARTS, "MIME parts"),
        (nested, MAX_NESTING, "MIME nesting"),
        (
            lambda size: b"X: ".ljust(size - len(b"\nContent-Type: text/html\n\n"), b"x") + b"\n" + HTML,
            MAX_HEADER_BYTES,
            "header size",
        ),
    ],
)
def test_a_limit_is_exact_and_named(build, limit, name):
    assert "Sow now" in parse_mail(build(limit)).html
    with pytest.raises(PermanentFailure, match=name):
        parse_mail(build(limit + 1))


def test_importing_is_silent_and_leaves_flankers_address_parser_alone():
    check = "import sys, inbound.mail.parse; assert 'ply' not in sys.modules"
    result = subprocess.run([sys.executable, "-W", "error", "-c", check], capture_output=True, check=True)
    assert result.stdout + result.stderr == b""


@settings(derandomize=True, deadline=None, max_examples=200)
@given(
    st.lists(
        st.sampled_from(
            [
                *["\n", "\r\n", "\n\n", "\r", " ", "-", "c", "\n--b\n", "\n--b--\n", "\n--false\n"],
                *["Content-Type: a/b\n", "content-type: message/rfc822\n"],
                "Content-Type: multipart/mixed; boundary=b\n",
            ]
        )
    ).map("".join)
)
def test_flanker_keeps_the_same_tokens_when_it_looks_only_at_line_starts_outside_bodies(message):
    def kept():
        tokens = mime.scanner.tokenize(mime._repaired(message.encode()).decode())
        return [(str(token), getattr(token, "start", None)) for token in tokens]

    quick = kept()
    with patch.object(mime.scanner, "_RE_TOKENIZER", mime.TOKEN):
        assert quick == kept()


def test_flanker_is_given_the_whole_message_and_its_answer_counts(monkeypatch):
    given, find_tokens = [], mime.scanner._RE_TOKENIZER.finditer
    monkeypatch.setattr(mime.scanner._RE_TOKENIZER, "finditer", lambda m: given.append(m) or find_tokens(m))
    assert parse_mail(CLEAN).html == "<p>Sow now</p>"
    assert len(given[0]) == len(CLEAN)
    monkeypatch.setattr(mime, "from_string", lambda message: 1 / 0)
    assert parse_mail(CLEAN).html is None


PIECES = st.sampled_from(
    [
        *[b"\n", b"\r\n", b"\n\n", b"\n--b\n", b"\n--b--\n", b"\n--=_alt\n", b'"', b";", b"<", b"@"],
        *[b"\0", b"\xed\xa0\x80", b"\xff\xfe", b"=?utf-16?B?ANg=?=", b"=?\xff?Q?a?="],
        b"\nSubject: Fwd: ",
        b"\nFrom: ",
        b"\nDate: ",
        b"\nDate: 1 Jan 2026 9:00 ",
        b"\nContent-Type: message/rfc822\n",
        b"\nContent-Type: multipart/mixed; boundary=b",
        b"\nContent-Type: text/html; charset=",
        b"\nContent-Transfer-Encoding: base64\n",
    ]
)


@settings(derandomize=True, deadline=None, max_examples=500)
@given(st.sampled_from(list(FORMS.values())), st.lists(st.tuples(st.integers(0, 400), PIECES | st.binary())))
def test_any_damage_gives_a_mail_that_postgresql_can_store(raw, insertions):
    for place, piece in insertions:
        raw = raw[:place] + piece + raw[place:]
    for value in astuple(parse_mail(raw)):
        for item in value if isinstance(value, tuple) else [value]:
            assert b"\0" not in str(item).encode()


@pytest.mark.parametrize(
    ("header", "publication"),
    [
        (b"From: Ann from Tide Notes <a@example.org>", "Tide Notes"),
        (b"From: Notes from the Shed <a@example.org>", "Notes from the Shed"),
        (b"From: Ann <a@example.org>\nList-Id: Shed Talk <talk.example.org>", "Shed Talk"),
        (
            b"From: Ann <a@example.org>\nList-Id: <talk.example.org>\nList-Post: <mailto:t@example.org>",
            "talk.example.org",
        ),
        (b"From: Tides <a@example.org>\nList-Id: 0a1b2c3d4e5f60718mc list <1.list-id.example>", "Tides"),
    ],
)
def test_publication(header, publication):
    assert parse_mail(header + b"\n\nHello").publication == publication


def test_attachments_come_exactly_as_sent():
    inner = b"Content-Type: multipart/mixed; boundary==x\n\n--=x  \n\nHalf\n--=x--"
    raw = (
        HEADER
        + b"List-Id: <notes.example.org>\n"
        + multipart(
            b"mixed",
            BOTH,
            attachment(
                b"application/pdf; name*=utf-8''cr%C3%A8me.pdf",
                b"JVBERg==",
                b"Content-Transfer-Encoding: base64\n",
            ),
            b"Content-Type: image/png\nContent-ID: <logo>\n\n\x89PNG",
            attachment(b"message/rfc822", inner),
        )
    )
    assert [astuple(found) for found in attachments(raw)] == [
        ("crème.pdf", "application/pdf", b"%PDF", ""),
        (None, "image/png", b"\x89PNG", "logo"),
        (None, "message/rfc822", inner, ""),
    ]
