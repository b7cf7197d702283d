"""The IMAP entrance: one follower for each account, started and stopped as accounts come and go."""

import asyncio
import contextlib
import time
from asyncio import to_thread
from collections.abc import Collection
from pathlib import Path

import psycopg
import structlog

from inbound.db.pool import Connection, Pool, connect
from inbound.errors import SetupError, describe
from inbound.intake.imap import account as accounts
from inbound.intake.imap import mailboxes
from inbound.intake.imap.account import Account
from inbound.intake.imap.oauth import fresh_access_token
from inbound.intake.imap.session import Dropped, FolderRefused, Session, SignInRefused
from inbound.intake.imap.sync import FolderSync, Interrupted
from inbound.settings import Settings

POLL_SECONDS = 15.0
ACCOUNTS_POLL_SECONDS = 2.0
SIGN_IN_RETRY_SECONDS = 300.0  # providers lock an account that keeps failing

Source = Account | Path  # a path stands for a saved account that cannot be read

log = structlog.get_logger()


async def follow_mailboxes(pool: Pool, settings: Settings) -> None:
    """Until cancelled. No failure ends this."""
    followers: dict[Source, asyncio.Task[None]] = {}
    try:
        while True:
            if (sources := _sources(settings)) != followers.keys():
                await _stop([followers.pop(source) for source in followers.keys() - sources])
                with contextlib.suppress(psycopg.Error):  # old reports lapse anyway
                    async with pool.connection() as connection:
                        await mailboxes.report_only(connection, [n for s in sources for n in _names(s)])
                for source in sources - followers.keys():
                    followers[source] = asyncio.create_task(_follow(pool, settings, source))
            await asyncio.sleep(ACCOUNTS_POLL_SECONDS)
    finally:
        await _stop(followers.values())


def _sources(settings: Settings) -> set[Source]:
    sources: set[Source] = set()
    for path in accounts.saved_files(settings.data_dir):
        try:
            sources.add(accounts.load(path))
        except SetupError:
            sources.add(path)
    # A folder has one position, so one that has been connected is no longer followed by the settings.
    connected = {name for source in sources for name in _names(source)}
    if (account := accounts.account_in(settings)) and connected.isdisjoint(_names(account)):
        sources.add(account)
    return sources


def _names(source: Source) -> list[str]:
    return [source.stem] if isinstance(source, Path) else [source.name_of(one) for one in source.folders]


async def _stop(tasks: Collection[asyncio.Task[None]]) -> None:
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)


async def _follow(pool: Pool, settings: Settings, source: Source) -> None:
    names = _names(source)
    while True:
        wait = POLL_SECONDS
        try:
            # The claim lasts as long as this connection, so only its holder can move the positions.
            async with await connect(str(pool.conninfo)) as connection:
                while not await mailboxes.claim(connection, names):
                    await asyncio.sleep(POLL_SECONDS)
                try:
                    account = accounts.load(source) if isinstance(source, Path) else source
                    await _one_session(pool, settings, connection, account)
                except Exception as error:
                    await mailboxes.note_check(connection, names, describe(error))
                    raise
        except Exception as error:
            log.warning("imap.failed", mailbox=", ".join(names), error=describe(error))
            wait = SIGN_IN_RETRY_SECONDS if isinstance(error, SignInRefused) else wait
        await asyncio.sleep(wait)


async def _one_session(pool: Pool, settings: Settings, connection: Connection, account: Account) -> None:
    access_token = await to_thread(fresh_access_token, account, settings.data_dir)
    with contextlib.closing(await to_thread(Session, account)) as session:
        await to_thread(session.sign_in, access_token)
        log.info("imap.following", account=account.name)
        folders = [FolderSync(pool, settings, connection, session, account, one) for one in account.folders]
        with contextlib.suppress(Interrupted):  # which is reported with its message
            await _round(connection, folders)
            # Providers end a session that has worked when they like: Microsoft when its token runs out.
            with contextlib.suppress(*Dropped):
                while True:
                    await _round(connection, folders)


async def _round(connection: Connection, folders: list[FolderSync]) -> None:
    ends_at = time.monotonic() + POLL_SECONDS
    for done, folder in enumerate(folders):
        try:
            await folder.round((ends_at - time.monotonic()) / (len(folders) - done))
            problem = None
        except FolderRefused as refused:  # the other folders go on
            problem = describe(refused)
        await mailboxes.note_check(connection, [folder.name], problem)
    await asyncio.sleep(ends_at - time.monotonic())
