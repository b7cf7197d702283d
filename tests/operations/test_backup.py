import shutil
import uuid
import zipfile

import psycopg
import pytest
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from inbound.db import migrate as migrations
from inbound.db.pool import connect, open_pool
from inbound.errors import SetupError
from inbound.operations.backup import write as backup
from inbound.operations.backup.restore import restore
from inbound.operations.backup.write import back_up
from tests.support.mails import newsletter
from tests.support.pipeline import Pipeline
from tests.support.postgres import cloned_database


def contents(conninfo):
    """Every row of every durable table of ours, and the unfinished jobs."""
    with psycopg.connect(conninfo) as connection:
        tables = connection.execute(
            """SELECT relname FROM pg_class WHERE relnamespace = 'public'::regnamespace AND relkind = 'r'
               AND relpersistence = 'p' AND relname !~ '^(procrastinate_|inbound_migrations)'"""
        ).fetchall()
        queries = {name: f"SELECT row::text FROM {name} row" for (name,) in tables}
        queries["jobs"] = "SELECT id, task_name, priority, args::text, scheduled_at FROM procrastinate_jobs"
        return {name: sorted(connection.execute(query)) for name, query in queries.items()}


async def on(conninfo, operation, *arguments):
    async with await connect(conninfo) as connection:
        return await operation(connection, *arguments)


@pytest.fixture
def target(postgresql_server):
    """A database with no schema yet, whose owner is no superuser."""
    role = f"owner_{uuid.uuid4().hex}"
    with cloned_database(postgresql_server, template="template0") as conninfo:
        with psycopg.connect(conninfo) as connection:
            dbname = conninfo_to_dict(conninfo)["dbname"]
            connection.execute(f"CREATE ROLE {role} LOGIN; ALTER DATABASE {dbname} OWNER TO {role}")
        yield make_conninfo(conninfo, user=role)


@pytest.fixture
async def saved(pipeline, database_url, tmp_path):
    """The backup of a library with stored mail, decisions, a dead letter and a mail in hand."""
    await pipeline.deliver(newsletter("Größe\\N\t📬", [("https://example.org/a", "The first story of two")]))
    await pipeline.deliver(newsletter("Second", [("https://example.org/b", "The second story of two")]))
    await pipeline.rows("UPDATE links SET status = 'liked' WHERE url LIKE '%/a'")
    await pipeline.rows("INSERT INTO sender_rules VALUES ('@noisy.example', 'mute')")
    dead = await pipeline.accept(b"Subject: Dead\r\n\r\n\x00\xff")
    await pipeline.rows("UPDATE inbound_intake SET status = 'failed', error = 'no' WHERE id = %s", dead)
    await pipeline.accept(newsletter("In hand"))
    await pipeline.rows("UPDATE procrastinate_jobs SET status = 'doing'")
    await on(database_url, back_up, tmp_path / "saved")
    return tmp_path / "saved"


async def test_everything_comes_back(saved, database_url, target, cli, monkeypatch):
    assert "2 newsletters and 2 links" in (await cli("backup", saved)).output
    monkeypatch.setenv("INBOUND_DATABASE_URL", target)
    assert "2 newsletters and 2 links" in (await cli("restore", saved)).output

    assert contents(target) == contents(database_url)
    assert "liked" in str(contents(target)["links"])
    assert saved.stat().st_mode & 0o777 == 0o600


async def test_the_restored_library_carries_on(saved, target, settings):
    await on(target, restore, saved)
    async with open_pool(target) as pool:
        restored = Pipeline(pool, settings)
        waiting = await restored.value(
            """SELECT intake.id FROM inbound_intake intake
               JOIN procrastinate_jobs job ON job.id = process_job_id
               WHERE intake.status = 'accepted' AND job.status = 'todo'"""
        )
        await restored.attempt(waiting)
        await restored.deliver(newsletter("New", [("https://example.org/c", "A story after the move")]))

        assert await restored.accept(newsletter("In hand")) is None
        assert await restored.count("newsletters") == 4


