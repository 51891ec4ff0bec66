"""Looking into a database from outside."""

import contextlib
import shutil
import sqlite3
import tempfile
from pathlib import Path

from client import PATIENCE


def connect(path):
    return contextlib.closing(sqlite3.connect(path, isolation_level=None, timeout=PATIENCE))


def query(path, sql):
    with connect(path) as database:
        return database.execute(sql).fetchall()


def query_value(path, sql):
    return query(path, sql)[0][0]


def copy_database(path, directory):
    """With its log or its journal. Nothing may be writing to it."""
    for suffix in ["", "-wal", "-journal"]:
        with contextlib.suppress(FileNotFoundError):
            shutil.copyfile(f"{path}{suffix}", directory / f"{path.name}{suffix}")
    return directory / path.name


@contextlib.contextmanager
def remains(path):
    """Checks the integrity of what a daemon left, and gives a connection to it. That is to a copy, since
    opening the files themselves would do the next daemon's recovery for it."""
    with tempfile.TemporaryDirectory() as scratch, connect(copy_database(path, Path(scratch))) as database:
        database.execute("PRAGMA synchronous = OFF")
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        yield database


def assert_intact(path):
    with remains(path):
        pass
