"""Extraction from a bare body, always on both parsers."""

from hashlib import sha256

from inbound.extract.account import confirmation_links, is_account_mail
from inbound.extract.links import extract_links
from inbound.mail.body.read import read_document
from inbound.mail.model import Mail

TITLES = (
    "Why the harbour cranes went quiet",
    "A field guide to winter moths",
    "Ten years of baking the same loaf",
    "What old maps get right about rivers",
)
BLURB = "The writer spent a season finding out, and came back with an answer that few had expected."
PROSE = f"<p>{BLURB} {BLURB} {BLURB}</p>"


def page(number):
    return f"https://site{number}.example/posts/{number}"


def tracker(name):
    """An opaque address, different for each name."""
    return f"https://news.us1.list-manage.com/track/click?u=1a2b&id={sha256(str(name).encode()).hexdigest()[:10]}"


def cards(template, titles=TITLES):
    """The template once for each title. {url} is a direct address; {a}, {b} and {c} are trackers."""
    return "".join(
        template.format(title=title, blurb=BLURB, url=page(n), n=n + 1, **{x: tracker((x, n)) for x in "abc"})
        for n, title in enumerate(titles)
    )


def document(html=None, **fields):
    mail = Mail(html=html, **fields)
    slow, fast = read_document(mail, "html5lib"), read_document(mail, "lexbor")
    assert repr(slow) == repr(fast)
    return slow


def links(html=None, **fields):
    mail, body = Mail(html=html, **fields), document(html, **fields)
    return [] if is_account_mail(mail, body) else extract_links(mail, body, confirmation_links(mail, body))


def articles(html=None, **fields):
    return [link.title for link in links(html, **fields) if link.kind == "article"]


def kinds(html=None, **fields):
    return [(link.kind, link.title) for link in links(html, **fields)]


def names(html=None, **fields):
    return [link.author and link.author.name for link in links(html, **fields)]
