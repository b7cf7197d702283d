"""What a person's or a publication's name looks like."""

import re

from inbound.extract.phrases import Words
from inbound.extract.words_story import NAME_PARTICLES, NOT_NAMES

# What follows a name: a publication, a job, a date, a reading time.
_END = re.compile(r" (?:in|on|at|for|from|via|[-–—/]) |[|·•∙(（｜:;]|(?:^| )\d|(?<=[a-z]{4})\.(?: |$)")
_END_OF_LINK = re.compile(r" in |[·•∙]")
_FOREIGN_SIGN = re.compile(r"[\d/@#$%+=]")
_LONGEST = 80


def name_in(text: str, whole: bool = False) -> str:
    """The name that a byline opens with. `whole` is for a link, whose text is seldom more."""
    text = " ".join(text.split()).lstrip("—–- ")
    end = (_END_OF_LINK if whole else _END).search(text)
    name, *others = (text[: end.start()] if end else text).split(", ")
    for other in others:  # another author, or the first one's job
        if not reads_as_name(other.removeprefix("and "), 2):
            break
        name += ", " + other
    return name.strip(" ,…") if len(name) <= _LONGEST else ""


def reads_as_name(name: str, fewest_words: int) -> bool:
    parts = name.split()
    if not parts or parts[0][0].islower():
        return False
    if not parts[0][0].isupper():  # a script without capitals, where only a "By" can vouch for it
        return fewest_words == 1 and name[0].isalpha() and len(name) <= 20
    most = 4 + 3 * (name.count(",") + name.count(" and ") + name.count(" & "))
    if not fewest_words <= len(parts) <= most or _FOREIGN_SIGN.search(name):
        return False
    capitalised = all(part.lstrip("“\"'")[:1].isupper() or part in NAME_PARTICLES for part in parts)
    return capitalised and not NOT_NAMES.occurs_in(Words(name))
