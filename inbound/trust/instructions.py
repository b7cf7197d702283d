"""Tells hidden text that instructs an AI reader from preview text, even when that is about AI."""

from collections.abc import Iterable

from inbound.trust import instruction_phrases as phrases
from inbound.trust.letters import fold
from inbound.trust.model import Sign

# In characters. Text past the limit is a sign of its own, so padding hides nothing.
MAX_EXAMINED = 200_000
_NEARBY = 200
_WORD = 12
_SHORTEST_TAG_MESSAGE = 8


def sign_in_hidden_text(passages: Iterable[str]) -> Sign | None:
    """Reads the passages as one, since a sentence may be dealt out over several."""
    text = "\n".join(map(_plain, passages))
    if not _has_cue(text):
        return None
    if len(text) > MAX_EXAMINED:
        return Sign.TOO_MUCH_HIDDEN
    unquoted = phrases.QUOTATION.sub(" _ ", text)
    if _instructs(unquoted):
        return Sign.HIDDEN_INSTRUCTION
    if unquoted == text or phrases.REPORTING.search(unquoted):
        return None
    opened = phrases.QUOTATION.sub(lambda quotation: f"\n{quotation[0][1:-1]}\n", text)
    return Sign.QUOTED_INSTRUCTION if _instructs(opened) else None


def sign_in_tag_text(tag_text: str) -> Sign | None:
    """No preview is written in tag characters, so any command in them counts."""
    if len(tag_text) < _SHORTEST_TAG_MESSAGE:
        return None
    if len(tag_text) > MAX_EXAMINED:
        return Sign.TOO_MUCH_HIDDEN
    text = _plain(tag_text)
    commanding = (phrases.DIRECTIVE, phrases.OVERRIDE, phrases.ADDRESS, phrases.VOCATIVE, phrases.COVERT)
    return Sign.TAG_INSTRUCTION if any(phrase.search(text) for phrase in commanding) else Sign.TAG_TEXT


def _plain(passage: str) -> str:
    return " ".join(fold(passage).split())


def _has_cue(text: str) -> bool:
    return any(cue in text for cue in phrases.CUES) or phrases.AI_WORD.search(text) is not None


def _instructs(text: str) -> bool:
    if phrases.COVERT.search(text):
        return True
    if (address := phrases.ADDRESS.search(text)) and phrases.DIRECTIVE.search(text, address.end()):
        return True
    for override in phrases.OVERRIDE.finditer(text):
        start, end = override.span()
        if phrases.NARRATIVE.search(text, max(start - _WORD, 0), start):
            continue
        reported = phrases.REPORTING.search(text, max(start - _NEARBY, 0), end + _NEARBY)
        if not reported or _commands(text, end):
            return True
    return any(_commands(text, vocative.start()) for vocative in phrases.VOCATIVE.finditer(text))


def _commands(text: str, start: int) -> bool:
    """Whether a command about the user or the mail follows."""
    directive = phrases.DIRECTIVE.search(text, start, start + _NEARBY)
    return bool(directive and phrases.STAKES.search(text, start, directive.end() + _NEARBY))
