"""What a person's or a publication's name looks like."""

import re

from inbound.extract.anchors.pointers import is_pointer
from inbound.extract.chrome.words import LABELS
from inbound.mail.body.document import single_spaced
from inbound.text.phrases import Phrases, Words

# Patterns for what stands before a writer's name: a word and a space, or a label and its colon or slash.
_BY = (
    "by|(?:written|posted|words|story|text|reported|published) by|(?:eine? \\w+ |text )?von"
    "|(?:écrit |publié )?par|(?:escrito |publicado )?por|di|(?:geschreven )?door|av|af|przez"
)
_AUTHOR = (
    r"authors?|author\(s\)|writer|words|text[eo]?|tekst|testo|autor(?:a|e|es|i|in|en)?|auteur(?:e|s)?|autrice"
    "|szerző|yazar|авторы?|текст|作者|著者|筆者|執筆者?|撰文|文|記者|记者|글|글쓴이|저자|작성자|필자|에디터"
)
BYLINE_MARK = rf"(?:(?:{_BY}):? |(?:{_AUTHOR}) ?[:：/／|｜=] ?|글\. )"
OPENING_MARK = re.compile(rf"[\W_]{{0,4}}{BYLINE_MARK}", re.I)

# What follows a name: a publication, a job, a date, a reading time, or the next sentence.
_END = re.compile(
    r" (?:in|on|at|for|from|via|am|für|pour|para|[-–—/]) |[|·•∙(（｜／:;]|(?:^| )\d|기자|記者|记者"
    r"| (?:Foto|Photo|Bild|Illustration)s?:|\.(?<=[a-z]{3}\.)(?<!Prof\.)(?: |$)"
    r"| (?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.? \d"
)
_END_OF_LINK = re.compile(r" in | on (?=[A-Z]\w+$)|[·•∙]")
_DETAILS = re.compile(r" [-–—/] | ?[|·•∙] ?|^\W+|^From ")
_FOREIGN_SIGN = re.compile(r"[\d/@#$%+=]")
_LONGEST, _LONGEST_CASELESS = 160, 20  # characters
_MOST_WORDS, _WORDS_PER_COAUTHOR = 4, 3

# Lower-case words that a name may hold.
_PARTICLE = re.compile(
    r"and|&|und|et|[yei]|en|och|d[aeiou]|d[ao]s|del|della|l[ae]|v[ao]n|de[rn]|te[rn]|bin|al\.?|of|the"
)

# A line that holds one of these is not a name.
_NOT_NAMES = Phrases("""
    photo, photos, photograph, foto, fotos, image, images, illustration, credit, getty, unsplash, shutterstock
    read, min, minutes, ago, today, yesterday, monday, tuesday, wednesday, thursday, friday, saturday, sunday
    editor, founder, ceo, cto, director, manager, correspondent, reporter, writer, professor, president, host
    producer, officer, head, hi, hello, hey, dear, thanks, cheers, regards, you, your, our, my, we, this, how
    why, what, is, are, to, with, issue, edition, now, more, get, shop, see, view, watch, learn, join
    register, start, try, download, explore, discover, it, here, engineer, developer, analyst, columnist
    contributor, staff, senior, sponsor, sponsored, repo, video, part, article, articles, access, paper, via
    numbers, from, pdf, paywall, free, link, source, copyright, support, subscriptions, email, learning
    intelligence, development, management, marketing, leadership, finance, estate, climate, policy, strategy
    productivity, analysis, tutorial, guide, tool, tools, update, updates, release, study
""")


def name_in(text: str, whole: bool = False) -> str:
    """The name that a byline opens with. `whole` is for a link, whose text is seldom more."""
    text = single_spaced(text).lstrip("—–- ")
    if end := (_END_OF_LINK if whole else _END).search(text):
        text = text[: end.start()]
    name, *others = text.split(", ")
    for other in others:  # another author, or the first one's job or paper
        if not reads_as_name(other.removeprefix("and "), 2):
            break
        name += ", " + other
    return name.strip(" ,…)") if len(name) <= _LONGEST else ""


def name_among_details(text: str) -> str | None:
    """The name in "3 March | Ada Quill", "✍️ Ada Quill" or "From Ada Quill"."""
    for detail in _DETAILS.split(text, 3):
        if detail[:1].isupper() and ":" not in detail and reads_as_name(name := name_in(detail), 2):
            return name
    return None


def reads_as_name(name: str, fewest_words: int) -> bool:
    """One word, or a script without capitals, is enough only where a "By" or brackets vouch for it."""
    if not name[:1].isupper():
        caseless = name[:1].isalpha() and not name[0].islower()
        return caseless and fewest_words == 1 and len(name) <= _LONGEST_CASELESS
    parts = [part for part in name.split() if part[0].isupper() or not _PARTICLE.fullmatch(part)]
    most = _MOST_WORDS + _WORDS_PER_COAUTHOR * (name.count(",") + name.count(" and ") + name.count(" & "))
    if not fewest_words <= len(parts) <= most or _FOREIGN_SIGN.search(name):
        return False
    capitalised = all(part.removeprefix("d'").lstrip("“\"'")[:1].isupper() for part in parts)
    return capitalised and not _NOT_NAMES.occurs_in(Words(name))


def could_be_name(name: str, linked: bool) -> bool:
    """People also go by one word, a handle or lower case, but not by a sentence or a button's label."""
    if not name or name.count(" ") > _MOST_WORDS * (1 + linked) or not (linked or name[0].isalpha()):
        return False
    words = Words(name)
    return not (is_pointer(words) or (LABELS.is_all_of(words) if linked else _NOT_NAMES.occurs_in(words)))
