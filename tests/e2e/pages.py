"""Running the examples of a page under docs/ in a real shell."""

import os
import re
import subprocess

import contract
from client import PATIENCE

SEPARATOR = "--- end of command ---"


def blocks(path, language=r"\w*"):
    """The fenced blocks of a Markdown file."""
    return _blocks_in(path.read_text(encoding="utf-8"), language)


def _blocks_in(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", text, re.M | re.S)


class Page:
    def __init__(self, name, section=None):
        self.path = contract.ROOT / "docs" / name
        self.text = self.path.read_text(encoding="utf-8")
        if section:
            self.text = self.text.split(f"\n## {section}\n")[1].partition("\n## ")[0]

    def blocks(self, language):
        return "".join(_blocks_in(self.text, language))

    def examples(self):
        """Each command, whose further lines start with "> ", and the output shown for it."""
        for example in re.split(r"^\$ ", self.blocks("console"), flags=re.MULTILINE)[1:]:
            command, shown = re.fullmatch(r"(.*\n(?:> .*\n)*)((?:.*\n)*)", example).groups()
            yield command.replace("\n> ", "\n"), shown

    def play(self, daemon, directory):
        """Asserts that each example prints what is shown, and returns all that they print."""
        steps = list(self.examples())
        script = "".join(f"{command}echo '{SEPARATOR}'\n" for command, _ in steps)
        assert script.count("localhost:7168") == 1 and script.count("curl ") == self.text.count("curl ") > 0
        outputs = shell(script.replace("localhost:7168", daemon.address),
                        directory).split(SEPARATOR + "\n")[:-1]
        for (command, shown), printed in zip(steps, outputs, strict=True):
            assert fits(printed, shown), f"{command}printed {printed}\nbut the page shows {shown}"
        return outputs


def fits(printed, shown):
    """The page may wrap a line, and has "..." for anything."""
    parts = re.sub(r"\n *", "", shown).split("...")
    return re.fullmatch(".*".join(map(re.escape, parts)), re.sub(r"\n *", "", printed))


def shell(script, directory):
    """With npcd on the path, no proxy variables and no .curlrc."""
    (directory / ".curlrc").touch()
    path = os.path.dirname(os.path.abspath(os.environ["NPCD"])) + os.pathsep + os.environ["PATH"]
    return subprocess.run(["sh", "-euc", script], cwd=directory, capture_output=True, text=True, check=True,
                          env={"PATH": path, "CURL_HOME": str(directory)}, timeout=PATIENCE).stdout
