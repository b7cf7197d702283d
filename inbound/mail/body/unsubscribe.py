"""The link with which a mail's body offers to stop sending."""

import re

from inbound.mail.body.document import Anchor, Document

FOOTER_ANCHORS = 30
# "To unsubscribe, click here": how far the words may stand before and after the link.
_BEFORE, _AFTER = 80, 25
_LONGEST_LABEL = 80

LEAVING = re.compile(
    r"unsubscri|(?<![a-z])unsub(?![a-z])|opt[-_]?out|opt out(?! of (?:the|my|our) )"
    r"|stop (?:receiving|getting)|no longer (?:wish|want) to receive"
    r"|abmelde|abbestell|austragen|désabonn|désinscri|de baja"
    r"|cancelar (?:la |tu )?suscripci|disiscri|annulla (?:l')?iscrizione|descadastr|afmeld|uitschrijv"
    r"|avregistr|avmeld|peru(?:uta)? tilaus|wypisz|odhlásit|leiratkoz|отпис[аы]|відписа"
    r"|退订|退訂|取消订阅|取消訂閱|配信停止|配信解除|購読解除|수신 ?거부"
)
# Too vague to mark a mail as a newsletter, but in a newsletter these lead the way out.
_SETTINGS = re.compile(
    r"(?:cancel|manage|modify|change|update) (?:your |my |this )?(?:subscription|alert|preferences)"
    r"|e-?mail (?:preferences|settings)|turn (?:them |these |this )?off"
)
_SENTENCE_END = re.compile(r"[.?!|•·] ")


def unsubscribe_link(document: Document) -> str | None:
    """The last link that says so in its label; failing that in its address or its sentence."""
    footer = [
        one for one in document.anchors[::-1][:FOOTER_ANCHORS] if one.href.startswith(("http", "mailto:"))
    ]
    for words, text_of in ((LEAVING, _label), (LEAVING, _address), (LEAVING, _sentence), (_SETTINGS, _label)):
        for anchor in footer:
            if words.search(text_of(anchor, document).lower()):
                return anchor.href.strip()
    return None


def _label(anchor: Anchor, document: Document) -> str:
    return anchor.text if len(anchor.text) <= _LONGEST_LABEL and not _is_headline(anchor) else ""


def _address(anchor: Anchor, document: Document) -> str:
    # In a path with hyphens, the word is likelier to be part of a story's title.
    return (
        ""
        if _is_headline(anchor)
        else " ".join(p for p in re.split("[/?&=]", anchor.href[:200]) if p.count("-") < 2)
    )


def _sentence(anchor: Anchor, document: Document) -> str:
    if not anchor.text or _is_headline(anchor) or anchor.first >= len(document.lines):
        return ""
    before, _, after = document.lines[anchor.first].text.rpartition(anchor.text)
    if document.plain and not before and anchor.first:  # the address has a line of its own
        before = document.lines[anchor.first - 1].text
    return f"{_SENTENCE_END.split(before[-_BEFORE:])[-1]} {_SENTENCE_END.split(after[:_AFTER])[0]}"


def _is_headline(anchor: Anchor) -> bool:
    return anchor.look.heading and anchor.text.count(" ") > 2
