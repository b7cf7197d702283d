import textwrap

import pytest

from tests.support.stories import BLURB, TITLES, cards, kinds, links, names, page

OPENING = "Hello reader,\n\nHere is what we found this week.\n\n"
FOOTER = "-" * 40 + "\nTo stop receiving this, go to:\nhttps://quay.example/x/9f8e\n"

LAYOUTS = {
    "title over address": "{title}\n{url}\n\n",
    "no blank lines": "{title}\n{url}\n",
    "title, address, blurb": "{title}\n{url}\n{blurb}\n\n",
    "title, blurb, address": "{title}\n{blurb}\n<{url}>\n\n",
    "spaced out": "{title}\n\n{blurb}\n\n{url}\n\n",
    "underlined": "{title}\n-----------\n\n{blurb}\n\nRead more: {url}\n\n",
    "on one line": "* {title}: {url}\n",
    "numbered": "{n}. {title} - {url}\n\n",
    "in brackets": "{title} ( {url} ) — {blurb}\n\n",
    "markdown": "- [{title}]({url}) - {blurb}\n",
    "markdown heading": "### {title}\n\n{blurb} It is at {url}.\n\n",
    "quoted by a forward": "> {title}\n> {url}\n>\n",
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_each_address_gets_its_title(layout, newline):
    found = links(text=(OPENING + cards(LAYOUTS[layout]) + FOOTER).replace("\n", newline))
    assert [(x.kind, x.title, x.href) for x in found] == [
        ("article", t, page(n)) for n, t in enumerate(TITLES)
    ]


def test_footnotes_lead_to_their_addresses():
    text = cards("{title} [{n}]\n\n{blurb}\n\n") + "Links:\n------\n" + cards("[{n}] {url}\n")
    assert [(x.title, x.url, x.summary) for x in links(text=text)] == [
        (t, page(n), BLURB) for n, t in enumerate(TITLES)
    ]


def test_wrapped_lines_are_joined():
    title = "Why the harbour cranes went quiet in the winter that the river froze from bank to bank"
    text = "".join(
        f"{textwrap.fill(title, 72)}\n{textwrap.fill(BLURB * 2, 72)}\n{page(n)}\n\n" for n in (0, 1)
    )
    assert [(link.title, link.summary) for link in links(text=text)] == [(title, BLURB * 2)] * 2


@pytest.mark.parametrize(
    ("template", "titles", "footer"),
    [
        (
            "■{title}\n　今週の話題をお届けします。\n\n▼詳しくはこちら\n{url}\n\n",
            ("港のクレーンが止まった理由", "冬の蛾を探す"),
            "配信停止はこちら\n",
        ),
        (
            "━━━━━━━━\n{title}\n━━━━━━━━\n今週の話題です。\n⇒ {url}\n\n",
            ("港のクレーンが止まった理由", "冬の蛾を探す"),
            "購読解除：",
        ),
        (
            "{n}、{title}\n本周的内容如下。\n阅读全文：{url}。\n\n",
            ("港口的起重机为何停了", "冬季飞蛾观察指南"),
            "退订请点击：",
        ),
        ("▶ {title}\n{url}\n\n", ("항구의 크레인이 멈춘 이유", "겨울 나방 관찰 안내"), "수신거부: "),
    ],
)
def test_asian_text_mail(template, titles, footer):
    found = links(text=cards(template, titles) + footer + "https://quay.example/x/9f8e\n")
    assert [(link.title, link.url) for link in found] == [(title, page(n)) for n, title in enumerate(titles)]


def test_an_address_inside_a_sentence_is_a_mention():
    text = f"{BLURB * 8}\n\nThe map ({page(1)}) and the chart at {page(2)}, both old, agree. {BLURB * 8}\n"
    assert [(link.kind, link.url) for link in links(text=text)] == [
        ("mention", page(1)),
        ("mention", page(2)),
    ]


def test_brackets_that_belong_to_an_address_stay():
    url = "https://wiki.example/Crane_(machine)"
    assert [link.href for link in links(text=f"How cranes work ({url})")] == [url]


def test_a_source_after_each_blurb_is_the_byline():
    assert names(text=cards("{title}\n{blurb} (The Harbour Post)\n{url}\n\n")) == ["The Harbour Post"] * 4


def test_a_line_of_only_ornament_and_padding_is_harmless():
    assert kinds(text=f"■\u200c\n\n{TITLES[0]}\n{page(0)}") == [("article", TITLES[0])]


def test_a_signature_is_chrome():
    assert kinds(text=f"{TITLES[0]}\n{page(0)}\n\n-- \nAda Quill\n{page(1)}\n") == [("article", TITLES[0])]


def test_a_url_in_mid_sentence_is_no_part_of_a_title_or_summary():
    item = "* Ann Weir explains {title} {url}. {blurb} {blurb}\n\n"
    found = links(text=OPENING + "Links\n=====\n\n" + cards(item) + FOOTER)
    assert [link.title for link in found] == [f"Ann Weir explains {t}." for t in TITLES]
    assert not any("://" in link.summary for link in found)


def test_a_line_that_says_how_to_leave_titles_no_link():
    leaving = "Unsubscribe from Quay Notes\n- Reply with STOP, or\nGo to: https://quay.example/x/9f8e\n"
    text = OPENING + cards("{title}\n{blurb}\n{url}\n\n") + leaving
    assert kinds(text=text) == [("article", title) for title in TITLES]
