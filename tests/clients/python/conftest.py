"""The package as a wheel, installed in a virtual environment of its own."""

import pytest

from game import Process
from project import Project


@pytest.fixture(scope="session")
def project(tmp_path_factory):
    own = Project("python", tmp_path_factory.mktemp("game")).install()
    own.add("puppet.py")
    return own


@pytest.fixture
def flags():
    return []


@pytest.fixture
def puppet(project, tmp_path):
    return lambda: Process(project, "venv/bin/python puppet.py", tmp_path / "game.log")
