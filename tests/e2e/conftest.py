"""Fixtures. Every daemon that is still running at the end must stop cleanly, with no sanitizer report."""

import contextlib
import itertools

import pytest

pytest.register_assert_rewrite("faults", "scenarios")

from harness import Daemon, TokenDaemon  # noqa: E402 (it must come after the line above)

world_numbers = itertools.count(1)


def stop_if_running(daemon):
    if daemon.process:
        daemon.stop()


@pytest.fixture(scope="module")
def daemon(tmp_path_factory):
    """A daemon with default flags, shared by the tests of one file."""
    shared = Daemon(tmp_path_factory.mktemp("npcd")).start()
    yield shared
    shared.stop()


@pytest.fixture
def api(daemon):
    return daemon.api


@pytest.fixture
def vacant(daemon):
    """A client for a world that doesn't exist yet."""
    return daemon.world(f"world-{next(world_numbers)}")


@pytest.fixture
def world(daemon, vacant):
    """An empty world on the manual clock."""
    return daemon.create_world(vacant.name)


@pytest.fixture
def start(tmp_path):
    """Starts a daemon of the test's own, with the flags given."""
    with contextlib.ExitStack() as stack:
        def start_daemon(*flags, environment=None):
            own = Daemon(tmp_path, *flags, environment=environment)
            stack.callback(stop_if_running, own)
            return own.start()

        yield start_daemon


@pytest.fixture
def start_with_tokens(tmp_path):
    """Like `start`, with tokens turned on."""
    with contextlib.ExitStack() as stack:
        def start_daemon(*flags):
            own = TokenDaemon(tmp_path, *flags)
            stack.callback(stop_if_running, own)
            return own.start()

        yield start_daemon


@pytest.fixture
def hub(start_with_tokens):
    """A daemon of the test's own, with tokens turned on."""
    return start_with_tokens()
