"""A scripted player. A script is a generator that yields once for each tick."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from random import Random

from bodies import TICK, Body
from boxes import Box
from paths import nearest_free
from senses import has_line
from stage import Stage

Script = Iterator[None]
Scene = Callable[["Player"], Script]

STROLL, CREEP = 2.5, 1.5
SWORD, BOW = 2.0, 45.0
TRUCE = 5


class Player:
    def __init__(self, stage: Stage, name: str, scenes: Sequence[Scene], dice: Random) -> None:
        self.stage, self.dice = stage, dice
        at, altitude = stage.terrain.haven(dice)
        self.body = Body(name, "player", at, altitude=altitude)
        stage.add(self.body, sneak=60 if name in ("thief", "scout") else 15)
        self.followers: list[str] = []
        self.defiant = False
        self._scenes = itertools.cycle(scenes)
        self._ready_at = 0.0
        self._script: Script = iter(())
        self._is_held = False  # by death or by a guard
        self._is_perched = False

    def tick(self) -> None:
        stage, body = self.stage, self.body
        is_arrested = body.id in stage.arrested
        stage.arrested.discard(body.id)
        if self._is_held:
            pass
        elif body.health <= 0:
            self._script, self._is_held = self._respawn(), True
        elif is_arrested and not self.defiant:
            self._script, self._is_held = self._pay_fine(), True
        elif is_arrested and not body.resisting_arrest:
            stage.note(body, "arrest resisted")
            stage.write(body, resisting_arrest=True)
        for _ in self._script:
            return
        self._is_held = self.defiant = False
        stage.write(body, sneaking=False)
        scene = next(self._scenes)
        stage.note(body, f"scene {scene.__name__}")
        self._script = scene(self)

    def _make_peace(self) -> None:
        self.stage.write(self.body, bounty=0, resisting_arrest=False)
        for name in self.body.id, *self.followers:
            if name in self.stage.bodies:
                self.stage.report("truce", self.stage.bodies[name], duration=TRUCE)

    def _pay_fine(self) -> Script:
        yield from self.wait(3)
        self.stage.note(self.body, "fine paid")
        self._make_peace()
        yield from self.wait(TRUCE)

    def _respawn(self) -> Script:
        yield from self.wait(5)
        self.body.place(*self.stage.terrain.haven(self.dice))
        self._is_perched = False
        self.stage.write(self.body, health=self.body.build.health)
        self.stage.note(self.body, "respawn")
        self._make_peace()

    def others(self, *roles: str) -> list[Body]:
        """The living of these roles, nearest first."""
        found = [body for body in self.stage.bodies.values() if body.role in roles and body.health > 0]
        return sorted(found, key=self.body.span)

    def wait(self, seconds: float) -> Script:
        return itertools.repeat(None, round(seconds / TICK))

    def sneak(self, sneaking: bool = True) -> None:
        self.stage.write(self.body, sneaking=sneaking)

    def _step(self, goal: complex, speed: float | None, altitude: float) -> bool:
        body = self.body
        if self._is_perched:
            body.place(nearest_free(body.at))
            self._is_perched = False
        if body.terrain.is_barred(body.at):
            return False
        return body.walk(goal, speed or (CREEP if body.sneaking else body.build.run), altitude)

    def go(self, goal: complex, speed: float | None = None, altitude: float = 0) -> Script:
        """At a run, unless sneaking."""
        while not self._step(goal, speed, altitude):
            yield

    def chase(self, other: Body) -> None:
        """One step."""
        self._step(other.at, None, other.altitude)

    def approach(self, other: Body, within: float, seconds: float = 40) -> Script:
        for _ in self.wait(seconds):
            if self.body.span(other) <= within and has_line(self.body, other):
                return
            self.chase(other)
            yield

    def climb(self, box: Box, toward: complex) -> Script:
        """Players alone can. It stands at the edge."""
        edge = box.grown(-0.2).rim(toward)[0]
        yield from self.go(edge)
        self.body.place(edge, box.top)
        self._is_perched = True
        self.stage.note(self.body, "climb")

    def strike(self, other: Body, reach: float) -> bool:
        """False if the other is out of reach. Otherwise it strikes, if it is ready to."""
        body, stage = self.body, self.stage
        if body.span(other) > reach or not has_line(body, other):
            return False
        if stage.now >= self._ready_at:
            self._ready_at = stage.now + (1 if reach == SWORD else 3)
            body.face(other.at)
            stage.strike(body, other)
        return True

    def attack(self, other: Body, reach: float, seconds: float) -> Script:
        for _ in self.wait(seconds):
            if other.health <= 0:
                return
            if not self.strike(other, reach):
                self.chase(other)
            yield

    def stand_and_fight(self, seconds: float, *roles: str) -> Script:
        for _ in range(round(seconds)):
            for other in self.others(*roles)[:1]:
                self.strike(other, SWORD)
            yield from self.wait(1.1)
