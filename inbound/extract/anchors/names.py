"""What a person's or a publication's name looks like."""

import re

from inbound.extract.anchors.name_words import (
    AUTHOR,
    BY,
    CHINESE_SURNAMES,
    EMPLOYERS,
    KOREAN_SURNAMES,
    NOT_NAMES,
    PARTICLES,
    REPORTER,
)
from inbound.mail.body.document import single_spaced
from inbound.text.phrases import Words

BYLINE_MARK = rf"(?:(?:{BY}):? |(?:{AUTHOR}) ?[:：/／|｜=] ?|글\. )"
OPENING_MARK = re.compile(rf"[\W_]{{0,4}}{BYLINE_MARK}", re.I)

# What follows a name: a publication, a job, a date, a reading time, or the next sentence.
_END = re.compile(
    rf" (?:in|on|at|for|from|via|am|für|pour|para|[-–—/]) |[|·•∙(（｜／:;]|(?:^| )\d|(?:{REPORTER})"
    r"| (?:Foto|Photo|Bild|Illustration)s?:|\.(?<=[a-z]{3}\.)(?<!Prof\.)(?: |$)"
)
_END_OF_LINK = re.compile(r" in | on (?=[A-Z]\w+$)|[·•∙]")
_DETAILS = re.compile(r" [-–—/] | ?[|·•∙] ?|^\W+|^From ")
_FOREIGN_SIGN = re.compile(r"[\d/@#$%+=]")
_MONTH = re.compile(r" (?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.?(?= \d)")
# Japanese sets a space between the family name and the given one.
_CASELESS_NAME = re.compile(
    rf"[{CHINESE_SURNAMES}][\u4e00-\u9fff]{{1,2}}|[{KOREAN_SURNAMES}][가-힣]{{2}}"
    r"|[\u4e00-\u9fff々]{1,3} [\u4e00-\u9fffぁ-ん]{1,3}"
)
_LONGEST = 160


def name_in(text: str, whole: bool = False) -> str:
    """The name that a byline opens with. `whole` is for a link, whose text is seldom more."""
    text = single_spaced(text).lstrip("—–- ")
    if end := (_END_OF_LINK if whole else _END).search(text):
        dated = end[0][-1].isdigit() and _MONTH.search(text, 0, end.end())
        text = text[: (dated or end).start()]
    name, *others = text.split(", ")
    for other in others:  # another author, or the first one's job or paper
        if not reads_as_name(other.removeprefix("and "), 2) or EMPLOYERS.occurs_in(Words(other)):
            break
        name += ", " + other
    return name.strip(" ,…)") if len(name) <= _LONGEST else ""


def is_byline(text: str) -> bool:
    mark = OPENING_MARK.match(text)
    return mark is not None and reads_as_name(name_in(text[mark.end() :]), 2)


def name_among_details(text: str) -> str | None:
    """The name in "3 March | Ada Quill", "✍️ Ada Quill" or "From Ada Quill"."""
    for detail in _DETAILS.split(text, 3):
        if detail[:1].isupper() and reads_as_name(name := name_in(detail), 2):
            return name
    return None


def reads_as_name(name: str, fewest_words: int) -> bool:
    """One word is enough only where a "By" vouches for it."""
    parts = name.split()
    if not parts or parts[0][0].islower():
        return False
    if not parts[0][0].isupper():
        vouched = fewest_words == 1 and name[0].isalpha() and len(name) <= 20
        return vouched or _CASELESS_NAME.fullmatch(name) is not None
    capitalised = [part for part in parts if part not in PARTICLES]
    most = 4 + 3 * (name.count(",") + name.count(" and ") + name.count(" & "))
    if not fewest_words <= len(capitalised) <= most or _FOREIGN_SIGN.search(name):
        return False
    for part in capitalised:
        if not part.removeprefix("d'").lstrip("“\"'")[:1].isupper():
            return False
    return not NOT_NAMES.occurs_in(Words(name))
