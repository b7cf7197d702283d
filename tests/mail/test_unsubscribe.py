import pytest

from inbound.mail.body.read import read_document
from inbound.mail.body.unsubscribe import unsubscribe_link
from inbound.mail.model import Mail

LEAVE = "https://letter.example/x"
OTHER = '<a href="https://letter.example/settings">Settings</a>'


@pytest.mark.parametrize(
    ("mail", "expected"),
    [
        (Mail(html=f'<p><a href="{LEAVE}">Unsubscribe</a> | {OTHER}'), LEAVE),
        (Mail(html=f'<p>Sie möchten sich abmelden, dann <a href="{LEAVE}">hier</a>. {OTHER}'), LEAVE),
        (Mail(html=f'<p><a href="{LEAVE}">Click here</a> to opt out. {OTHER}'), LEAVE),
        (Mail(html=f'<p><a href="{LEAVE}/unsubscribe?u=1">Bye</a> {OTHER}'), f"{LEAVE}/unsubscribe?u=1"),
        (Mail(html=f'<p><a href="{LEAVE}">Cancel your subscription</a> {OTHER}'), LEAVE),
        (Mail(text=f"Thanks for reading.\n\nTo unsubscribe, open\n{LEAVE}\n"), LEAVE),
        (
            Mail(html='<h2><a href="https://a.example/why-we-unsubscribe">Why we all unsubscribe</a></h2>'),
            None,
        ),
        (Mail(html='<a href="javascript:x">Unsubscribe</a>'), None),
    ],
)
def test_the_link_is_found_by_its_label_address_or_sentence(mail, expected):
    assert unsubscribe_link(read_document(mail, "lexbor")) == expected
