"""A game that only plays back `path` events, on a world in metres with z up."""

import math

from harness import npc

TICK = 0.1


def walker(actor_id, position=(0, 0, 0), **fields):
    return npc(actor_id, position, **{"moved_by": "npcd", "fov": 360, **fields})


def wolf(actor_id="wolf", position=(0, 0, 0), **fields):
    return walker(actor_id, position, **{"kind": "creature", "fight": 100, "flee": 0, **fields})


def position_on(path, time):
    left = path["speed"] * (time - path["time"])
    for start, end in zip(path["points"], path["points"][1:]):
        length = math.dist(start, end)
        if left < length:
            return [a + (b - a) * left / length for a, b in zip(start, end)]
        left -= length
    return path["points"][-1]


class Playback:
    def __init__(self, world):
        self.world = world
        self.time = 0
        self.events = []
        self.paths = {}
        self.tracks = {}

    def update(self, **update):
        reply = self.world.update(limit=10000, **update)
        self.time = reply["time"]
        self.events += reply["events"]
        self.paths.update({event["actor"]: event for event in reply["events"] if event["type"] == "path"})
        for actor_id in self.paths:
            self.tracks.setdefault(actor_id, []).append(self.position(actor_id))
        return reply["events"]

    def run(self, seconds, **movers):
        """Each keyword is a player's id, with its position as a function of the time since now."""
        first = len(self.events)
        for tick in range(1, round(seconds / TICK) + 1):
            self.update(step=TICK, moves={"ids": list(movers),
                                          "positions": [mover(tick * TICK) for mover in movers.values()]})
        return self.events[first:]

    def position(self, actor_id):
        return position_on(self.paths[actor_id], self.time)

    def stands(self, actor_id):
        return self.position(actor_id) == self.paths[actor_id]["points"][-1]

    def of(self, actor_id, kind):
        return [event for event in self.events if (event["actor"], event["type"]) == (actor_id, kind)]

    def actions(self, actor_id):
        return [event["action"] for event in self.of(actor_id, "action")]
