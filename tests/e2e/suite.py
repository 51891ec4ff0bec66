"""A pytest plugin with what every suite needs."""

import contextlib
import os

import pytest

pytest.register_assert_rewrite("client", "contract", "harness", "sockets", "storage", "traffic")


def pytest_sessionstart():
    if not os.access(os.environ.get("NPCD", ""), os.X_OK):
        raise pytest.UsageError("set NPCD to the path of the npcd binary")


@pytest.fixture
def endings():
    """What a test starts, it hands to this to be stopped."""
    with contextlib.ExitStack() as stack:
        yield stack
