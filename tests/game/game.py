"""The game loop: move everyone, tell npcd, and hand its events to the NPCs' bodies."""

from random import Random
from typing import TextIO

from bodies import TICK
from journal import Journal
from land import BOXES
from link import CAST, Json, Link
from players import Player
from population import populate
from referee import Referee
from scenes import PARTS
from stage import Stage


class Game:
    def __init__(self, link: Link, seed: int, settings: Json | None = None,
                 log: TextIO | None = None) -> None:
        self.link, self.ticks = link, 0
        self.stage = Stage()
        self.players = [Player(self.stage, name, scenes, Random(f"{seed} {name}"))
                        for name, scenes in PARTS.items()]
        self.puppets = populate(self.stage, seed)
        for player in self.players:
            player.followers = [name for name, puppet in self.puppets.items()
                                if puppet.routine.leader == player.body.id]
        self.referee = Referee(self.stage.bodies)
        self.journal = Journal(self.stage, log)

        boxes = [{"min": [box.west, box.south, 0], "max": [box.east, box.north, box.top]} for box in BOXES]
        link.update(CAST)
        link.update({"settings": {"seed": seed, **(settings or {})},
                     "spaces": [{"id": "main", "boxes": boxes}]})

    def play(self, seconds: float) -> None:
        for _ in range(round(seconds / TICK)):
            self._tick()

    def _tick(self) -> None:
        for player in self.players:
            player.tick()
        for puppet in self.puppets.values():
            puppet.tick()
        update = self.stage.take_update()
        events = self.link.update(update)
        self.referee.watch(self.stage.now, update, events)
        self.journal.record(update, events)

        self.ticks += 1
        self.stage.now = round(self.ticks * TICK, 1)
        for event in events:
            if event["actor"] in self.puppets:
                self.puppets[event["actor"]].obey(event)
