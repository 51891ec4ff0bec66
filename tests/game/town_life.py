"""Who keeps which routine in the town, and the players who break in on it."""

from collections.abc import Iterator
from random import Random

from days import Entry, hour_at
from inn import TAPROOM
from land import CAMP, EAST_GATE, HOUSES, NORTH_GATE, SQUARE
from npcs import Routine
from players import STROLL, SWORD, Player, Scene, Script
from scenes import assault, defy_the_watch, enter_town, lure_bandits_to_the_gate, murder_and_run, rest, steal
from terrain import Spot
from town import spot_near
from troupe import CIVILIANS, RICH

FIELDS = 70 - 25j  # beyond the east gate
STALLS = 12 + 5j, -12 + 5j, -12 - 5j, 12 - 5j
WATCH_POSTS = 24 + 3j, -3 + 24j
RING = 26 + 26j, -26 + 26j, -26 - 26j, 26 - 26j


def _drink(hour: float) -> Entry:
    return Entry(hour, "drink", (TAPROOM,), wander=4.5, space="inn")


def _sleep(hour: float, bed: complex, space: str = "main") -> Entry:
    return Entry(hour, "sleep", (bed,), asleep=True, space=space)


def _townsfolk(dice: Random) -> Iterator[tuple[Entry, ...]]:
    """Houses are solid, so they sleep on the north porch."""
    beds = [complex(house.west + along, house.north + 1.5) for house in HOUSES for along in (3, 9)]
    for number, bed in enumerate(beds[:30]):
        work = [Entry(7, "sell", (spot_near(SQUARE, 9, dice),)), Entry(7, "farm", (FIELDS,), wander=10),
                Entry(7, "sweep", (bed + 2j,), wander=6)][number % 3]
        evening = _drink(18) if number % 2 else Entry(18, "stroll", (SQUARE,), wander=14)
        yield _sleep(22, bed), work, Entry(12, "eat", (SQUARE,), wander=8), work._replace(hour=14), evening
    yield (_sleep(2, TAPROOM - 7 + 4j, "inn"), Entry(9, "buy", (SQUARE + 3,)),
           Entry(11, "serve", (TAPROOM + 6 + 3j,), space="inn"))


def _guards() -> Iterator[tuple[Entry, ...]]:
    beds = (complex(-6 + 2.5 * number, -45) for number in range(4))
    for gate, out in (EAST_GATE, 1), (NORTH_GATE, 1j):
        yield _sleep(23, next(beds)), Entry(6, "guard", (gate + out * (3 + 3j),)), _drink(20)
    for start in 0, 2:
        yield _sleep(21, next(beds)), Entry(7, "patrol", RING[start:] + RING[:start])


def residents(dice: Random) -> Iterator[tuple[str, Routine]]:
    """Each is born at its bed. The bandits have no routine."""
    for day in _townsfolk(dice):
        yield "townsfolk", Routine(day[0].points[0], day=day, behaviours=("chat",))
    for day in _guards():
        yield "guard", Routine(day[0].points[0], day=day)
    yield from (("shopkeeper", Routine(stall)) for stall in STALLS)
    yield from (("night_watch", Routine(post)) for post in WATCH_POSTS)
    for bed in -6 + 8j, 6 - 8j:
        yield "beggar", Routine(bed, day=(_sleep(23, bed), Entry(6, "loiter", (SQUARE,), wander=8)))
    yield from (("bandit", Routine(spot_near(CAMP - 18, 3, dice), -1 + 0j)) for _ in range(3))


def show_off_a_purse(player: Player) -> Script:
    yield from enter_town(player, 10)
    for gold in RICH - 1, 2 * RICH:
        player.stage.set_gold(player.body, gold)
        for beggar in player.others("beggar")[:1]:
            yield from player.go(beggar.at + 3 * beggar.facing, STROLL)
        yield from player.wait(12)


def brawl_at_the_inn(player: Player) -> Script:
    """And then runs for it."""
    yield from enter_town(player, 10)
    yield from player.go(TAPROOM, STROLL)
    yield from player.wait(10)
    player.defiant = True
    for victim in player.others(*CIVILIANS)[:1]:
        yield from player.approach(victim, SWORD)
        player.strike(victim, SWORD)
    yield from player.wait(5)
    player.defiant = False
    yield from player.go(SQUARE)
    yield from player.wait(20)


def make_a_racket(player: Player) -> Script:
    yield from enter_town(player)
    player.stage.report("noise", player.body, position=Spot(player.body.at).position(), range=25)
    yield from player.wait(60 if 6 < hour_at(player.stage.now) < 22 else 20)


TOWN_PARTS: dict[str, list[Scene]] = {
    "merchant": [show_off_a_purse, rest, steal, make_a_racket, rest],
    "brawler": [assault, brawl_at_the_inn, rest, murder_and_run, brawl_at_the_inn, defy_the_watch],
    "runner": [lure_bandits_to_the_gate, rest, make_a_racket, rest],
}
