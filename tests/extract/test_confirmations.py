import pytest

from inbound.extract.account import Action
from inbound.extract.account.confirmations import confirmation_links
from inbound.mail.body.read import read_document
from inbound.mail.model import Address, Mail
from tests.support.stories import TITLES, articles, cards, kinds

CODE = "9f8e7d6c5b4a39281706f5e4d3c2b1a0"
TRACKED = f"https://example.org/ls/click?upn={CODE}"
SENDER = Address("Notes", "hello@mail.example.org")
FOOTER = (
    f'<p><a href="https://example.org">Home</a> <a href="https://example.org/u/{CODE}">Unsubscribe</a></p>'
)


def found(**fields):
    mail = Mail(**fields)
    return confirmation_links(mail, read_document(mail, "html5lib"))


@pytest.mark.parametrize(
    ("subject", "label", "href"),
    [
        ("Garden Notes", "Yes please", f"https://example.org/subscribe/confirm?u={CODE}&utm_source=mail#top"),
        ("One more step", "Confirm", TRACKED),
        ("Welcome", "Yes, subscribe me to this list.", TRACKED),
        ("Confirm your subscription", "Go", "https://example.org/confirm/abc"),
        ("Bitte bestätigen Sie Ihre Anmeldung", "Hier klicken", TRACKED),
        ("Bienvenue", "Je confirme mon inscription", TRACKED),
        ("メールアドレスの確認", "こちら", TRACKED),
        ("请确认订阅", "点击这里", TRACKED),
        ("Подтвердите подписку", "Да", TRACKED),
        ("Karibu", "Ndiyo", f"https://example.org/members/?token={CODE}&action=signup"),
    ],
)
def test_html(subject, label, href):
    html = f'<p>Hello.</p><p><a href="{href.replace("&", "&amp;")}">{label}</a></p>{FOOTER}'
    assert found(subject=subject, html=html, list_id="notes.example.org") == (Action(label, href),)
    assert kinds(html, subject=subject, list_id="notes.example.org") == []


def test_a_language_that_is_in_no_table():
    href = f"https://example.org/s/{CODE}"
    html = f'<p>Tafadhali thibitisha usajili wako.</p><a href="{href}">Thibitisha</a> <a href="https://example.org">Nyumbani</a>'
    assert found(subject="Karibu", html=html, sender=SENDER) == (Action("Thibitisha", href),)


def test_gmail_forwarding_offers_the_link_that_confirms_and_not_the_one_that_cancels():
    confirm = f"https://mail-settings.google.com/mail/vf-%5BANGj{CODE}%5D-x_Y"
    text = f"Ombi.\n\n{confirm}\n\nAu:\n{confirm.replace('vf-', 'uf-')}\n\nhttp://support.google.com/mail?answer=1"
    assert [action.href for action in found(subject="(#123) Gmail", text=text)] == [confirm]
    assert kinds(subject="(#123) Gmail", text=text) == []


@pytest.mark.parametrize(
    ("subject", "html"),
    [
        (
            "Probe confirms ice",
            f'<h2><a href="{TRACKED}">Scientists confirm ice on the Moon</a></h2>{FOOTER}',
        ),
        ("News", f'<a href="https://example.org/senate-to-confirm-new-judge-{CODE}">A new judge</a>'),
        ("Seeds", '<h2><a href="https://example.org/beans">Beans</a></h2>'),
        ("Seeds", f'<h2><a href="https://example.org/beans?utm_id={CODE}">Beans</a></h2>'),
        ("Subscription confirmed", f'<a href="{TRACKED}">Read the archive</a>{FOOTER}'),
        ("Confirm your subscription", f'<a href="javascript:confirm({CODE})">Confirm</a>'),
        ("Essay", f'<p>{"Words about gardens. " * 300}</p><a href="{TRACKED}">Confirm</a>'),
    ],
    ids=["headline", "slug", "one story", "tracking", "done", "script", "long"],
)
def test_other_mail(subject, html):
    assert found(subject=subject, html=html) == ()


def test_a_sign_in_link_is_offered_and_is_no_story():
    text = f"Use this to get into your account:\n\n{TRACKED}\n"
    assert [action.href for action in found(text=text)] == [TRACKED]
    assert kinds(text=text) == []


def test_headlines_under_a_confirmation_are_kept():
    html = f'<p><a href="{TRACKED}">Yes please</a></p>' + cards('<h2><a href="{url}">{title}</a></h2>')
    assert found(subject="Confirm your subscription", html=html) == (Action("Yes please", TRACKED),)
    assert articles(html, subject="Confirm your subscription") == list(TITLES)


@pytest.mark.parametrize("href", [TRACKED, f"https://docs.example.net/{CODE}"])
@pytest.mark.parametrize("title", ["Post A", TITLES[0], "How banks verify an address"])
def test_one_story_with_a_code_in_its_address_is_no_confirmation(href, title):
    html = f'<p>Hello, here is what I liked this week.</p><p><a href="{href}">{title}</a></p>'
    assert found(subject=title, html=html, sender=SENDER) == ()
    assert articles(html, subject=title, sender=SENDER) == [title]


def test_a_short_issue_about_confirming_is_no_confirmation():
    html = "".join(f'<p><a href="{TRACKED}{n}">{title}</a></p>' for n, title in enumerate(TITLES))
    assert articles(html, subject="Banks must verify every address") == list(TITLES)


def test_a_receipt_is_no_confirmation():
    html = f'<p>Thanks for shopping with us.</p><a href="https://example.org/o/{CODE}">View your order</a>'
    assert found(subject="Your receipt", html=html, sender=SENDER) == ()
