"""Fixtures. Each test has a daemon of its own."""

import contextlib
import os

import pytest

pytest.register_assert_rewrite("client", "contract", "harness", "stage")

from harness import Daemon  # noqa: E402 (it must come after the line above)
from stage import Relay  # noqa: E402


def pytest_sessionstart():
    if not os.access(os.environ.get("NPCD", ""), os.X_OK):
        raise pytest.UsageError("set NPCD to the path of the npcd binary")


@pytest.fixture
def endings():
    with contextlib.ExitStack() as stack:
        yield stack


@pytest.fixture
def daemon(tmp_path, endings):
    own = Daemon(tmp_path)
    endings.callback(lambda: own.process and own.stop())
    return own.start()


@pytest.fixture
def relay(daemon, endings):
    return endings.enter_context(contextlib.closing(Relay(daemon)))
