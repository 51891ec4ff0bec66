"""A pytest plugin with what every suite needs."""

import contextlib
import os

import pytest

pytest.register_assert_rewrite("client", "contract", "harness", "pages", "readme", "sockets", "storage",
                               "traffic")

from harness import Daemon, TokenDaemon  # noqa: E402 (it must come after the line above)


def pytest_sessionstart():
    if not os.access(os.environ.get("NPCD", ""), os.X_OK):
        raise pytest.UsageError("set NPCD to the path of the npcd binary")


@pytest.fixture
def endings():
    """What a test starts, it hands to this to be stopped."""
    with contextlib.ExitStack() as stack:
        yield stack


@pytest.fixture
def daemon(tmp_path, endings):
    """With default flags, as the READMEs have it."""
    return Daemon(tmp_path).start_until(endings)


@pytest.fixture
def hub(tmp_path, endings):
    """A daemon with tokens turned on."""
    return TokenDaemon(tmp_path).start_until(endings)
