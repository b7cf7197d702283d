"""Whether an issue is itself something to read, and its entry on the list if so."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from inbound.extract.chrome.words import ACTIONS, HOUSEKEEPING, WEB_VERSION
from inbound.extract.model import Link
from inbound.mail.body.document import Document, Line
from inbound.mail.model import Mail
from inbound.text.phrases import Phrases, Words
from inbound.urls.platforms import PRIVATE_POST
from inbound.urls.resolve import resolve

MAX_SUMMARY = 300

_SHORTEST_SENTENCE = 50  # characters; shorter lines are labels, bylines and buttons
# In words: the least text that makes a mail worth reading for itself, and the most that is only a blurb.
_SHORTEST_ESSAY = 150
_LONGEST_BLURB = 100
_TITLE_LINES = 15  # a post's own title is among the first lines
_FOOTER_LINKS = 15

_RECEIPT = Phrases("""
    receipt, invoice, your order, order confirmation, order number, order total, your payment
    payment received, payment method
    amount paid, amount due, amount charged, total paid, subtotal, your purchase, has shipped
    tracking number, booking confirmation, booking reference, rechnung, quittung, ihre bestellung
    deine bestellung, bestellnummer, zahlungsbestätigung, facture, votre reçu, votre commande, factura, recibo
    tu pedido, su pedido, seu pedido, fatura, fattura, ricevuta, tuo ordine, factuur, je bestelling, kvitto
    faktura, ваш заказ, квитанция, 領収書, 請求書, ご注文, 订单, 发票, 收据, 영수증
