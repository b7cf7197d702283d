"""`inbound up`, as real processes."""

import os
import re
import signal
import socket
import subprocess
from contextlib import contextmanager, suppress

import httpx
import psutil
import psycopg

from inbound.db.embedded import cluster as embedded
from inbound.db.migrate import known_migrations
from inbound.operations.up.host import usable_cores
from tests.support.mails import newsletter
from tests.support.processes import INBOUND, eventually, free_port, is_listening, started


class Service:
    def __init__(self, folder):
        self.port, self.data_dir, self.log = free_port(), folder / "data", folder / "log"
        self.conninfo = embedded.conninfo(self.data_dir)

    @contextmanager
    def up(self, **settings):
        self.log.write_text("")
        with started([*INBOUND, "up"], self.log, BIND=f"127.0.0.1:{self.port}", **settings) as self.process:
            try:
                yield self.process
            finally:
                self.process.terminate()
                self.process.wait(90)

    async def says(self, text):
        await eventually(lambda: text in self.log.read_text() or self.process.poll() is not None)
        assert text in self.log.read_text()

    def parts(self, word=""):
        found = []
        for child in psutil.Process(self.process.pid).children():
            with suppress(psutil.Error):
                found += [child] if word in " ".join(child.cmdline()) else []
        return found

    def postmaster(self):
        return psutil.Process(int((self.data_dir / "postgres/postmaster.pid").read_text().split()[0]))

    async def stores(self, subject):
        """Send a mail as a retrying relay would, and wait for its newsletter."""
        token = (self.data_dir / "ingest-token").read_text().strip()
        headers = {"X-Ingest-Token": token, "Content-Type": "message/rfc822"}

        def sent():
            with suppress(httpx.TransportError), httpx.Client(trust_env=False) as client:
                url = f"http://127.0.0.1:{self.port}/api/ingest/email"
                return client.post(url, content=newsletter(subject), headers=headers).is_success

        await eventually(sent)
        await eventually(lambda: subject in self.subjects())

    def subjects(self):
        with psycopg.connect(self.conninfo) as connection:
            return [subject for (subject,) in connection.execute("SELECT subject FROM newsletters")]


def are_gone(processes):
    def is_gone(process):
        with suppress(psutil.NoSuchProcess):
            return process.status() == psutil.STATUS_ZOMBIE
        return True

    return all(map(is_gone, processes))


def refusal(**settings):
    env = os.environ | {"INBOUND_BIND": f"127.0.0.1:{free_port()}"}
    env |= {f"INBOUND_{name}": value for name, value in settings.items()}
    done = subprocess.run([*INBOUND, "up"], env=env, capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stdout) == (1, "")
    [line] = done.stderr.splitlines()
    return line


async def test_from_first_start_through_crashes_to_a_clean_stop(tmp_path):
    service = Service(tmp_path)
    with service.up() as up:
        await service.says("curl")
        [curl] = re.findall(r"curl .*", service.log.read_text())
        answer = subprocess.run(curl, shell=True, capture_output=True, env={"PATH": os.environ["PATH"]})
        assert b'"duplicate":false' in answer.stdout
        await eventually(service.subjects)
        assert len(service.parts("procrastinate")) == usable_cores()
        assert "already running" in refusal()

        for process in (*service.parts(), service.postmaster()):
            process.kill()
        await service.stores("After every part was killed")
        for name in ("ingest-token", "api-token"):
            assert (service.data_dir / name).read_text().strip() not in service.log.read_text()

        orphans = psutil.Process(up.pid).children(recursive=True)
        up.kill()
        await eventually(lambda: are_gone(orphans))

    with service.up() as up:
        await service.stores("After up was killed")
        assert len(service.subjects()) == 3
        everything = [*psutil.Process(up.pid).children(recursive=True), service.postmaster()]
        up.send_signal(signal.SIGINT)
        assert up.wait(90) == 0
    await eventually(lambda: are_gone(everything))
    assert not is_listening(service.port)


async def test_migrates_an_external_database_and_waits_out_its_absence(tmp_path):
    service, elsewhere = Service(tmp_path), tmp_path / "server"
    service.conninfo = embedded.conninfo(elsewhere)
    first_run = embedded.running(elsewhere)
    with service.up(DATABASE_URL=first_run.__enter__()):
        try:
            await service.says("listening")
            with psycopg.connect(service.conninfo) as connection:
                assert connection.execute("TABLE inbound_migrations").rowcount == len(known_migrations())
        finally:
            first_run.__exit__(None, None, None)
        await service.says("database.away")

        with embedded.running(elsewhere):
            await service.stores("After the outage")
            service.process.terminate()
            assert service.process.wait(90) == 0
    assert not (service.data_dir / "postgres").exists()


async def test_a_database_that_fails_before_the_first_listening_is_no_wrong_setting(tmp_path, database_url):
    service = Service(tmp_path)
    cut_off = "SELECT pg_terminate_backend(pid) FROM pg_locks WHERE NOT granted AND relation = %s::regclass"
    with psycopg.connect(database_url) as connection:
        connection.execute("LOCK inbound_intake")
        with service.up(DATABASE_URL=database_url):
            await eventually(lambda: connection.execute(cut_off, ["inbound_intake"]).rowcount)
            connection.rollback()
            await service.says("is listening")
    assert "The database failed" in service.log.read_text()


def test_a_busy_port_is_one_plain_line():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "INBOUND_BIND" in refusal(BIND=f"127.0.0.1:{taken.getsockname()[1]}")


def test_an_unreachable_database_is_one_plain_line():
    assert "INBOUND_DATABASE_URL" in refusal(DATABASE_URL=f"postgresql://127.0.0.1:{free_port()}/inbound")


def test_a_listener_that_cannot_start_is_one_plain_line(database_url, tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "ingest-token").touch()
    assert "ingest-token is empty" in refusal()
