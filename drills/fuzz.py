"""Fuzz a parser: `python -m drills.fuzz TARGET`. A finding is saved, and the run exits with status 1."""

import asyncio
import signal
import tempfile
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from random import Random

import click

from benchmarks.support.report import finish, report
from drills import fuzz_targets
from drills.fuzz_inputs import HTML_TOKENS, MIME_TOKENS, URL_TOKENS, mutate, seed_mails, seed_urls
from drills.fuzz_storage import unstored
from inbound.errors import PermanentFailure
from inbound.mail.parse import parse_mail
from inbound.urls.resolve import MAX_URL_LENGTH

# Each check, and the CPU seconds that it may take for 100 kB: many times what ordinary input needs.
TARGETS: dict[str, tuple[Callable[[bytes], None], float]] = {
    "fingerprint": (fuzz_targets.check_fingerprint, 0.3),
    "redirects": (fuzz_targets.check_redirects, 0.3),
    "extraction": (fuzz_targets.check_extraction, 2.0),
    "mbox": (fuzz_targets.check_mbox, 0.3),
}
RUN_BYTES = 40_000
STORED_SAMPLE = 300


def cases(target: str, random: Random, mails: list[bytes]) -> Iterator[bytes]:
    urls = seed_urls(mails) if target == "redirects" else []
    while urls:
        yield mutate(random, random.choice(urls), URL_TOKENS, MAX_URL_LENGTH - 1000)
    while True:
        raw = random.choice(mails)
        if target != "extraction" or random.random() < 0.5:
            yield mutate(random, raw, MIME_TOKENS, RUN_BYTES)
            continue
        with suppress(PermanentFailure):  # the body is changed after decoding, or base64 would shield it
            mail = parse_mail(raw)
            kind, body = ("html", mail.html) if mail.html and random.random() < 0.8 else ("plain", mail.text)
            head = f"From: a@b.example\nSubject: Fwd: One\nContent-Type: text/{kind}; charset=utf-8\n\n"
            yield head.encode() + mutate(random, (body or "").encode()[:20_000], HTML_TOKENS, RUN_BYTES)


def fault_of(target: str, case: bytes) -> str | None:
    """What went wrong and where, in words that are the same for each case of one fault."""
    check, seconds = TARGETS[target]
    signal.signal(signal.SIGVTALRM, _out_of_time)
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, seconds * max(0.3, len(case) / 100_000))
        try:
            check(case)
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        place = next((frame for frame in reversed(frames) if "/inbound/" in frame.filename), frames[-1])
        what = str(error) if isinstance(error, AssertionError) else type(error).__name__
        return f"{what} at {Path(place.filename).name}:{place.lineno}"
    return None


def _out_of_time(*_: object) -> None:
    raise TimeoutError


@click.command(help=__doc__)
@click.argument("target", type=click.Choice(list(TARGETS)))
@click.option("--seconds", default=180, show_default=True)
@click.option("--seed", default=1, show_default=True, help="The same seed gives the same cases.")
@click.option(
    "--mails",
    multiple=True,
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder of more .eml files to start from.",
)
def main(target: str, seconds: int, seed: int, mails: tuple[Path, ...]) -> None:
    faults: set[str] = set()

    def keep(fault: str, case: bytes) -> None:
        if fault not in faults:
            faults.add(fault)
            with tempfile.NamedTemporaryFile(prefix=f"inbound-fuzz-{target}-", delete=False) as file:
                file.write(case)
            click.echo(f"{fault}: {file.name}")

    count, deadline = 0, time.monotonic() + seconds
    sample: list[bytes] = []
    for count, case in enumerate(cases(target, Random(seed), seed_mails(mails)), 1):
        if fault := fault_of(target, case):
            keep(fault, case)
        elif target == "extraction" and count <= STORED_SAMPLE:
            sample.append(case)
        if time.monotonic() > deadline:
            break
    if sample:
        for fault, case in asyncio.run(unstored(sample)):
            keep(fault, case)
    report(f"{target}: faults in {count:,} cases", len(faults), "faults", under=1)
    finish()


if __name__ == "__main__":
    main()
