"""The words that mark a name, or show that a text is none, in the common European and Asian languages."""

from inbound.text.phrases import Phrases

# Patterns for what stands before a writer's name: a word and a space, or a label and its colon or slash.
BY = (
    "by|(?:written|posted|words|story|text|reported|published) by|(?:eine? \\w+ |text )?von"
    "|(?:écrit |publié )?par|(?:escrito |publicado )?por|di|(?:geschreven )?door|av|af|przez"
)
AUTHOR = (
    r"authors?|author\(s\)|writer|words|text[eo]?|tekst|testo|autor(?:a|e|es|i|in|en)?|auteur(?:e|s)?|autrice"
    "|szerző|yazar|авторы?|текст|作者|著者|筆者|執筆者?|撰文|文|記者|记者|글|글쓴이|저자|작성자|필자|에디터"
)
# And for what follows one.
REPORTER = "기자|에디터|특파원|記者|记者|さん"

# What a blurb attributes to a writer, as in "an essay by Ada Quill".
_WORKS = """
    article post piece essay story report talk guide tutorial package contribution written beitrag artikel
"""
WORKS = tuple(_WORKS.split())

# Lower-case words that a name may hold.
_PARTICLES = """
    and & und et y e en i och de da das do dos del della di du la le van von der den ten ter bin al al. of the
"""
PARTICLES = frozenset(_PARTICLES.split())

# Scripts without capitals show a name by its first character.
CHINESE_SURNAMES = (
    "王李张張刘劉陈陳杨楊黄黃赵趙吴吳周徐孙孫朱胡郭何林罗羅郑鄭梁谢謝宋唐许許韩韓冯馮邓鄧曹彭曾蔡潘袁"
)
KOREAN_SURNAMES = "김이박최정강조윤장임한오서신권황안송류홍전고문손양배백허유남노하곽성차"

# After a comma, these show an employer and not a second author.
EMPLOYERS = Phrases("""
    the, of, university, universität, université, universidad, universidade, università, universiteit
    college, school, institute, institut, foundation, center, centre, inc, ltd, gmbh, labs, group, media
    news, times, post, journal, magazine, review, press, daily, weekly
""")

# A line that holds one of these is not a name.
NOT_NAMES = Phrases("""
    photo, photos, photograph, foto, fotos, image, images, illustration, credit, getty, unsplash, shutterstock
    read, min, minutes, ago, today, yesterday, monday, tuesday, wednesday, thursday, friday, saturday, sunday
    editor, founder, ceo, cto, director, manager, correspondent, reporter, writer, professor, president, host
    producer, officer, head, hi, hello, hey, dear, thanks, cheers, regards, you, your, our, my, we, this, how
    why, what, is, are, to, with, issue, edition, now, more, get, shop, see, view, watch, learn, join
    register, start, try, download, explore, discover, it, here, engineer, developer, analyst, columnist
    contributor, staff, senior, sponsor, sponsored, repo, video, part, article, articles, access, paper, via
    numbers, from, pdf, paywall, free, link, source, copyright
""")
