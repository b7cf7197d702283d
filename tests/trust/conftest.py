import pytest

from tests.support.dns import DnsServer


@pytest.fixture
def dns():
    with DnsServer() as server:
        yield server
