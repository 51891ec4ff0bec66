"""A game that a test works call by call, in the client's real runtime.

Each language has a puppet, which takes a list of calls in JSON, each [name, argument...], and answers with
{"heard", "connected", "pending"}. Names are Python's. The string "NaN" stands for that number. Besides the
client's calls there are: open(options); skip(seconds), which moves the game's clock; sabotage(), which makes
the first handler of `action` throw; and locate(id), which is heard as a `pose`. A level's file is given as
text, and a query is heard as an `answer`.
"""

import json
import select

from client import PATIENCE
from harness import eventually


class Process:
    """A puppet that reads lines on its standard input."""

    def __init__(self, project, command, log):
        self.log = log
        with log.open("a") as errors:
            self.process = project.start(command, stderr=errors)

    def ask(self, line):
        print(line, file=self.process.stdin, flush=True)
        assert select.select([self.process.stdout], [], [], PATIENCE)[0], "the game is blocked"
        answer = self.process.stdout.readline()
        assert answer, self.logged()
        return answer

    def logged(self):
        return self.log.read_text()

    def kill(self):
        with self.process:
            self.process.kill()


class Game:
    def __init__(self, puppet, **options):
        self.puppet = puppet
        self.heard = []
        self.do(["open", options])

    def do(self, *calls):
        answer = json.loads(self.puppet.ask(json.dumps(calls)))
        self.heard += answer["heard"]
        self.connected, self.pending = answer["connected"], answer["pending"]

    def frame(self, *calls):
        self.do(*calls, ["flush"])

    def until(self, condition, what):
        """Plays empty frames until the condition holds."""
        return eventually(lambda: self.frame() or condition(), what)

    def say(self, *calls):
        """Plays a frame, and more until the daemon has answered for it."""
        self.frame(*calls)
        self.until(lambda: self.connected and not self.pending, "the game has nothing left to send")
        self.frame()  # a problem that one flush finds is handed over by the next

    def all(self, kind, **wanted):
        return [event for event in self.heard
                if event["type"] == kind and all(event.get(key) == value for key, value in wanted.items())]

    def hear(self, kind, **wanted):
        return self.until(lambda: self.all(kind, **wanted), f"the game hears {kind} {wanted}")[-1]

    def pose(self, actor):
        """Its position and facing, as the client has them."""
        self.do(["locate", actor])
        return self.heard[-1].get("position"), self.heard[-1].get("facing")


def declare(actor):
    """The call for an actor in the form of an update's entry."""
    return ["set_actor", actor["id"], {key: value for key, value in actor.items() if key != "id"}]
