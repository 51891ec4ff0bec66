"""Whether an NPC fights the one that taunts and threat say it should."""

from collections import defaultdict

from bodies import TICK, Body
from link import Json
from measure import IDLE, Decision, Measure, Verdict
from senses import could_see
from troupe import BOSS


class Taunts(Measure):
    LIMIT = 0.6

    def __init__(self, bodies: dict[str, Body], decisions: dict[str, Decision]) -> None:
        super().__init__(bodies, decisions)
        self.taunted: dict[str, Json] = {}  # the report, with its time and whether it has taken hold
        self.taunts = 0

    def reported(self, now: float, report: Json) -> None:
        if report["type"] == "taunt" and not self.bodies[report["target"]].is_under("calm"):
            self.taunts += 1
            self.taunted[report["target"]] = {**report, "time": now, "holds": False}
        elif report.get("field") == "calm":  # it drops its opponents, the taunter too
            self.taunted.pop(report["target"], None)

    def ticked(self, now: float) -> None:
        for npc, taunt in list(self.taunted.items()):
            body, taunter, age = self.bodies[npc], self.bodies[taunt["actor"]], now + TICK - taunt["time"]
            decision = self.decisions.get(npc, IDLE)
            if age > taunt["duration"] - TICK / 2 or not body.can_act or taunter.health <= 0:
                del self.taunted[npc]
            elif decision == ("fight", taunter.id):
                taunt["holds"] = True
            elif taunt["holds"] or age > self.LIMIT - TICK / 2:
                self.offend(now, npc, f"is at {decision}, {age:.1f} s after a taunt by {taunter.id}")
                del self.taunted[npc]

    def verdict(self) -> Verdict:
        taunts, self.taunts = self.taunts, 0
        return self.sampled("A taunt that takes over 0.6 s, or does not hold", taunts)


class TopThreat(Measure):
    """The game keeps its own table of threat for the boss, from what it has reported."""
    LIMIT = 3
    MARGIN = 1.1

    def __init__(self, bodies: dict[str, Body], decisions: dict[str, Decision]) -> None:
        super().__init__(bodies, decisions)
        self.tables: defaultdict[str, dict[str, float]] = defaultdict(dict)
        self.taunted_until: dict[str, float] = {}
        self.astray_since: dict[str, float] = {}
        self.turns = 0

    def reported(self, now: float, report: Json) -> None:
        what, source, target = report["type"], report["actor"], report.get("target", "")
        if what == "heal":
            for table in self.tables.values():
                if target in table:
                    table[source] = table.get(source, 0) + report["amount"]
        elif what in ("hit", "threat", "taunt") and self.bodies[target].role == BOSS:
            table = self.tables[target]
            table[source] = max(0, table.get(source, 0) + report.get("damage", report.get("amount", 0)))
            if what == "taunt":
                table[source], self.taunted_until[target] = max(table.values()), now + report["duration"]

    def decided(self, now: float, event: Json, old: Decision, new: Decision) -> None:
        npc = event["actor"]
        if new.action == "fight" and self.bodies[npc].role == BOSS:
            self.tables[npc].setdefault(new.target, 0)
            self.turns += old.action == "fight" and event["reason"] != "taunted"
        elif new.action in ("none", "return") and event["reason"] != "incapacitated":
            self.tables.pop(npc, None)

    def emitted(self, now: float, event: Json) -> None:
        if event["type"] == "removed":
            self.tables.pop(event["actor"], None)

    def _slighted(self, npc: str, target: str) -> str:
        """Someone in its view with a better claim than its target."""
        table = self.tables[npc]
        return next((name for name, threat in table.items() if threat > self.MARGIN * table.get(target, 0)
                     and could_see(self.bodies[npc], self.bodies[name])), "")

    def ticked(self, now: float) -> None:
        for npc, table in self.tables.items():
            for name in [name for name in table if self.bodies[name].health <= 0]:
                del table[name]
            action, target = self.decisions.get(npc, IDLE)
            is_free = action == "fight" and now >= self.taunted_until.get(npc, 0)
            if not is_free or not (other := self._slighted(npc, target)):
                self.astray_since.pop(npc, None)
            elif now - self.astray_since.setdefault(npc, now) > self.LIMIT:
                del self.astray_since[npc]
                self.offend(now, npc, f"fights {target} with threat {table.get(target, 0):.0f}, "
                                      f"though {other} has {table[other]:.0f}")

    def verdict(self) -> Verdict:
        turns, self.turns = self.turns, 0
        return self.sampled("The boss ignores the top threat for over 3 s", turns, " turns")
