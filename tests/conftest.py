import asyncio
import os

import httpx
import pytest
from click.testing import CliRunner

from inbound import metrics
from inbound.cli.main import main
from inbound.db.migrate import migrate
from inbound.db.pool import connect, open_pool
from inbound.settings import load_settings
from inbound.web.app import create_app
from tests.support.library import Library
from tests.support.pipeline import Pipeline
from tests.support.postgres import cloned_database, template_conninfo


@pytest.fixture(autouse=True)
def environment(monkeypatch, tmp_path):
    """Keep every test away from the developer's settings, data and resolver."""
    for name in [name for name in os.environ if name.startswith("INBOUND_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("INBOUND_DNS_SERVERS", "off")
    monkeypatch.setenv("INBOUND_MEANING_MODEL", "off")  # the tests of meaning switch it on
    monkeypatch.setenv("INBOUND_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.chdir(tmp_path)
    metrics.unsaved.clear()


@pytest.fixture(scope="session")
def migrated_server(postgresql_server):
    async def migrate_template():
        async with await connect(template_conninfo(postgresql_server)) as connection:
            await migrate(connection)

    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        runner.run(migrate_template())
    return postgresql_server


@pytest.fixture
def database_url(migrated_server, monkeypatch):
    """A fresh, migrated database, which the environment names."""
    with cloned_database(migrated_server) as conninfo:
        monkeypatch.setenv("INBOUND_DATABASE_URL", conninfo)
        yield conninfo


@pytest.fixture
def settings(database_url, monkeypatch):
    monkeypatch.setenv("INBOUND_INGEST_TOKEN", "test-ingest-token")
    monkeypatch.setenv("INBOUND_API_TOKEN", "test-owner-api-token")
    return load_settings()


@pytest.fixture
async def pool(database_url):
    async with open_pool(database_url) as pool:
        yield pool


@pytest.fixture
def pipeline(pool, settings):
    return Pipeline(pool, settings)


@pytest.fixture
def library(pool):
    return Library(pool)


@pytest.fixture
async def client(pool, settings):
    """The application with no credentials."""
    transport = httpx.ASGITransport(create_app(pool, settings))
    async with httpx.AsyncClient(transport=transport, base_url="http://127.0.0.1:8025") as client:
        yield client


@pytest.fixture
def api(client, settings):
    """The application with the owner's token."""
    client.headers["Authorization"] = f"Bearer {settings.api_token}"
    return client


@pytest.fixture
def cli(monkeypatch):
    """`await cli("links", "--json")` runs a command in this process and gives click's result."""
    # A command's logging set-up would outlive the test, and the stream that it writes to.
    monkeypatch.setattr("inbound.cli.running.configure_logging", lambda _: None)

    async def run(*arguments, input=None):
        arguments = [str(argument) for argument in arguments]
        return await asyncio.to_thread(CliRunner().invoke, main, arguments, input, catch_exceptions=False)

    return run
