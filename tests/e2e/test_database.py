"""The database as a file: plain tables, files that are not ours, and storage that fails."""

import contextlib
import sqlite3

import pytest

from harness import GUARD, THIEF, eventually, npc, pick, refusal, write_lock

ACTORS = """SELECT name, id, kind, position_y, bounty, action, target
            FROM actors JOIN worlds ON worlds.number = actors.world ORDER BY id"""


def connect(path):
    return contextlib.closing(sqlite3.connect(path, isolation_level=None, timeout=30))


def query(path, sql):
    with connect(path) as database:
        return database.execute(sql).fetchall()


def populate(daemon):
    """Returns the rows that ACTORS should then give."""
    town = daemon.create_world(settings={"seed": 7})
    town.update(actors=[GUARD, THIEF, npc("rat")])
    town.update(moves={"ids": ["thief"], "positions": [0, 250, 0]}, remove=["rat"], step=5)
    return [("town", "guard", "npc", 0, 0, "uphold_law", "thief"),
            ("town", "thief", "player", 250, 1500, "none", None)]


def assert_refused_untouched(directory, saying):
    def files():
        return {path.name: path.read_bytes() for path in directory.iterdir() if path.name != "npcd.db-shm"}

    before = files()
    said = refusal(directory, "--listen", "127.0.0.1:0")
    assert saying in said and "npcd.db" in said
    assert files() == before


def test_the_tables_are_complete_after_a_clean_stop(start):
    daemon = start()
    rows = populate(daemon)
    daemon.stop()
    assert query(daemon.database, ACTORS) == rows
    assert query(daemon.database, "SELECT owner, name, clock, time_ms, seed FROM worlds") == [
        ("default", "town", "manual", 5000, 7)]
    assert query(daemon.database, "PRAGMA integrity_check") == [("ok",)]
    assert query(daemon.database, "PRAGMA journal_mode") == [("wal",)]


@pytest.mark.parametrize("crash", [False, True], ids=["while running", "after kill -9"])
def test_the_tables_catch_up_by_themselves(start, crash):
    daemon = start()
    rows = populate(daemon)
    if crash:
        daemon.crash_and_restart()
    eventually(lambda: query(daemon.database, ACTORS) == rows, "the tables have caught up")


def test_a_deleted_world_leaves_no_rows(start):
    daemon = start()
    populate(daemon)
    town = daemon.world("town")
    town.update(key="k", spaces=[{"id": "cave", "boxes": [{"min": [0, 0, 0], "max": [1, 1, 1]}]}])
    daemon.stop()
    daemon.start()
    town.delete().expect(204)
    daemon.stop()
    for table in ["worlds", "actors", "spaces", "boxes", "journal", "events", "receipts"]:
        assert query(daemon.database, f"SELECT * FROM {table}") == []


def test_a_reader_does_not_hold_up_writes(start):
    daemon = start()
    town = daemon.create_world()
    with connect(daemon.database) as database:
        database.execute("BEGIN")
        assert database.execute("SELECT name FROM worlds").fetchall() == [("town",)]
        assert town.update(actors=[GUARD], step=1)["time"] == 1


def test_a_database_from_a_newer_version_is_refused_untouched(start, tmp_path):
    daemon = start()
    populate(daemon)
    daemon.stop()
    [(version,)] = query(daemon.database, "PRAGMA user_version")
    query(daemon.database, f"PRAGMA user_version = {version + 1}")
    assert_refused_untouched(tmp_path, "newer")


def test_so_is_one_that_its_daemon_left_in_a_crash(start, tmp_path):
    daemon = start()
    populate(daemon)
    query(daemon.database, "PRAGMA user_version = 1000")
    daemon.kill()
    assert (tmp_path / "npcd.db-wal").stat().st_size > 0
    assert_refused_untouched(tmp_path, "newer")


@pytest.mark.parametrize("version", [0, 1])
def test_another_programs_database_is_refused_untouched(tmp_path, version):
    with connect(tmp_path / "npcd.db") as database:
        database.executescript(f"CREATE TABLE recipes (name); PRAGMA user_version = {version}")
    assert_refused_untouched(tmp_path, "not an npcd database")


def test_a_file_that_is_no_database_is_refused_untouched(tmp_path):
    (tmp_path / "npcd.db").write_text("Dear diary,\n" * 100)
    assert_refused_untouched(tmp_path, "not a")


def test_while_another_process_holds_the_write_lock(start):
    daemon = start()
    town = daemon.create_world()
    town.update(actors=[GUARD, THIEF])
    before = town.snapshot()
    update = {"key": "retry-me", "scan": True, "step": 1}

    with write_lock(daemon.database):
        town.try_update(**update).refused("storage_unavailable")
        daemon.world("village").put().refused("storage_unavailable")
        town.delete().refused("storage_unavailable")
        daemon.api.get("/readyz").refused("storage_unavailable")
        daemon.api.get("/healthz").expect(200)
        assert town.snapshot() == before

    eventually(lambda: daemon.api.get("/readyz").status == 200, "the daemon has recovered")
    reply = town.update(**update)
    assert (reply["time"], reply["events"][0]["seq"], "duplicate" in reply) == (1, 1, False)
    daemon.world("village").get().refused("world_not_found")
    after = town.snapshot()
    daemon.crash_and_restart()
    assert town.snapshot() == after


def test_a_subscriber_never_sees_what_failed_to_commit(start):
    daemon = start()
    town = daemon.create_world()
    with town.stream() as stream:
        with write_lock(daemon.database):
            town.try_update(actors=[npc("lost")], remove=["lost"]).refused("storage_unavailable")
        eventually(lambda: daemon.api.get("/readyz").status == 200, "the daemon has recovered")
        town.emit("kept")
        assert pick(stream.next(), "seq", "actor") == (1, "kept")


def test_a_real_time_world_runs_again_once_storage_works(start):
    daemon = start()
    town = daemon.create_world(clock="realtime", settings={"fixed_roll": 0})
    town.update(actors=[npc("brute", attack_duration=0.05), npc("victim")],
                reports=[{"type": "engage", "actor": "brute", "target": "victim"}])
    with write_lock(daemon.database):
        eventually(lambda: daemon.api.get("/readyz").status == 503, "an attack fails to commit")
        stood = town.read()
        assert pick(town.events(wait=0.3), "time", "events") == (stood["time"], [])
    assert town.events(after=stood["cursor"], type="attack", wait=60)["events"]
