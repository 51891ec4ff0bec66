"""The examples in docs/sharing.md, run by a real shell with real curl, print what the page shows."""

import os
import re
import shlex
import subprocess

import contract
from client import PATIENCE

PAGE = (contract.ROOT / "docs" / "sharing.md").read_text(encoding="utf-8")
SEPARATOR = "--- end of command ---"

# What a curl call prints, by a key that only that reply has.
SCHEMA_OF_KEY = {"code": "Problem", "worlds": "WorldPage", "clients": "ClientPage", "token": "ClientToken",
                 "role": "Member", "owner": "World", "denied": "UpdateReply", "events": "EventPage"}


def blocks(language):
    return "".join(re.findall(rf"^```{language}\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL))


def examples():
    """Each command, whose further lines start with "> ", and the output shown for it."""
    for example in re.split(r"^\$ ", blocks("console"), flags=re.MULTILINE)[1:]:
        command, shown = re.fullmatch(r"(.*\n(?:> .*\n)*)((?:.*\n)*)", example).groups()
        yield command.replace("\n> ", "\n"), shown


def fits(printed, shown):
    """The page may wrap a line, and has "..." for anything."""
    parts = re.sub(r"\n *", "", shown).split("...")
    return re.fullmatch(".*".join(map(re.escape, parts)), printed.strip())


def shell(script, directory):
    """With no proxy variables and no .curlrc."""
    return subprocess.run(["sh", "-euc", script], cwd=directory, capture_output=True, text=True, check=True,
                          env={"PATH": os.environ["PATH"], "CURL_HOME": str(directory)},
                          timeout=PATIENCE).stdout


def test_the_examples_print_what_is_shown(start, tmp_path):
    make_token, run_daemon = blocks("sh").splitlines()
    (tmp_path / ".curlrc").touch()
    shell(make_token, tmp_path)
    daemon = start(*shlex.split(run_daemon.removeprefix("npcd ")))

    steps = list(examples())
    script = "".join(f"{command}echo '{SEPARATOR}'\n" for command, _ in steps)
    assert script.count("localhost:7168") == 1 and script.count("curl ") == PAGE.count("curl ") > 0
    outputs = shell(script.replace("localhost:7168", daemon.address), tmp_path).split(SEPARATOR + "\n")
    for (command, shown), printed in zip(steps, outputs[:-1], strict=True):
        assert fits(printed, shown), f"{command}printed {printed}\nbut the page shows {shown}"
        if printed.startswith("{"):
            reply = contract.parse(printed)
            contract.check(reply, next(name for key, name in SCHEMA_OF_KEY.items() if key in reply))
