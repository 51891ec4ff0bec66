"""Whether abilities, turns in melee and effects keep to their terms."""

import math
from collections import defaultdict

from bodies import TICK, Body
from boxes import direction
from link import Json
from measure import CASUAL, IDLE, Decision, Measure, Verdict
from playback import Path
from senses import has_line
from troupe import ABILITIES, ARCHER, HEALER, MEND, RAIDED

ROUNDING = 0.002


class AbilityTerms(Measure):
    def __init__(self, bodies: dict[str, Body], decisions: dict[str, Decision]) -> None:
        super().__init__(bodies, decisions)
        self.last_use: dict[tuple[Body, str], float] = {}
        self.uses = 0

    def emitted(self, now: float, event: Json) -> None:
        if event["type"] != "attack" or "ability" not in event:
            return
        self.uses += 1
        time, ability, key = event["time"], ABILITIES[event["ability"]], (self.bodies[event["actor"]],
                                                                          event["ability"])
        npc, target = (self.bodies[event[name]].as_at(time) for name in ("actor", "target"))
        span, rested = npc.span(target), time - self.last_use.get(key, -math.inf)
        self.last_use[key] = time
        faults = {
            f"again after {rested:.2f} s": rested < ability.get("cooldown", 0) - ROUNDING,
            f"from {span:.3f} m": not (ability.get("min_range", 0) - ROUNDING <= span
                                       <= ability.get("range", 0) + ROUNDING),
            f"at health {target.health}": target.health >= ability.get("below", 2) * target.build.health,
            "through a wall": not has_line(npc, target),
            "on the wrong side": (target.role in RAIDED) != ("on" in ability)}
        if found := [fault for fault, is_so in faults.items() if is_so]:
            self.offend(time, npc.id, f"used {ability['id']} on {target.id} {', '.join(found)}")

    def verdict(self) -> Verdict:
        uses, self.uses = self.uses, 0
        return self.sampled("An ability used outside its cooldown, range or health", uses)


class Healing(Measure):
    LIMIT = 3

    def __init__(self, bodies: dict[str, Body], decisions: dict[str, Decision]) -> None:
        super().__init__(bodies, decisions)
        self.ready_at: dict[str, float] = {}
        self.needed_since: dict[str, float] = {}
        self.heals, self.slowest = 0, 0.0

    def emitted(self, now: float, event: Json) -> None:
        if event.get("ability") == MEND["id"]:
            self.heals += 1
            self.slowest = max(self.slowest, event["time"] - self.needed_since.pop(event["actor"], now))
            self.ready_at[event["actor"]] = event["time"] + MEND["cooldown"]

    def _patient(self, now: float, healer: Body) -> Body | None:
        if (not healer.can_act or now < self.ready_at.get(healer.id, 0)
                or self.decisions.get(healer.id, IDLE).action in ("flee", "return")):
            return None
        return next((body for body in self.bodies.values() if body.role in RAIDED and body is not healer
                     and 0 < body.health < MEND["below"] * body.build.health
                     and healer.span(body) <= MEND["range"] and has_line(healer, body)), None)

    def ticked(self, now: float) -> None:
        for healer in [body for body in self.bodies.values() if body.role == HEALER]:
            if not (patient := self._patient(now, healer)):
                self.needed_since.pop(healer.id, None)
            elif now - self.needed_since.setdefault(healer.id, now) > self.LIMIT:
                del self.needed_since[healer.id]
                self.offend(now, healer.id, f"at {self.decisions.get(healer.id, IDLE)} left {patient.id}")

    def verdict(self) -> Verdict:
        heals, slowest, self.heals, self.slowest = self.heals, self.slowest, 0, 0
        return self.sampled("A healer leaves the wounded for over 3 s", heals, f" (at most {slowest:.1f} s)")


