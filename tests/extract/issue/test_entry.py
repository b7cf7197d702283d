import pytest

from inbound.extract.issue.entry import issue_entry
from inbound.extract.links import extract_links
from inbound.mail.body.read import read_document
from inbound.mail.model import Address, Mail

SENTENCE = "The miller opened the sluice at dawn, and the whole valley heard the wheel begin to turn again."
ESSAY = f"<p>{SENTENCE} {SENTENCE}</p>" * 8
TITLES = ("Why weirs need ladders", "A year of stone-ground bread", "What the flood left behind")
STORIES = "".join(
    f'<h2><a href="https://news{n}.example/a-story-{n}">{title}</a></h2><p>{SENTENCE}</p>'
    for n, title in enumerate(TITLES)
)
TOTALS = "<p>Order number 48213</p><table><tr><td>Flour<td>$4.00<tr><td>Amount paid<td>$4.00</table>"


def entry(html, subject="The wheel turns again", bulk=True, **facts):
    mail = Mail(subject=subject, html=html, bulk=bulk, **facts)
    document = read_document(mail, "lexbor")
    return issue_entry(mail, document, extract_links(mail, document))


@pytest.mark.parametrize("html", [ESSAY, ESSAY + STORIES])
@pytest.mark.parametrize("bulk", [True, False])
def test_an_essay_is_an_entry_beside_its_stories(html, bulk):
    found = entry(html, bulk=bulk)
    assert (found.title, found.url, found.replaces) == ("The wheel turns again", None, None)
    assert found.summary == f"{SENTENCE} {SENTENCE}"
    assert 288 <= found.words < 400


def test_a_post_whose_title_is_a_link_takes_that_links_place():
    found = entry(f'<h1><a href="https://mill.example/the-wheel">The wheel turns again</a></h1>{ESSAY}')
    assert found.url == "https://mill.example/the-wheel"
    assert found.replaces is not None


@pytest.mark.parametrize(("site", "is_own"), [("mill.example", True), ("paper.example", False)])
def test_a_later_link_with_the_issues_title_is_the_issue_unless_it_leads_elsewhere(site, is_own):
    html = f'{ESSAY}{STORIES}<h2><a href="https://{site}/the-wheel">The wheel turns again</a></h2>'
    found = entry(html, sender=Address("Mill", "hello@news.mill.example"))
    assert (found.replaces is not None) == is_own


def test_the_header_may_give_its_address():
    assert entry(ESSAY, post_url="https://mill.example/p/wheel").url == "https://mill.example/p/wheel"


def test_unspaced_text_is_counted_by_its_characters():
    assert (
        entry("<p>磨坊主在黎明时打开了水闸，整个山谷都听见水轮又转了起来。</p>" * 14, bulk=False).words == 196
    )


@pytest.mark.parametrize("html", ["<p>No issue this week.</p>", '<img src="https://mill.example/comic.png">'])
def test_a_newsletter_in_which_no_story_was_found_is_an_entry(html):
    assert entry(html).title == "The wheel turns again"


def test_an_essay_about_receipts_is_no_receipt():
    assert entry("<h1>The invoice of 1851</h1>" + ESSAY, subject="The invoice of 1851")


@pytest.mark.parametrize(
    ("html", "subject", "bulk"),
    [
        (STORIES, "Mill links", True),
        (STORIES, TITLES[0], True),
        (TOTALS, "Thank you", True),
        (TOTALS + ESSAY, "Your receipt from Mill Shop", False),
        ("<p>See you at six.</p>", "Tonight", False),
        (ESSAY, "Re: your question", False),
    ],
)
def test_digests_receipts_and_notes_are_not(html, subject, bulk):
    assert entry(html, subject, bulk) is None


def test_a_summary_skips_notes_about_the_mail_and_leaves_out_urls():
    note = "<p>This one is long, so your email client may well clip it before the end.</p>"
    cited = f"<p>{SENTENCE[:-1]} https://mill.example/r/1a?m=2b. {SENTENCE}</p>"
    assert entry(note + cited + ESSAY).summary == f"{SENTENCE} {SENTENCE}"
