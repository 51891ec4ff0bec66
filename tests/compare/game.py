"""A stand-in game. It makes up a world from a seed, and changes it at random and in answer to its events."""

from random import Random

from roles import Roles
from server import Json
from values import PARTIES, Values

LARGE = 600
REVIVAL: Json = {"dead": False, "suspended": False, "health": 100, "space": "main"}


def population(seed: int, random: Random) -> int:
    if seed % 10 == 0:
        return random.randrange(LARGE + 50, 900)
    return random.randrange(100, 200) if seed % 10 == 5 else random.randrange(8, 50)


class Game:
    def __init__(self, seed: int, knows_living_rules: bool, knows_walking: bool, knows_roles: bool) -> None:
        self.random = random = Random(seed)
        count = population(seed, random)
        self.names = [random.choice(["a", "B", "wolf ", "é/", "x" * 40]) + str(number)
                      for number in range(count + count // 8 + 3)]
        self.is_living = knows_living_rules and seed % 3 == 2
        self.values = Values(random, count ** 0.5 * random.choice([50, 120, 300]), self.names, self.is_living)
        self.has_walkers = knows_walking and seed % 7 in (3, 4)
        self.roles = Roles(seed, self.values) if knows_roles and seed % 5 in (1, 3) else None
        self.has_crowd = seed % 20 == 10
        self.is_quiet = seed % 4 == 3  # fights would drown out the finer points of selection
        self.founders = self.names[:count]
        self.actors: dict[str, Json] = {}  # their kinds and positions, as far as the game knows
        self.targets: dict[str, str] = {}
        self.events: list[Json] = []  # those that it has yet to answer

    def world(self) -> Json:
        values = self.values
        settings = values.settings(self.random.choice([0, 4, 12, 30]))
        for name in "enemies", "sight", "selection":
            settings[name] = values.setting(name)
        if self.has_crowd:
            settings["sight"] = "geometry"
        if self.is_living:
            settings.update(rules="living", relations=values.setting("relations"))
        if self.is_quiet:
            settings.update(enemies=[], selection="best")
        # When old events are dropped depends on the wall clock, so all are kept.
        return {"clock": "manual", "up": values.up, "units_per_metre": values.units_per_metre,
                "history": 10_000_000, "settings": settings}

    def opening(self) -> Json:
        actors = [self.values.actor(name) for name in self.founders]
        if self.is_quiet:
            for index, actor in enumerate(actors):
                actor.update(fight=0, position=actors[index - index % 3]["position"])
        rest = actors
        reports = []
        if self.has_crowd:  # more on one point than an NPC can be aware of or fight
            centre, crowd = self.values.point(), self.founders[-300:]
            actors[-300:] = [{"id": name, "kind": "player", "position": centre} for name in crowd]
            actors[-1].update(kind="npc", luck=1000)
            reports = [self.report("engage", crowd[-1], name) for name in crowd]
        for party in PARTIES[:len(actors) // 150 + (len(actors) >= 100)]:
            for actor in rest[:75]:
                actor.update(party=party, leader="", ttl=0)
            rest = rest[75:]
        self.link(rest[:self.random.choice([3, 70]) if len(rest) > 70 else 4])
        spaces = [] if self.has_crowd else [self.values.space()]
        if self.has_walkers:
            spaces += self.send_walking(actors)
        update: Json = {"spaces": spaces, "actors": actors, "reports": reports, "scan": self.has_crowd}
        if self.has_walkers:  # before anything can happen to the dog
            update.update(scan=self.has_crowd or ["dog"], step=0.5)
        if self.roles:
            self.roles.add_to_opening(update, len(self.founders))
        return update

    def send_walking(self, actors: list[Json]) -> list[Json]:
        """Has npcd move most of them, and returns spaces with links. One follows its leader through a link,
        and one goes to arrest that leader."""
        for actor in actors:
            actor["moved_by"] = "npcd" if self.chance(0.8) else "game"
        spot, walker = self.values.point(), {"kind": "npc", "moved_by": "npcd"}
        actors += [{"id": "thief", "kind": "player", "bounty": 5000, "space": "vault", "position": spot},
                   {"id": "guard", **walker, "guard": True, "space": "vault", "position": spot, "luck": 1000},
                   {"id": "dog", **walker, "leader": "thief", "position": spot}]
        return [{"id": "main", "links": [{"id": "down", "from": spot, "to": spot, "space": "vault"},
                                         {"id": "jump", "from": self.values.point(), "to": spot}]}]

    def link(self, entries: list[Json]) -> list[Json]:
        """Makes a chain of leaders, which may end in a loop."""
        for follower, leader in zip(entries, entries[1:]):
            follower["leader"] = leader["id"]
        if entries and self.random.random() < 0.5:
            entries[-1]["leader"] = self.random.choice(entries)["id"]
        return entries

    def chance(self, odds: float) -> bool:
        return self.random.random() < odds

    def anyone(self) -> str:
        """Now and then it is an id that names no actor."""
        return self.random.choice([*self.actors] if self.actors and self.chance(0.95) else self.names)

    def some(self, most: int) -> list[str]:
        return [self.anyone() for _ in range(self.random.randint(1, most))]

    def pair(self) -> tuple[str, str]:
        """An NPC and its target, or any two."""
        if self.targets and self.chance(0.5):
            return self.random.choice([*self.targets.items()])
        return self.anyone(), self.anyone()

    def whole_actor(self, name: str) -> Json:
        actor: Json = self.values.actor(name)
        if name in self.actors:
            actor["kind"] = self.actors[name]["kind"]
        return actor

    def changes(self) -> list[Json]:
        return [{"id": name, **self.values.fields(self.random.randint(1, 4))}
                for name in self.some(3 + len(self.actors) // 15)]

    def moves(self) -> Json:
        ids = self.some(1 + len(self.actors) // 2)
        moves: Json = {"ids": ids, "positions": [part for name in ids for part in self.destination(name)]}
        if self.chance(0.5):
            moves["facings"] = [part for _ in ids for part in self.values.direction(1)]
        return moves

    def destination(self, name: str) -> list[float]:
        if name not in self.actors or self.chance(0.15):
            return self.values.point()
        target = self.actors.get(self.targets.get(name, ""))
        goal, share = (target["position"], 0.9) if target else (self.values.point(), 0.1)
        return [here + (there - here) * share for here, there in zip(self.actors[name]["position"], goal)]

    def report(self, kind: str, actor: str, target: str) -> Json:
        report: Json = {"type": kind, "actor": actor}
        if kind != "truce":
            report["target"] = target
        if kind == "sight":
            report["clear"] = self.chance(0.75)
        elif kind != "engage" and self.chance(0.7):
            report["damage" if kind == "hit" else "duration"] = self.random.choice([0, 5, 5, 12.3])
        return report

    def disturbances(self) -> list[Json]:
        loudness = self.random.choice([300, 3000]) * self.values.unit
        noise = {"type": "noise", "position": self.values.point(), "range": loudness}
        crime = {"type": "crime", "actor": self.anyone(), "target": self.anyone(), "value": 7,
                 "crime": self.random.choice(["theft", "murder"])}
        return [report for report in (noise, crime) if self.chance(0.5)]

    def reports(self) -> list[Json]:
        reports = [self.report(self.random.choice(["hit", "hit", "engage", "truce", "sight"]), *self.pair())
                   for _ in range(self.chance(0.1) if self.is_quiet else self.random.randrange(4))]
        for event in self.events:
            if event["type"] == "attack" and self.chance(0.2):
                reports.append(self.report("hit", event["actor"], event["target"]))
            elif event["type"] == "sight_query" and self.chance(0.7):
                reports += [self.report("sight", event["actor"], target) for target in event["targets"]]
        self.events = []
        if self.is_living:
            reports += self.disturbances()
        if self.roles:
            reports += self.roles.reports(*reversed(self.pair()))
        if self.chance(0.06) and not self.is_quiet:  # more opponents or sights than an actor keeps
            kind, actor = self.random.choice(["engage", "sight"]), self.anyone()
            reports += [self.report(kind, actor, target) for target in [*self.actors][-450:]]
        return reports[-5000:]

    def add_last_blows(self, update: Json) -> None:
        for _ in range(self.random.choice([1, 1, 2, len(self.actors) // 8])):
            striker, victim = self.random.sample(self.pair(), 2)
            update["reports"].append(self.report("hit", striker, victim))
            gone = victim if self.chance(0.85) else striker
            ends: list[Json] = [{"health": 0}, {"dead": True}, {"suspended": True}, {"space": "cellar"}, None]
            if end := self.random.choice(ends):
                update["actors"].append({"id": gone, **end})
            else:
                update["remove"].append(gone)

    def update(self) -> Json:
        update: Json = {"actors": self.changes() if self.chance(0.7) else [], "reports": self.reports(),
                        "remove": self.some(3) if self.chance(0.15) else []}
        if self.chance(0.4):
            absent = [name for name in self.names if name not in self.actors]
            update["actors"] += map(self.values.actor, self.random.sample(absent, (len(absent) + 2) // 3))
        if self.chance(0.2):
            update["actors"] += [{"id": name, **REVIVAL} for name in self.some(1 + len(self.actors) // 4)]
        if self.chance(0.1):
            update["actors"] += self.link([{"id": name} for name in self.some(5)])
        if self.chance(0.25):
            self.add_last_blows(update)
        if self.chance(0.7):
            update["moves"] = self.moves()
        if self.chance(0.12):
            update["settings"] = self.values.settings(self.random.randint(1, 4))
        if self.chance(0.12):
            update["spaces"] = [self.values.space()]
        if self.chance(0.03):
            update["remove_spaces"] = [self.random.choice(["cellar", self.values.spaces[-1]])]
        if self.chance(0.25):
            update["scan"] = self.chance(0.3) or self.some(5)
        if self.chance(0.75):
            update["step"] = self.random.choice([0, 0.001, 1 / 60, 0.3, 1, 1, 5, self.random.uniform(0, 9)])
        return {key: value for key, value in update.items() if value != []}

    def what_if(self, subject: str) -> Json:
        parts = {"settings": self.values.settings(2), "spaces": [self.values.space()], "moves": self.moves(),
                 "actors": [*self.changes(), {"id": subject, **self.values.fields(2)},
                            self.whole_actor(self.random.choice(self.names))]}
        return {key: parts[key] for key in self.random.sample([*parts], self.random.randint(1, 3))}

    def note(self, update: Json, events: list[Json]) -> None:
        """Takes in an update that has been applied, and the events since the last."""
        for entry in update.get("actors", []):
            if "kind" in entry:
                self.actors[entry["id"]] = {"kind": entry["kind"], "position": entry["position"]}
        moves = update.get("moves", {"ids": []})
        for index, name in enumerate(moves["ids"]):
            if name in self.actors:
                self.actors[name]["position"] = moves["positions"][3 * index:3 * index + 3]
        for event in events:
            if event["type"] == "removed":
                self.actors.pop(event["actor"], None)
            if event["type"] in ("action", "removed"):
                self.targets.pop(event["actor"], None)
                if "target" in event:
                    self.targets[event["actor"]] = event["target"]
        self.events += events
