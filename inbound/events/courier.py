"""Working off the webhook queue: a task for each receiver, beside the worker's job slots and not in them."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Sequence
from concurrent.futures import ThreadPoolExecutor

import structlog

from inbound.db.pool import Pool
from inbound.errors import describe
from inbound.events import deliveries
from inbound.events.outbox import events_by_id
from inbound.events.receiver import REQUEST_SECONDS, Receiver

AT_ONCE = 8
LEASE_SECONDS = REQUEST_SECONDS + 10
REST_SECONDS = 1.0
# No longer, or a hanging receiver would hold up the restart of a worker, and with it the mail.
STOP_SECONDS = 2.0

log = structlog.get_logger()


@contextlib.asynccontextmanager
async def delivering(pool: Pool, urls: Sequence[str], secret: str) -> AsyncIterator[None]:
    """Deliver in the background. Any number of processes may do so at once."""
    # Host names are looked up in the loop's threads, and a stalled look-up must not take the last one.
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(32 + 4 * AT_ONCE * len(urls)))
    stop = asyncio.Event()
    couriers = [asyncio.create_task(_serve(pool, Receiver(url, secret), stop)) for url in set(urls)]
    try:
        yield
    finally:
        stop.set()
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(asyncio.gather(*couriers), STOP_SECONDS)


async def deliver_due(pool: Pool, receiver: Receiver) -> int:
    """Send one batch, holding no connection meanwhile. Returns how many events the receiver took."""
    async with pool.connection() as connection:
        if not await deliveries.is_owed(connection, receiver.id):
            return 0
        if not (claimed := await deliveries.claim(connection, receiver.id, AT_ONCE, LEASE_SECONDS)):
            _report_given_up(receiver, await deliveries.give_up_if_gone(connection, receiver.id))
            return 0
        events = await events_by_id(connection, claimed)
    answers = await asyncio.gather(*map(receiver.send, events))
    errors = {
        event.id: answer.error if answer else None for event, answer in zip(events, answers, strict=True)
    }
    failures = [answer for answer in answers if answer]
    async with pool.connection() as connection, connection.transaction():
        given_up = await deliveries.settle(connection, receiver.id, errors)
        if any(failure.gone for failure in failures):
            await deliveries.pause(connection, receiver.id, None)
            given_up += await deliveries.give_up_if_gone(connection, receiver.id)
        elif seconds := max((failure.retry_after for failure in failures), default=0):
            await deliveries.pause(connection, receiver.id, seconds)

    if failed := {event_id: error for event_id, error in errors.items() if error}:
        log.warning("webhook.failed", receiver=receiver.id, events=list(failed), error=min(failed.values()))
    _report_given_up(receiver, given_up)
    return len(errors) - len(failed)


def _report_given_up(receiver: Receiver, event_ids: list[int]) -> None:
    if event_ids:
        log.error("webhook.given_up", receiver=receiver.id, events=event_ids)


async def _serve(pool: Pool, receiver: Receiver, stop: asyncio.Event) -> None:
    while not stop.is_set():
        try:
            if await deliver_due(pool, receiver):
                continue
        except Exception as error:
            log.warning("webhook.postponed", receiver=receiver.id, error=describe(error))
        # Resting after failures too keeps a dead receiver's backlog from using up the processor.
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(stop.wait(), REST_SECONDS)
