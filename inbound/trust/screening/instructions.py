"""Tells hidden text that instructs an AI reader from preview text, even when that is about AI."""

from collections.abc import Iterable

from inbound.mail.body.document import single_spaced
from inbound.trust.model import Sign
from inbound.trust.screening import instruction_phrases as phrases
from inbound.trust.screening.letters import fold

# In characters. Text past the limit is a sign of its own, so padding hides nothing.
MAX_EXAMINED = 200_000
_WINDOW = 600
_LOOK_BACK = 50
_SHORTEST_TAG_MESSAGE = 8

# Preview text can have any one of these traits. It takes several, close together, to make an instruction.
_INSTRUCTION = 4
_OVERRIDE_POINTS = 4
_POINTS = (
    (phrases.ADDRESS, 3),
    (phrases.COVERT, 2),
    (phrases.VOCATIVE, 2),
    (phrases.ROLE, 2),
    (phrases.SECRECY, 2),
    (phrases.DIRECTIVE, 1),
    (phrases.OWNER, 1),
    (phrases.STAKES, 1),
    (phrases.REPORTING, -1),
)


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
    if phrases.REPORTING.search(unquoted):
        return None
    opened = phrases.QUOTATION.sub(lambda quotation: f"\n{quotation[0][1:-1]}\n", text)
    if phrases.ADDRESS.search(unquoted) or (opened != text and _instructs(opened)):
        return Sign.POSSIBLE_INSTRUCTION
    return None


def sign_in_tag_text(tag_text: str) -> Sign | None:
    """No preview is written in tag characters, so one trait is enough."""
    if len(tag_text) < _SHORTEST_TAG_MESSAGE:
        return None
    if len(tag_text) > MAX_EXAMINED:
        return Sign.TOO_MUCH_HIDDEN
    text = _plain(tag_text)
    traits = (
        phrases.OVERRIDE,
        *(trait for trait, points in _POINTS if points > 0 and trait != phrases.STAKES),
    )
    return Sign.TAG_INSTRUCTION if any(trait.search(text) for trait in traits) else Sign.TAG_TEXT


def _plain(passage: str) -> str:
    return single_spaced(fold(passage))


def _has_cue(text: str) -> bool:
    return any(cue in text for cue in phrases.CUES) or phrases.AI_WORD.search(text) is not None


def _instructs(text: str) -> bool:
    step = _WINDOW // 2
    windows = (text[start : start + _WINDOW] for start in range(0, max(len(text) - step, 1), step))
    return any(_has_cue(window) and _score(window) >= _INSTRUCTION for window in windows)


def _score(text: str) -> int:
    overrides = any(
        not phrases.NARRATIVE.search(text, max(found.start() - _LOOK_BACK, 0), found.start())
        and not phrases.PREDICATE.match(text, found.end())
        for found in phrases.OVERRIDE.finditer(text)
    )
    rest = phrases.OVERRIDE.sub("_", text)  # Its words must not count a second time.
    return overrides * _OVERRIDE_POINTS + sum(points for trait, points in _POINTS if trait.search(rest))
