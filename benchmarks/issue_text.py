"""How much of each mail's body its own text keeps: `python -m benchmarks.issue_text FOLDER`.

The words that a mail shows are counted by the extractor's reader, which shares only the parser with this one.
"""

import statistics
import sys
from collections import Counter
from pathlib import Path

from benchmarks.support.report import finish, report
from inbound.extract.issue.text import issue_text
from inbound.mail.body.read import read_document
from inbound.text.terms import terms

PARAGRAPH_CHARACTERS = 200  # a line this long is seldom chrome, except for a footer's small print


def shares(raw: bytes) -> tuple[float, float, bool]:
    """Of all its words and of those in paragraphs, and whether a link to unsubscribe is left."""
    text = issue_text(raw)
    kept = Counter(term for block in text.blocks for term in terms(block.text))
    lines = [line.text for line in read_document(text.mail, "html5lib").lines]

    def share(shortest: int) -> float:
        shown = Counter(term for line in lines if len(line) >= shortest for term in terms(line))
        return 100 * (shown & kept).total() / shown.total() if shown else 100

    links = (span.text + span.href for block in text.blocks for span in block.spans if span.href)
    return share(0), share(PARAGRAPH_CHARACTERS), any("unsubscribe" in link.lower() for link in links)


if __name__ == "__main__":
    folder = Path(sys.argv[1] if sys.argv[1:] else "inbound/operations/samples")
    mails = {path.name: shares(path.read_bytes()) for path in sorted(folder.glob("*.eml"))}
    everything, paragraphs, unsubscribing = zip(*mails.values(), strict=True)
    report(f"words kept, median of {len(mails)} mails", statistics.median(everything), "%", over=80)
    report("words of paragraphs kept, mean", statistics.mean(paragraphs), "%", over=90)
    report("mails that keep a link to unsubscribe", sum(unsubscribing), "", under=1)
    for name in sorted(mails, key=mails.__getitem__)[:5]:
        report(f"least kept: {name}", mails[name][0], "%")
    finish()
