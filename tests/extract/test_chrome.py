import pytest

from inbound.mail.model import Address
from tests.support.stories import PROSE, TITLES, articles, cards, kinds, links, tracker

STORIES = cards('<h2><a href="{url}">{title}</a></h2><p>{blurb}</p>')
ONLY_STORIES = [("article", title) for title in TITLES]
T = tracker("chrome")


@pytest.mark.parametrize(
    "label",
    [
        "Unsubscribe",
        "Manage your preferences",
        "View this email in your browser",
        "Privacy Policy",
        "Share on Facebook",
        "Sign in\n    ",
        "Newsletter abbestellen",
        "Im Browser ansehen",
        "Se désabonner",
        "Darse de baja",
        "Annulla l'iscrizione",
        "Cancelar inscrição\n    ",
        "Uitschrijven",
        "Avsluta prenumeration",
        "Wypisz się",
        "Отписаться от рассылки",
        "配信停止はこちら",
        "点击退订",
        "수신거부",
    ],
)
def test_chrome_is_known_by_its_words(label):
    assert links(f'<p><a href="{T}">{label}</a></p>') == []


@pytest.mark.parametrize(
    "url",
    [
        "https://quay.example/unsubscribe?u=1",
        "https://quay.example/email/preferences",
        "https://quay.example/profile",
        "https://quay.example/confirm/9f8e7d",
        "https://quay.example/?action=confirm&id=4",
        "https://login.quay.example/a?token=1",
        "https://quay.example/members/login.asp",
        "https://news.us1.list-manage.com/profile?u=1",
        "https://twitter.com/quay",
        "https://twitter.com/intent/tweet?url=https://a.example/x",
        "https://www.facebook.com/sharer/sharer.php?u=https://a.example/x",
        "https://www.linkedin.com/in/ada",
        "https://www.youtube.com/@quay",
        "https://medium.com/@ada",
        "https://medium.com/me/settings",
        "mailto:ada@quay.example",
        "javascript:alert(1)",
        "#top",
        "http://[broken",
    ],
)
def test_chrome_is_known_by_its_address(url):
    assert links(f'<p><a href="{url}">Words that give nothing away</a></p>') == []


@pytest.mark.parametrize(
    "chrome",
    [
        f'<div class="email-footer"><a href="{T}">Words that give nothing away</a></div>',
        f'<footer><a href="{T}">Words that give nothing away</a></footer>',
        f'<table id="socialLinks"><tr><td><a href="{T}">Words that give nothing away</a></td></tr></table>',
        f'<p>If you no longer want these, <a href="{T}">click here</a>.</p>',
        f'<p>To unsubscribe:</p><p><a href="{T}">Click here</a></p>',
        f'<h2><a href="{T}">Confirm your subscription to The Quay</a></h2>',
        f'<p><a href="{T}">World</a> | <a href="{T}1">Sport</a> | <a href="{T}2">Arts</a></p>',
        '<a href="https://github.com/quay"><img src="x.png" width="24" alt="Our code on the web"></a>',
        f'<p><a href="{T}1">Unsubscribe</a></p><p><a href="{T}">Words that give nothing away</a></p>',
        f'<p><small><a href="{T}">Words that give nothing away</a></small></p>'
        f'<p><small><a href="{T}1">Unsubscribe</a></small></p>',
        f'<p>Toleo hili lilikuwaje?</p><p><a href="{T}">Best one in ages, truly</a></p>'
        f'<p><a href="{T}1">Not for me at all</a></p>',
        f'<p>Send a lead to <a href="{T}">our desk at the harbour</a>, day or night.</p>',
        f'<p style="display:none"><a href="{T}">Words that nobody sees at all</a></p>',
    ],
)
def test_chrome_is_known_by_its_place(chrome):
    assert kinds(STORIES + chrome) == ONLY_STORIES


def test_the_list_unsubscribe_address_is_never_a_link():
    html = f'{STORIES}<h2><a href="{T}">Words that give nothing away</a></h2>'
    assert len(links(html)) == 5
    assert kinds(html, list_unsubscribe=(T,)) == ONLY_STORIES


def test_an_address_that_acts_is_dropped_under_every_label():
    assert (
        kinds(f'<h2><a href="{T}">We are sorry to see you go</a></h2>{STORIES}<a href="{T}">Unsubscribe</a>')
        == ONLY_STORIES
    )


def test_the_masthead_is_chrome():
    html = f'<h1><a href="{T}">The Quay</a></h1>{STORIES}'
    assert kinds(html, sender=Address("The Quay", "hi@quay.example")) == ONLY_STORIES


