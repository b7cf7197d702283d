import json

from tests.support.library import link
from tests.support.mails import newsletter

ODD = '../../a: "b"\n---\n<script>x</script> ![i](https://example.org/i.png)'
ESSAY = "".join(
    f"<p>Paragraph {n} is about walnuts, and goes on for a good while. {'So it goes. ' * 30}</p>"
    for n in range(12)
)


def read(note):
    _, front, body = note.read_text().split("---\n", 2)
    return {
        name: json.loads(value) for name, _, value in (line.partition(": ") for line in front.splitlines())
    }, body


async def test_notes_are_text_and_a_second_export_keeps_what_the_reader_added(library, cli, tmp_path):
    folder = tmp_path / "notes"
    private = "a?recipient_id=7"
    await library.receive(link(private, ODD, summary=ODD), link("b", "語" * 200), link("c"))
    await library.decide("liked", private)
    await library.decide("saved", "b")

    assert "Wrote 2 notes" in (await cli("export", "markdown", folder)).output

    liked, saved = sorted(folder.iterdir())
    fields, body = read(liked)
    assert (fields["title"], fields["status"]) == (ODD.replace("\n", " "), "liked")
    assert (fields["url"], fields["publication"]) == ("https://stories.example/a", "Weekly")
    assert "<script>" not in body and "![i]" not in body and "script" in body
    assert read(saved)[0]["status"] == "saved"

    liked.write_text("My thoughts")
    assert "2 were there already" in (await cli("export", "markdown", folder)).output
    assert liked.read_text() == "My thoughts"


async def test_an_essays_note_has_its_whole_text(pipeline, library, cli, tmp_path):
    await pipeline.deliver(newsletter("On walnuts", (), extra_html=ESSAY))
    await library.decide("saved", *await library.names())
    await cli("export", "markdown", tmp_path / "notes")

    fields, body = read(tmp_path / "notes" / "On walnuts (1).md")
    assert fields["url"] == "http://127.0.0.1:8025/mail/1"
    assert "Paragraph 11 is about walnuts" in body
