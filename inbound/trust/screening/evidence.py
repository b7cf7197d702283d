"""Boils a mail down to what the detectors need. Pure, and linear in the mail."""

from collections.abc import Iterator
from itertools import islice

from inbound.mail.body.document import Document, tidy
from inbound.mail.model import Mail
from inbound.trust.model import Evidence, Finding, Sign
from inbound.trust.screening.instructions import sign_in_hidden_text, sign_in_tag_text
from inbound.trust.screening.letters import tag_text
from inbound.trust.screening.links import find_in_links

__all__ = ["Evidence", "gather_evidence"]

MAX_FINDINGS_OF_A_KIND = 3
# Small model servers silently cut their input to 4,000 tokens. A token is seldom under two bytes.
MAX_VISIBLE_BYTES = 4_000
MAX_HIDDEN_BYTES = 2_000


def gather_evidence(mail: Mail, document: Document, with_text: bool) -> Evidence:
    """`with_text` adds the bounded texts that a remote detector reads."""
    visible = f"{mail.subject or ''}\n{document.visible_text}"
    hidden = document.hidden_text
    # Preview text often repeats the subject or the first lines, and then hides nothing.
    if hidden and tidy(hidden[0]) in visible:
        hidden = hidden[1:]
    labels = [anchor.alt for anchor in document.anchors if anchor.alt]
    if mail.sender and mail.sender.name:
        labels.append(mail.sender.name)
    tagged = tag_text("\n".join([visible, *document.hidden_text, *labels]))

    signs = (sign_in_hidden_text(hidden), sign_in_tag_text(tagged))
    findings = (*(Finding(sign) for sign in signs if sign), *_few_links(document))
    if not with_text:
        return Evidence(findings)
    hidden_text = "\n".join(filter(None, [tagged, *map(tidy, hidden)]))
    return Evidence(findings, _shorten(visible, MAX_VISIBLE_BYTES), _shorten(hidden_text, MAX_HIDDEN_BYTES))


def _few_links(document: Document) -> Iterator[Finding]:
    """Some of each kind, so that many weak signs cannot crowd out a strong one."""
    findings = dict.fromkeys(find_in_links(document.anchors))
    for sign in Sign if findings else ():
        yield from islice((finding for finding in findings if finding.sign is sign), MAX_FINDINGS_OF_A_KIND)


def _shorten(text: str, limit: int) -> str:
    encoded = text.encode(errors="replace")
    if len(encoded) > limit:
        encoded = encoded[: limit // 2] + "\n…\n".encode() + encoded[-limit // 2 :]
    return encoded.decode(errors="ignore")  # a cut may fall inside a character
