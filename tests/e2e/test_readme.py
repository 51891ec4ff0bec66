"""The README's examples, run as they are written: by a shell, with the real curl."""

import re
import shlex

from contract import ROOT
from harness import each
from readme import DEFAULT_ADDRESS, cast_command, essence, events_until_an_action, example, output_of


def test_the_example_pushes_the_decision_that_it_shows(start):
    commands, shown = example()
    assert DEFAULT_ADDRESS in commands
    daemon = start()

    with output_of(commands.replace(DEFAULT_ADDRESS, f"localhost:{daemon.port}")) as lines:
        events = events_until_an_action(lines)

    assert essence(events) == essence(events_until_an_action(shown.splitlines(keepends=True)))
    decision = events[-1]
    assert (decision["actor"], decision["action"], decision["target"]) == ("guard", "uphold_law", "thief")

    # Timers alone drove it: the world has its real clock.
    town = daemon.world("town").read()
    assert (town["clock"], town["settings"]["rules"]) == ("realtime", "living")


def test_one_line_sends_the_starter_cast_that_it_names(start):
    daemon = start()
    setup = example()[0].replace(DEFAULT_ADDRESS, f"localhost:{daemon.port}").partition("curl -N")[0]
    with output_of(f"cd {shlex.quote(str(ROOT))}\n{setup}{cast_command()}") as lines:
        print(*lines)

    [listed] = re.findall(r"^The starter cast has (.*?)relations", (ROOT / "README.md").read_text("utf-8"),
                          re.M | re.S)
    templates = daemon.world("town").get("/templates").expect(200)["templates"]
    assert each("id", templates) == sorted(re.findall(r"`(\w+)`", listed))
