import html5lib
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inbound.mail.body.read import read_document
from inbound.mail.model import Mail
from tests.support.stories import document


def lines(html):
    return [line.text for line in document(html).lines]


def test_blocks_and_breaks_part_lines_and_inline_tags_do_not():
    assert lines("<p>One <b>bold</b>\n word<br>Two<table><tr><td>Three<td>Four</table>Five") == [
        "One bold word", "Two", "Three", "Four", "Five"
    ]  # fmt: skip


def test_what_is_never_rendered_is_no_text():
    read = document(
        "<title>a</title><style>p{}</style><script>b</script><!-- c --><template>d</template><p>e"
    )
    assert (read.visible_text, read.hidden_text) == ("e", [])


def test_padding_goes_and_the_joiners_that_scripts_need_stay():
    assert lines("<p>&zwnj;&nbsp;&#847;&zwnj;</p><p>co&shy;op می\u200cروم 👩\u200d🔬</p>") == [
        "coop می\u200cروم 👩\u200d🔬"
    ]


def test_anchors_have_their_href_as_parsed_and_their_visible_text():
    html = """<a name="x">no link</a>
              <A HREF="/a?b=1&amp;c=2&copy=3"><div>One</div><div>two<i hidden>!</i></div></A>
              <a href><img alt=" A  moth " width="300px"></a>"""
    assert [(a.href, a.text, a.alt, a.width) for a in document(html).anchors] == [
        ("/a?b=1&c=2&copy=3", "One two", None, None),
        ("", "", "A moth", 300),
    ]


@pytest.mark.parametrize(
    "opening",
    [
        '<div style="DISPLAY: none !important">',
        '<div style="visibility:hidden">',
        '<div style="font-size:0">',
        '<div style="font: 1px/1px serif">',
        '<div style="opacity:0">',
        '<div style="max-height:0;overflow:hidden">',
        '<div style="position:absolute;left:-9999px">',
        '<div style="color:#FFF">',
        '<div style="color:#fefefd">',
        '<div style="color:transparent">',
        '<div style="background:#123456;color:rgb(18, 52, 86)">',
        '<div><font color="white">',
        "<div hidden>",
        '<style>/* note */ p, .gone { display: none }</style><div class="a gone">',
        '<div id="gone"><style>@media print { a { color: red } } div#gone { opacity: 0 }</style>',
    ],
)
def test_hidden_text_is_set_apart(opening):
    read = document(f"<p>Before</p>{opening}Not <b>for</b><p>eyes</p></font></div><p>After</p>")
    assert (read.visible_text, read.hidden_text) == ("Before\nAfter", ["Not for eyes"])


@pytest.mark.parametrize(
    "opening",
    [
        '<div style="font-size:0"><p style="font-size:14px">',
        '<div style="visibility:hidden"><p style="visibility:visible">',
        '<div style="height:0;opacity:0.9">',
        '<table bgcolor="#000"><td style="color:white">',
        '<div style="background-image:url(x.png);color:white">',
        '<style>body{background:#111}</style><p style="color:white">',
        '<style>@media (max-width:600px){.wide{display:none}}</style><p class="wide">',
        '<style>.a{display:none}</style><p class="a" style="display:block">',
        '<a href="x" style="color:white">',
    ],
)
def test_text_that_can_be_seen_is_not_called_hidden(opening):
    read = document(opening + "Seen")
    assert (read.visible_text, read.hidden_text) == ("Seen", [])


@pytest.mark.parametrize("html", [None, "", "<html><body> </body></html>"])
def test_the_text_stands_in_for_missing_html(html):
    assert [anchor.href for anchor in document(html, text="See https://a.example/x.").anchors] == [
        "https://a.example/x"
    ]


def test_a_mail_with_no_body_is_an_empty_document():
    assert document().lines == []


@pytest.mark.parametrize("parser", ["html5lib", "lexbor"])
@pytest.mark.parametrize(
    "tail", ["&#" + "9" * 5000, "<title>&#" + "9" * 5000, "<table><svg><html>", "<a href='x"]
)
def test_what_trips_a_parser_costs_only_itself(parser, tail):
    assert read_document(Mail(html="<p>Kept</p>" + tail), parser).lines[0].text == "Kept"


MARKUP = [
    *(
        f"<{end}{tag}>"
        for tag in [
            "p",
            "div",
            "b",
            "i",
            "h2",
            "li",
            "ul",
            "table",
            "tr",
            "td",
            "font",
            "center",
            "title",
            "style",
            "a",
        ]
        for end in ("", "/")
    ),
    *(
        "<a href=x>",
        "</td></tr></table>",
        "</td> <td>",
        "</td></tr><tr>",
        "&#8217;",
        '<td align="left" style="display:none">',
        '<a target="_blank" href="w">',
        '<img src="s" width="90" alt="A b">',
        "<A HREF='y&amp;z&copy=1&reg'>",
        '<b style="font-size:0">',
        "<br/>",
        "<img alt=&lt;a>",
        "<!-- c -->",
    ),
    *(
        "<!doctype html>",
        "<a href = u href=v/>",
        "word",
        " ",
        "\r\n",
        "&nbsp;",
        "&notit;",
        "&#x41;",
        "&#150;",
        "&#1;",
        "é",
    ),
]
DEBRIS = ["<", ">", "</", "<a ", "href", "=", '"', "'", "/", "&", "#", ";", "<!--", "-->", "--!>", "<!", "<?"]


@settings(derandomize=True, max_examples=400, deadline=None, database=None)
@given(st.lists(st.sampled_from(MARKUP + DEBRIS), max_size=25).map("".join))
def test_both_parsers_and_stock_html5lib_read_any_markup_alike(html):
    stock = html5lib.parse(html, namespaceHTMLElements=False)
    hrefs = [anchor.get("href") for anchor in stock.iter("a") if "href" in anchor.attrib]
    assert [anchor.href for anchor in document(html).anchors] == hrefs


def test_a_repeated_tag_is_read_whole_each_time():
    html = '<a title=">" href=one>1</a><a title=">" href=two>2</a>' + "<a href=three>3</a>" * 2
    assert [anchor.href for anchor in document(html).anchors] == ["one", "two", "three", "three"]


@pytest.mark.parametrize(
    ("text", "url"),
    [
        ("详见https://a.example/p/7了解更多", "https://a.example/p/7"),
        ("详见https://a.example/p/7/了解更多", "https://a.example/p/7/"),
        ("https://a.example/news/をご覧ください", "https://a.example/news/"),
        ("링크 https://a.example/7에서 보세요", "https://a.example/7"),
        ("https://a.example/2026/花园-2 见此", "https://a.example/2026/花园-2"),
        ("详见https://a.example/wiki/2026年。", "https://a.example/wiki/2026年"),
        ("See https://a.example/wiki/Bean_(plant).", "https://a.example/wiki/Bean_(plant)"),
    ],
)
def test_a_url_ends_where_unspaced_text_runs_on(text, url):
    assert [anchor.href for anchor in document(text=text).anchors] == [url]


@pytest.mark.parametrize(
    "attributes",
    [
        'style="margin:0; DISPLAY : none !important"',
        'style="font-family:&quot;A&quot;;display&colon;none"',
        'style="display:none" style="display:block"',
        'style="display:block;padding:0;display:none"',
    ],
)
def test_a_style_that_hides_is_found_among_those_that_do_not_matter(attributes):
    found = document(f'<p {attributes}>Hidden</p><p style="margin:0" style="display:none">Shown</p>')
    assert (found.hidden_text, found.visible_text) == (["Hidden"], "Shown")
