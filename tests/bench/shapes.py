"""Worlds of awkward shapes, at any size. Each is the towns with one thing pushed to an extreme."""
import random
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import workloads
from workloads import PLACE_SETS, TOWN, Place, actor_id

PLAYERS = 20
EDGE = 1e9
LOOP = 60  # within the 64 links that are followed

Json = dict[str, Any]


@dataclass
class Shape:
    actors: list[Json]  # without their positions
    places: list[list[Place]]  # where they start, and then where each round moves them
    setup: Json = field(default_factory=dict)  # an update to send before the actors
    upset: Json = field(default_factory=dict)  # and one to send after them
    least_fighting: int = 0  # the NPCs that must end up fighting, or the shape is not what it claims

    def everyone(self, fields: Callable[[int], Json]) -> "Shape":
        for i, actor in enumerate(self.actors):
            actor.update(fields(i))
        return self

    def indexes(self, kind: str) -> list[int]:
        return [i for i, actor in enumerate(self.actors) if actor["kind"] == kind]


def populate(workload: workloads.Workload, most_players: int = PLAYERS) -> Shape:
    shape = Shape([{"id": actor_id(i), "kind": role.kind, "guard": role.guard, "fight": role.fight}
                   for i, role in enumerate(workload.roles)],
                  [list(workload.places(place_set)) for place_set in range(PLACE_SETS)])
    for i in shape.indexes("player")[most_players:]:
        shape.actors[i]["kind"] = "npc"
    return shape


def towns(count: int) -> Shape:
    return populate(workloads.towns(count), most_players=count)


def spread(count: int) -> Shape:
    return populate(workloads.towns(count))


def linked(count: int, before: Callable[[int], int], after: Callable[[int], int]) -> Shape:
    """Everyone has one leader and is then given another. There is no actor outside 0 to count - 1."""
    shape = spread(count).everyone(lambda i: {"leader": actor_id(before(i))})
    shape.upset = {"actors": [{"id": actor_id(i), "leader": actor_id(after(i))} for i in range(count)]}
    return shape


def chain(count: int) -> Shape:
    return linked(count, lambda i: i - 1, lambda i: i + 1)


def loop(count: int) -> Shape:
    return linked(count, lambda i: (i + 1) % count, lambda i: (i - 1) % count)


def loops(count: int) -> Shape:
    return linked(count, lambda i: i - i % LOOP + (i + 1) % LOOP, lambda i: i - i % LOOP + (i - 1) % LOOP)


def star(count: int) -> Shape:
    return linked(count, lambda i: 0 if i else -1, lambda i: 1 if i != 1 else -1)


def party(count: int) -> Shape:
    shape = spread(count).everyone(lambda _: {"party": "old"})
    shape.upset = {"actors": [{"id": actor_id(i), "party": "new"} for i in range(count)]}
    return shape


def hit(actor: int, target: int) -> Json:
    return {"type": "hit", "actor": actor_id(actor), "target": actor_id(target), "damage": 1}


def party_fight(count: int) -> Shape:
    shape = spread(count)
    creatures = shape.indexes("creature")
    shape.everyone(lambda i: {} if shape.actors[i]["kind"] == "creature" else {"party": "all"})
    shape.upset = {"reports": [hit(i, i + len(TOWN) // 2) for i in creatures]}
    shape.least_fighting = count // 2
    return shape


def point(count: int) -> Shape:
    shape = spread(count)
    shape.places = [[(100.0 * place_set, 0.0, 0.0)] * count for place_set in range(PLACE_SETS)]
    return shape


def point_war(count: int) -> Shape:
    shape = point(count).everyone(lambda i: {"faction": ("red", "blue")[i % 2]})
    shape.setup = {"settings": {"enemies": [["red", "blue"], ["blue", "red"]]}}
    shape.least_fighting = count // 2
    return shape


def far(count: int) -> Shape:
    shape = spread(count)
    shape.places = [[(EDGE - x, y - EDGE, EDGE - 1000) for x, y, _ in places] for places in shape.places]
    return shape


def scan_range(count: int) -> Shape:
    shape = spread(count)
    shape.setup = {"settings": {"scan_range": EDGE}}
    return shape


def boxed(count: int, heights: Callable[[int], tuple[float, float]]) -> Shape:
    shape = spread(count)
    boxes = [{"min": [i - EDGE, i - EDGE, heights(i)[0]], "max": [EDGE - i, EDGE - i, heights(i)[1]]}
             for i in range(count // 20)]
    shape.setup = {"spaces": [{"id": "main", "boxes": boxes}]}
    return shape


def solid(count: int) -> Shape:
    return boxed(count, lambda i: (i - EDGE, EDGE - i))


def floors(count: int) -> Shape:
    return boxed(count, lambda i: (1000 + i, EDGE) if i % 2 else (-EDGE, -1000 - i))


def blind(count: int) -> Shape:
    shape = solid(count)
    shape.setup["settings"] = {"scan_range": EDGE, "look_range": EDGE}
    return shape


def crowd(count: int) -> Shape:
    return populate(workloads.Workload(workloads.towns(count).roles, count))


def hits(count: int) -> Shape:
    shape = crowd(count)
    draw = random.Random("hits")
    shape.upset = {"reports": [hit(*draw.sample(range(count), 2)) for _ in range(count // 2)]}
    shape.least_fighting = count // 10
    return shape


SHAPES: dict[str, tuple[Callable[[int], Shape], str]] = {
    "chain": (chain, "one chain of leaders, which an update then reverses"),
    "loop": (loop, "one loop of leaders, likewise"),
    "loops": (loops, f"loops of {LOOP} leaders, likewise"),
    "star": (star, "one leader for all, and then another"),
    "party": (party, "one party for all, and then another"),
    "party-fight": (party_fight, "one party for all but the creatures, each of which hits a member"),
    "point": (point, "all on one point"),
    "point-war": (point_war, "all on one point, in two enemy factions"),
    "far": (far, "coordinates near 1e9 on every axis"),
    "range": (scan_range, "a scan_range of 1e9"),
    "solid": (solid, "a world-sized box for every 20 actors, around them all"),
    "floors": (floors, "as many world-wide boxes, above and below them all"),
    "blind": (blind, "solid, with a scan_range and a look_range of 1e9"),
    "crowd": (crowd, "all in one square"),
    "hits": (hits, "all in one square, and one update with a hit for every two actors"),
}
