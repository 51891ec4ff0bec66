"""Who lives where: 97 NPCs from the starter cast."""

import cmath
from collections import Counter
from collections.abc import Iterable, Iterator
from random import Random

from land import CAMP, DENS, EAST_GATE, GLADES, HOUSES, NORTH_GATE, SHRINE, SQUARE, TENTS
from npcs import Npc, Routine
from stage import Stage
from town import spot_near


def town_routines(dice: Random) -> Iterator[tuple[str, Routine]]:
    def roaming(centre: complex, spread: float, roams: float) -> Routine:
        return Routine(spot_near(centre, spread, dice), cmath.rect(1, dice.uniform(0, cmath.tau)), roams)

    for house in HOUSES:
        door = complex(house.west + 6, house.south - 2)
        yield from (("townsfolk", roaming(door, 1.5, roams)) for roams in (0, 6))
    yield from (("townsfolk", roaming(SQUARE, 10, 10)) for _ in range(16))

    for gate, out in (EAST_GATE, 1 + 0j), (NORTH_GATE, 1j):
        yield from (("guard", Routine(gate + out * (3 + side), out)) for side in (3j, -3j))
    yield from (("guard", Routine(SQUARE + 8 * side, -side)) for side in (1 + 0j, -1 + 0j))
    ring = (26 + 26j, -26 + 26j, -26 - 26j, 26 - 26j)
    yield from (("guard", Routine(ring[start], beat=ring[start:] + ring[:start])) for start in range(4))

    yield from (("bandit", Routine(complex(tent.west - 1, tent.south), sleeps=True)) for tent in TENTS)
    yield from (("bandit", Routine(CAMP + 19 * out, out)) for out in (-1 + 0j, -1j))
    yield from (("bandit", roaming(CAMP, 12, 5)) for _ in range(8))

    yield from (("wolf", roaming(den, 5, 14)) for den in DENS for _ in range(4))
    yield from (("deer", roaming(glade, 10, 14)) for glade in GLADES for _ in range(4))
    yield "companion", Routine(SHRINE + 2, leader="hunter")


def populate(stage: Stage, routines: Iterable[tuple[str, Routine]], sort: type[Npc],
             seed: int) -> dict[str, Npc]:
    npcs = {}
    numbers: Counter[str] = Counter()
    for role, routine in routines:
        numbers[role] += 1
        name = f"{role}-{numbers[role]}"
        npcs[name] = sort(stage, name, role, routine, Random(f"{seed} {name}"))
    return npcs
