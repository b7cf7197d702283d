"""A small IMAP server over TLS on loopback. It knows only the commands that change nothing."""

import asyncio
import base64
import re
import ssl
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime

import trustme

from inbound.intake.imap.follow import follow_mailbox
from inbound.settings import HostPort
from tests.support.processes import eventually

USER, PASSWORD, FOLDER = "reader@example.com", 'pä"ss word', "Newsletters"


class ImapServer:
    def __init__(self):
        self.messages, self.uid_validity, self.last_uid = {}, 1, 0
        self.commands, self.sign_ins, self.withheld = [], 0, set()
        self.sign_ins_to_drop = 0
        self.before_body = lambda uid: None

    def add(self, raw, received_at=None, listed_size=None):
        self.last_uid += 7
        self.messages[self.last_uid] = (raw, received_at or datetime.now(UTC), listed_size or len(raw))
        return self.last_uid

    def rebuild(self):
        messages, self.messages, self.last_uid = self.messages, {}, 0
        self.uid_validity += 1
        for message in reversed(messages.values()):
            self.add(*message)

    async def rounds(self, count=1):
        """Wait until this many rounds have begun and ended from now on."""
        target = self.commands.count("EXAMINE") + count + 1
        await eventually(lambda: self.commands.count("EXAMINE") >= target)

    async def talk(self, reader, writer):
        writer.write(b"* OK ready\r\n")
        with suppress(OSError):
            while line := (await reader.readline()).decode().strip():
                tag, command, rest = [*line.replace(" UID ", " UID_", 1).split(" ", 2), ""][:3]
                self.commands.append(command)
                if command == "AUTHENTICATE":
                    writer.write(b"+ \r\n")
                    rest = base64.b64decode(await reader.readline()).decode()
                answer = getattr(self, command.lower())(rest)
                writer.write((answer or b"") + f"{tag} {'NO' if answer is None else 'OK'} done\r\n".encode())
        writer.close()

    def capability(self, _):
        return b"* CAPABILITY IMAP4rev1 AUTH=PLAIN\r\n"

    def authenticate(self, credentials):
        self.sign_ins += 1
        if self.sign_ins <= self.sign_ins_to_drop:
            return b"* BYE restarting\r\n"
        return b"" if credentials == f"\0{USER}\0{PASSWORD}" else None

    def list(self, _):
        return f'* LIST () "/" INBOX\r\n* LIST () "/" {FOLDER}\r\n'.encode()

    def examine(self, name):
        state = f"* {len(self.messages)} EXISTS\r\n* OK [UIDVALIDITY {self.uid_validity}] ok\r\n"
        return state.encode() if name == f'"{FOLDER}"' else None

    def uid_search(self, criteria):
        uids = sorted(self.messages)
        if criteria == "UID *":
            found = uids[-1:]
        else:
            start, end, first, last = map(int, re.findall(r"\d+", criteria.replace("*", str(len(uids)))))
            found = [uid for uid in uids[start - 1 : end] if first <= uid <= last]
        return f"* SEARCH {' '.join(map(str, found))}".strip().encode() + b"\r\n"

    def uid_fetch(self, request):
        uids, items = request.split(" ", 1)
        answer = b""
        for uid in sorted(self.messages.keys() & map(int, uids.split(","))):
            raw, received_at, size = self.messages[uid]
            if items == "(RFC822.SIZE INTERNALDATE)":
                data = f'RFC822.SIZE {size} INTERNALDATE "{received_at:%d-%b-%Y %H:%M:%S %z}"'.encode()
            else:
                self.before_body(uid)
                part = raw[: int(re.fullmatch(r"\(BODY\.PEEK\[\]<0\.(\d+)>\)", items)[1])]
                data = b"BODY[]<0> " + (b"NIL" if uid in self.withheld else b"{%d}\r\n%b" % (len(part), part))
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
async def imap_server(pipeline, folder):
    """Run a server, and point the pipeline's settings at it."""
    server = ImapServer()
    listener = await asyncio.start_server(server.talk, "127.0.0.1", 0, ssl=server_tls(folder))
    pipeline.configure(
        imap_host=HostPort(*listener.sockets[0].getsockname()),
        imap_user=USER,
        imap_password=PASSWORD,
        imap_folder=FOLDER,
        imap_ca_file=folder / "ca.pem",
    )
    try:
        yield server
    finally:
        listener.close()


@asynccontextmanager
async def following(pipeline):
    task = asyncio.create_task(follow_mailbox(pipeline.pool, pipeline.settings))
    try:
        yield
        assert not task.done()
    finally:
        task.cancel()
        await asyncio.wait([task])