""")
_AMOUNT = re.compile(r"[$€£¥₹₽₩] ?\d|\d ?[€₽円元원]|\d[.,]\d\d\b|#? ?\d{4}")
_REPLY = re.compile(r"(?:re|aw|sv|antw|回复) ?[:：]", re.IGNORECASE)
_UNSPACED = re.compile(r"[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]")


@dataclass(frozen=True, slots=True)
class IssueEntry:
    title: str
    summary: str | None
    words: int
    url: str | None  # where the issue is on the web
    replaces: bytes | None  # the `url_hash` of the mail's link that is the issue itself


def issue_entry(mail: Mail, document: Document, links: Sequence[Link]) -> IssueEntry | None:
    """None for a plain link digest, a receipt and a private note. The caller has left out account mail."""
    articles = [link for link in links if link.kind == "article"]
    lengths = [_prose_words(line) for line in document.lines]
    prose = sum(lengths)
    own, title_line = _own_post(mail, document, articles, lengths)
    if own is None:
        if articles and not _is_more_than_blurbs(prose, links):
            return None
        if prose < _SHORTEST_ESSAY and (_is_receipt(mail, document) or not _is_newsletter(mail, document)):
            return None
        if (not mail.bulk and _REPLY.match(mail.subject or "")) or _is_receipt_with_small_print(
            mail, document
        ):
            return None
    target = resolve(mail.post_url or "")
    heading = next((line.text for line in document.lines[:_TITLE_LINES] if line.runs[0].look.heading), None)
    return IssueEntry(
        title=(own and own.title) or mail.subject or heading or mail.publication or "Untitled",
        summary=_summary(document.lines[title_line + 1 :]),
        words=sum(_word_count(line.text) for line in document.lines),
        url=own.url if own else target.url if target else None,
        replaces=own.url_hash if own else None,
    )


def _word_count(text: str) -> int:
    spaces = text.count(" ")
    unspaced = spaces * 12 < len(text) and not text.isascii() and _UNSPACED.search(text)
    return len(text) // 2 if unspaced else spaces + 1


def _prose_words(line: Line) -> int:
    text, run = line.text, line.runs[-1]
    is_link = run.anchor is not None and len(line.runs) == 1
    if is_link or run.look.heading or run.look.size < 12 or len(text.encode()) < _SHORTEST_SENTENCE:
        return 0
    return _word_count(text)


def _is_more_than_blurbs(prose: int, links: Sequence[Link]) -> bool:
    described = [link for link in links if link.kind != "mention"]
    blurbs = sum(min(_word_count(f"{link.title} {link.summary or ''}"), _LONGEST_BLURB) for link in described)
    return prose - blurbs >= max(_SHORTEST_ESSAY, blurbs * 0.75)


def _own_post(
    mail: Mail, document: Document, articles: list[Link], lengths: list[int]
) -> tuple[Link | None, int]:
    """The link that is the issue itself, and its line. A digest too may be named after its first link."""
    if not articles:
        return None, -1
    post = resolve(mail.post_url or "")
    first = next((link for link in articles if post and link.url_hash == post.url_hash), articles[0])
    others = {link.href for link in articles if link is not first}
    start = next((a.first for a in document.anchors if a.href == first.href and a.text), -1)
    if post and first.url_hash == post.url_hash:
        return first, start if start < _TITLE_LINES else -1
    end = next((a.first for a in document.anchors if a.href in others and a.first > start), len(lengths))
    start = start if start < _TITLE_LINES or sum(lengths[:start]) < _LONGEST_BLURB else -1
    following = sum(lengths[start + 1 : end]) if sum(lengths[: max(start, 0)]) < _LONGEST_BLURB else 0
    title, subject = Words(first.title or "").text, Words(mail.subject or "").text
    if title and (title in subject or (subject and subject in title)) and len(title) * 2 > len(subject):
        platform_post = PRIVATE_POST.match(first.href) or "/p/" in first.url
        is_own = following >= _SHORTEST_ESSAY or (platform_post and sum(lengths) >= _LONGEST_BLURB)
        is_own = is_own or bool(PRIVATE_POST.match(first.href))
    else:
        is_own = (
            start >= 0 and not others and following >= _SHORTEST_ESSAY * 2 and _is_heading(document, start)
        )
    return (first, start) if is_own else (None, -1)


def _is_heading(document: Document, index: int) -> bool:
    return index < len(document.lines) and document.lines[index].runs[0].look.size >= 22


def _is_newsletter(mail: Mail, document: Document) -> bool:
    labels = (Words(anchor.text) for anchor in document.anchors[:3] + document.anchors[-_FOOTER_LINKS:])
    ending = (Words(line.text) for line in document.lines[-5:])
    return mail.bulk or any(
        ACTIONS.occurs_in(text) or WEB_VERSION.occurs_in(text) for text in (*labels, *ending)
    )


def _is_receipt(mail: Mail, document: Document) -> bool:
    texts = [mail.subject or "", *(line.text for line in document.lines[:60] if len(line.text) < 100)]
    return any(_RECEIPT.occurs_in(Words(text)) for text in texts) and any(map(_AMOUNT.search, texts))


def _is_receipt_with_small_print(mail: Mail, document: Document) -> bool:
    """An essay may have such a word in its title, but has no labelled amounts as well."""
    return _RECEIPT.occurs_in(Words(mail.subject or "")) and _is_receipt(
        Mail(), Document([line for line in document.lines if not line.runs[0].look.heading])
    )


def _summary(lines: list[Line]) -> str | None:
    """The opening sentences, past what the mail says about itself."""
    text = ""
    for line in islice(filter(_prose_words, lines), 8):
        words = Words(line.text[:200])
        if not any(table.occurs_in(words) for table in (ACTIONS, WEB_VERSION, HOUSEKEEPING)):
            text = f"{text} {line.text}".lstrip()
        if len(text) > MAX_SUMMARY // 2:
            break
    if len(text) > MAX_SUMMARY:
        return text[: max(text.rfind(" ", 0, MAX_SUMMARY), MAX_SUMMARY - 30)].rstrip() + "…"
    return text or next((line.text[:MAX_SUMMARY] for line in lines if not line.runs[0].anchor), None)
