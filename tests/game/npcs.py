"""What the game does for an NPC whoever moves it: its birth, its blows, its wounds and its death."""

from dataclasses import dataclass
from random import Random

from bodies import Body
from link import Json
from stage import Stage

CORPSE_LASTS = 90
WOUNDS_LAST = 90
STAYS_AWAKE = 30


@dataclass(frozen=True)
class Routine:
    """What an NPC does under `none`: it follows, walks a beat, roams, or else keeps its post."""
    home: complex
    facing: complex = 1j
    roams: float = 0
    beat: tuple[complex, ...] = ()
    sleeps: bool = False
    leader: str = ""
    altitude: float = 0


class Npc:
    def __init__(self, stage: Stage, name: str, role: str, routine: Routine, dice: Random) -> None:
        self.stage, self.name, self.role, self.routine, self.dice = stage, name, role, routine, dice
        self._be_born()

    def _fields(self) -> Json:
        """Those that it is created with, beside its template's."""
        return {"leader": self.routine.leader}

    def _birthplace(self) -> complex:
        return self.routine.home

    def _be_born(self) -> None:
        routine = self.routine
        self.body = Body(self.name, self.role, self._birthplace(), routine.facing, routine.altitude,
                         asleep=routine.sleeps)
        self.stage.add(self.body, **self._fields())
        self.action, self.target = "none", ""
        self.rests_until = self.stage.now + self.dice.uniform(0, 20)

    def _take_up(self, event: Json) -> None:
        """Its action has changed."""

    def _live(self) -> None:
        """One tick of life."""

    def _heal(self) -> None:
        stage, body = self.stage, self.body
        if body.health < body.build.health and stage.now > stage.last_struck[self.name] + WOUNDS_LAST:
            stage.write(body, health=body.build.health)

    def obey(self, event: Json) -> None:
        stage, body = self.stage, self.body
        if body.health <= 0:
            return
        match event["type"]:
            case "action":
                self.action, self.target = event["action"], event.get("target", "")
                self._take_up(event)
            case "attack":
                stage.strike(body, stage.bodies[event["target"]])
            case "arrived":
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
        elif stage.now > stage.last_struck[self.name] + CORPSE_LASTS:
            stage.remove(self.body)