@pytest.mark.parametrize(
    ("url", "title"),
    [
        ("https://www.youtube.com/watch?v=abcdefghijk", "Cranes at dawn"),
        ("https://github.com/ada/login", "A small library that handles passkeys"),
        (
            "https://a.example/how-to-unsubscribe-from-everything",
            "How to unsubscribe from everything at once",
        ),
        ("https://a.example/why-nobody-reads-them", "Why nobody reads a privacy policy"),
        (T, "Share prices fall as ports close"),
        (T, "Follow the money"),
        (T, "Running a database in the browser"),
    ],
)
def test_a_headline_may_look_like_chrome(url, title):
    assert articles(f'{STORIES}<h2><a href="{url}">{title}</a></h2>{PROSE}') == [*TITLES, title]


def test_a_wrapper_named_footer_does_not_hide_the_mail():
    html = cards('<p><a href="{url}">{title}</a></p>' + PROSE * 2)
    assert articles(f'<div class="sticky-footer">{html}</div>') == list(TITLES)


def test_a_menu_with_a_cell_for_each_link_is_dropped_in_any_language():
    cells = "".join(f'<td><b><a href="{tracker(x)}">{x}</a></b></td>' for x in ("Habari", "Michezo", "Maoni"))
    assert kinds(f"<table><tr>{cells}</tr></table>{STORIES}") == ONLY_STORIES


def test_small_print_after_the_last_story_is_dropped_in_any_language():
    note = f'<p style="font-size:11px">Ikiwa hutaki barua hizi, <a href="{T}">jiondoe kwenye orodha</a>.</p>'
    assert kinds(PROSE + STORIES + PROSE + note) == ONLY_STORIES


@pytest.mark.parametrize(
    "title",
    [
        "Powered by Tides",
        "Subscribe or Starve",
        "Jobs",
        "Read the Room",
        "How to verify email addresses",
        "Sign in with passkeys, and why banks will not",
        "1984",
        "Your preferences are not your own, say the harbour pilots",
    ],
)
@pytest.mark.parametrize("url", [T, "https://a.example/profile"])
def test_no_word_or_address_drops_a_headline_with_a_blurb(title, url):
    assert articles(f'{STORIES}<h2><a href="{url}">{title}</a></h2>{PROSE}') == [*TITLES, title]


def test_a_lone_heading_that_reads_like_chrome_is_kept_as_a_mention():
    assert kinds(f'{PROSE * 5}<h3><a href="{T}">Share Alike</a></h3>') == [("mention", "Share Alike")]


@pytest.mark.parametrize(
    ("url", "label"),
    [
        (T, "Unsubscribe"),
        (T, "Update your preferences for this letter"),
        ("https://quay.example/confirm/9f8e7d", "Words that give nothing away"),
        ("https://quay.example/unsubscribe?u=1", "Words that give nothing away"),
    ],
)
def test_a_headline_that_acts_for_the_reader_is_dropped(url, label):
    assert kinds(f'{STORIES}<h2><a href="{url}">{label}</a></h2>{PROSE}') == ONLY_STORIES


@pytest.mark.parametrize(
    "url",
    [
        "https://lists.example/mailman/listinfo/ports",
        "https://lists.example/mailman/options/ports/ada",
        "https://lists.example/postorius/lists/ports.lists.example/",
        "https://lists.example/pipermail/ports/attachments/20270101/ab12/attachment.html",
    ],
)
def test_a_list_servers_own_pages_are_chrome(url):
    posts = cards("{title}\n{url}\n\n{blurb}\n\n")
    assert kinds(text=f"{posts}Ports list\n{url}\n") == ONLY_STORIES


def test_a_page_named_in_the_list_headers_is_chrome():
    text = cards("{title}\n{url}\n\n") + "About the list\nhttps://lists.example/ports\n"
    assert kinds(text=text, list_pages=("https://lists.example/ports",)) == ONLY_STORIES


@pytest.mark.parametrize(
    "url",
    [
        "https://us.list-manage.com/Ab{n}Cd?e=1a2b&c2id=3c4d",
        "https://www.reddit.com/r/ports/comments/ab{n}/cranes/",
        "https://scholar.google.com/scholar?cluster=12{n}&hl=en",
    ],
)
def test_a_platform_that_has_chrome_also_has_stories(url):
    assert kinds(PROSE + cards(f'<li><a href="{url}">{{title}}</a></li>')) == ONLY_STORIES


