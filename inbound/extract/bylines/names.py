"""What a person's or a publication's name looks like."""

import re

from inbound.text.phrases import Phrases, Words

# Patterns for what stands before a writer's name: a word and a space, or a label and its colon or slash.
WORKS = "article|post|piece|essay|story|report|column|analysis|guide|talk|book|written"
_BY = (
    f"by|(?=\\w++ by)(?:{WORKS}|opinion|review|interview|posted|words|text|report(?:ed|ing)|published) by"
    "|(?:eine? \\w+ |text )?von|(?:écrit |publié )?par|(?:escrito |publicado )?por|di|door|av|af|przez"
)
_AUTHOR = (
    r"authors?|author\(s\)|writer|words|text[eo]?|tekst|testo|autor(?:a|e|es|i|in|en)?|auteur(?:e|s)?|autrice"
    "|szerző|yazar|авторы?|текст|作者|著者|筆者|執筆者?|撰文|文|記者|记者|글|글쓴이|저자|작성자|필자|에디터"
)
BYLINE_MARK = rf"(?:(?:{_BY}):? |(?=[\w()]++ ?[:：/／|｜=])(?:{_AUTHOR}) ?[:：/／|｜=] ?|글\. )"

# Lower-case words that a name may hold.
_JOINS = r"and|&|und|et|[yei]|en|och|d[aeiou]|d[ao]s|del|della|l[ae]|v[ao]n|[dt]e[rn]|bin|[ae]l\.?|of|the"
_PARTICLE = re.compile(_JOINS)
# What follows a name: a publication, a job, a date, a reading time, or the rest of a sentence.
_END = re.compile(
    r"(?![a-zA-Z])(?: (?:in|on|at|for|from|via|am|für|pour|para|[-–—/@]) |[|·•∙●(（｜／:;]"
    r"|\.(?<=[a-z]{3}\.)(?: |$)(?<!Prof. )"
    r"| (?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.? \d|(?:^| )\d+\b|기자|記者|记者)"
)
_END_OF_LINK = re.compile(r" in | on (?=[A-Z]\w+$)|[·•∙]|\|(?=.*\d\d)")
_REST_OF_SENTENCE = re.compile(rf"(?<= )([A-Z]\S+) (?!(?:{_JOINS}) )[a-z]+\b(?![’']).*")
_DETAILS = re.compile(r" [-–—/] | ?[|·•∙] ?|^\W+")
_LONGEST, _LONGEST_CASELESS = 160, 20  # characters
_MOST_WORDS, _WORDS_PER_COAUTHOR = 4, 3

ORGANISATION = re.compile(
    r"\b(?:of|The|Times|Post|Journal|News|Daily|Weekly|Review|Magazine|Tribune|Herald|Wire|Press|Media|Blog"
    r"|Business|University|Institute|Foundation|Group|Holdings|Labs?|Bank|Board|Court|House|States|Inc)\b"
)
# A line that holds one of these is not a name.
_NOT_NAMES = Phrases("""
    editor, founder, director, correspondent, reporter, writer, columnist, contributor, analyst
    photo, photos, photograph, foto, fotos, image, images, illustration, credit, read, min, minutes, ago, by
    today, yesterday, monday, tuesday, wednesday, thursday, friday, saturday, sunday, ceo, cto, manager, host
    professor, president, producer, officer, head, hi, hello, hey, dear, thanks, cheers, regards, you, your
    our, my, we, this, how, why, what, is, are, to, with, issue, edition, now, more, get, shop, see, view, top
    watch, learn, join, register, start, try, download, explore, discover, it, here, engineer, developer, via
    staff, senior, sponsor, sponsored, video, part, article, numbers, from, pdf
    paywall, free, link, source, copyright, learning, intelligence, development
    management, marketing, leadership, finance, estate, climate, policy, strategy, productivity, analysis
    tutorial, guide, tool, tools, update, updates, release, study
""")


def name_in(text: str, whole: bool = False) -> str:
    """The name that a byline opens with. `whole` is for a link, whose text is seldom more."""
    end = (_END_OF_LINK if whole else _END).search(text := text.lstrip("—–- "))
    name, *others = (text[: end.start()] if end else text).split(", ")
    for other in others:  # another author, or the first one's job or paper
        if not is_person(other.removeprefix("and ")):
            break
        name += ", " + other
    return name.strip(" ,…)") if len(name) <= _LONGEST else ""


def name_after_by(text: str) -> str:
    return _REST_OF_SENTENCE.sub(r"\1", name_in(text))


def person_among_details(text: str) -> str | None:
    """The writer in "3 March | Ada Quill", "✍️ Ada Quill" or "Harbour Times • Ada Quill"."""
    details = [name_in(detail) for detail in _DETAILS.split(text, 3) if " " in detail and ":" not in detail]
    return next(filter(is_person, details), None)


def is_person(name: str) -> bool:
    return reads_as_name(name, 2) and not ORGANISATION.search(name)


def reads_as_name(name: str, fewest_words: int) -> bool:
    """One word, or a script without capitals, is enough only where a "By" or brackets vouch for it."""
    if not name[:1].isupper():
        caseless = name[:1].isalpha() and not name[0].islower()
        return caseless and fewest_words == 1 and len(name) <= _LONGEST_CASELESS
    parts = [part for part in name.split() if part[0].isupper() or not _PARTICLE.fullmatch(part)]
    most = _MOST_WORDS + _WORDS_PER_COAUTHOR * (name.count(",") + name.count(" and ") + name.count(" & "))
    if not fewest_words <= len(parts) <= most:
        return False
    capitalised = all(part.removeprefix("d'").lstrip("“\"'")[:1].isupper() for part in parts)
    return capitalised and not name[-3:].isdecimal() and not _NOT_NAMES.occurs_in(Words(name))


def could_be_name(name: str, linked: bool) -> bool:
    """People also go by one word, a handle or lower case, but not by a sentence or a domain."""
    short = 0 < len(name.split()) <= 2 * _MOST_WORDS and not (name.islower() and "." in name)
    return short and (linked or not _NOT_NAMES.occurs_in(Words(name)))
