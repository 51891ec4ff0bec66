"""Whether the game's own behaviours come when they should, and are all that a quiet town adds."""

import math

from bodies import Body
from inn import INN
from link import Json
from measure import CASUAL, IDLE, Decision, Measure, Verdict
from measures_of_senses import IdleChatter
from senses import could_see
from troupe import BEHAVIOURS, RICH

TERMS = {each["id"]: each for each in BEHAVIOURS}


class Behaviours(Measure):
    BEGS_WITHIN, CHATS_WITHIN = 6, 3
    LIMIT = 1
    AT_A_NOISE = Decision("look_at")  # an errand, which comes before any behaviour

    def __init__(self, bodies: dict[str, Body], decisions: dict[str, Decision]) -> None:
        super().__init__(bodies, decisions)
        self.begun: dict[tuple[Body, str], float] = {}
        self.ends: dict[str, float] = {}
        self.chances: dict[str, float] = {}  # since when each beggar could have begged
        self.players = [body for body in bodies.values() if body.role == "player"]
        self.count = 0

    def _rested(self, time: float, body: Body, behaviour: str) -> bool:
        cooldown: float = TERMS[behaviour]["cooldown"]
        return time - self.begun.get((body, behaviour), -math.inf) > cooldown - 0.001

    def _fits(self, behaviour: str, npc: Body, other: Body) -> bool:
        if behaviour == "beg":
            return other.gold >= RICH and npc.span(other) < self.BEGS_WITHIN + 0.002
        return npc.span(other) < self.CHATS_WITHIN + 0.002

    def decided(self, now: float, event: Json, old: Decision, new: Decision) -> None:
        self.ends.pop(event["actor"], None)
        if new.action != "custom":
            return
        self.count += 1
        time, behaviour, body = event["time"], event["behaviour"], self.bodies[event["actor"]]
        if not self._rested(time, body, behaviour):
            self.offend(time, body.id, f"began to {behaviour} within its cooldown")
        if not self._fits(behaviour, body.as_at(time), self.bodies[new.target].as_at(time)):
            self.offend(time, body.id, f"began to {behaviour} with {new.target}, against its conditions")
        self.begun[body, behaviour], self.ends[body.id] = time, time + TERMS[behaviour]["duration"]

    def _could_beg(self, now: float, body: Body) -> bool:
        decision = self.decisions.get(body.id, IDLE)
        return (body.can_act and decision.action in CASUAL and decision != self.AT_A_NOISE
                and self._rested(now, body, "beg")
                and any(self._fits("beg", body, each) and could_see(body, each) and each.health > 0
                        for each in self.players))

    def ticked(self, now: float) -> None:
        for npc in [npc for npc, end in self.ends.items() if end < now]:
            self.offend(self.ends.pop(npc), npc, "went on past the duration")
        for body in [body for body in self.bodies.values() if body.role == "beggar"]:
            if not self._could_beg(now, body):
                self.chances.pop(body.id, None)
            elif now - self.chances.setdefault(body.id, now) > self.LIMIT:
                self.offend(self.chances.pop(body.id), body.id, "let a full purse go by")

    def verdict(self) -> Verdict:
        count, self.count = self.count, 0
        return self.sampled("A behaviour out of its terms, or a missed chance to beg", count)


class ChatterBeyondRoutine(IdleChatter):
    """Routines and behaviours are meant to go on in an empty town, so their own events are left out."""
    OF_ROUTINES = {"activity", "waypoint", "arrived", "entered", "fell_asleep"}

    def __init__(self, bodies: dict[str, Body], decisions: dict[str, Decision]) -> None:
        super().__init__(bodies, decisions)
        self.left: dict[str, str] = {}  # the action that each was at before

    def decided(self, now: float, event: Json, old: Decision, new: Decision) -> None:
        self.left[event["actor"]] = old.action

    def _is_in_town(self, body: Body) -> bool:
        return super()._is_in_town(body) or INN.holds(body.at)

    def emitted(self, now: float, event: Json) -> None:
        npc, what = event["actor"], event["type"]
        action = self.decisions.get(npc, IDLE).action
        if not (what in self.OF_ROUTINES or (what, event.get("reason")) == ("woke", "routine")
                or (what == "path" and action in ("none", "custom"))
                or (what == "action" and action == "custom")
                or (what == "action" and (action, self.left[npc]) == ("none", "custom"))):
            super().emitted(now, event)
