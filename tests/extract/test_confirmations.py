import pytest

from inbound.extract.confirmations import confirmation_links
from inbound.extract.model import Action
from inbound.mail.html import read_document
from inbound.mail.model import Mail

CODE = "9f8e7d6c5b4a39281706f5e4d3c2b1a0"
TRACKED = f"https://example.org/ls/click?upn={CODE}"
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


def test_a_language_that_is_in_no_table():
    href = f"https://example.org/s/{CODE}"
    html = f'<p>Tafadhali thibitisha usajili wako.</p><a href="{href}">Thibitisha</a> <a href="https://example.org">Nyumbani</a>'
    assert found(subject="Karibu", html=html) == (Action("Thibitisha", href),)


def test_gmail_forwarding_offers_the_link_that_confirms_and_not_the_one_that_cancels():
    confirm = f"https://mail-settings.google.com/mail/vf-%5BANGj{CODE}%5D-x_Y"
    text = f"Ombi.\n\n{confirm}\n\nAu:\n{confirm.replace('vf-', 'uf-')}\n\nhttp://support.google.com/mail?answer=1"
    assert [action.href for action in found(subject="(#123) Gmail", text=text)] == [confirm]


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
