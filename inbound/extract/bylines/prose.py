"""The writer that a blurb names: "…, writes Ada Quill", "an essay by Ada Quill", or "… — Ada Quill"."""

import re

from inbound.extract.bylines.names import BYLINE_MARK, WORKS, is_person, name_in, reads_as_name
from inbound.text.phrases import Phrases, Words

_WRITES = (
    "writes|wrote|argues|explains|reflects|explores|examines|reviews|reports|looks at|walks through"
    "|schreibt|berichtet|écrit|escribe|schrijft"
)
_CREDITED = [f"{work} by, {work} from, s {work}" for work in WORKS.split("|")]
_SIGNS = Phrases(",".join([*_WRITES.split("|"), *_CREDITED]))  # a quick first test
_WORD = r"(?:O[’'])?[A-ZÀ-Þ][^\W\d_]{1,20}+(?:[-’'][A-Z]\w{1,20})?"
_PERSON = rf"{_WORD}(?: [A-Z]\.| van| von| de)? {_WORD}"
NAME = rf"(?![a-z])(?<![\w’'-])(?<![Tt]he )(?!The )((?:{_PERSON}(?:,? [au]nd |, )){{0,3}}{_PERSON})"
_CREDIT = re.compile(
    rf"\b(?:(?:(?<=, )(?:{_WRITES})(?: [a-z]+){{0,3}}|(?:{WORKS}) (?:by|from)) {NAME}(?![\w’']| [A-Z])"
    rf"|{NAME}(?: (?:{_WRITES})\b|[’']s (?:{WORKS})\b))"
)
_SIGNATURE = re.compile(
    rf"[.!?…\"”。)] ?(?:[(\[]([^()\[\]]{{2,60}})[)\]]|(?:(?i:{BYLINE_MARK})|[–—] ?)([^.!?]{{3,60}})\.?)$"
)
_LONGEST_BLURB, _LONGEST_SIGNATURE = 400, 70  # characters


def writer_in(blurb: str, words: Words) -> str | None:
    found = _SIGNS.occurs_in(words) and _CREDIT.search(blurb, 0, _LONGEST_BLURB)
    return name if found and is_person(name := found[1] or found[2]) else None


def signature(blurb: str) -> str | None:
    if blurb[blurb.rfind(" ") + 1].islower() or not (found := _SIGNATURE.search(blurb[-_LONGEST_SIGNATURE:])):
        return None
    name = found[1].strip(" 🔒$").partition(" / ")[0] if found[1] else name_in(found[2]).partition(", ")[0]
    return name if reads_as_name(name.replace("/", " "), 1 if found[1] else 2) else None