class HoldingBack(Measure):
    NEAR, ADVANCE = 9, 2

    def __init__(self, bodies: dict[str, Body], decisions: dict[str, Decision]) -> None:
        super().__init__(bodies, decisions)
        self.advances: dict[str, tuple[complex, float]] = {}  # where each was, and how far it had closed in
        self.spans: list[float] = []

    def emitted(self, now: float, event: Json) -> None:
        if event.get("ability") in ("shoot", "bolt"):
            self.spans.append(self.bodies[event["actor"]].span(self.bodies[event["target"]]))

    def ticked(self, now: float) -> None:
        before, self.advances = self.advances, {}
        for body in self.bodies.values():
            action, name = self.decisions.get(body.id, IDLE)
            if body.role not in (ARCHER, HEALER) or action != "fight":
                continue
            target = self.bodies[name]
            if body.span(target) < self.NEAR and has_line(body, target):
                was, advance = before.get(body.id, (body.at, 0))
                advance = max(0, advance + ((body.at - was) / direction(target.at - was)).real)
                if advance > self.ADVANCE:
                    self.offend(now, body.id, f"closed in on {name}, to {body.span(target):.1f} m")
                else:
                    self.advances[body.id] = body.at, advance

    def verdict(self) -> Verdict:
        spans, self.spans = sorted(self.spans), []
        return self.sampled("An archer or caster closes in within 9 m", len(spans),
                            f" (median {spans[len(spans) // 2]:.0f} m)" if spans else "")


class Turns(Measure):
    MOST = 4  # the default `max_attackers`
    WINDOW = 1  # the default `attack_duration`

    def __init__(self, bodies: dict[str, Body], decisions: dict[str, Decision]) -> None:
        super().__init__(bodies, decisions)
        self.struck: defaultdict[str, dict[str, float]] = defaultdict(dict)  # when, by target and attacker
        self.blows = self.crowd = 0

    def decided(self, now: float, event: Json, old: Decision, new: Decision) -> None:
        if new.action in CASUAL:  # it has been stunned or killed
            self.struck[old.target].pop(event["actor"], None)

    def reported(self, now: float, report: Json) -> None:
        if report.get("field") == "calm":  # it is out of that fight, whatever it turns to
            for attackers in self.struck.values():
                attackers.pop(report["target"], None)

    def emitted(self, now: float, event: Json) -> None:
        if event.get("style") != "melee" or event["target"] == event["actor"]:
            return
        target, time = event["target"], event["time"]
        self.blows += 1
        self.crowd = max(self.crowd, sum(each == ("fight", target) for each in self.decisions.values()))
        self.struck[target][event["actor"]] = time
        attackers = sum(round(time - last, 3) < self.WINDOW for last in self.struck[target].values())
        if attackers > self.MOST:
            self.offend(time, event["actor"], f"made {attackers} who strike {target}")

    def verdict(self) -> Verdict:
        blows, crowd, self.blows, self.crowd = self.blows, self.crowd, 0, 0
        return self.sampled("Over 4 strike one target in melee", blows, f" ({crowd} fought one)")


class Effects(Measure):
    def __init__(self, bodies: dict[str, Body], decisions: dict[str, Decision]) -> None:
        super().__init__(bodies, decisions)
        self.running: list[tuple[str, str, float]] = []  # on whom, of what field, and until when
        self.lulled: set[str] = set()  # calm, and not struck since
        self.struck: dict[str, float] = {}  # in one update, npcd applies effects before blows
        self.effects = 0

    def reported(self, now: float, report: Json) -> None:
        if report["type"] == "effect":
            self.effects += 1
            self.running.append((report["target"], report["field"], round(now + report["duration"], 3)))
            if report["field"] == "calm" and self.struck.get(report["target"]) != now:
                self.lulled.add(report["target"])
        elif report["type"] == "hit":
            self.lulled.discard(report["target"])
            self.struck[report["target"]] = now

    def _is_under(self, npc: str, effect: str) -> bool:
        return any(name == npc and field == effect for name, field, _ in self.running)

    def emitted(self, now: float, event: Json) -> None:
        npc, time = event["actor"], event["time"]
        if event["type"] == "attack" and (self._is_under(npc, "incapacitated")
                                          or (npc in self.lulled and self._is_under(npc, "calm"))):
            self.offend(time, npc, "attacked while stunned or calmed")
        elif event["type"] == "effect_ended" and (npc, event["field"], time) in self.running:
            self.running.remove((npc, event["field"], time))
        elif event["type"] == "effect_ended":
            self.offend(time, npc, f"lost an effect on {event['field']} that was not due to end")

    def rerouted(self, time: float, body: Body, path: Path) -> None:
        if len(path.points) > 1 and self._is_under(body.id, "incapacitated"):
            self.offend(time, body.id, "set out while stunned")

    def ticked(self, now: float) -> None:
        for npc, field, until in list(self.running):
            if until < now + TICK / 2:
                self.running.remove((npc, field, until))
                self.offend(until, npc, f"kept an effect on {field}")

    def verdict(self) -> Verdict:
        effects, self.effects = self.effects, 0
        return self.sampled("An effect that does not hold, or ends off time", effects)
