"""A game that does as its standard input says. ../packages/game.py describes the calls."""

import dataclasses
import json
import re
import sys
import time

import npcd


class Puppet:
    def __init__(self):
        self.heard = []
        self.is_sabotaged = False

    def open(self, options):
        is_quiet = options.pop("quiet", False)
        self.client = npcd.Client(**options)
        self.client.on(npcd.Action, self.misbehave)
        for kind in [npcd.Event] if is_quiet else [npcd.Event, npcd.Level, npcd.Status, npcd.Problem]:
            self.client.on(kind, self.note)

    def note(self, event):
        name = re.sub("(?<=.)(?=[A-Z])", "_", type(event).__name__).lower()
        self.heard.append({"type": name, **dataclasses.asdict(event)})

    def misbehave(self, _):
        if self.is_sabotaged:
            raise RuntimeError("sabotaged")

    def sabotage(self):
        self.is_sabotaged = True

    def skip(self, seconds):
        clock = time.monotonic
        time.monotonic = lambda: clock() + seconds

    def set_actor(self, id, fields):
        self.client.set_actor(id, **fields)

    def set_template(self, id, fields):
        self.client.set_template(id, **fields)

    def set_behaviour(self, id, fields):
        self.client.set_behaviour(id, **fields)

    def set_space(self, id, fields):
        self.client.set_space(id, **fields)

    def set_level(self, id, text, options):
        self.client.set_level(id, text.encode(), **options)

    def query(self, query):
        self.client.query(self.note, **query)

    def locate(self, id):
        self.heard.append(dict(type="pose", position=self.client.position(id), facing=self.client.facing(id),
                               time=self.client.time))

    def answer(self, line):
        for name, *arguments in json.loads(line.replace('"NaN"', "NaN")):
            getattr(self if hasattr(self, name) else self.client, name)(*arguments)
        heard, self.heard = self.heard, []
        return json.dumps(dict(heard=heard, connected=self.client.connected, pending=self.client.pending))


puppet = Puppet()
for line in sys.stdin:
    print(puppet.answer(line), flush=True)
