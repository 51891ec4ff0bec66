"""Fixtures. Each test has a daemon of its own, and fails if Godot logs an error or a warning."""

import contextlib

import pytest

pytest.register_assert_rewrite("engine", "packages.roles", "stage")

from engine import Puppet, copy_project  # noqa: E402 (it must come after the line above)
from relay import Relay  # noqa: E402
from stage import url_of  # noqa: E402


@pytest.fixture
def relay(daemon, endings):
    return endings.enter_context(contextlib.closing(Relay(daemon)))


@pytest.fixture
def project(tmp_path):
    return copy_project(tmp_path)


@pytest.fixture
def world(daemon):
    return daemon.world("godot")


@pytest.fixture
def play(project, endings):
    """Starts a game whose client has these options."""
    def start(server, **options):
        return endings.enter_context(Puppet(project, url=url_of(server), **options))
    return start
