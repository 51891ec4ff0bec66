"""Made-up play, for the tests of the measures."""

from typing import Any

from bodies import TICK, Body
from land import CAMP
from link import Json
from measure import Measure, Verdict
from referee import MEASURES, WALKING_MEASURES, Referee
from terrain import Spot

FIELD = CAMP + 200
AHEAD, BEHIND = FIELD + 20j, FIELD - 20j


class Sketch:
    """An NPC in an open field, with a player behind it."""

    def __init__(self, role: str = "bandit", at: complex = FIELD, *measures: type[Measure]) -> None:
        self.npc, self.hero = Body("npc", role, at), Body("hero", "player", BEHIND)
        self.referee = Referee({"npc": self.npc, "hero": self.hero},
                               list(measures) or MEASURES + WALKING_MEASURES)
        self.ticks = 0

    def tick(self, reports: list[Json], events: list[Json]) -> None:
        now = round(self.ticks * TICK, 1)
        self.referee.watch(now, {"actors": [], "reports": reports},
                           [{"time": now, "actor": "npc", **event} for event in events])
        self.ticks += 1

    def wait(self, seconds: float) -> None:
        for _ in range(round(seconds / TICK)):
            self.tick([], [])

    def emit(self, what: str, **keys: Any) -> None:
        self.tick([], [{"type": what, **keys}])

    def decide(self, action: str, seconds: float = TICK) -> None:
        aim = {} if action == "none" else {"target": "hero", "point": self.hero.spot.position()}
        self.emit("action", action=action, reason="made_up", **aim)
        self.wait(seconds - TICK)

    def send(self, *spots: Spot, speed: float = 4, actor: str = "npc") -> None:
        self.emit("path", actor=actor, points=[spot.position() for spot in spots], speed=speed)

    def add(self, name: str, role: str, at: complex) -> Body:
        self.referee.bodies[name] = Body(name, role, at)
        return self.referee.bodies[name]

    def report(self, what: str, **keys: Any) -> None:
        self.tick([{"type": what, "actor": "hero", "target": "npc", **keys}], [])

    def strike(self) -> None:
        self.report("hit")

    def verdict(self, measure: type[Measure]) -> Verdict:
        return next(each for each in self.referee.measures if isinstance(each, measure)).verdict()
