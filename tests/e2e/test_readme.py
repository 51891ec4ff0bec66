"""The README's first example, run as it is written: by a shell, with the real curl."""

from readme import DEFAULT_ADDRESS, essence, events_until_an_action, example, output_of

SCAN_INTERVAL = 5


def test_the_example_pushes_the_decision_that_it_shows(start):
    commands, shown = example()
    assert DEFAULT_ADDRESS in commands
    daemon = start()

    with output_of(commands.replace(DEFAULT_ADDRESS, f"localhost:{daemon.port}")) as lines:
        events = events_until_an_action(lines)

    assert essence(events) == essence(events_until_an_action(shown.splitlines(keepends=True)))
    decision = events[-1]
    assert (decision["actor"], decision["action"], decision["target"]) == ("guard", "uphold_law", "thief")

    # Timers alone drove it: the world has its real clock, and the decision fell on the guard's own rhythm.
    town = daemon.world("town")
    assert town.read()["clock"] == "realtime"
    since_decision = town.actor("guard")["state"]["next_scan"] - decision["time"]
    assert round(since_decision * 1000) % (SCAN_INTERVAL * 1000) == 0
