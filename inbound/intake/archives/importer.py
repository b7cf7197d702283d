"""The file entrance. It keeps no position: a second run finds what the first took to be duplicates."""

import asyncio
import contextlib
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from inbound.db.pool import Pool
from inbound.errors import Reason, Refusal
from inbound.intake import refusals
from inbound.intake.accept import accept
from inbound.intake.archives.files import files_under
from inbound.intake.archives.formats import Found, Message, Refused, Skipped
from inbound.intake.selection import Skip, reason_to_skip
from inbound.mail import headers
from inbound.mail.model import LARGE_MAIL_BYTES, Envelope

COMMITS_AT_ONCE = 3  # so that reading goes on while the database waits for its disk
MAX_SUBJECT_SHOWN = 80


@dataclass(slots=True)
class Tally:
    new: int = 0
    duplicate: int = 0
    skipped: Counter[Skip] = field(default_factory=Counter)
    refused: list[Refused] = field(default_factory=list)
    bytes_read: int = 0

    def advance(self, count: int) -> None:
        self.bytes_read += count


def total_bytes(paths: Sequence[Path]) -> int:
    total = 0
    for path in (path for root in paths for path in files_under(root) if isinstance(path, Path)):
        with contextlib.suppress(OSError):
            total += path.stat().st_size
    return total


async def import_found(
    pool: Pool,
    found: Iterable[Found],
    tally: Tally,
    *,
    max_bytes: int,
    everything: bool = False,
    on_skip: Callable[[Skipped], None] | None = None,
) -> None:
    """Counts into `tally` as it goes. Raises Refusal if the database fails, since the rest would too."""
    room = asyncio.Semaphore(COMMITS_AT_ONCE)
    try:
        async with asyncio.TaskGroup() as group:
            for item in found:
                if isinstance(item, Message) and not everything:
                    item = _selected(item)
                if isinstance(item, Skipped):
                    tally.skipped[item.reason] += 1
                    if on_skip:
                        on_skip(item)
                elif isinstance(item, Refused):
                    tally.refused.append(item)
                elif len(item.raw) > LARGE_MAIL_BYTES:
                    await _accept(pool, item, tally, max_bytes)
                else:
                    await room.acquire()
                    commit = group.create_task(_accept(pool, item, tally, max_bytes))
                    commit.add_done_callback(lambda _: room.release())
                await asyncio.sleep(0)  # lets commits, progress and Ctrl-C through
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None


def _selected(message: Message) -> Message | Skipped:
    if message.folders is not None and (reason := reason_to_skip(message.raw, message.folders)):
        sender = refusals.sender_of(message.raw)
        return Skipped(_with_subject(message) + f", from {sender}" * bool(sender), reason)
    return message


async def _accept(pool: Pool, message: Message, tally: Tally, max_bytes: int) -> None:
    try:
        intake_id = await accept(pool, message.raw, Envelope(), max_bytes=max_bytes, imported=True)
    except Refusal as refusal:
        if refusal.reason is Reason.UNAVAILABLE:
            raise
        tally.refused.append(Refused(_with_subject(message), str(refusal)))
        await refusals.record(pool, "import", refusal.reason, refusals.sender_of(message.raw))
    else:
        tally.new += intake_id is not None
        tally.duplicate += intake_id is None


def _with_subject(message: Message) -> str:
    subject = headers.text(headers.split(message.raw).get("subject"))
    return f"{message.place} ({subject[:MAX_SUBJECT_SHOWN]})" if subject else message.place
