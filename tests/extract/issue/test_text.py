import re
from email.message import EmailMessage

import nh3
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inbound.extract.issue.text import issue_text

PROSE = "The miller opened the sluice at dawn, and the whole valley heard the wheel begin to turn again."
P = f"<p>{PROSE}</p>"


def mail(html, subject="The wheel", picture=None):
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = (
        "Mill Notes <a@mill.example>",
        "me@example.net",
        subject,
    )
    message.set_content(html, subtype="html")
    if picture:
        message.add_related(b"PNG", "image", picture, cid="<wheel>")
    return bytes(message)


def markdown(html):
    """Of what stands between two paragraphs."""
    [text] = {issue_text(mail(P + html + P), parser).shared().markdown for parser in ("html5lib", "lexbor")}
    return text.strip().removeprefix(PROSE).removesuffix(PROSE).strip()


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<h1>Grain</h1><h3>Rye</h3>", "## Grain\n\n### Rye"),
        ('<div style="font-size:26px">Grain</div>', "## Grain"),
        ("<ol start=3><li>Rye<ul><li>Dark</ul><li><b>Oats</b></ol>", "3. Rye\n\n   - Dark\n4. **Oats**"),
        ("<p>• Rye</p><table><tr><td>•<td>Oats<tr><td>•<td>Spelt</table>", "- Rye\n- Oats\n- Spelt"),
        ("<blockquote><i>Grind</i> on</blockquote>", "> *Grind* on"),
        ("<pre>if wet:\n    wait()\n```\n<b>x</b></pre>", "````\nif wet:\n    wait()\n```\nx\n````"),
        ("One<br>two<br><br>Three", "One  \ntwo\n\nThree"),
        (
            "<table><tr><td><table><tr><th>Grain<th>Sacks<tr><td>Rye<td><tr><td>Oats<td>4</table></table>",
            "| Grain | Sacks |\n| --- | --- |\n| Rye |  |\n| Oats | 4 |",
        ),
        ("<table><tr><td>Left<td>Right</table>", "Left\n\nRight"),
        ('<p style="display:none">Unseen</p><p style="color:#fff">Unseen</p><p>Se\U000e0041en</p>', "Seen"),
        ('<p><a href="https://mill.example/subscribe">Subscribe now</a></p>', ""),
        (
            '<p>Wow!<a href="https://a.example/x_(y)?utm_source=z">Look</a></p>',
            "Wow! [Look](https://a.example/x_%28y%29)",
        ),
        ("<p>&lt;img src=x&gt; [a](b)</p>", r"\<img src\=x\> \[a\](b)"),
        (
            '<p>For ME@example.net: <a href="https://a.example/me%40example.net">yours</a></p>',
            "For …: [yours](https://a.example/)",
        ),
    ],
)
def test_structure_is_kept_and_text_stays_text(html, expected):
    assert markdown(html) == expected


def test_masthead_footer_and_trackers_go():
    text = issue_text(
        mail(
            '<p><a href="https://t.example/1">View in browser</a></p>'
            '<img src="https://mill.example/logo.png" width=600><p>Mill Notes</p><p>3 March 2026</p>'
            f'<h1>The wheel</h1>{P}<img src="https://mill.example/wheel.jpg" alt="A wet wheel">{P * 3}'
            '<img src="https://t.example/p.gif" width=1 height=1><img src="https://t.example/open/abc">'
            '<p>Follow us</p><p><a href="https://x.com/mill">Twitter</a></p>'
            "<p>© 2026 Mill Notes, Weir Lane</p>"
            '<p>To unsubscribe, click <a href="https://t.example/2">here</a>.</p>'
        )
    )
    assert text.shared().plain == " ".join(["The wheel", *[PROSE] * 4])
    assert text.html() == f"{P}\n<p><em>[A wet wheel]</em></p>\n" + f"{P}\n" * 3
    assert text.remote_images == 1
    assert re.findall(r'src="(.*?)"', text.html(remote_images=True)) == ["https://mill.example/wheel.jpg"]
    assert "wheel.jpg" in text.shared().with_images
    assert "wheel.jpg" not in text.shared().html


def test_a_link_that_acts_for_the_reader_keeps_only_its_words():
    html = f'<p>{PROSE} {PROSE} {PROSE} You can <a href="https://a.example/unsubscribe?u=1">leave</a>.</p>'
    assert markdown(html).endswith("You can leave.")


def test_an_essay_about_unsubscribing_keeps_its_end():
    ending = "So I chose to unsubscribe from nearly everything that winter, and I have not missed any of it."
    assert issue_text(mail(f"{P}<p>{ending}</p>")).shared().plain.endswith(ending)


@pytest.mark.parametrize(("kind", "shown"), [("png", True), ("svg+xml", False)])
def test_an_attached_picture_is_shown_unless_it_can_hold_a_script(kind, shown):
    html = issue_text(mail(P + '<img src="cid:wheel">' + P, picture=kind)).html()
    assert ('<img src="data:image/png;base64,UE5H"' in html, "<img" in html) == (shown, shown)


def test_plain_text():
    raw = f"Subject: Hi\n\nGrain\n=====\n\n{PROSE}\n\n- Rye\n- Oats\n\nSee https://a.example/x. Or not."
    assert issue_text(raw.encode()).shared().markdown == (
        f"## Grain\n\n{PROSE}\n\n- Rye\n- Oats\n\nSee [https://a.example/x](https://a.example/x). Or not.\n"
    )


PIECES = """
    <p> </p> <b> <pre> <ul> <li> </ul> <table> <tr> <td> <th> </table> <blockquote> <h2> <br> <hr> word
    <script> </script> <svg> <a/href=javascript:x> <a/href='https://a.example/"x'> </a> &lt; " •
    <ol/start='1"'> <img/src=x/onerror=y> <img/src='https://a.example/"'/alt='"><'>
    <img/src='data:text/html,x'> <td/colspan=2>"""
HARMLESS = r'( (href|src)="https://[^"]*"| (alt|target|rel|loading|referrerpolicy|colspan)="[^"]*")*'


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES.split()), max_size=20).map("".join))
def test_any_markup_gives_only_harmless_tags(html):
    text = issue_text(mail(html), "lexbor")
    for made in (text.html(remote_images=True), text.shared().with_images):
        for tag, attributes in re.findall(r"</?(\w+)([^>]*)>", made):
            assert tag in nh3.ALLOWED_TAGS
            assert re.fullmatch(HARMLESS, attributes)
