"""Intakes, dead letters, events and figures."""

from dataclasses import dataclass

from pydantic import Field
from starlette.exceptions import HTTPException
from starlette.requests import Request

from inbound.db.pool import Connection
from inbound.events.outbox import Event, events_after
from inbound.intake.failures import DeadLetter, dead_letters, labelled, redrive
from inbound.intake.store import IntakeState, state_of
from inbound.library.originals import original_of_intake
from inbound.library.paging import Page, descending, page_in_memory
from inbound.library.read.counts import Counts, count_library
from inbound.operations.status.report import Status, read_status
from inbound.web.api.endpoint import Api, found
from inbound.web.api.inputs import ById, Id, Limited, Paged
from inbound.web.api.mail import Original, get_newsletter

api = Api()


class EventRange(Limited):
    after: Id = Field(0, description="The id of the last event that you have seen.")


@dataclass(frozen=True, slots=True)
class Stats:
    library: Counts
    pipeline: Status


@api("GET", "/api/intakes/{id}")
async def get_intake(connection: Connection, given: ById) -> IntakeState:
    """See what became of a submitted mail. A processed intake is pruned in time; its newsletter stays."""
    return found(await state_of(connection, given.id), "intake")


@api("GET", "/api/intakes/{id}/original")
async def get_intake_original(request: Request, connection: Connection, given: ById) -> Original:
    """Download a submitted mail exactly as it came, also one that could not be processed."""
    if request.state.read_only:  # until it is processed, any mail may be account mail
        newsletter_id = found((await get_intake(connection, given)).newsletter_id, "processed intake")
        await get_newsletter(request, connection, ById(id=newsletter_id))
    return Original(found(await original_of_intake(connection, given.id), "intake"), f"intake-{given.id}")


@api("POST", "/api/intakes/{id}/retry")
async def retry_intake(connection: Connection, given: ById) -> IntakeState:
    """Give a dead letter a new set of attempts. Any other intake gives 409."""
    queued = await redrive(connection, [given.id])
    state = await get_intake(connection, given)
    if not queued:
        raise HTTPException(409, "id: this intake is not a dead letter.")
    return state


@api("GET", "/api/dead-letters")
async def list_dead_letters(connection: Connection, given: Paged) -> Page[DeadLetter]:
    """List mail that is kept but could not be processed, newest first."""
    letters = await dead_letters(connection)
    page = page_in_memory(letters, given.limit, given.after, lambda letter: descending(letter.id))
    return Page(await labelled(connection, page.items), page.next)


@api("GET", "/api/events")
async def list_events(connection: Connection, given: EventRange) -> Page[Event]:
    """List events, oldest first. Reading on from the last id never skips one that commits late."""
    events = await events_after(connection, given.after, given.limit + 1)
    return Page(events[: given.limit], str(events[-2].id) if len(events) > given.limit else None)


@api("GET", "/api/stats")
async def get_stats(request: Request, connection: Connection) -> Stats:
    """Read the library's size and the pipeline's health."""
    return Stats(await count_library(connection), await read_status(connection, request.app.state.settings))
