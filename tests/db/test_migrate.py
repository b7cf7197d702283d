import asyncio

import pytest

from inbound.db import migrate as migrations
from inbound.db.pool import connect
from tests.support.postgres import cloned_database


@pytest.fixture
def empty_database(postgresql_server, monkeypatch):
    with cloned_database(postgresql_server, template="template0") as conninfo:
        monkeypatch.setenv("INBOUND_DATABASE_URL", conninfo)
        yield conninfo


async def migrate(conninfo):
    async with await connect(conninfo) as connection:
        return await migrations.migrate(connection)


async def test_racing_migrations_apply_each_file_once(empty_database):
    applied = await asyncio.gather(*(migrate(empty_database) for _ in range(3)))

    assert sorted(applied) == [[], [], sorted(path.stem for path in migrations.OURS.glob("0*.*"))]


async def test_a_migration_that_fails_leaves_nothing_of_itself(pipeline, cli, tmp_path, monkeypatch):
    broken = tmp_path / "9999_broken.sql"
    broken.write_text("CREATE TABLE half (); SELECT no_such_column")
    known = migrations.known_migrations() | {broken.stem: broken}
    monkeypatch.setattr(migrations, "known_migrations", lambda: known)

    assert "9999_broken.sql" in (await cli("migrate")).output
    assert await pipeline.value("SELECT to_regclass('half')") is None


async def test_an_unmigrated_server_says_what_to_run(empty_database, cli):
    assert "Run `inbound migrate`" in (await cli("failed")).output
    await cli("migrate")
    assert (await cli("failed")).exit_code == 0


@pytest.mark.parametrize("command", ["migrate", "reconcile"])
async def test_a_newer_database_is_refused(pipeline, cli, command):
    await pipeline.rows("INSERT INTO inbound_migrations VALUES ('9999_from_the_future')")

    result = await cli(command)

    assert result.exit_code == 1
    assert "newer than this code" in result.output


async def test_a_database_that_fails_during_the_command_is_one_plain_line(pipeline, cli):
    await pipeline.rows("DROP TABLE sessions; DELETE FROM inbound_migrations WHERE name = '0005_sessions'")
    async with pipeline.failing_after("INSERT ON inbound_migrations", sqlstate="53100"):
        result = await cli("migrate")
    assert result.exit_code == 1
    assert result.output.startswith("Error: ")
    assert "DiskFull" in result.output
