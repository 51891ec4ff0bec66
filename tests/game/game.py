"""The game loop: move everyone, tell npcd, and hand its events to the NPCs' bodies."""

from random import Random
from typing import TextIO

from bodies import TICK
from journal import Journal
from link import CAST, Json, Link
from modes import Mode
from players import Player
from population import populate
from referee import Referee
from stage import Stage
from tracks import Tracks
from walkers import Walker

TICKS_PER_READING = 47  # prime, so that it keeps in step with nothing in npcd


class Game:
    def __init__(self, link: Link, mode: Mode, seed: int, settings: Json | None = None,
                 log: TextIO | None = None, tracks: Tracks | None = None) -> None:
        self.link, self.mode, self.tracks, self.ticks = link, mode, tracks, 0
        self.stage = Stage(mode.terrain)
        self.players = [Player(self.stage, name, scenes, Random(f"{seed} {name}"))
                        for name, scenes in mode.parts.items()]
        self.npcs = populate(self.stage, mode.routines, mode.npc, seed)
        for player in self.players:
            player.followers = [name for name, npc in self.npcs.items()
                                if npc.routine.leader == player.body.id]
        self.referee = Referee(self.stage.bodies, mode.measures)
        self.journal = Journal(self.stage, log)

        link.update(CAST)
        link.update({**mode.rules, "settings": {"seed": seed, **(settings or {})}})

    def play(self, seconds: float) -> None:
        for _ in range(round(seconds / TICK)):
            self._tick()

    def _tick(self) -> None:
        for player in self.players:
            player.tick()
        for npc in self.npcs.values():
            npc.tick()
        update = self.stage.take_update()
        events = self.link.update(update)
        self.referee.watch(self.stage.now, update, events)
        self.journal.record(update, events)
        if self.tracks:
            self.tracks.record(self.stage.now, self.stage.bodies, self.referee.decisions)

        self.ticks += 1
        self.stage.now = round(self.ticks * TICK, 1)
        if self.mode.npc is Walker and self.ticks % TICKS_PER_READING == 0:
            actors = self.link.call("GET", "/actors?fields=position,facing")["actors"]
            self.referee.compare(self.stage.now, actors)
        for event in events:
            if event["actor"] in self.npcs:
                self.npcs[event["actor"]].obey(event)