def test_a_line_that_describes_the_publication_holds_no_citation():
    about = f'<p>Tide Notes is written on a barge by <a href="{T}">a retired pilot</a>.</p>'
    html = PROSE * 4 + about + PROSE * 4
    assert kinds(html) == [("mention", "a retired pilot")]
    assert kinds(html, sender=Address("Tide Notes", "hi@quay.example")) == []


def test_a_short_title_follows_its_neighbours_in_a_plain_list():
    titles = (*TITLES, "Follow the money")
    assert articles(PROSE + cards('<p><a href="{a}">{title}</a></p>', titles)) == list(titles)


def test_a_lone_bold_title_is_kept_whatever_its_words():
    title = "Why nobody reads a privacy policy any more"
    html = f'{PROSE * 5}<p><b><a href="{T}">{title}</a></b></p>{PROSE * 5}'
    assert [link.title for link in links(html)] == [title]


def test_a_list_item_that_tells_how_to_leave_is_chrome():
    item = f'<ul><li>To unsubscribe from this letter, visit <a href="{T}">the form</a> today.</li></ul>'
    assert kinds(STORIES + item + PROSE * 9) == ONLY_STORIES


@pytest.mark.parametrize("title", ["Follow the money", "Share and share alike", "Get out of the way"])
def test_a_plain_title_that_opens_like_a_prompt_follows_its_series(title):
    card = '<p><a href="{a}">{title}</a></p><p><small><a href="{b}">{n}4 comments</a></small></p>'
    assert articles(PROSE + cards(card, (TITLES[0], title, TITLES[1])) + PROSE) == [
        TITLES[0],
        title,
        TITLES[1],
    ]


@pytest.mark.parametrize(
    "html",
    [
        "<h2>What is new?</h2><ul>" + cards('<li><a href="{a}">{title}</a></li>', TITLES[:2]) + "</ul>",
        cards('<h2><a href="{a}">{title}</a></h2><p>{blurb} Why?</p><a href="{b}">Read more</a>', TITLES[:2]),
    ],
)
def test_titles_after_a_question_are_no_poll(html):
    assert kinds(PROSE + html + PROSE) == ONLY_STORIES[:2]


def test_a_prompt_among_plain_titles_is_chrome():
    titles = (*TITLES[:2], "Follow us on Mastodon")
    assert kinds(PROSE + cards('<p><a href="{a}">{title}</a></p>', titles) + PROSE) == ONLY_STORIES[:2]


def test_a_title_that_is_the_subject_is_an_article_whatever_its_words():
    assert articles(
        f'<h1><a href="{T}">Share Alike</a></h1><h3>On gifts</h3>{PROSE * 5}', subject="Share Alike"
    ) == ["Share Alike"]


def test_a_call_to_action_is_stored_only_if_it_is_paid_for():
    call = f'<p>Is your crane idle this winter? <a href="{T}">Post a notice</a> on the board by Friday.</p>'
    assert kinds(PROSE * 5 + call + PROSE * 9) == []
    assert kinds(f"{PROSE * 5}<div><p>Sponsored</p>{call}</div>{PROSE * 9}") == [("sponsor", "Post a notice")]


def test_the_long_labels_of_a_menu_follow_its_short_ones():
    labels = [
        "Tide tables",
        "Webcams",
        "Ferry times",
        "Top 50 harbour walks",
        "Moorings",
        "Weather",
        "Charts",
    ]
    menu = "".join(f'<a href="{tracker(label)}">{label}</a><br>' for label in labels)
    assert articles(f"{STORIES}{PROSE}<div>{menu}</div>{PROSE}") == list(TITLES)


ARCHIVE = '<p>Earlier letters are kept at:</p><p><a href="{0}">{0}</a></p>'.format("https://quay.example/all")
LEGAL = f'<p>Please read our <a href="{T}">terms of use</a>.</p>'


def test_housekeeping_below_the_last_heading_starts_the_footer():
    assert kinds(STORIES + LEGAL + ARCHIVE) == ONLY_STORIES


def test_housekeeping_above_a_heading_does_not():
    last = f'<h2>Lighthouses after the keepers</h2>{PROSE}<p><a href="{tracker(1)}">Read more</a></p>'
    assert articles(STORIES + LEGAL + last) == [*TITLES, "Lighthouses after the keepers"]


def test_a_list_of_short_headlines_after_a_question_is_no_poll():
    titles = ("Port buys a crane maker", "Ferry fares hold steady again", "Divers find an ancient wreck")
    news = cards('<li><a href="{b}">{title}</a></li>', titles)
    assert articles(f"{STORIES}<h3>What else happened?</h3><ul>{news}</ul>") == [*TITLES, *titles]
