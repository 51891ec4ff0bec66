"""Whether NPCs are where their routines have them, by the game's own clock."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from bodies import WALK, Body
from boxes import is_clear
from days import Entry, due
from land import GATE
from link import Json
from measure import CASUAL, IDLE, Decision, Measure, Verdict
from terrain import Spot

THERE = 3
UNTROUBLED = *CASUAL, "custom", "return"
CHECK = 5  # npcd looks at each routine this often


def stretches(body: Body, goal: complex) -> list[tuple[Spot, Spot]]:
    """Those of its shortest way, with the gate open."""
    passage = body.terrain.passage(body.at, goal)
    legs = [(body.at, passage.near), (passage.far, goal)] if passage else [(body.at, goal)]
    ways = [[*body.terrain.route(Spot(start), Spot(end)), Spot(start)] for start, end in legs]
    return [stretch for way in ways for stretch in zip(way, way[1:])]


def walking_time(body: Body, goal: complex) -> float:
    return sum(a.span(b) for a, b in stretches(body, goal)) / WALK


def is_shut_out(body: Body, entry: Entry) -> bool:
    """Whether the gate is shut across its shortest way."""
    return (body.terrain.is_barred(GATE.corners()[0])
            and any(not is_clear([GATE], a.at, b.at) for a, b in stretches(body, entry.points[0])))


class RoutineMeasure(Measure):
    def residents(self, now: float) -> Iterator[tuple[Body, Entry, str]]:
        """Once a second: each living NPC that has a routine, the entry that is due, and its action."""
        for body in self.bodies.values() if round(now * 10) % 10 == 0 else ():
            if body.day and body.health > 0:
                yield body, due(body.day, now), self.decisions.get(body.id, IDLE).action


class Journey(NamedTuple):
    since: float
    deadline: float
    is_after_trouble: bool


class Journeys(RoutineMeasure):
    """An NPC owes a journey to its place when an entry begins, and when trouble is over."""
    TITLE, IS_AFTER_TROUBLE = "", False
    GRACE = 30  # to rest, and to be checked
    DETOUR = 1.25

    def __init__(self, bodies: dict[str, Body], decisions: dict[str, Decision]) -> None:
        super().__init__(bodies, decisions)
        self.entries: dict[Body, Entry] = {}
        self.troubled: set[str] = set()
        self.journeys: dict[Body, Journey] = {}
        self.times: list[float] = []

    def decided(self, now: float, event: Json, old: Decision, new: Decision) -> None:
        if new.action not in UNTROUBLED:
            self.troubled.add(event["actor"])

    def _owe(self, now: float, body: Body, entry: Entry) -> None:
        old = self.journeys.get(body)
        is_after_trouble = body.id in self.troubled
        since = old.since if old and old.is_after_trouble and not is_after_trouble else now
        walk = max(walking_time(body, point) for point in entry.points)
        deadline = now + self.GRACE + self.DETOUR * walk
        self.journeys[body] = Journey(since, deadline, is_after_trouble or since != now)
        self.entries[body] = entry
        self.troubled.discard(body.id)

    def ticked(self, now: float) -> None:
        for body, entry, action in self.residents(now):
            if action not in UNTROUBLED:
                continue
            if entry != self.entries.get(body) or body.id in self.troubled:
                self._owe(now, body, entry)
            journey = self.journeys.get(body)
            if not journey:
                continue
            if action == "custom" or is_shut_out(body, entry):
                # It loses the second twice: waiting for its next check, or coming back from the other gate.
                self.journeys[body] = journey._replace(deadline=journey.deadline + 2)
            elif entry.is_at(body.at, THERE) and action in CASUAL and body.activity == entry.activity:
                del self.journeys[body]
                if journey.is_after_trouble == self.IS_AFTER_TROUBLE:
                    self.times.append(now - journey.since)
            elif now > journey.deadline and journey.is_after_trouble == self.IS_AFTER_TROUBLE:
                self.journeys[body] = journey._replace(deadline=math.inf)
                self.offend(now, body.id, f"is at {action} at {body.spot}, and due at {entry.activity} "
                                          f"since {journey.since:.0f}")

    def verdict(self) -> Verdict:
        times, self.times = sorted(self.times), []
        remark = f" (median {times[len(times) // 2]:.0f} s, most {times[-1]:.0f})" if times else ""
        return self.sampled(self.TITLE, len(times), remark)


class Places(Journeys):
    TITLE = "Late at the place of an entry"


class Resuming(Journeys):
    TITLE, IS_AFTER_TROUBLE = "Late back at the routine after trouble", True


class SettingOff(Measure):
    MOST = 5

    def __init__(self, bodies: dict[str, Body], decisions: dict[str, Decision]) -> None:
        super().__init__(bodies, decisions)
        self.together = self.most = self.starts = 0

    def emitted(self, now: float, event: Json) -> None:
        if event["type"] == "activity" and not event.get("resumed"):
            self.together += 1

    def ticked(self, now: float) -> None:
        if self.together > self.MOST:
            self.offend(now, "the town", f"had {self.together} set off at once")
        self.starts, self.most, self.together = self.starts + self.together, max(self.most, self.together), 0

    def verdict(self) -> Verdict:
        starts, most, self.starts, self.most = self.starts, self.most, 0, 0
        return self.sampled("Over 5 set off in one tick", starts, f" (at most {most})")


class Roaming(RoutineMeasure):
    """A patrol must come to one point after another, and a wanderer must move."""
    PAUSE = 90
    LEG = {True: 2 * THERE, False: 1}  # how far it must go, by whether it patrols

    def __init__(self, bodies: dict[str, Body], decisions: dict[str, Decision]) -> None:
        super().__init__(bodies, decisions)
        self.last: dict[Body, tuple[Entry, float, complex]] = {}  # when and where it last got somewhere
        self.legs = 0

    def ticked(self, now: float) -> None:
        for body, entry, action in self.residents(now):
            was_at, since, anchor = self.last.get(body, (None, math.inf, body.at))
            is_patrol = len(entry.points) > 1
            if action not in CASUAL or not (is_patrol or entry.wander) or was_at not in (None, entry):
                self.last.pop(body, None)
            elif entry.is_at(body.at, THERE) and (not was_at or abs(body.at - anchor) > self.LEG[is_patrol]):
                self.legs += bool(was_at)
                self.last[body] = entry, now, body.at
            elif now - since > self.PAUSE:
                del self.last[body]
                self.offend(now, body.id, f"has got nowhere at {entry.activity} since {since:.0f}")

    def verdict(self) -> Verdict:
        legs, self.legs = self.legs, 0
        return self.sampled("A patrol or wanderer gets nowhere for 90 s", legs)


class Sleep(RoutineMeasure):
    TO_DOZE, TO_WAKE = 30, CHECK + 1

    def __init__(self, bodies: dict[str, Body], decisions: dict[str, Decision]) -> None:
        super().__init__(bodies, decisions)
        self.wrong_since: dict[tuple[Body, bool], float] = {}
        self.struck: set[str] = set()
        self.sleeps = 0

    def reported(self, now: float, report: Json) -> None:
        if report["type"] == "hit" and (body := self.bodies[report["target"]]).asleep and body.health > 0:
            self.struck.add(body.id)

    def emitted(self, now: float, event: Json) -> None:
        self.sleeps += event["type"] == "fell_asleep"
        if event["type"] == "woke":
            self.struck.discard(event["actor"])
        if event["type"] in ("woke", "fell_asleep"):
            self.wrong_since.pop((self.bodies[event["actor"]], False), None)

    def ticked(self, now: float) -> None:
        while self.struck:
            self.offend(now, self.struck.pop(), "slept through a blow")
        for body, entry, action in self.residents(now):
            should_sleep = entry.asleep and entry.is_at(body.at, THERE) and action in CASUAL
            self.wrong_since.pop((body, not body.asleep), None)
            key, limit = (body, body.asleep), self.TO_WAKE if body.asleep else self.TO_DOZE
            if body.asleep == should_sleep:
                self.wrong_since.pop(key, None)
            elif now - self.wrong_since.setdefault(key, now) > limit:
                self.offend(self.wrong_since.pop(key), body.id, f"is {'asleep' if body.asleep else 'awake'} "
                                                                f"at {body.spot}, due at {entry.activity}")

    def verdict(self) -> Verdict:
        sleeps, self.sleeps = self.sleeps, 0
        return self.sampled("Awake in bed, or asleep out of hours", sleeps)
