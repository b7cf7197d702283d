import pytest

from inbound.errors import PermanentFailure
from inbound.mail.body.limits import MAX_CHARACTERS, MAX_DEPTH, MAX_LINES, MAX_LINKS, MAX_TAGS
from inbound.mail.body.read import read_document
from inbound.mail.model import Mail
from inbound.settings import Settings

pytestmark = pytest.mark.parametrize("parser", ["html5lib", "lexbor"])

UNCLOSED = "".join(f"<b id={n}>" for n in range(500))
PAST = {
    "size": (lambda: Mail(html="a" * (MAX_CHARACTERS + 1)), "37,000,000 characters"),
    "text size": (lambda: Mail(text="a" * (MAX_CHARACTERS + 1)), "37,000,000 characters"),
    "tags": (lambda: Mail(html="<br>" * (MAX_TAGS + 1)), "200,000 HTML tags"),
    "lines": (lambda: Mail(text="a\n" * (MAX_LINES + 1)), "lines"),
    "links": (lambda: Mail(html='<a href="x">a</a>' * (MAX_LINKS + 1)), "10,000 links"),
    "text links": (lambda: Mail(text="https://a.example\n" * (MAX_LINKS + 1)), "10,000 links"),
    "just too deep": (lambda: Mail(html="<div>" * MAX_DEPTH + "a"), "1,000 levels of HTML nesting"),
    "far too deep": (lambda: Mail(html="<div>" * 100_000), "nesting"),
    "tables": (lambda: Mail(html="<table><td>" * 50_000), "nesting"),
    "lists": (lambda: Mail(html="<ul><li>" * 50_000), "nesting"),
    "end tags that close nothing": (lambda: Mail(html="<span><div></span>" * 50_000), "nesting"),
    "cells outside a table": (lambda: Mail(html="<td><div>" * 50_000), "nesting"),
    "end tags in raw text": (lambda: Mail(html="<div><style></div></style>" * 40_000), "nesting"),
    "formatting that reopens": (
        lambda: Mail(html="".join(f"<p><b id={n}>a</p>" for n in range(50_000))),
        "nesting",
    ),
    "formatting copied": (lambda: Mail(html=f"<p>{UNCLOSED}" + "<p>a" * 50_000), "nesting"),
    "attributes": (lambda: Mail(html="<p " + " ".join(f"a{n}" for n in range(100_000)) + ">"), "attributes"),
}


@pytest.mark.parametrize("case", PAST)
def test_a_body_past_a_limit_fails_for_good_and_names_it(parser, case):
    mail, limit = PAST[case]
    with pytest.raises(PermanentFailure, match=limit):
        read_document(mail(), parser)


def test_nesting_up_to_the_limit_is_read(parser):
    assert read_document(Mail(html="<div>" * (MAX_DEPTH - 2) + "deep"), parser).visible_text == "deep"


@pytest.mark.parametrize(
    "item",
    [
        "<p>a<br>",
        "<li><span>a",
        "<tr><td><font size=2><div>a",
        "<p><font size=2>a</p>",
        "<p><span>a</p>",
        "<h2>a</h3>",
        "<!--[if mso]><div><![endif]--><div><span>a</div>",
        "<svg><path d='M0'/><path d='M1'/></svg><p>a",
    ],
)
def test_tags_that_real_mail_leaves_unclosed_are_not_nesting(parser, item):
    html = "<table>" * item.startswith("<tr>") + item * 2_600
    assert len(read_document(Mail(html=html), parser).lines) == 2_600


def test_a_body_as_large_as_the_default_message_limit_is_read(parser):
    size = Settings.model_fields["max_body_bytes"].default
    assert len(read_document(Mail(html="a" * size), parser).visible_text) == size
