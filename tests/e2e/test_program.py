"""Flags, the environment, starting and stopping."""

import contextlib
import re
import signal
import socket

import pytest

from harness import GUARD, THIEF, npc, refusal, run

LIMIT_FLAGS = ["--max-worlds", "--max-subscriptions", "--max-actors", "--max-spaces", "--max-enemies",
               "--max-boxes", "--max-dispositions", "--max-reports", "--max-step-scans", "--max-key-bytes",
               "--max-filter-values", "--max-memory", "--max-buffered", "--max-connections", "--idle-timeout",
               "--request-timeout", "--max-recording"]


@pytest.fixture
def taken_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield listener.getsockname()[1]


def test_help_names_the_flags_and_the_defaults(tmp_path):
    result = run(tmp_path, "--help")
    assert (result.returncode, result.stderr) == (0, "")
    for word in ["--listen", "--db", "--admin-token-file", "--allow-origin", "--sync", "--version",
                 *LIMIT_FLAGS, "NPCD_", "127.0.0.1:7168", "npcd.db"]:
        assert word in result.stdout
    assert not list(tmp_path.iterdir())


def test_each_limit_is_served_under_the_name_of_its_flag(start):
    values = {flag: 100 + place for place, flag in enumerate(LIMIT_FLAGS)}
    limits = start(*(f"{flag}={value}" for flag, value in values.items())).api.get("/v1/limits").expect(200)
    assert set(limits.pop("used").values()) == {0}
    assert limits.pop("max_body_bytes") == 4 * 2**20
    assert {"--" + name.replace("_", "-"): value for name, value in limits.items()} == values


def test_version(tmp_path):
    result = run(tmp_path, "--version")
    assert result.returncode == 0
    assert re.match(r"npcd \d+\.\d+\.\d+", result.stdout)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("arguments, named", [
    (["--colour"], "--colour"),
    (["stray"], "stray"),
    (["--db"], "--db"),
    (["--sync", "sometimes"], "sync"),
    (["--max-actors", "many"], "max-actors"),
    (["--max-actors", "-1"], "max-actors"),
    (["--max-actors", "12x"], "max-actors"),
    (["--max-memory", "lots"], "512M"),
    (["--idle-timeout", "0"], "from 1"),
    (["--listen", "127.0.0.1"], "127.0.0.1"),
    (["--listen", "127.0.0.1:65536"], "65536"),
], ids=str)
def test_a_bad_argument_is_named(tmp_path, arguments, named):
    assert named in refusal(tmp_path, *arguments, environment={"NPCD_LISTEN": "127.0.0.1:0"})
    assert not list(tmp_path.iterdir())


def test_a_bad_variable_is_named(tmp_path):
    said = refusal(tmp_path, "--listen", "127.0.0.1:0", environment={"NPCD_MAX_ACTORS": "many"})
    assert "NPCD_MAX_ACTORS" in said


def test_it_serves_where_the_start_up_line_says(start):
    daemon = start("--listen", "127.0.0.1:0")
    assert daemon.host == "127.0.0.1" and daemon.port != 0
    daemon.api.get("/healthz").expect(200)


def test_it_can_take_its_port_again_at_once(start):
    first = start()
    first.create_world()
    first.kill()
    second = start(f"--listen={first.address}")
    assert second.address == first.address
    second.world("town").get().expect(200)


def test_the_database_is_npcd_db_by_default(start, tmp_path):
    start().stop()
    assert [path.name for path in tmp_path.glob("*.db")] == ["npcd.db"]


def test_variables_stand_for_flags(start, tmp_path):
    daemon = start(environment={"NPCD_DB": "other.db", "NPCD_MAX_WORLDS": "1", "NPCD_SYNC": "full"})
    daemon.create_world("first")
    daemon.world("second").put().refused("limit_exceeded")
    assert [path.name for path in tmp_path.glob("*.db")] == ["other.db"]


def test_a_flag_wins_over_its_variable(start, tmp_path):
    start("--db", "flag.db", environment={"NPCD_DB": "variable.db"})
    assert [path.name for path in tmp_path.glob("*.db")] == ["flag.db"]


@pytest.mark.parametrize("signal_number", [signal.SIGTERM, signal.SIGINT], ids=["SIGTERM", "SIGINT"])
def test_a_signal_ends_it_cleanly_whatever_is_open(start, signal_number):
    daemon = start()
    town = daemon.create_world(clock="realtime")
    town.update(actors=[GUARD, THIEF])
    with (town.connect(), town.send("GET", "/events", wait=60, type="storm"),
          town.send_raw("POST", "/updates", ["Content-Length: 100"], b"{"),
          town.stream(type="storm") as stream):
        daemon.stop(signal_number)
        assert stream.has_ended()
    daemon.start()
    assert town.read()["actor_count"] == 2


def test_a_second_daemon_on_one_database_is_refused(start, tmp_path):
    town = start().create_world()
    assert "in use" in refusal(tmp_path, "--listen", "127.0.0.1:0")
    town.update(actors=[GUARD])


def test_a_database_that_cannot_be_opened_is_named(tmp_path):
    assert "nowhere/npcd.db" in refusal(tmp_path, "--listen", "127.0.0.1:0", "--db", "nowhere/npcd.db")


def test_a_port_in_use_is_named(tmp_path, taken_port):
    assert f"127.0.0.1:{taken_port}" in refusal(tmp_path, "--listen", f"127.0.0.1:{taken_port}")


@pytest.mark.parametrize("host", ["0.0.0.0", "[::]"])
def test_without_a_token_it_refuses_any_address_but_loopback(tmp_path, taken_port, host):
    # Had it tried to bind first, it would complain of the port instead.
    assert "loopback" in refusal(tmp_path, "--listen", f"{host}:{taken_port}")
    assert not list(tmp_path.iterdir())


def test_stopping_amid_long_updates_applies_exactly_those_that_it_acknowledges(start):
    daemon = start()
    world = daemon.create_world()
    calls = [world.send("POST", "/updates", {"actors": [npc(f"{batch}-{n}") for n in range(3000)]})
             for batch in range(6)]
    daemon.stop()
    acknowledged = 0
    for call in calls:
        with contextlib.suppress(ConnectionError):  # one that was never accepted
            acknowledged += call.reply().status == 200
    daemon.start()
    assert world.read()["actor_count"] == 3000 * acknowledged
