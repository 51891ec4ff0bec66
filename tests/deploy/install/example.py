"""The README's example, run on an installed npcd."""

import shlex

from readme import DEFAULT_ADDRESS, essence, events_until_an_action, example, output_of


def check_the_example(address=DEFAULT_ADDRESS, through=()):
    """`through` is a command that runs the example's shell, such as one that enters a container."""
    commands, shown = example()
    shell = [*map(str, through), "sh", "-ec", commands.replace(DEFAULT_ADDRESS, address)]
    with output_of(shlex.join(shell)) as lines:
        events = events_until_an_action(lines)
    assert essence(events) == essence(events_until_an_action(shown.splitlines(keepends=True)))
