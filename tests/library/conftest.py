import pytest

from tests.support.library import Library


@pytest.fixture
def library(pool):
    return Library(pool)
