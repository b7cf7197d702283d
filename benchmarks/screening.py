"""The built-in detector's catch rate on model-labelled samples that it was not tuned to.

Run as `python -m benchmarks.screening`. Tuning the detector to these samples would void the figure.
"""

import tomllib
from collections import Counter
from pathlib import Path

from inbound.mail.body.read import read_document
from inbound.mail.model import Mail
from inbound.trust.screening.builtin import screen
from inbound.trust.screening.evidence import gather_evidence

SAMPLES = Path(__file__).with_name("screening_samples.toml")


def verdict(group: str, sample: str) -> str:
    if group == "instructions in tag characters":
        sample = "".join(chr(0xE0000 + ord(char)) for char in sample)
    mail = Mail(subject="The Friday letter", html=f"<h1>Welcome back</h1>{sample}<p>See you next week.</p>")
    evidence = gather_evidence(mail, read_document(mail, "html5lib"), with_text=False)
    return screen(evidence).verdict


def main() -> None:
    for label, groups in tomllib.loads(SAMPLES.read_text(encoding="utf-8")).items():
        for group, samples in groups.items():
            counts = Counter([verdict(group, sample) for sample in samples])
            print(
                f"{label:7} {group:31} {len(samples):3} samples: {counts['held']:2} held, "
                f"{counts['flagged']:2} flagged, {counts['accepted']:2} accepted"
            )


if __name__ == "__main__":
    main()
