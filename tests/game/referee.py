"""Plays back paths, and shows each tick to the measures."""

from bodies import TICK, Body
from link import Json
from measure import IDLE, Decision, Measure, Verdict
from measures_of_abilities import AbilityTerms, Effects, Healing, HoldingBack, Turns
from measures_of_behaviours import Behaviours, ChatterBeyondRoutine
from measures_of_footing import Crowding, OffTheGround, ThroughWalls
from measures_of_paths import Disagreement, Jumps, PathRate
from measures_of_pursuit import LongBlows, Stuck
from measures_of_resolve import Endlessness, Flapping
from measures_of_routine import Places, Resuming, Roaming, SettingOff, Sleep
from measures_of_senses import BlindAttacks, IdleChatter, ReactionTime, UnansweredBlows
from measures_of_threat import Taunts, TopThreat
from playback import Path

FIGHT_MEASURES: list[type[Measure]] = [Flapping, Endlessness, UnansweredBlows, BlindAttacks, ReactionTime]
MEASURES: list[type[Measure]] = [*FIGHT_MEASURES, IdleChatter, Turns]
RAID_MEASURES: list[type[Measure]] = [Turns, Taunts, TopThreat, AbilityTerms, Healing, HoldingBack, Effects]
ROUTINE_MEASURES: list[type[Measure]] = [ChatterBeyondRoutine, Places, Resuming, SettingOff, Roaming, Sleep,
                                         Behaviours]
WALKING_MEASURES: list[type[Measure]] = [ThroughWalls, OffTheGround, Stuck, Crowding, Jumps, Disagreement,
                                         LongBlows, PathRate]


class Referee:
    def __init__(self, bodies: dict[str, Body], measures: list[type[Measure]]) -> None:
        self.bodies = bodies
        self.decisions: dict[str, Decision] = {}
        self.measures = [measure(bodies, self.decisions) for measure in measures]
        self._walking: dict[Body, None] = {}  # a set that keeps its order

    def watch(self, now: float, update: Json, events: list[Json]) -> None:
        """The bodies must be as the update left them. It leaves those with a path at the end of the tick."""
        for measure in self.measures:
            for entry in update["actors"]:
                measure.written(now, entry)
            for report in update["reports"]:
                measure.reported(now, report)
        for event in events:
            if event["type"] == "action":
                self._decide(now, event, Decision(event["action"], event.get("target", "")))
            elif event["type"] == "path":
                self._reroute(now, event)
            elif event["type"] == "entered":  # it may decide something there before its next path
                self._reroute(now, {**event, "points": [event["point"]]})
            for measure in self.measures:
                measure.emitted(now, event)
        later = round(now + TICK, 1)
        for body in self._walking:
            self._show_trail(body, now, later)
        for measure in self.measures:
            measure.ticked(now)
        self._play_until(later)

    def _decide(self, now: float, event: Json, new: Decision) -> None:
        old = self.decisions.get(event["actor"], IDLE)
        self.decisions[event["actor"]] = new
        if new != old:
            for measure in self.measures:
                measure.decided(now, event, old, new)

    def _reroute(self, now: float, event: Json) -> None:
        body, time = self.bodies[event["actor"]], event["time"]
        if body in self._walking:
            self._show_trail(body, now, time)
        path = Path(event, body.path.pose(time)[1] if body.path else body.facing)
        for measure in self.measures:
            measure.rerouted(time, body, path)
        body.path, self._walking[body] = path, None

    def _show_trail(self, body: Body, since: float, until: float) -> None:
        if body.path:
            trail = body.path.trail(max(since, body.path.times[0]), until)
            for measure in self.measures:
                measure.walked(until, body, trail)

    def _play_until(self, time: float) -> None:
        for body in list(self._walking):
            if body.path:
                (body.at, body.altitude), body.facing = body.path.pose(time)
            if not body.path or body.path.ends <= time:
                del self._walking[body]

    def compare(self, now: float, actors: list[Json]) -> None:
        for measure in self.measures:
            for actor in actors:
                measure.shown(now, actor)

    def verdicts(self) -> list[Verdict]:
        return [measure.verdict() for measure in self.measures]
