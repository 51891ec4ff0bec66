"""Whether NPCs that npcd moves get to where their actions take them."""

from bodies import Body
from link import Json
from measure import IDLE, Decision, Measure, Verdict
from senses import has_line
from terrain import Spot
from troupe import ABILITIES

REACH = 128 / 70  # the default, for those that have no abilities


class Stuck(Measure):
    LIMIT = 10
    SOMEWHERE = 1.5  # an NPC that goes this far from where it was has got somewhere
    THERE, STOREY = 3, 2
    AT_HEEL = 6
    ERRANDS = {"search", "investigate", "return"}

    def __init__(self, bodies: dict[str, Body], decisions: dict[str, Decision]) -> None:
        super().__init__(bodies, decisions)
        self.leaders: dict[str, str] = {}
        self.busy: dict[str, None] = {}  # a set that keeps its order
        self.points: dict[str, Spot] = {}  # those of errands, until they are reached
        self.ranges: dict[str, float] = {}
        self.anchors: dict[str, tuple[float, Spot]] = {}

    def written(self, now: float, entry: Json) -> None:
        if entry.get("leader"):
            self.leaders[entry["id"]], self.busy[entry["id"]] = entry["leader"], None

    def emitted(self, now: float, event: Json) -> None:
        if event["type"] == "action":
            npc = event["actor"]
            self.busy[npc], self.ranges[npc] = None, event.get("range", REACH)
            if event["action"] in self.ERRANDS:
                self.points[npc] = Spot.read(event["point"])
            elif event["action"] == "none" and npc not in self.leaders:
                del self.busy[npc]
                self.anchors.pop(npc, None)

    def _is_at(self, body: Body, goal: Spot, within: float) -> bool:
        """Or at the foot of the box that the goal is in or on. A point may be as high as a head."""
        if abs(goal.at - body.at) <= within and abs(goal.altitude - body.altitude) <= self.STOREY:
            return True
        foot = body.terrain.beside(goal.at)
        return foot != goal.at and abs(foot - body.at) <= max(within, self.THERE)

    def _must_go(self, body: Body) -> bool:
        action, name = self.decisions.get(body.id, IDLE)
        if action in self.ERRANDS:
            if body.id in self.points and self._is_at(body, self.points[body.id], self.THERE):
                del self.points[body.id]
            return body.id in self.points
        other = self.bodies.get(name or self.leaders.get(body.id, ""))
        if not other or other.health <= 0:
            return False
        match action:
            case "fight":
                is_in_reach = body.span(other) <= self.ranges[body.id] and has_line(body, other)
                return not is_in_reach and not self._is_at(body, other.spot, 0)
            case "uphold_law" | "report":
                return not self._is_at(body, other.spot, self.THERE)
            case "none":
                is_beside = body.spot.span(other.spot) <= self.AT_HEEL and has_line(body, other)  # on a slope
                return not is_beside and not self._is_at(body, other.spot, self.AT_HEEL)
        return action == "flee"

    def _plight(self, body: Body) -> str:
        decision = self.decisions.get(body.id, IDLE)
        if not (target := self.bodies.get(decision.target)):
            return str(decision)
        crowd = sum(other.health > 0 and 0 < other.span(target) <= REACH for other in self.bodies.values())
        return f"{decision} ({body.span(target):.1f} m away, with {crowd} in reach of it)"

    def ticked(self, now: float) -> None:
        if round(now * 10) % 5:
            return
        for npc in self.busy:
            body = self.bodies.get(npc)
            if not body or body.health <= 0 or not self._must_go(body):
                self.anchors.pop(npc, None)
                continue
            since, anchor = self.anchors.setdefault(npc, (now, body.spot))
            if anchor.span(body.spot) > self.SOMEWHERE:
                self.anchors[npc] = now, body.spot
            elif now - since > self.LIMIT:
                del self.anchors[npc]
                self.offend(now, npc, f"is at {self._plight(body)} and near {anchor} since {since:.1f}")

    def verdict(self) -> Verdict:
        return self.counted("Stuck for over 10 s", 0)


class LongBlows(Measure):
    attacks = 0

    def emitted(self, now: float, event: Json) -> None:
        if event["type"] != "attack":
            return
        self.attacks += 1
        npc, target = (self.bodies[event[key]].as_at(event["time"]) for key in ("actor", "target"))
        reach = ABILITIES[event["ability"]].get("range", 0) if "ability" in event else REACH
        if npc.span(target) > reach + 0.002 or not has_line(npc, target):
            self.offend(event["time"], npc.id, f"struck {target.id} from {npc.span(target):.3f} m"
                        + ("" if has_line(npc, target) else ", through a wall"))

    def verdict(self) -> Verdict:
        attacks, self.attacks = self.attacks, 0
        return self.counted("A blow from beyond reach, or through a wall", 0, f" of {attacks}")
