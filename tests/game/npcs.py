"""What the game does for an NPC whoever moves it: its birth, its blows, its wounds and its death."""

from dataclasses import dataclass
from random import Random

from bodies import Body
from days import Entry, read_day
from link import Json
from measure import CASUAL
from stage import Stage
from troupe import HEAVY_BLOWS, MENDS, ROLES

CORPSE_LASTS = 90
WOUNDS_LAST = 90
STAYS_AWAKE = 30


@dataclass(frozen=True)
class Routine:
    """What an NPC does under `none`: it follows, walks a beat, roams, or else keeps its post.

    One with a `day`, or whose template has a routine, leaves all that to npcd.
    """
    home: complex
    facing: complex = 1j
    roams: float = 0
    beat: tuple[complex, ...] = ()
    sleeps: bool = False
    leader: str = ""
    altitude: float = 0
    day: tuple[Entry, ...] = ()
    behaviours: tuple[str, ...] = ()
    reborn_every: float = 0  # if it comes back by the clock, with all the others


class Npc:
    def __init__(self, stage: Stage, name: str, role: str, routine: Routine, dice: Random) -> None:
        self.stage, self.name, self.role, self.routine, self.dice = stage, name, role, routine, dice
        self._be_born()

    def _fields(self) -> Json:
        """Those that it is created with, beside its template's."""
        lists = {"routine": [entry.for_npcd() for entry in self.routine.day],
                 "behaviours": self.routine.behaviours}
        return {"leader": self.routine.leader, **{key: items for key, items in lists.items() if items}}

    def _birthplace(self) -> complex:
        return self.routine.home

    def _be_born(self) -> None:
        routine, at = self.routine, self._birthplace()
        self.body = Body(self.name, self.role, at, routine.facing, routine.altitude, asleep=routine.sleeps,
                         day=routine.day or read_day(ROLES[self.role].get("routine", []), at))
        self.stage.add(self.body, **self._fields())
        self.action, self.target = "none", ""
        self.rests_until = self.stage.now + self.dice.uniform(0, 20)

    def _take_up(self, event: Json) -> None:
        """Its action has changed."""

    def _head_for(self, point: complex) -> None:
        """Its routine has a new point for it."""

    def _live(self) -> None:
        """One tick of life."""

    def _heal(self) -> None:
        stage, body = self.stage, self.body
        if body.health < body.build.health and stage.now > stage.last_struck[self.name] + WOUNDS_LAST:
            stage.write(body, health=body.build.health)

    def _use(self, ability: str, target: Body) -> None:
        stage, body = self.stage, self.body
        if ability:
            stage.note(body, f"ability {ability}")
        if ability in ("mend", "mend_self"):
            stage.heal(target, MENDS)
        elif ability == "enrage":
            stage.afflict(body, body, "run_speed", 10, 1)
        else:
            stage.strike(body, target, HEAVY_BLOWS.get(ability, 1))

    def obey(self, event: Json) -> None:
        stage, body = self.stage, self.body
        if body.health <= 0:
            return
        match event["type"]:
            case "action":
                self.action, self.target = event["action"], event.get("target", "")
                body.target = self.target
                if self.action not in (*CASUAL, "custom"):
                    body.activity = ""
                self._take_up(event)
            case "attack":
                self._use(event.get("ability", ""), stage.bodies[event["target"]])
            case "effect_ended":
                body.effects.remove((event["field"], event.get("amount", 0)))
            case "activity" | "waypoint":
                body.activity = event.get("activity", body.activity)
                self._head_for(complex(*event["point"][:2]))
            case "entered":
                body.space = event["space"]
            case "fell_asleep" | "woke" if body.day:
                body.asleep = event["type"] == "fell_asleep"
            case "arrived" if event.get("target"):
                stage.arrested.add(event["target"])
            case "woke":
                stage.write(body, asleep=False)
                self.rests_until = stage.now + STAYS_AWAKE
            case "reset":
                stage.write(body, health=body.build.health)
            case "crime":
                culprit = stage.bodies[event["target"]]
                stage.write(culprit, bounty=culprit.bounty + event["bounty"])

    def tick(self) -> None:
        stage = self.stage
        if self.body.health > 0:
            self._live()
        elif self.name not in stage.bodies:
            self._be_born()
        elif (stage.now % self.routine.reborn_every == 0 if self.routine.reborn_every
              else stage.now > stage.last_struck[self.name] + CORPSE_LASTS):
            stage.remove(self.body)