async def test_is_one_moment_while_mail_arrives(saved, pipeline, database_url, target, monkeypatch):
    before, write_table = contents(database_url), backup._write_table

    async def write_table_amid_mail(connection, table, archive):
        await pipeline.deliver(newsletter(f"During {table.name}"))
        return await write_table(connection, table, archive)

    monkeypatch.setattr(backup, "_write_table", write_table_amid_mail)
    await on(database_url, back_up, saved)
    await on(target, restore, saved)
    assert contents(target) == before


async def test_an_older_backup_is_migrated(saved, database_url, target, tmp_path, monkeypatch):
    later = shutil.copytree(migrations.OURS, tmp_path / "migrations")
    (later / "9999_later.sql").write_text(
        "ALTER TABLE sender_rules RENAME rule TO verdict; UPDATE sender_rules SET sender = upper(sender)"
    )
    monkeypatch.setattr(migrations, "OURS", later)
    await on(target, migrations.migrate)

    await on(target, restore, saved)

    await on(database_url, migrations.migrate)
    assert contents(target) == contents(database_url)
    assert "@NOISY.EXAMPLE" in str(contents(target)["sender_rules"])

    await on(target, back_up, saved)
    monkeypatch.undo()
    with pytest.raises(SetupError, match="newer than this code"):
        await on(target, restore, saved)


async def test_a_library_with_mail_is_refused(saved, pipeline, database_url):
    await pipeline.deliver(newsletter("Since the backup"))
    before = contents(database_url)
    with pytest.raises(SetupError, match="not empty"):
        await on(database_url, restore, saved)
    assert contents(database_url) == before


async def test_a_damaged_file_is_refused(saved, target):
    whole = saved.read_bytes()
    with zipfile.ZipFile(saved) as archive:
        inside = archive.getinfo("originals").header_offset + 100
    flipped = whole[:inside] + bytes([whole[inside] ^ 1]) + whole[inside + 1 :]
    for damaged in (b"", whole[: len(whole) // 2], flipped, newsletter()):
        saved.write_bytes(damaged)
        with pytest.raises(SetupError, match="damaged"):
            await on(target, restore, saved)


async def test_a_restore_that_fails_half_way_leaves_nothing(saved, target):
    await on(target, migrations.migrate)
    with psycopg.connect(target) as connection:
        connection.execute("ALTER TABLE sender_rules ADD CHECK (false)")
    before = contents(target)
    with pytest.raises(SetupError, match="Nothing was changed"):
        await on(target, restore, saved)
    assert contents(target) == before


async def test_another_programs_table_is_left_alone(saved, pipeline, database_url, target):
    await pipeline.rows("CREATE TABLE guestbook AS SELECT 'old' AS line")
    with psycopg.connect(target) as connection:
        connection.execute("CREATE TABLE guestbook AS SELECT 'new' AS line")
    await on(database_url, back_up, saved)
    await on(target, restore, saved)
    assert contents(target)["guestbook"] == [("(new)",)]


async def test_a_failed_backup_keeps_the_last_one(saved, target, tmp_path):
    before = saved.read_bytes()
    with pytest.raises(SetupError, match="no library"):
        await on(target, back_up, saved)
    with pytest.raises(SetupError, match="No such file"):
        await on(target, back_up, tmp_path / "absent" / "saved")
    assert saved.read_bytes() == before
    assert not list(tmp_path.glob(".saved*"))


@pytest.mark.parametrize("command", ["status", "links", "failed", "prune", "backup saved.zip"])
async def test_a_mistyped_data_folder_is_named_and_not_made(cli, tmp_path, command):
    result = await cli(*command.split())

    assert result.exit_code == 1
    assert f"There is no library in {tmp_path / 'data'}" in result.output
    assert list(tmp_path.iterdir()) == []


async def test_an_empty_library_never_replaces_a_backup(saved, target, cli, monkeypatch):
    monkeypatch.setenv("INBOUND_DATABASE_URL", target)
    before = saved.read_bytes()
    await cli("migrate")

    result = await cli("backup", saved)

    assert (result.exit_code, saved.read_bytes()) == (1, before)
    assert "has no mail" in result.output
