"""What becomes of reports on their way into updates."""

from collections import Counter

from ._batch import Entry
from ._record import Record
from ._values import Fields

# An update may have so many noises and crimes together, and so many heals.
_MAX_OF_GROUP = 1000
_GROUPS = {"noise": "disturbances", "crime": "disturbances", "heal": "heals"}


def maker_of(report: Fields) -> str | None:
    return None if report.get("actor") is None else str(report["actor"])


def drop_removed_extras(report: Fields, named: dict[str, Record]) -> None:
    """A noise outlasts its maker, an effect its source, and a crime its victim."""
    key = {"noise": "actor", "effect": "actor", "crime": "target"}.get(report["type"])
    if key in named and named[key].removed:
        actor = named.pop(key)
        del report[key]
        if report["type"] == "noise":
            report.setdefault("space", (actor.fields | actor.changes).get("space", "main"))


def within_limit(reports: list[Entry]) -> list[list[Entry]]:
    """Divides them, in order, among as many updates as their noises, crimes and heals need."""
    updates: list[list[Entry]] = [[]]
    counts: Counter[str] = Counter()
    for report in reports:
        if group := _GROUPS.get(report.fields["type"]):
            if counts[group] == _MAX_OF_GROUP:
                updates.append([])
                counts.clear()
            counts[group] += 1
        updates[-1].append(report)
    return updates
