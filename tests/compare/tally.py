"""What the worlds have reached, set against what the old binary's contract has."""

import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterable

from game import LARGE
from server import Json

ESSENTIAL = ["events", "actions"]
SITUATIONS = ["over 600 actors", "party over 65", "chain over 64", "loop of leaders", "256 opponents",
              "aware of 256", "last blow", "id used again", "expiry", "denied", "unknown", "refusal", "boxes",
              "wind", "selection best", "selection first", "sight geometry", "sight ask"]


class Tally:
    def __init__(self) -> None:
        self.seen: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.wanted: dict[str, list[str]] = {}

    def expect(self, schemas: Json) -> None:
        self.wanted = {
            "events": schemas["EventType"]["enum"],
            "actions": schemas["Action"]["enum"],
            "reasons": schemas["Reason"]["enum"],
            "options lost by": schemas["Weight"]["properties"]["lost"]["properties"]["reason"]["enum"],
            "reports": [*schemas["Report"]["discriminator"]["mapping"]],
            "actor fields": [name for name in schemas["ActorFields"]["properties"] if name != "state"],
            "settings": [*schemas["Settings"]["properties"]],
            "situations": SITUATIONS,
        }

    def add(self, group: str, *names: str) -> None:
        self.seen[group].update(names)

    def situations(self, met: dict[str, object]) -> None:
        self.add("situations", *(name for name, is_met in met.items() if is_met))

    def update(self, update: Json, removed: set[str]) -> None:
        """One that was applied, in a world from which those ids had been removed before."""
        actors, reports = update.get("actors", []), update.get("reports", [])
        settings = update.get("settings", {})
        self.add("reports", *(report["type"] for report in reports))
        self.add("actor fields", *(name for entry in actors for name in entry))
        self.add("settings", *settings)
        self.add("situations",
                 *(f"{name} {settings[name]}" for name in settings.keys() & {"selection", "sight"}))
        killed = {entry["id"] for entry in actors if entry.get("dead") or entry.get("health", 1) <= 0}
        self.situations({
            "last blow": any(report["type"] == "hit" and report["target"] in killed for report in reports),
            "id used again": any("kind" in entry and entry["id"] in removed for entry in actors),
            **{key: any(space.get(key) for space in update.get("spaces", [])) for key in ("boxes", "wind")}})

    def events(self, events: list[Json]) -> None:
        decisions = [event for event in events if event["type"] == "action"]
        self.add("events", *(event["type"] for event in events))
        self.add("actions", *(event["action"] for event in decisions))
        self.add("reasons", *(event["reason"] for event in decisions))
        self.situations({"expiry": any(event.get("reason") == "expired" for event in events)})

    def explanation(self, explanation: Json) -> None:
        weights = [weight for other in explanation["candidates"] for weight in other["weights"].values()]
        self.add("reasons", *(weight["reason"] for weight in weights))
        self.add("options lost by", *(weight["lost"]["reason"] for weight in weights if "lost" in weight))
        self.add("compared", *("remedies" for weight in weights if "remedy" in weight))

    def actors(self, actors: dict[str, Json]) -> None:
        parties = Counter(actor["party"] for actor in actors.values() if not actor["leader"])
        del parties[""]
        chains = [chain_from(name, actors) for name in actors]
        states = [actor["state"] for actor in actors.values()]
        self.situations({
            "over 600 actors": len(actors) > LARGE,
            "party over 65": max(parties.values(), default=0) > 65,
            "chain over 64": any(len(chain) > 65 for chain in chains),
            "loop of leaders": any(actors[chain[-1]]["leader"] in chain for chain in chains),
            "256 opponents": any(len(state["opponents"]) == 256 for state in states),
            "aware of 256": any(len(state.get("aware_of", [])) == 256 for state in states)})

    def missed(self, groups: Iterable[str]) -> list[str]:
        return [name for group in groups for name in self.wanted.get(group, []) if not self.seen[group][name]]

    def __str__(self) -> str:
        lines = []
        for group in [*self.wanted, "requests", "compared", "handovers"]:
            wanted, missed = self.wanted.get(group, []), self.missed([group])
            parts = [f"{len(wanted) - len(missed)} of {len(wanted)}"] if wanted else []
            if len(wanted) <= 20:
                counts = self.seen[group].most_common()
                parts.append(", ".join(f"{name} {count}".replace(" ", "\0") for name, count in counts))
            if missed:
                parts.append("NEVER SEEN: " + ", ".join(missed))
            lines.append(textwrap.fill("; ".join(parts), 110, initial_indent=f"{group:17}",
                                       subsequent_indent=" " * 17).replace("\0", " "))
        return "\n".join(lines)


def chain_from(name: str, actors: dict[str, Json]) -> list[str]:
    chain = [name]
    while (leader := actors[chain[-1]]["leader"]) in actors and leader not in chain:
        chain.append(leader)
    return chain
