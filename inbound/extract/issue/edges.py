"""Chrome that looks like the issue's text and is known by its place: dateline, polls and calls to action."""

import re
from itertools import takewhile

from inbound.extract.chrome.words import HOUSEKEEPING, LABELS, POLLS, PROMPTS
from inbound.extract.issue.notices import LONGEST_LABEL, LONGEST_NOTICE, LONGEST_PROMPT, by_link
from inbound.mail.body.blocks import Block
from inbound.text.phrases import Phrases, Words

_LONGEST_UNLINKED = 16  # words of a poll's question, or of a call to action that has no link
_LONGEST_BYLINE = 80  # characters
_LONGEST_HEAD = _MOST_ANSWERS = 6  # blocks

MASTHEAD_LABELS = Phrases("""
    presented by, together with, supported by, sponsored by, in partnership with, delivered to
""")
_ALSO_IN_PROSE = Phrases("""
    a friend, your friends, tell us, on twitter, on instagram, on linkedin, published by, edited by, sent to
    sent by, sent from, powered by, partner with, app store, customer service, mailing list, reach out
""")
_CLOSING_NOTES = Phrases("""
    do not reply, all newsletters, job openings, please share, join the discussion, by sharing
    back to overview, zur übersicht, kostenlos anmelden
""")
_DISCLAIMER = re.compile(r"\W*(?:disclaimer|haftungsausschluss) ?:", re.I)
_DATELINE = re.compile(  # a day, a badge such as "∙ Paid", or a player's clock
    r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec) \d\d?(?:, 20\d\d)?|∙ [\w ]{1,12}|0:00|\d+:\d\d:\d\d"
)


def without_dateline(blocks: list[Block]) -> list[Block]:
    """Between a post's title and its first paragraph, the day and the sponsor are still masthead."""
    head = list(
        takewhile(lambda block: block.tag != "p" or len(block.text) < _LONGEST_BYLINE, blocks[:_LONGEST_HEAD])
    )
    if all(block.tag == "p" for block in head[:4]):
        return blocks
    kept = [
        b
        for b in head
        if not (_DATELINE.fullmatch(b.text) or (b.tag == "p" and MASTHEAD_LABELS.opens(Words(b.text))))
    ]
    return kept + blocks[len(head) :]


def without_polls(blocks: list[Block]) -> list[Block]:
    """A short question about the issue, and under it two or more answers that are links."""
    gone: set[int] = set()
    for index, block in enumerate(blocks):
        words = Words(block.text) if "?" in block.text else None
        if words and words.count <= _LONGEST_UNLINKED and POLLS.occurs_in(words):
            answers = list(takewhile(_is_answer, blocks[index + 1 : index + 1 + _MOST_ANSWERS]))
            if sum(link[0].href is not None for answer in answers for link in by_link(answer)) > 1:
                gone.update(range(index, index + 1 + len(answers)))
    return [block for index, block in enumerate(blocks) if index not in gone]


def _is_answer(block: Block) -> bool:
    all_linked = all(span.href or not Words(span.text).count for span in block.spans)
    return block.tag == "p" and all_linked and Words(block.text).count <= LONGEST_LABEL


def without_closing_calls(blocks: list[Block]) -> list[Block]:
    """The signs are weak, so only the very last blocks go, up to the first that is the issue's own."""
    end = len(blocks)
    while end > 2:
        above, last = blocks[end - 2 : end]
        count = Words(last.text).count
        heads_nothing = last.tag[0] == "h" and count <= LONGEST_LABEL and not _is_linked(last)
        is_button = 0 < count <= LONGEST_PROMPT and _is_answer(last)
        is_icon_or_url = (
            " " not in last.text and _is_linked(last) and Words(above.text).count <= LONGEST_PROMPT
        )
        if _is_call_to_action(last) or heads_nothing:
            end -= 1
        elif (is_button or is_icon_or_url) and _is_call_to_action(above):
            end -= 2
        else:
            break
    return blocks[:end]


def _is_linked(block: Block) -> bool:
    return any(span.href for span in block.spans)


def _is_call_to_action(block: Block) -> bool:
    """To subscribe, share, follow, comment or advertise."""
    if _DISCLAIMER.match(block.text):
        return True
    words = Words(block.text)
    longest = LONGEST_NOTICE if _is_linked(block) else _LONGEST_UNLINKED
    longest *= 2 if "this newsletter" in words.text else 1
    if block.tag != "p" or block.containers or words.count > longest:
        return False
    is_label = words.count <= LONGEST_PROMPT and block.text[-1:] not in ".?"
    if is_label and (LABELS.is_all_of(words) or PROMPTS.opens(words)):
        return True
    if _CLOSING_NOTES.occurs_in(words):
        return True
    return HOUSEKEEPING.occurs_in(words) and not _ALSO_IN_PROSE.occurs_in(words)
