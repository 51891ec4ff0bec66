"""Carries out a Dockerfile's steps in Debian roots. Whatever it does not know is an error."""

import json
import re
import shlex
import shutil

from docker.utils.build import exclude_paths


def instructions(text):
    lines = [line for line in text.splitlines() if line.strip() and not line.lstrip().startswith("#")]
    return [line.split(maxsplit=1) for line in "\n".join(lines).replace("\\\n", "").splitlines()]


def context_files(folder):
    """What .dockerignore lets through, by the rules in Docker's own Python library."""
    lines = (folder / ".dockerignore").read_text().splitlines()
    paths = exclude_paths(str(folder), [line for line in lines if line and not line.startswith("#")])
    return sorted(path for path in paths if (folder / path).is_file() and path != ".dockerignore")


def pairs(text):
    return dict(word.split("=", 1) for word in shlex.split(text))


class Image:
    def __init__(self, root):
        self.root = root
        self.environment, self.labels = {}, {}
        self.user, self.workdir = "0:0", "/"
        self.volumes, self.ports = [], []
        self.entrypoint = self.health_check = None

    def flags(self, **environment):
        """For nspawn. That takes the group from the user's entry in the image."""
        return [f"--user={self.user.partition(':')[0]}", f"--chdir={self.workdir}",
                *(f"--setenv={name}={value}" for name, value in {**self.environment, **environment}.items())]


class Builder:
    def __init__(self, context, folder, base_root):
        self.context, self.folder, self.base_root = context, folder, base_root
        self.stages = {}

    def build(self, dockerfile):
        for instruction, text in instructions(dockerfile.read_text()):
            getattr(self, f"do_{instruction.lower()}")(text)
        return self.image

    def do_from(self, text):
        suite, name = re.fullmatch(r"debian:([a-z]+)-slim(?: AS (\w+))?", text).groups("last")
        self.image = self.stages[name] = Image(self.base_root(suite).copy_to(self.folder / name))

    def do_run(self, text):
        self.image.root.run(*self.image.flags(), "/bin/sh", "-c", text)

    def do_copy(self, text):
        stage, source, target = re.fullmatch(r"(?:--from=(\w+) )?(\S+) (\S+)", text).groups()
        target = self.image.root / (target if target.startswith("/") else f"{self.image.workdir}/{target}")
        if stage:
            copies = {self.stages[stage].root / source: target}
        elif source == ".":
            copies = {self.context / path: target / path for path in context_files(self.context)}
        else:
            assert source in context_files(self.context)
            copies = {self.context / source: target}
        for original, copy in copies.items():
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(original, copy)

    def do_workdir(self, text):
        self.image.workdir = text
        (self.image.root / text).mkdir(parents=True, exist_ok=True)

    def do_env(self, text):
        self.image.environment.update(pairs(text))

    def do_label(self, text):
        self.image.labels.update(pairs(text))

    def do_user(self, text):
        self.image.user = text

    def do_volume(self, text):
        self.image.volumes += text.split()

    def do_expose(self, text):
        self.image.ports += map(int, text.split())

    def do_healthcheck(self, text):
        pattern = r"(?:--(?:interval|timeout|start-period)=\d+[sm] +)*CMD ([^[].*)"
        self.image.health_check = ["/bin/sh", "-c", re.fullmatch(pattern, text)[1]]

    def do_entrypoint(self, text):
        self.image.entrypoint = json.loads(text)
