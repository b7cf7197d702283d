"""A small IMAP server over TLS on loopback. It knows only the commands that change nothing."""

import asyncio
import base64
import re
import ssl
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime

import trustme

from inbound.intake.imap.follow import follow_mailboxes
from inbound.intake.imap.report import mailbox_problems
from inbound.settings import HostPort
from tests.support.processes import eventually

USER, PASSWORD, FOLDER = "reader@example.com", 'pä"ss word', "Newsletters"


class No(Exception):
    status = "NO"


class Bad(No):
    status = "BAD"


class ImapServer:
    def __init__(self):
        self.folders = {"INBOX": {}, FOLDER: {}}
        self.messages, self.uid_validity, self.last_uid = self.folders[FOLDER], 1, 0
        self.commands, self.sign_ins, self.sign_ins_to_drop = [], 0, 0
        self.capabilities, self.password, self.access_tokens = "AUTH=PLAIN", PASSWORD, set()
        self.faults = {}  # by UID: "NO", "NO to all", "NIL", "empty" or "BYE"
        self.refusals = {}  # by command: what to raise
        self.starttls = None  # a context, if the server begins in the clear
        self.before_body = lambda uid: None
        self._selected, self._writers = self.messages, set()

    def add(self, raw, received_at=None, listed_size=None, folder=FOLDER):
        self.last_uid += 7
        self.folders[folder][self.last_uid] = (raw, received_at or datetime.now(UTC), listed_size or len(raw))
        return self.last_uid

    def rebuild(self):
        messages, self.last_uid = list(self.messages.values()), 0
        self.messages.clear()
        self.uid_validity += 1
        for message in reversed(messages):
            self.add(*message)

    def end_sessions(self, why):
        for writer in self._writers:
            writer.write(f"* BYE {why}\r\n".encode())
            writer.close()

    async def rounds(self, count=1):
        """Wait until this many rounds have begun and ended from now on."""
        target = self.commands.count("EXAMINE") + count + 1
        await eventually(lambda: self.commands.count("EXAMINE") >= target)

    async def talk(self, reader, writer):
        writer.write(b"* OK ready\r\n")
        self._writers.add(writer)
        with suppress(OSError):
            while line := (await reader.readline()).decode(errors="replace").strip():
                tag, command, rest = [*line.replace(" UID ", " UID_", 1).split(" ", 2), "", ""][:3]
                if not command.replace("_", "").isalpha() or not command.isascii():
                    break  # a TLS handshake, where none was due
                self.commands.append(command)
                try:
                    if command == "AUTHENTICATE":
                        rest = await self._credentials(reader, writer, rest)
                    if command in self.refusals:
                        raise self.refusals[command]
                    answer = b"" if command == "STARTTLS" else getattr(self, command.lower())(rest)
                    writer.write(answer + f"{tag} OK done\r\n".encode())
                except No as refusal:
                    writer.write(f"{tag} {refusal.status} {refusal}\r\n".encode())
                if command == "STARTTLS":
                    await writer.start_tls(self.starttls)
        self._writers.discard(writer)
        writer.close()

    async def _credentials(self, reader, writer, mechanism):
        writer.write(b"+ \r\n")
        given = base64.b64decode(await reader.readline()).decode()
        if mechanism == "XOAUTH2" and given not in self._bearers():
            writer.write(b"+ %b\r\n" % base64.b64encode(b'{"status":"401"}'))
            if (await reader.readline()).strip():
                raise Bad("Invalid SASL argument.")
        return given

    def _bearers(self):
        return {f"user={USER}\1auth=Bearer {token}\1\1" for token in self.access_tokens}

    def capability(self, _):
        return f"* CAPABILITY IMAP4rev1 {self.capabilities}{' STARTTLS' * bool(self.starttls)}\r\n".encode()

    def authenticate(self, credentials):
        self.sign_ins += 1
        if self.sign_ins <= self.sign_ins_to_drop:
            return b"* BYE restarting\r\n"
        if credentials not in {f"\0{USER}\0{self.password}", *self._bearers()}:
            raise No("[AUTHENTICATIONFAILED] Invalid credentials (Failure)")
        return b""

    def login(self, credentials):
        if credentials != f'{USER} "{self.password}"':
            raise No(f"[AUTHENTICATIONFAILED] No such pair: {credentials}")
        return b""

    def list(self, _):
        return "".join(f'* LIST () "/" "{name}"\r\n' for name in self.folders).encode()

    def examine(self, name):
        if name.strip('"') not in self.folders:
            raise No("[NONEXISTENT] Unknown Mailbox")
        self._selected = self.folders[name.strip('"')]
        return f"* {len(self._selected)} EXISTS\r\n* OK [UIDVALIDITY {self.uid_validity}] ok\r\n".encode()

    def uid_search(self, criteria):
        uids, (criteria, _, since) = sorted(self._selected), criteria.partition(" SINCE ")
        if criteria == "UID *":
            found = uids[-1:]
        else:
            start, end, first, last = map(int, re.findall(r"\d+", criteria.replace("*", str(len(uids)))))
            found = [uid for uid in uids[start - 1 : end] if first <= uid <= last]
        if since:
            day = datetime.strptime(since, "%d-%b-%Y").replace(tzinfo=UTC)
            found = [uid for uid in found if self._selected[uid][1] >= day]
        return f"* SEARCH {' '.join(map(str, found))}".strip().encode() + b"\r\n"

    def uid_fetch(self, request):
        uids, items = request.split(" ", 1)
        answer = b""
        for uid in sorted(self._selected.keys() & map(int, uids.split(","))):
            (raw, received_at, size), fault = self._selected[uid], self.faults.get(uid)
            if fault == "NO to all" or (fault == "NO" and "BODY" in items):
                raise No("Some messages could not be FETCHed (Failure)")
            if items == "(RFC822.SIZE INTERNALDATE)":
                data = f'RFC822.SIZE {size} INTERNALDATE "{received_at:%d-%b-%Y %H:%M:%S %z}"'.encode()
            elif fault == "BYE":
                return b"* BYE Internal error occurred\r\n"
            else:
                self.before_body(uid)
                part = raw[: int(re.fullmatch(r"\(BODY\.PEEK\[\]<0\.(\d+)>\)", items)[1])]
                literal = b"{%d}\r\n%b" % (len(part), part)
                data = b"BODY[]<0> " + {"NIL": b"NIL", "empty": b'""'}.get(fault, literal)
            answer += b"* 1 FETCH (UID %d %b)\r\n" % (uid, data)
        return answer


