import os
import shutil
import signal
import subprocess
import sys

import psutil
import psycopg
import pytest
from psycopg.conninfo import conninfo_to_dict

from inbound.db.embedded import cluster as embedded
from inbound.db.embedded import installations
from inbound.errors import SetupError

USER = """
import pathlib, sys
from inbound.db.embedded import cluster as embedded
with embedded.running(pathlib.Path(sys.argv[1])):
    print("joined", flush=True)
    sys.stdin.read()
"""


@pytest.fixture(scope="module")
def data_dir(tmp_path_factory):
    """Under a private folder, at a path that is too long for a socket and awkward to quote."""
    home = tmp_path_factory.mktemp("home")
    home.chmod(0o700)
    return home / "Reader's files, old and new" / ("long" * 30)


def query(conninfo, statement):
    with psycopg.connect(conninfo) as connection:
        cursor = connection.execute(statement)
        return cursor.fetchone()[0] if cursor.description else None


def postmaster(data_dir):
    return psutil.Process(int((data_dir / "postgres" / "postmaster.pid").read_text().split()[0]))


def another_user(data_dir):
    process = subprocess.Popen(
        [sys.executable, "-c", USER, data_dir], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    )
    assert process.stdout.readline() == b"joined\n"
    return process


def test_asking_for_the_address_creates_nothing(tmp_path):
    assert conninfo_to_dict(embedded.conninfo(tmp_path / "data"))["dbname"] == "inbound"
    assert not list(tmp_path.iterdir())


def test_is_private_and_durable(data_dir):
    with embedded.running(data_dir) as conninfo:
        assert conninfo == embedded.conninfo(data_dir)
        assert query(conninfo, "SHOW fsync") == "on"
        assert query(conninfo, "SELECT lower('É')") == "é"
        assert postmaster(data_dir).net_connections("inet") == []
        assert postmaster(data_dir).uids().real != 0
        for folder in (data_dir.parents[1], data_dir, data_dir / "postgres"):
            assert folder.stat().st_mode & 0o777 == 0o700
        assert (data_dir / "postgres" / ".s.PGSQL.5432").is_socket()


def test_stops_when_its_last_user_leaves(data_dir):
    first = another_user(data_dir)
    with embedded.running(data_dir) as conninfo:
        server = postmaster(data_dir)
        first.communicate()
        assert query(conninfo, "SELECT 1") == 1
        assert postmaster(data_dir) == server
    assert not embedded.is_alive(data_dir)


def test_adopts_the_server_of_a_killed_user(data_dir):
    with another_user(data_dir) as killed:
        killed.kill()
    orphan = postmaster(data_dir)
    with embedded.running(data_dir):
        assert postmaster(data_dir) == orphan
    assert not embedded.is_alive(data_dir)


def test_recovers_commits_after_a_crash(data_dir):
    with embedded.running(data_dir) as conninfo:
        query(conninfo, "CREATE TABLE kept AS SELECT 42 AS answer")
        postmaster(data_dir).send_signal(signal.SIGKILL)
        embedded.revive(data_dir)
        assert query(conninfo, "SELECT answer FROM kept") == 42


def test_starts_when_a_stale_pid_belongs_to_another_program(data_dir):
    pid_file = data_dir / "postgres" / "postmaster.pid"
    with embedded.running(data_dir):
        rest = pid_file.read_text().partition("\n")[2]
    owner = pid_file.parent.stat().st_uid
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE, user=owner) as bystander:
        pid_file.write_text(f"{bystander.pid}\n{rest}")
        os.chown(pid_file, owner, -1)
        with embedded.running(data_dir) as conninfo:
            assert query(conninfo, "SELECT 1") == 1
        assert bystander.poll() is None


def test_a_copied_folder_starts_and_a_damaged_one_says_why_not(data_dir, tmp_path):
    with embedded.running(data_dir):
        pass
    copy = shutil.copytree(data_dir, tmp_path / "copy")
    with embedded.running(copy) as conninfo:
        assert query(conninfo, "SELECT 1") == 1

    (copy / "postgres" / "global" / "pg_control").write_bytes(bytes(8192))
    with pytest.raises(SetupError, match=r"did not start: .*FATAL"), embedded.running(copy):
        pass


def test_an_unusable_folder_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(SetupError, match="INBOUND_DATA_DIR"), embedded.running(tmp_path / "file" / "data"):
        pass


@pytest.fixture
def bare_machine(monkeypatch):
    """One with no PostgreSQL of its own, until the patch is undone."""
    with monkeypatch.context() as patch:
        patch.setattr(installations, "USUAL_FOLDERS", ())
        patch.setenv("PATH", "/nowhere")
        yield patch


def test_runs_on_the_machines_own_programs(data_dir):
    with embedded.running(data_dir):
        assert "pixeltable" not in postmaster(data_dir).cmdline()[0]


def test_a_library_made_with_the_wheel_keeps_its_version_when_the_machine_gets_another(
    tmp_path, bare_machine
):
    with embedded.running(tmp_path) as conninfo:
        query(conninfo, "CREATE TABLE kept AS SELECT lower('É') AS letter")
    bare_machine.undo()

    with embedded.running(tmp_path) as conninfo:
        assert query(conninfo, "SHOW server_version").startswith("18.")
        assert query(conninfo, "SELECT letter FROM kept") == "é"


def test_a_library_of_a_missing_version_says_how_to_move_it(tmp_path):
    (tmp_path / "postgres").mkdir()
    (tmp_path / "postgres" / "PG_VERSION").write_text("99\n")

    with pytest.raises(SetupError, match=r"needs PostgreSQL 99.*inbound backup"), embedded.running(tmp_path):
        pass


def test_a_machine_with_no_programs_and_no_wheel_is_told_what_to_install(tmp_path, bare_machine):
    bare_machine.setattr(installations, "WHEEL", "a-wheel-that-is-not-installed")

    with pytest.raises(SetupError, match="Install its server package"), embedded.running(tmp_path):
        pass
    assert not list(tmp_path.iterdir())
