"""A text-only mail as a Document."""

import re

from inbound.mail.document import Anchor, Document, Line, Look, Run, tidy
from inbound.mail.html_limits import MAX_LINES, check, check_links, check_size

_URL = re.compile(r"(https?://[^\s<>\"]*[^\s<>\".,;:!?)\]])", re.I)


def read_text(text: str) -> Document:
    check_size(text)
    check(text.count("\n"), MAX_LINES, "lines")
    document = Document(plain=True)
    look = Look()
    for line in filter(None, map(tidy, text.split("\n"))):
        runs = []
        for number, piece in enumerate(_URL.split(line)):
            index = len(document.lines)
            anchor = Anchor(piece, look, index, index, piece) if number % 2 else None
            if anchor:
                document.anchors.append(anchor)
                check_links(len(document.anchors))
            runs.append(Run(piece, look, anchor))
        document.lines.append(Line(line, runs, 0))
    return document
