"""The IMAP entrance: follows one folder, and moves its position only after each commit."""

import asyncio
import contextlib
import time
from asyncio import to_thread
from dataclasses import replace
from datetime import timedelta

import structlog

from inbound.db.pool import Connection, Pool, connect
from inbound.errors import Reason, Refusal, describe
from inbound.intake.accept import accept
from inbound.intake.imap import mailboxes
from inbound.intake.imap.folder import Account, Folder, SignInRefused
from inbound.intake.imap.mailboxes import Listed, Position
from inbound.mail.model import Envelope
from inbound.settings import Settings

POLL_SECONDS = 15.0
SIGN_IN_RETRY_SECONDS = 300.0  # providers lock an account that keeps failing
BATCH = 100
CLOCK_SLACK = timedelta(days=1)

log = structlog.get_logger()


def account_in(settings: Settings) -> Account | None:
    if not (settings.imap_host and settings.imap_user and settings.imap_password and settings.imap_folder):
        return None
    return Account(
        settings.imap_host,
        settings.imap_user,
        settings.imap_password,
        settings.imap_folder,
        settings.imap_ca_file,
    )


async def follow_mailbox(pool: Pool, settings: Settings) -> None:
    """Follow the configured folder until cancelled. No failure ends this."""
    while account := account_in(settings):
        wait = POLL_SECONDS
        try:
            # The claim lasts as long as this connection, so only its holder can move the position.
            async with await connect(str(pool.conninfo)) as connection:
                while not await mailboxes.claim(connection, account.name):
                    await asyncio.sleep(POLL_SECONDS)
                await Follower(pool, settings, account, connection).run()
        except Exception as error:
            log.warning("imap.failed", mailbox=account.name, error=describe(error))
            wait = SIGN_IN_RETRY_SECONDS if isinstance(error, SignInRefused) else wait
        await asyncio.sleep(wait)


class Follower:
    def __init__(self, pool: Pool, settings: Settings, account: Account, connection: Connection) -> None:
        self._pool, self._settings, self._account, self._connection = pool, settings, account, connection
        self._name = account.name

    async def run(self) -> None:
        try:
            with contextlib.closing(await to_thread(Folder, self._account)) as folder:
                await to_thread(folder.sign_in)
                log.info("imap.following", mailbox=self._name)
                while True:
                    next_round = time.monotonic() + POLL_SECONDS
                    await self._round(folder, next_round)
                    await mailboxes.note_check(self._connection, self._name, None)
                    await asyncio.sleep(next_round - time.monotonic())
        except Exception as error:
            await mailboxes.note_check(self._connection, self._name, describe(error))
            raise

    async def _round(self, folder: Folder, until: float) -> None:
        """All new mail, then backlog while there is time, so a large folder delays nothing new."""
        uid_validity = await to_thread(folder.examine)
        highest = await to_thread(folder.highest_uid)
        position = await mailboxes.position_of(self._connection, self._name)
        if position.uid_validity != uid_validity:
            await mailboxes.start_over(self._connection, self._name, uid_validity, highest)
            position = await mailboxes.position_of(self._connection, self._name)

        await self._take_all(folder, await to_thread(folder.uids, position.newest_uid + 1, highest), position)
        await self._revisit_oversized(folder, position)
        backlog = await to_thread(folder.uids, 1, position.backlog_uid)
        await self._take_all(folder, backlog[::-1], position, until)

    async def _take_all(
        self, folder: Folder, uids: list[int], position: Position, until: float = float("inf")
    ) -> None:
        for start in range(0, len(uids), BATCH):
            for message in await to_thread(folder.listing, uids[start : start + BATCH]):
                await self._take(folder, message, self._is_archived(message, position))
                await mailboxes.move_past(self._connection, self._name, message.uid)
                if time.monotonic() > until:
                    return

    async def _revisit_oversized(self, folder: Folder, position: Position) -> None:
        """Take those that a raised limit now admits, and stop reporting those that have left the folder."""
        skipped = await mailboxes.oversized(self._connection, self._name)
        uids = [message.uid for message in skipped]
        present = set(await to_thread(folder.uids, min(uids), max(uids))) if uids else set()
        for message in skipped:
            if message.uid not in present or (
                message.bytes <= self._settings.max_body_bytes
                and await self._take(folder, message, self._is_archived(message, position))
            ):
                await mailboxes.forget_oversized(self._connection, self._name, message.uid)

    async def _take(self, folder: Folder, message: Listed, imported: bool) -> bool:
        """False if the message is too large, which is then on record."""
        limit = self._settings.max_body_bytes
        raw = await to_thread(folder.read, message.uid, limit + 1) if message.bytes <= limit else None
        if (size := message.bytes if raw is None else len(raw)) > limit:
            log.warning("imap.oversized", mailbox=self._name, uid=message.uid, bytes=size)
            await mailboxes.note_oversized(self._connection, self._name, replace(message, bytes=size))
            return False
        try:
            if raw is not None:
                await accept(self._pool, raw, Envelope(), max_bytes=limit, imported=imported)
        except Refusal as refusal:
            if refusal.reason is not Reason.EMPTY:
                raise
        return True

    def _is_archived(self, message: Listed, position: Position) -> bool:
        """Whether it counts as imported, and so keeps its date and is spared the DNS checks."""
        if message.uid <= position.backlog_uid and not position.renumbered:
            return True
        # Old mail that is filed here later. An allowlist must not rest on a date, so it checks this as new.
        return self._settings.gate == "open" and message.received_at < position.followed_since - CLOCK_SLACK
