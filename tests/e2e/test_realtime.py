"""The real-time clock. Nothing here asserts that the daemon is fast, only that time never runs ahead."""

import time

from harness import GUARD, THIEF, each, npc, pick, player

QUICK = {"scan_interval": 0.05}


def let_time_pass(world, seconds):
    """Waits for a real-time world's clock, by way of an actor that expires."""
    cursor = world.update(actors=[player("timer", space="timers", ttl=seconds)])["cursor"]
    [event] = world.events(after=cursor, actor="timer", wait=60)["events"]
    assert event["reason"] == "expired"
    return event["time"]


def test_timers_alone_push_a_decision(daemon, vacant):
    town = daemon.create_world(vacant.name, clock="realtime", settings=QUICK)
    with town.stream() as stream:
        reply = town.update(actors=[GUARD, THIEF])
        assert reply["events"] == []
        awareness, action = stream.take(2)
    assert awareness["noticed"] == ["thief"]
    assert pick(action, "actor", "action", "target") == ("guard", "uphold_law", "thief")
    assert reply["time"] < action["time"] < reply["time"] + 0.051


def test_a_shorter_interval_takes_effect_at_once(daemon, vacant):
    town = daemon.create_world(vacant.name, clock="realtime", settings={"scan_interval": 3600})
    town.update(actors=[GUARD, THIEF])
    town.update(settings=QUICK)
    assert each("action", town.events(after=0, type="action", wait=60)["events"]) == ["uphold_law"]


def test_attacks_keep_their_rhythm(daemon, vacant):
    town = daemon.create_world(vacant.name, clock="realtime", settings={"fixed_roll": 0})
    with town.stream(type="attack") as stream:
        began = town.update(actors=[npc("brute", attack_duration=0.05), player("victim", (0, 50, 0))],
                            reports=[{"type": "engage", "actor": "brute", "target": "victim"}])["time"]
        assert [round(event["time"] - began, 3) for event in stream.take(3)] == [0.1, 0.25, 0.4]


def test_an_idle_worlds_time_passes_but_never_runs_ahead(daemon, vacant):
    began = time.monotonic()
    town = daemon.create_world(vacant.name, clock="realtime")
    town.events(wait=0.2)
    assert 0.15 <= town.read()["time"] <= time.monotonic() - began + 0.01


def test_switching_the_clock_pauses_and_resumes(daemon, vacant):
    town = daemon.create_world(vacant.name, clock="realtime", settings=QUICK)
    reached = let_time_pass(town, 0.05)
    paused_at = town.patch("", {"clock": "manual"}).expect(200)["time"]
    assert paused_at >= reached

    cursor = town.update(actors=[GUARD, THIEF])["cursor"]
    assert pick(town.events(after=cursor, wait=0.3), "events", "time") == ([], paused_at)

    assert town.patch("", {"clock": "realtime"}).expect(200)["time"] >= paused_at
    [action] = town.events(after=cursor, type="action", wait=60)["events"]
    assert paused_at < action["time"] < paused_at + 0.051


def test_the_pause_is_not_made_up_for(world):
    world.events(wait=0.3)
    resumed = time.monotonic()
    world.patch("", {"clock": "realtime"}).expect(200)
    assert world.read()["time"] <= time.monotonic() - resumed + 0.01


def test_time_stands_while_the_daemon_is_down(start):
    daemon = start()
    town = daemon.create_world(clock="realtime")
    for end in [daemon.kill, daemon.stop]:
        sent = let_time_pass(town, 0.1)
        asked = time.monotonic()
        before = town.read()["time"]
        end()
        uptime = time.monotonic() - asked

        time.sleep(0.5)
        restarted = time.monotonic()
        daemon.start()
        after = town.read()["time"]
        uptime += time.monotonic() - restarted
        assert sent <= after <= before + uptime + 0.01


def test_timers_run_again_after_kill_9(start):
    daemon = start()
    town = daemon.create_world(clock="realtime")
    reply = town.update(actors=[player("visitor", ttl=0.3)])
    daemon.crash_and_restart()
    [event] = town.events(after=reply["cursor"], wait=60)["events"]
    assert (event["reason"], round(event["time"] - reply["time"], 3)) == ("expired", 0.3)
