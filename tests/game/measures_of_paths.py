"""Whether `path` events are all that a game needs, and few."""

from collections import defaultdict, deque

from bodies import TICK, Body
from boxes import direction
from link import Json
from measure import IDLE, Decision, Measure, Verdict
from playback import Path
from terrain import Spot

ROUNDING = 0.002


class Jumps(Measure):
    TO_THE_GROUND = 1  # from beside a wall, where the game may put an NPC
    AT_LINK = 0.2
    paths = 0

    def _is_by_link(self, body: Body, was: Spot, start: Spot) -> bool:
        passage = body.terrain.passage(was.at, start.at)
        return bool(passage and max(abs(passage.near - was.at), abs(passage.far - start.at)) <= self.AT_LINK)

    def rerouted(self, time: float, body: Body, path: Path) -> None:
        self.paths += 1
        was, start = body.as_at(time).spot, path.points[0]
        if self._is_by_link(body, was, start):
            return
        if was.span(start) > (ROUNDING if body.path else self.TO_THE_GROUND):
            self.offend(time, body.id, f"jumped {was.span(start):.3f} m from {was} to {start}"
                        + ("" if body.path else ", after a move by the game"))

    def verdict(self) -> Verdict:
        paths, self.paths = self.paths, 0
        return self.counted("A jump from one path to the next", 0, f" of {paths}")


class Disagreement(Measure):
    readings = 0

    def shown(self, now: float, actor: Json) -> None:
        body = self.bodies[actor["id"]]
        if body.role == "player":
            return
        self.readings += 1
        spot, facing = Spot.read(actor["position"]), direction(complex(*actor["facing"][:2]))
        if not body.path:
            self.offend(now, body.id, "has had no path since the game placed it")
        elif spot.span(body.spot) > ROUNDING or abs(facing - body.facing) > 0.02:
            self.offend(now, body.id, f"is at {spot} facing {facing:.2f}, "
                                      f"but by its path at {body.spot} facing {body.facing:.2f}")

    def verdict(self) -> Verdict:
        readings, self.readings = self.readings, 0
        return self.counted("GET differs from the last path", 0, f" of {readings}")


class PathRate(Measure):
    MOST = 5
    CHASES = {"fight", "uphold_law"}

    def __init__(self, bodies: dict[str, Body], decisions: dict[str, Decision]) -> None:
        super().__init__(bodies, decisions)
        self.recent: defaultdict[str, deque[float]] = defaultdict(lambda: deque(maxlen=self.MOST + 1))
        self.chasers: set[str] = set()
        self.chase_paths, self.chase_seconds = 0, 0.0

    def decided(self, now: float, event: Json, old: Decision, new: Decision) -> None:
        (self.chasers.add if new.action in self.CHASES else self.chasers.discard)(event["actor"])

    def emitted(self, now: float, event: Json) -> None:
        if event["type"] != "path":
            return
        time, body = event["time"], self.bodies[event["actor"]]
        self.chase_paths += body.id in self.chasers
        times = self.recent[body.id]
        times.append(time)
        if len(times) > self.MOST and round(time - times[0], 3) < 1:
            self.offend(time, body.id, f"had {len(times)} paths in {time - times[0]:.2f} s, "
                                       f"at {self.decisions.get(body.id, IDLE)}")
            times.clear()

    def ticked(self, now: float) -> None:
        self.chase_seconds += TICK * len(self.chasers)

    def verdict(self) -> Verdict:
        rate = self.chase_paths / (self.chase_seconds or 1)
        self.chase_paths, self.chase_seconds = 0, 0
        return self.counted("Over 5 paths in a second for one NPC", 0, f" ({rate:.2f}/s in chases)")
