import mailbox

from inbound.intake.archives.formats import File, read_file
from inbound.intake.fingerprint import fingerprint
from inbound.operations.export.mbox import export_mbox
from tests.support.mails import newsletter
from tests.support.web import held_mail

PLAIN = b"Subject: Lunch\n\nFrom here on\n>From there\n\nFrom - Mon Jan  4 10:00 2027\nTo: x\n"
AS_SENT = [newsletter(), held_mail(subject="Held"), PLAIN, PLAIN + b"\xff\xfe\n\n", b"no header at all\n"]
RESHAPED = [
    b"From ann@example.org Mon Jan  4 10:00:00 2027\nSubject: Piped\n\nHello\n",
    b"Subject: Old Mac\r\rHello\r",
    b"Subject: Cut\n\nno line end",
]


async def test_every_original_comes_back_and_none_is_skipped_as_private(pipeline, library, tmp_path):
    for raw in AS_SENT[:2]:
        await pipeline.deliver(raw)
    for raw in AS_SENT[2:] + RESHAPED:
        await pipeline.accept(raw)
    path, steps = tmp_path / "all.mbox", []

    assert await library.call(export_mbox, path, lambda *step: steps.append(step)) == 8

    found = list(read_file(File("all.mbox", ("all",), None), iter([path.read_bytes()]), 10_000))
    assert [message.raw for message in found[:5]] == AS_SENT
    assert [fingerprint(message.raw) for message in found[5:]] == list(map(fingerprint, RESHAPED))
    assert {message.folders for message in found} == {None}
    assert len(mailbox.mbox(path)) == 8
    assert (steps[-1], path.stat().st_mode & 0o777) == ((8, 8), 0o600)
