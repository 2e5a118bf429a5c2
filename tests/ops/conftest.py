"""Fixtures of the servers' tests."""

import pytest

from support.stores import own_store


@pytest.fixture
def store():
    with own_store() as store:
        yield store
