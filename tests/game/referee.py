"""Shows each tick to the measures."""

from bodies import Body
from link import Json
from measure import IDLE, Decision, Verdict
from measures_of_resolve import Endlessness, Flapping
from measures_of_senses import BlindAttacks, IdleChatter, ReactionTime, UnansweredBlows

MEASURES = Flapping, Endlessness, UnansweredBlows, BlindAttacks, ReactionTime, IdleChatter


class Referee:
    def __init__(self, bodies: dict[str, Body]) -> None:
        self.decisions: dict[str, Decision] = {}
        self.measures = [measure(bodies, self.decisions) for measure in MEASURES]

    def watch(self, now: float, update: Json, events: list[Json]) -> None:
        """The bodies must be as the update left them, which is how npcd had them for all these events."""
        for measure in self.measures:
            for entry in update["actors"]:
                measure.written(now, entry)
            for report in update["reports"]:
                measure.reported(now, report)
        for event in events:
            if event["type"] == "action":
                self._decide(now, event, Decision(event["action"], event.get("target", "")))
            for measure in self.measures:
                measure.emitted(now, event)
        for measure in self.measures:
            measure.ticked(now)

    def _decide(self, now: float, event: Json, new: Decision) -> None:
        old = self.decisions.get(event["actor"], IDLE)
        self.decisions[event["actor"]] = new
        if new != old:
            for measure in self.measures:
                measure.decided(now, event, old, new)

    def verdicts(self) -> list[Verdict]:
        return [measure.verdict() for measure in self.measures]
