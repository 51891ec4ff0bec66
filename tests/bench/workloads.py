"""The worlds that are measured, and the bodies that create and move their actors."""
import functools
import math
import random
import struct
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

SQUARE = 4096
TOWN_SPACING = 16384
SCAN_INTERVAL = 5
BATCH = 2500

# Moves go through this many sets of places in turn, so that each is a real move. Set 0 is where actors start.
PLACE_SETS = 4

Place = tuple[float, float, float]


@dataclass(frozen=True)
class Role:
    kind: str = "npc"
    guard: bool = False
    fight: int = 30
    faction: str = ""

    @functools.cached_property
    def json(self) -> str:
        """The members that differ from the defaults."""
        return (f'"kind":"{self.kind}"' + (',"guard":true' if self.guard else "")
                + (f',"fight":{self.fight}' if self.fight != Role.fight else "")
                + (f',"faction":"{self.faction}"' if self.faction else ""))


TOWN = [Role("player")] * 2 + [Role(guard=True)] * 10 + [Role("creature", fight=85)] * 20 + [Role()] * 168


def actor_id(index: int) -> str:
    return f"a{index}"


def coordinates(place: Place) -> str:
    """As a game prints its floats."""
    return "%.7g,%.7g,%.7g" % place


@dataclass
class Workload:
    roles: list[Role]
    per_square: int
    setup: dict[str, Any] = field(default_factory=dict)  # an update to send before the actors

    @property
    def count(self) -> int:
        return len(self.roles)

    @functools.cached_property
    def npc_count(self) -> int:
        return sum(role.kind != "player" for role in self.roles)

    def places(self, place_set: int) -> Iterator[Place]:
        draw = random.Random(place_set).random
        squares = self.count // self.per_square
        columns = math.ceil(math.sqrt(squares))
        for square in range(squares):
            x, y = square % columns * TOWN_SPACING, square // columns * TOWN_SPACING
            for _ in range(self.per_square):
                yield x + draw() * SQUARE, y + draw() * SQUARE, 0.0

    def batches(self, place_set: int, size: int) -> Iterator[list[tuple[int, Place]]]:
        places = self.places(place_set)
        for first in range(0, self.count, size):
            yield list(zip(range(first, first + size), places))

    def move_batches(self, size: int = BATCH) -> Iterator[list[tuple[int, Place]]]:
        """Every actor through every set of places, ending where it started."""
        for place_set in range(1, PLACE_SETS + 1):
            yield from self.batches(place_set % PLACE_SETS, size)

    @functools.cached_property
    def creations(self) -> list[bytes]:
        return [actors_body([f'{{"id":"{actor_id(i)}",{self.roles[i].json},"position":[{coordinates(at)}]}}'
                             for i, at in batch]) for batch in self.batches(0, BATCH)]

    def object_moves(self) -> list[bytes]:
        return [actors_body([f'{{"id":"{actor_id(i)}","position":[{coordinates(at)}]}}' for i, at in batch])
                for batch in self.move_batches()]

    def json_moves(self) -> list[bytes]:
        return [('{"moves":{"ids":[%s],"positions":[%s]}}' % (
            ",".join(f'"{actor_id(i)}"' for i, _ in batch), ",".join(coordinates(at) for _, at in batch)
        )).encode() for batch in self.move_batches()]

    @functools.cached_property
    def binary_moves(self) -> list[bytes]:
        """In batches of a tenth of the world at most, so that a small one can be moved evenly too."""
        return [packed_moves([(actor_id(i), at) for i, at in batch])
                for batch in self.move_batches(min(BATCH, self.count // 10))]

    @property
    def binary_batches_per_set(self) -> int:
        return len(self.binary_moves) // PLACE_SETS


def packed_moves(moves: list[tuple[str, Place]], facings: list[Place] | None = None) -> bytes:
    """The ids must be ASCII."""
    pack = struct.Struct("<3f").pack
    records = [bytes([len(name)]) + name.encode() + pack(*at) for name, at in moves]
    if facings:
        records = [record + pack(*facing) for record, facing in zip(records, facings)]
    return b"NPCM" + struct.pack("<BBHI", 1, bool(facings), 0, len(moves)) + b"".join(records)


def actors_body(entries: list[str]) -> bytes:
    return ('{"actors":[%s]}' % ",".join(entries)).encode()


@functools.cache
def towns(actors: int) -> Workload:
    return Workload(TOWN * (actors // len(TOWN)), len(TOWN))


def crowd(actors: int) -> Workload:
    """The people of many towns in one square, among boxes that are taller than they are."""
    uniform = random.Random("boxes").uniform
    corners = [(uniform(0, SQUARE), uniform(0, SQUARE)) for _ in range(actors // 20)]
    boxes = [{"min": [x, y, 0], "max": [x + uniform(16, 128), y + uniform(16, 128), 256]} for x, y in corners]
    return Workload(towns(actors).roles, actors, {"spaces": [{"id": "main", "boxes": boxes}]})


def battle(actors: int) -> Workload:
    return Workload([Role(faction="red"), Role(faction="blue")] * (actors // 2), actors,
                    {"settings": {"enemies": [["red", "blue"], ["blue", "red"]]}})
