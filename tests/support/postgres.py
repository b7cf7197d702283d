"""One real PostgreSQL for each test process, from the launcher that the product uses."""

import uuid
from contextlib import contextmanager
from types import SimpleNamespace

import psycopg
import pytest
from psycopg.conninfo import conninfo_to_dict, make_conninfo
from pytest_postgresql import factories
from pytest_postgresql.janitor import DatabaseJanitor

from inbound.db.embedded import cluster as embedded


@pytest.fixture(scope="session")
def embedded_postgresql(tmp_path_factory):
    with embedded.running(tmp_path_factory.mktemp("postgresql")) as conninfo:
        with psycopg.connect(conninfo, autocommit=True) as connection:
            # Commits stay real; only a power cut could tell, and making databases is far quicker.
            connection.execute("ALTER SYSTEM SET fsync = off")
            connection.execute("SELECT pg_reload_conf()")
        yield SimpleNamespace(
            **conninfo_to_dict(conninfo),
            password=None,
            options="",
            maintenance_dbname="postgres",
            template_dbname="template0",
        )


# pytest-postgresql's own `postgresql_proc` cannot run as root.
postgresql_server = factories.postgresql_noproc(dbname="inbound_test", depends_on="embedded_postgresql")


def conninfo_of(server, dbname):
    return make_conninfo(host=server.host, port=server.port, user=server.user, dbname=dbname)


def template_conninfo(server):
    """The database that `cloned_database` copies. It starts empty."""
    return conninfo_of(server, server.template_dbname)


@contextmanager
def cloned_database(server, template=None):
    """Yield the conninfo of a fresh copy of the template; `template="template0"` gives an empty one."""
    dbname = f"test_{uuid.uuid4().hex}"
    with DatabaseJanitor(
        user=server.user,
        host=server.host,
        port=server.port,
        dbname=dbname,
        template_dbname=template or server.template_dbname,
    ):
        yield conninfo_of(server, dbname)
