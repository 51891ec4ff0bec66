"""Counts what happens, and can write it down for people to read."""

from collections import Counter
from typing import TextIO

from link import Json
from stage import Stage
from terrain import Spot

_SHOWN_FIRST = "type", "action", "target"
_LEFT_OUT = {"seq", "cursor", "time", "actor", "space", "weight", "style", "delay", *_SHOWN_FIRST}


class Journal:
    def __init__(self, stage: Stage, log: TextIO | None) -> None:
        self.stage, self.log = stage, log
        self.counts: Counter[str] = Counter()

    def record(self, update: Json, events: list[Json]) -> None:
        stage = self.stage
        for report in update["reports"]:
            self.counts[f"sent {report['type']}"] += 1
            self._write(stage.now, report["actor"], ">", report)
        for name, what in stage.notes:
            self.counts[what] += 1
            self._write(stage.now, name, "*", {"type": what})
        stage.notes.clear()
        for space in update.get("spaces", ()):
            for door in space["doors"]:
                what = f"{door['id']} {'opened' if door['open'] else 'shut'}"
                self.counts[what] += 1
                self._write(stage.now, "", "*", {"type": what})
        for event in events:
            self.counts[self._heading(event)] += 1
            self._write(event["time"], event["actor"], "<", event)

    @staticmethod
    def _heading(event: Json) -> str:
        if event["type"] == "action":
            return f"action {event['action']} ({event['reason']})"
        return f"event crime ({event['crime']})" if event["type"] == "crime" else f"event {event['type']}"

    def _write(self, time: float, name: str, mark: str, what: Json) -> None:
        if not self.log:
            return
        body, target = self.stage.bodies.get(name), self.stage.bodies.get(what.get("target", ""))
        words = [what[key] for key in _SHOWN_FIRST if what.get(key, "action") != "action"]
        if body and target:
            words.append(f"{body.span(target):.1f}m")
        for key, value in what.items():
            if key == "points":
                words += [str(Spot.read(point)) for point in value]
            elif key == "facing":
                words.append(f"facing={value[0]:.2f},{value[1]:.2f}")
            elif key in ("point", "position"):
                words.append(f"{key}={value[0]:.0f},{value[1]:.0f}")
            elif key not in _LEFT_OUT and value != []:
                words.append(f"{key}={','.join(value) if isinstance(value, list) else value}")
        where = f"{body.at.real:.0f},{body.at.imag:.0f}" if body else ""
        print(f"{time:8.2f} {name:13}{where:>9} {mark}", *words, file=self.log)

    def take_counts(self) -> Counter[str]:
        counts, self.counts = self.counts, Counter()
        return counts
