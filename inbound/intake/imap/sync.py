"""Reading one folder. Its position moves only after each commit."""

import time
from asyncio import to_thread
from dataclasses import replace
from datetime import timedelta

import structlog

from inbound.db.pool import Connection, Pool
from inbound.errors import describe
from inbound.intake.accept import accept
from inbound.intake.fingerprint import fingerprint
from inbound.intake.imap import mailboxes, pacing, skipped
from inbound.intake.imap.account import Account, Folder
from inbound.intake.imap.mailboxes import Listed, Position
from inbound.intake.imap.session import Dropped, Session, Withheld
from inbound.intake.refusals import sender_of
from inbound.intake.selection import reason_to_skip
from inbound.mail.model import Envelope
from inbound.settings import Settings

BATCH = 100
CLOCK_SLACK = timedelta(days=1)
START_BYTES = 512 * 1024  # enough to tell a newsletter and its sender, without fetching attachments

log = structlog.get_logger()


class Interrupted(ConnectionError):
    """The connection ended while a message was being read, which is now on record."""


class FolderSync:
    def __init__(
        self,
        pool: Pool,
        settings: Settings,
        connection: Connection,
        session: Session,
        account: Account,
        folder: Folder,
    ) -> None:
        self._pool, self._settings, self._connection = pool, settings, connection
        self._session, self._account, self._folder = session, account, folder
        self.name = account.name_of(folder)

    async def round(self, seconds: float) -> None:
        """All new mail, then older mail while there is time, so that a large folder delays nothing new."""
        until, session, since = time.monotonic() + seconds, self._session, self._account.since
        uid_validity = await to_thread(session.examine, self._folder.name)
        highest = await to_thread(session.highest_uid)
        position = await self._position(uid_validity, highest)
        await self._take_all(await to_thread(session.uids, position.newest_uid + 1, highest, since), position)
        backlog = await to_thread(session.uids, 1, position.backlog_uid, since)
        await mailboxes.note_backlog(self._connection, self.name, len(backlog))
        await self._take_all(backlog[::-1], position, until)
        await self._retry_skipped(position, until)  # last, since such a message may end the connection

    async def _position(self, uid_validity: int, highest: int) -> Position:
        position = await mailboxes.position_of(self._connection, self.name)
        selection = f"{self._account.since or ''}{' newsletters' * self._folder.only_newsletters}"
        if position.uid_validity != uid_validity:
            await mailboxes.start_over(self._connection, self.name, uid_validity, highest)
        if position.selection != selection:
            await mailboxes.read_again_for(self._connection, self.name, selection)
        return await mailboxes.position_of(self._connection, self.name)

    async def _take_all(self, uids: list[int], position: Position, until: float | None = None) -> None:
        """`until` is given for the backlog, which also keeps to the provider's daily limit."""
        for start in range(0, len(uids), BATCH):
            if until and await self._is_paused():
                return
            for message in await to_thread(self._session.listing, uids[start : start + BATCH]):
                try:
                    await self._take(message, self._is_archived(message, position))
                except Interrupted:  # the message must not end every session before later mail is read
                    await mailboxes.move_past(self._connection, self.name, message.uid)
                    raise
                await mailboxes.move_past(self._connection, self.name, message.uid)
                if until and (time.monotonic() > until or await self._is_paused()):
                    return

    async def _retry_skipped(self, position: Position, until: float) -> None:
        waiting = await skipped.of_mailbox(self._connection, self.name, self._settings.max_body_bytes)
        if not (uids := {each.message.uid for each in waiting}):
            return
        gone = uids - set(await to_thread(self._session.uids, min(uids), max(uids)))
        await skipped.forget(self._connection, self.name, list(gone))
        for each in (each for each in waiting if each.due and each.message.uid not in gone):
            imported = each.imported or self._is_archived(each.message, position)
            if imported and await self._is_paused():
                continue
            if await self._take(each.message, imported):
                await skipped.forget(self._connection, self.name, [each.message.uid])
            if time.monotonic() > until:
                return

    async def _take(self, message: Listed, imported: bool) -> bool:
        """False if the message had to be skipped, which is then on record."""
        limit = self._settings.max_body_bytes

        async def skip(cause: skipped.Cause, detail: str) -> bool:
            log.warning(f"imap.{cause}", mailbox=self.name, uid=message.uid, bytes=message.bytes)
            await skipped.note(self._connection, self.name, message, imported, cause, detail)
            return False

        try:
            raw = await self._read_if_wanted(message)
        except Withheld as withheld:
            return await skip("withheld", str(withheld))
        except Dropped as error:
            await skip("interrupted", f"The connection ended ({describe(error)}).")
            raise Interrupted from error
        if raw is None:
            return True
        if max(message.bytes, len(raw)) > limit:
            message = replace(message, bytes=max(message.bytes, len(raw)))
            return await skip("oversized", sender_of(raw))
        if (identity := fingerprint(raw)) is None:
            return await skip("withheld", "It sent an empty body.")
        if not await mailboxes.was_deleted(self._connection, identity):
            envelope = Envelope(received_at=message.received_at)
            await accept(self._pool, raw, envelope, max_bytes=limit, imported=imported)
        return True

    async def _read_if_wanted(self, message: Listed) -> bytes | None:
        """Of an oversized message only the start. None if it has gone, or is private."""
        limit, selecting = self._settings.max_body_bytes, self._folder.only_newsletters
        oversized = message.bytes > limit
        start_first = oversized or (selecting and message.bytes > START_BYTES)
        raw = await self._read(message, START_BYTES if start_first else limit + 1)
        reason = await to_thread(reason_to_skip, raw) if raw and selecting else None
        if raw is None or reason:
            return None
        return await self._read(message, limit + 1) if start_first and not oversized else raw

    async def _read(self, message: Listed, at_most: int) -> bytes | None:
        raw = await to_thread(self._session.read, message.uid, at_most)
        if raw and self._session.is_gmail:
            await pacing.count_download(self._connection, self._account.name, len(raw))
        return raw

    async def _is_paused(self) -> bool:
        until = self._session.is_gmail and await pacing.paused_until(self._connection, self._account.name)
        if until:
            await mailboxes.note_pause(self._connection, self.name, until)
        return bool(until)

    def _is_archived(self, message: Listed, position: Position) -> bool:
        """Whether it counts as imported, and so keeps its date and is spared the DNS checks."""
        if message.uid <= position.backlog_uid and not position.renumbered:
            return True
        # Old mail that is filed here later. An allowlist must not rest on a date, so it checks this as new.
        return self._settings.gate == "open" and message.received_at < position.followed_since - CLOCK_SLACK
