import pytest

from inbound.extract.issue.text import issue_text
from tests.extract.issue.test_text import PROSE, P, mail

BODY = " ".join([PROSE] * 3)


def link(label):
    return f'<a href="https://mill.example/{len(label)}">{label}</a>'


def plain(html):
    return issue_text(mail(html), "lexbor").shared().plain


@pytest.mark.parametrize(
    "ending",
    [
        f"<h3>How was this issue?</h3><p>{link('Fine as flour')}</p><p>{link('Rather coarse')}</p>",
        f"<p>What did you think?</p><p>{link('Tasty')} {link('Stale')}</p>",
        f"<p>If the mill amuses you, pass this newsletter on, and {link('see what else we grind')}.</p>",
        f"<p>Advertise to nine hundred bakers.</p><p>{link('See the rates')}</p>",
        "<p>Share on</p><p>" + link('<img src="https://mill.example/icons.png">') + "</p>",
        f"<p>{link('View this letter online')}</p>",
        "<h2>Missing an issue?</h2><p>Look in your spam folder, and tell it that we are welcome.</p>",
        "<p>Mill Notes, Am Wehr 4, 79098 Freiburg</p>",
        f"<p>Disclaimer: {'nothing in here is advice on milling, and ' * 5}so on.</p>",
        "<p>Nobody reads this mailbox, so do not reply.</p>",
        "<p>Mill Notes, PO Box 12, Weirton</p>",
    ],
)
def test_closing_chrome_goes(ending):
    assert plain(P * 3 + ending) == BODY


@pytest.mark.parametrize(
    "ending",
    [
        "<p>Would you have opened the sluice?</p><p>No.</p>",
        f"<p>I owe the tale to a friend, who {link('wrote it down')} that night.</p>",
        "<p>Follow the water.</p>",
        "<p>Until next week,</p><p>Ann</p>",
    ],
)
def test_an_ending_of_its_own_stays(ending):
    assert plain(P * 3 + ending) + " " + PROSE == plain(P * 3 + ending + P)
    assert len(plain(P * 3 + ending)) > len(BODY)


def test_a_plea_does_not_take_the_sign_off_with_it():
    ending = f"<p>{link('Subscribe now')}</p><p>Yours, Ann</p>"
    ending += "<p>Do pass this newsletter to any baker you know.</p>"
    assert plain(P * 3 + ending) == f"{BODY} Yours, Ann"


def test_the_dateline_goes_and_the_byline_stays():
    head = "<h1>The wheel</h1><p>Presented by Oatco</p>"
    head += f"<p>Ann Weir</p><p>Mar 3</p><p>∙ Paid</p><p>{link('▷ Listen')}</p>"
    assert plain(head + P * 3) == f"The wheel Ann Weir {BODY}"


def test_plain_text_buttons_go_with_their_addresses():
    raw = "Subject: Hi\n\n" + f"{PROSE}\n\n" * 3 + "Comment\n\nhttps://mill.example/r/1?m=2\n"
    assert issue_text(raw.encode()).shared().plain == BODY
