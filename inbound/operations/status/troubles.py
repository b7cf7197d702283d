"""What the owner should know of. The page and `inbound status` each add their own next step."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Literal

from inbound.db.pool import Connection
from inbound.intake.imap.report import mailbox_problems, mailbox_progress
from inbound.intake.refusals import refusal_problems
from inbound.library.read.newsletters import count_outdated
from inbound.library.read.publications import QuietPublication, quiet_publications
from inbound.library.triage.meaning_model import why_no_meaning
from inbound.operations.status.gauges import Gauges
from inbound.process.screening_failures import screening_failure
from inbound.settings import Settings
from inbound.text.clean import printable
from inbound.text.numbers import counted

MAIL_PATIENCE = timedelta(minutes=10)
DELIVERY_PATIENCE = timedelta(hours=1)
MAX_QUIET = 3

TroubleKind = Literal[
    "stopped",
    "failed",
    "refused",
    "mailbox",
    "sync",
    "screening",
    "webhooks",
    "held",
    "quiet",
    "meaning",
    "reprocess",
]
# Nothing is broken in these cases, so they fail no health check.
_NOTICES = ("sync", "held", "quiet", "meaning", "reprocess")


@dataclass(frozen=True, slots=True)
class Trouble:
    kind: TroubleKind
    text: str  # what happened
    advice: str = ""  # the next step on the command line

    @property
    def needs_a_person(self) -> bool:
        return self.kind not in _NOTICES

    def __str__(self) -> str:
        return f"{self.text} {self.advice}".rstrip()


async def find_troubles(connection: Connection, settings: Settings, gauges: Gauges) -> list[Trouble]:
    quiet = await quiet_publications(connection, datetime.now(UTC))
    return [
        *await troubles_with_mail(connection, gauges, quiet),
        *await _of_screening(connection),
        *await _of_the_library(connection),
        *await _of_ranking(connection, settings),
    ]


async def troubles_with_mail(
    connection: Connection, gauges: Gauges, quiet: list[QuietPublication]
) -> list[Trouble]:
    """Those that may keep mail from the reader, which every page looks for."""
    return [
        *_of_the_queues(gauges),
        *(
            Trouble("refused", problem, "`inbound dismiss --refused` clears this.")
            for problem in await refusal_problems(connection)
        ),
        *(Trouble("mailbox", problem) for problem in await mailbox_problems(connection)),
        *(Trouble("sync", progress) for progress in await mailbox_progress(connection)),
        *map(_of_silence, quiet[:MAX_QUIET]),
    ]


async def _of_screening(connection: Connection) -> list[Trouble]:
    if not (failure := await screening_failure(connection)):
        return []
    text = f"The screening model did not check {counted(failure.mails, 'mail')}: {failure.cause}."
    return [Trouble("screening", text, "Check INBOUND_SCREENING_URL and the model's server.")]


async def _of_ranking(connection: Connection, settings: Settings) -> list[Trouble]:
    if not (why := await why_no_meaning(connection, settings.meaning_model)):
        return []
    text = f"{why}, so stories are ranked by their words, site, author and publication."
    return [Trouble("meaning", text, "INBOUND_MEANING_MODEL names it: a hub name, a folder, or off.")]


def _of_silence(one: QuietPublication) -> Trouble:
    rhythm = "every day" if one.usual_days == 1 else f"every {one.usual_days} days"
    text = f"It wrote about {rhythm}, last on {one.last_issue_at:%Y-%m-%d}."
    return Trouble("quiet", f"“{printable(one.name)}” has gone quiet. {text}")


async def _of_the_library(connection: Connection) -> list[Trouble]:
    if not (outdated := await count_outdated(connection)):
        return []
    text = f"This version reads mail better. {counted(outdated, 'stored mail')} would gain."
    return [Trouble("reprocess", text, "Run `inbound reprocess`; it keeps your decisions.")]


def _of_the_queues(gauges: Gauges) -> list[Trouble]:
    found = []
    mail_wait = max(gauges.live_mail_wait or timedelta(), gauges.import_wait or timedelta())
    if not gauges.live_workers:
        found.append(Trouble("stopped", "No worker is running.", "Start `inbound up`, or a worker."))
    elif mail_wait > MAIL_PATIENCE:
        text = f"Mail has waited {mail_wait // timedelta(minutes=1)} minutes for a worker."
        found.append(Trouble("stopped", text, "Read the workers' logs, or add workers."))
    if gauges.dead_letters:
        text = f"{counted(gauges.dead_letters, 'mail')} could not be processed."
        found.append(
            Trouble("failed", text, "See `inbound failed`, then `inbound retry` or `inbound dismiss`.")
        )
    if gauges.given_up_deliveries:
        text = f"Gave up on {counted(gauges.given_up_deliveries, 'webhook delivery', 'webhook deliveries')}."
        found.append(Trouble("webhooks", text, "See `inbound webhooks`, then `inbound webhooks resend`."))
    if gauges.delivery_wait and gauges.delivery_wait > DELIVERY_PATIENCE:
        text = "A webhook delivery has been owed for over an hour."
        found.append(Trouble("webhooks", text, "See `inbound webhooks`."))
    if gauges.held:
        text = f"{counted(gauges.held, 'mail is', 'mails are')} held."
        found.append(Trouble("held", text, "See `inbound held`."))
    return found
