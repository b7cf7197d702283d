import json

from tests.support.mails import STORY, newsletter

FOOTER = '<p><a href="https://weekly.example/unsubscribe?u=1">Unsubscribe</a></p>'


async def test_json_has_the_public_shape(cli):
    result = await cli("parse", "--json", "-", input=newsletter())

    assert json.loads(result.output) == {
        "subject": "Issue 1",
        "sender": {"name": "The Weekly", "address": "hello@weekly.example"},
        "recipient": "reader@example.com",
        "date": "2027-01-01T09:00:00Z",
        "publication": "The Weekly",
        "links": [
            {
                "url": STORY[0],
                "href": STORY[0],
                "kind": "article",
                "title": STORY[1],
                "summary": "A few words on what it says.",
                "author": {"name": None, "handle": None, "domain": "blog.example.org"},
            }
        ],
    }


async def test_the_table_keeps_mail_text_as_text(cli):
    mail = newsletter(
        "=?utf-8?q?Bell=1B[2J?=", [(STORY[0], "A [bold]story[/bold] about markup")], extra_html=FOOTER
    )

    output = (await cli("parse", "-", input=mail)).output

    assert "A [bold]story[/bold] about markup" in output
    assert "\x1b" not in output
    assert "Unsubscribe" not in output


async def test_explain_accounts_for_every_anchor(cli):
    output = (await cli("parse", "--explain", "-", input=newsletter(extra_html=FOOTER))).output

    assert [line.split()[0] for line in output.splitlines() if "https://" in line] == ["kept", "dropped"]


async def test_a_limit_is_named(cli):
    result = await cli("parse", "-", input=newsletter(extra_html="<div>" * 50_000))

    assert result.exit_code == 1
    assert "nest" in result.output


async def test_a_picture_is_not_mail_but_a_text_without_headers_is(cli, tmp_path):
    (tmp_path / "some.png").write_bytes(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")
    picture, text = await cli("parse", "some.png"), await cli("parse", "-", input="Just a note.")

    assert (picture.exit_code, text.exit_code) == (1, 0)
    assert "some.png: This is not mail" in picture.output


async def test_a_file_that_would_be_misread_is_refused_with_the_next_step(cli, tmp_path):
    piped = b"From hello@weekly.example Fri Jan  1 09:00:00 2027\n" + newsletter()
    assert (await cli("parse", "-", input=piped)).exit_code == 0
    for content, step in (
        (piped + b"\n\n" + piped, "inbound import"),
        (newsletter().decode().encode("utf-16"), "Export the message again"),
        (b'{"issue.eml": ["a label"]}', "This is not mail"),
        (b"%PDF-1.4\n1 0 obj", "Save the message itself"),
    ):
        (tmp_path / "odd.eml").write_bytes(content)
        result = await cli("parse", tmp_path / "odd.eml")
        assert (result.exit_code, step in result.output) == (1, True)


async def test_an_essay_with_no_link_to_itself_is_not_among_its_own_links(cli):
    essay = "<p>The writer spent a season on the quay, and came back with an odd answer.</p>" * 30
    raw = (
        f"From: a@quay.example\nSubject: Cranes\nList-Id: <quay.example>\nContent-Type: text/html\n\n{essay}"
    )
    assert json.loads((await cli("parse", "--json", "-", input=raw)).output)["links"] == []
