"""Fixtures. Each test has a daemon of its own."""

import contextlib

import pytest

pytest.register_assert_rewrite("stage")

from relay import Relay  # noqa: E402 (it must come after the line above)


@pytest.fixture
def relay(daemon, endings):
    return endings.enter_context(contextlib.closing(Relay(daemon)))
