"""Whether NPCs keep to a decision, and know when to stop."""

from bodies import Body
from link import Json
from measure import Decision, Measure, Verdict
from senses import HEARING, has_line


class Flapping(Measure):
    WINDOW = 3

    def __init__(self, bodies: dict[str, Body], decisions: dict[str, Decision]) -> None:
        super().__init__(bodies, decisions)
        self.left: dict[tuple[str, Decision], tuple[float, float]] = {}  # the tick, and the exact time
        self.felt: dict[str, float] = {}  # when something last happened to an NPC
        self.stirred: dict[str, float] = {}  # when an actor last gave others cause
        self.hidden: dict[tuple[str, str], float] = {}  # when a wall last hid a target that was just left
        self.excused = 0

    def written(self, now: float, entry: Json) -> None:
        if entry.keys() - {"id", "health"} or entry["health"] <= 0:
            self.felt[entry["id"]] = self.stirred[entry["id"]] = now

    def reported(self, now: float, report: Json) -> None:
        if report["type"] == "noise":
            at = complex(*report["position"][:2])
            self.felt.update((body.id, now) for body in self.bodies.values()
                             if abs(body.at - at) <= report["range"] * HEARING.get(body.role, 0))
            return
        self.stirred[report["actor"]] = now
        if report["type"] in ("hit", "effect"):
            self.felt[report["target"]] = now

    def emitted(self, now: float, event: Json) -> None:
        if event["type"] == "effect_ended":
            self.felt[event["actor"]] = now
        elif event["type"] == "entered":
            self.felt[event["actor"]] = self.stirred[event["actor"]] = now

    def decided(self, now: float, event: Json, old: Decision, new: Decision) -> None:
        npc = event["actor"]
        self.left[npc, old] = now, event["time"]
        if (npc, new) not in self.left:
            return
        tick, time = self.left.pop((npc, new))
        if round(event["time"] - time, 3) >= self.WINDOW:
            return
        causes = self.felt.get(npc, -1), self.stirred.get(old.target, -1), self.stirred.get(new.target, -1)
        if max(causes) > tick or self.hidden.get((npc, new.target), -1) >= tick:
            self.excused += 1
        else:
            self.offend(event["time"], npc, f"went back to {new} after {event['time'] - time:.1f} s of {old}")

    def ticked(self, now: float) -> None:
        for (npc, decision), (_, time) in list(self.left.items()):
            body, target = self.bodies.get(npc), self.bodies.get(decision.target)
            if now - time > self.WINDOW:
                del self.left[npc, decision]
            elif body and target and not has_line(body, target):
                self.hidden[npc, target.id] = now

    def verdict(self) -> Verdict:
        excused, self.excused = self.excused, 0
        return self.counted("Back to a decision within 3 s, with no new cause", 10, f" ({excused} with one)")


class Endlessness(Measure):
    LIMIT = 60
    KINDS = {"fight": "pursuit", "uphold_law": "pursuit", "flee": "pursuit", "search": "pursuit",
             "investigate": "errand", "report": "errand"}

    def __init__(self, bodies: dict[str, Body], decisions: dict[str, Decision]) -> None:
        super().__init__(bodies, decisions)
        self.since: dict[str, float] = {}
        self.longest = 0.0

    def reported(self, now: float, report: Json) -> None:
        if report["type"] == "hit":
            for name in report["actor"], report["target"]:
                if name in self.decisions and self.decisions[name].action in self.KINDS:
                    self.since[name] = now

    def decided(self, now: float, event: Json, old: Decision, new: Decision) -> None:
        if new.action not in self.KINDS:
            self.since.pop(event["actor"], None)
        elif self.KINDS.get(old.action) != self.KINDS[new.action]:
            self.since[event["actor"]] = event["time"]

    def ticked(self, now: float) -> None:
        for npc, since in list(self.since.items()):
            self.longest = max(self.longest, now - since)
            if now - since > self.LIMIT:
                self.offend(now, npc, f"is at {self.decisions[npc]}, with no rest or blow since {since:.1f}")
                del self.since[npc]

    def verdict(self) -> Verdict:
        longest, self.longest = self.longest, 0
        return self.counted("A chase, flight or search of over 60 s without a blow", 0,
                            f" (longest {longest:.0f} s)")
