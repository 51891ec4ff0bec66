"""Whether NPCs that npcd moves are where a body can be."""

import math

from bodies import TICK, Body
from measure import Decision, Measure, Verdict
from terrain import Spot

CLIMB = 0.5  # the default `agent_climb`
# A path may lie that far over or under the ground, so only these heights above it are surely in the body.
HIP, CHEST = 1.05, 1.25


class Misstep(Measure):
    """Counts one episode for an NPC until it has gone a second without the fault."""

    def __init__(self, bodies: dict[str, Body], decisions: dict[str, Decision]) -> None:
        super().__init__(bodies, decisions)
        self.last: dict[str, float] = {}

    def misstep(self, time: float, body: Body, what: str) -> None:
        if time - self.last.get(body.id, -math.inf) > 1:
            self.offend(time, body.id, what)
        self.last[body.id] = time


class ThroughWalls(Misstep):
    def walked(self, time: float, body: Body, trail: list[Spot]) -> None:
        end = trail[-1]
        if not body.terrain.is_clear(end.at, end.at, end.altitude + CLIMB + 0.05, end.altitude + CHEST):
            self.misstep(time, body, f"is inside something at {end}")
        for a, b in zip(trail, trail[1:]):
            if not body.terrain.is_clear(a.at, b.at, a.altitude + HIP, b.altitude + HIP):
                self.misstep(time, body, f"went through something from {a} to {b}")

    def verdict(self) -> Verdict:
        return self.counted("Inside or through a wall or a shut door", 0)


class OffTheGround(Misstep):
    worst = 0.0

    def walked(self, time: float, body: Body, trail: list[Spot]) -> None:
        for spot in trail[1:] or trail:
            over = min((spot.altitude - floor for floor in body.terrain.floors(spot.at)), key=abs,
                       default=math.inf)
            self.worst = max(self.worst, abs(over))
            if abs(over) > CLIMB + 0.001:
                self.misstep(time, body, f"is {over:.2f} m over the nearest surface at {spot}")

    def verdict(self) -> Verdict:
        worst, self.worst = self.worst, 0
        return self.counted("Off the ground by more than agent_climb", 0, f" (at most {worst:.2f} m)")


class Crowding(Measure):
    APART, STOREY = 0.5, 1

    def __init__(self, bodies: dict[str, Body], decisions: dict[str, Decision]) -> None:
        super().__init__(bodies, decisions)
        self.stopped: list[Body] = []
        self.pairs: dict[tuple[Body, Body], tuple[float, str]] = {}  # since when, and how

    def walked(self, time: float, body: Body, trail: list[Spot]) -> None:
        if body.path and body.path.ends <= time:
            self.stopped.append(body)

    @staticmethod
    def _stand(time: float, body: Body) -> Spot | None:
        return body.path.points[-1] if body.health > 0 and body.path and body.path.ends <= time else None

    def _overlap(self, time: float, a: Body, b: Body) -> bool:
        here, there = self._stand(time, a), self._stand(time, b)
        return bool(here and there and abs(here.at - there.at) < self.APART
                    and abs(here.altitude - there.altitude) < self.STOREY)

    def ticked(self, now: float) -> None:
        time = round(now + TICK, 1)
        for pair in [pair for pair in self.pairs if not self._overlap(time, *pair)]:
            since, how = self.pairs.pop(pair)
            self.offend(since, pair[0].id, f"{how}, for {time - since:.1f} s")
        for body in self.stopped:
            for other in self.bodies.values():
                if (abs(other.at - body.at) < 2 and other is not body and (other, body) not in self.pairs
                        and self._overlap(time, body, other)):
                    how = (f"at {self.decisions.get(body.id, 'none')} stood in {other.id} "
                           f"at {self.decisions.get(other.id, 'none')}, at {self._stand(time, body)}")
                    self.pairs.setdefault((body, other), (time, how))
        self.stopped.clear()

    def verdict(self) -> Verdict:
        for (body, _), (since, how) in self.pairs.items():
            self.offend(since, body.id, f"{how}, and still does")
        return self.counted("Standing in another NPC", 0)
