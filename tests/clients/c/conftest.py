"""Fixtures. Each test has a daemon of its own."""

import contextlib

import pytest

pytest.register_assert_rewrite("stage")

from harness import Daemon  # noqa: E402 (it must come after the line above)
from stage import Relay  # noqa: E402


@pytest.fixture
def daemon(tmp_path, endings):
    own = Daemon(tmp_path)
    endings.callback(lambda: own.process and own.stop())
    return own.start()


@pytest.fixture
def relay(daemon, endings):
    return endings.enter_context(contextlib.closing(Relay(daemon)))
