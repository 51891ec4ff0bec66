"""Running npcd replay on a recording."""

import json

from harness import run


def replay(directory, text, *flags):
    (directory / "file.jsonl").write_bytes(text)
    return run(directory, "replay", "file.jsonl", *flags)


def events_in(recording):
    return [line["event"] for line in map(json.loads, recording.splitlines()) if "event" in line]


def assert_replays(directory, recording):
    result = replay(directory, recording)
    assert (result.returncode, result.stderr) == (0, ""), result.stdout
    assert result.stdout.startswith(f"The events match: {len(events_in(recording))} event")
    return result.stdout
