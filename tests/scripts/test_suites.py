"""side_by_side in scripts/suites.sh, with stand-ins for the suites."""

import subprocess

from client import PATIENCE
from contract import ROOT

STAND_INS = {
    "meet": 'echo "$1 begins"; touch "$1"; until [ -f "$2" ]; do sleep 0.01; done; echo "$1 ends" >&2',
    "fail": 'echo "status $1"; exit "$1"',
    "crash": "kill -KILL $$",
}


def side_by_side(folder, *commands):
    """What it shows after the suites have run, and those that it counts as failed."""
    for name, script in STAND_INS.items():
        (folder / name).write_text(script)
    script = 'set -eu; . "$1"; failed=; side_by_side 2 logs "$2"; echo "failed:$failed"'
    arguments = [ROOT / "scripts/suites.sh", "\n".join(commands)]
    output = subprocess.check_output(["sh", "-c", script, "sh", *arguments], cwd=folder, text=True,
                                     timeout=PATIENCE)
    shown, _, failed = output.partition("\n\n")[2].partition("failed:")
    return shown, [line.strip() for line in failed.strip().splitlines()]


def test_suites_run_at_once_and_their_output_is_kept_apart(tmp_path):
    assert side_by_side(tmp_path, "sh meet a b", "sh meet b a") == (
        "sh meet a b\na begins\na ends\n\nsh meet b a\nb begins\nb ends\n", [])


def test_every_failure_counts_and_stops_no_other_suite(tmp_path):
    bad = ["sh fail 255", "sh crash", "./absent", "sh fail 1"]
    shown, failed = side_by_side(tmp_path, *bad, "sh fail 0")
    assert failed == bad and "status 0" in shown


def test_an_earlier_pass_does_not_count(tmp_path):
    assert side_by_side(tmp_path, "sh fail 0")[1] == []
    assert side_by_side(tmp_path, "sh fail 1")[1] == ["sh fail 1"]