def server_tls(folder):
    """A context for 127.0.0.1. Writes ca.pem and server.pem into the folder."""
    authority = trustme.CA()
    authority.cert_pem.write_to_path(folder / "ca.pem")
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(folder / "server.pem")
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(folder / "server.pem")
    return context


@asynccontextmanager
async def listening(tls, starttls=False):
    server = ImapServer()
    server.starttls = tls if starttls else None
    listener = await asyncio.start_server(server.talk, "127.0.0.1", 0, ssl=None if starttls else tls)
    server.address = HostPort(*listener.sockets[0].getsockname())
    try:
        yield server
    finally:
        listener.close()


@asynccontextmanager
async def imap_server(pipeline, folder):
    """Run a server, and point the pipeline's settings at it."""
    async with listening(server_tls(folder)) as server:
        pipeline.configure(
            imap_host=server.address,
            imap_user=USER,
            imap_password=PASSWORD,
            imap_folder=FOLDER,
            imap_ca_file=folder / "ca.pem",
        )
        yield server


@asynccontextmanager
async def following(pipeline):
    task = asyncio.create_task(follow_mailboxes(pipeline.pool, pipeline.settings))
    try:
        yield
        assert not task.done()
    finally:
        task.cancel()
        await asyncio.wait([task])


async def taken(pipeline, count):
    """Once there are this many, whether each counts as imported, in the order taken."""
    await eventually(lambda: pipeline.value("SELECT count(*) >= %s FROM inbound_intake", count))
    return [
        imported for (imported,) in await pipeline.rows("SELECT imported FROM inbound_intake ORDER BY id")
    ]


async def problems(pipeline):
    async with pipeline.pool.connection() as connection:
        return await mailbox_problems(connection)
