"""What the players get up to."""

import cmath

from boxes import direction
from land import CAMP, DENS, EAST_GATE, GLADES, ROCK, SHRINE, SQUARE, TOWER
from paths import nearest_free
from players import BOW, STROLL, SWORD, Player, Scene, Script
from terrain import Spot
from town import spot_near
from troupe import CIVILIANS, GUARDS

# Nobody starts on anything in town after the first part of each round, so that it empties.
ROUND, TOWN_HOURS = 600, 270


def enter_town(player: Player, spread: float = 40) -> Script:
    if player.stage.now % ROUND > TOWN_HOURS:
        yield from rest(player)
        yield from player.wait(ROUND - player.stage.now % ROUND)
    yield from player.go(spot_near(SQUARE, spread, player.dice))


def _throw_stone(player: Player, toward: complex) -> Script:
    body = player.body
    lands = spot_near(body.at + 12 * direction(toward - body.at), 6, player.dice)
    player.stage.report("noise", body, position=Spot(lands).position(), range=20)
    yield from player.wait(player.dice.uniform(6, 14))


def rest(player: Player) -> Script:
    player.defiant = True
    yield from player.go(spot_near(SHRINE, 5, player.dice))
    yield from player.wait(player.dice.uniform(5, 20))
    player.stage.write(player.body, health=player.body.build.health)
    player.defiant = False


def stroll(player: Player) -> Script:
    yield from enter_town(player)
    yield from player.go(spot_near(SQUARE, 20, player.dice), STROLL)
    yield from player.wait(10)


def steal(player: Player) -> Script:
    """In the open, wherever it happens to be."""
    yield from enter_town(player)
    yield from player.approach(player.others(*CIVILIANS)[0], 3)
    yield from player.wait(1)
    player.stage.report("crime", player.body, crime="theft", value=player.dice.randint(5, 200))
    yield from player.wait(20)


def pick_a_pocket(player: Player) -> Script:
    yield from enter_town(player)
    player.sneak()
    yield from _throw_stone(player, player.others(*GUARDS)[0].at)
    mark = player.others(*CIVILIANS)[0]
    yield from player.go(mark.at - mark.facing)
    player.stage.report("crime", player.body, crime="pickpocket", target=mark.id)
    yield from player.go(spot_near(player.body.at, 20, player.dice))


def assault(player: Player) -> Script:
    yield from enter_town(player)
    victim = player.others(*CIVILIANS)[0]
    yield from player.approach(victim, SWORD)
    player.strike(victim, SWORD)
    yield from player.wait(25)


def murder_and_run(player: Player) -> Script:
    yield from enter_town(player)
    player.defiant = True
    yield from player.attack(player.others(*CIVILIANS)[0], SWORD, 20)
    yield from rest(player)


def defy_the_watch(player: Player) -> Script:
    yield from enter_town(player, 6)
    player.defiant = True
    player.stage.report("crime", player.body, crime="theft", value=500)
    yield from player.wait(6)
    yield from player.attack(player.others(*GUARDS)[0], SWORD, 10)
    yield from player.stand_and_fight(30, *GUARDS)
    yield from rest(player)


def _snipe(player: Player, role: str) -> Script:
    for _ in range(player.dice.randint(8, 14)):
        any(player.strike(other, BOW) for other in player.others(role))
        yield from player.wait(player.dice.uniform(3, 9))


def snipe_from_the_tower(player: Player) -> Script:
    yield from player.go(CAMP - 50 - 50j)
    yield from player.climb(TOWER, CAMP)
    yield from _snipe(player, "bandit")
    yield from player.wait(30)
    yield from player.go(CAMP - 50 - 50j)


def bait_wolves_from_the_rock(player: Player) -> Script:
    yield from player.climb(ROCK, DENS[0])
    yield from player.wait(40)
    yield from _snipe(player, "wolf")


def hunt_deer(player: Player) -> Script:
    yield from player.go(spot_near(player.dice.choice(GLADES) + 25, 10, player.dice))
    player.sneak()
    for deer in player.others("deer")[:1]:
        yield from player.approach(deer, 20)
        player.sneak(False)
        yield from player.attack(deer, BOW, 25)


def hunt_wolves(player: Player) -> Script:
    for wolf in player.others("wolf")[:1]:
        yield from player.attack(wolf, SWORD, 60)
        yield from player.stand_and_fight(20, "wolf")


def creep_into_camp(player: Player) -> Script:
    """From behind the palisade, to knife a sleeper."""
    yield from player.go(CAMP + 22 + 26j)
    player.sneak()
    yield from _throw_stone(player, CAMP + 40)
    bandits = player.others("bandit")
    for victim in ([each for each in bandits if each.asleep] or bandits)[:1]:
        yield from player.attack(victim, SWORD, 30)
    yield from player.go(CAMP + 22 + 26j)


def stone_the_camp(player: Player) -> Script:
    yield from player.go(CAMP + player.dice.uniform(-12, 12) + 23j)
    player.sneak()
    for _ in range(3):
        yield from _throw_stone(player, CAMP)


def lure_bandits_to_the_gate(player: Player) -> Script:
    yield from player.go(CAMP - 75)
    yield from player.go(CAMP - 35, STROLL)
    is_open = player.stage.now % ROUND < TOWN_HOURS
    yield from player.go(EAST_GATE - 10 if is_open else SHRINE, 4.6)
    yield from player.wait(20)


def outrun_the_camp(player: Player) -> Script:
    side = cmath.rect(1, player.dice.uniform(-2, 0))
    yield from player.go(nearest_free(CAMP + 25 * side))
    yield from player.wait(2)
    yield from player.go(CAMP + 220 * side, 5)


def storm_the_camp(player: Player) -> Script:
    yield from player.go(CAMP)
    yield from player.stand_and_fight(40, "bandit")


PARTS: dict[str, list[Scene]] = {
    "thief": [steal, pick_a_pocket, steal, stroll, pick_a_pocket],
    "brawler": [assault, murder_and_run, defy_the_watch, stroll],
    "sniper": [snipe_from_the_tower, rest, bait_wolves_from_the_rock, rest],
    "hunter": [hunt_deer, hunt_wolves, rest, hunt_deer, stroll],
    "scout": [stone_the_camp, creep_into_camp, rest, hunt_deer, rest],
    "runner": [lure_bandits_to_the_gate, rest, outrun_the_camp, rest, storm_the_camp, rest],
}
