"""What the measures have in common."""

from typing import NamedTuple

from bodies import Body
from link import Json
from playback import Path
from terrain import Spot


class Decision(NamedTuple):
    action: str = "none"
    target: str = ""

    def __str__(self) -> str:
        return f"{self.action} {self.target}".strip()


IDLE = Decision()
CASUAL = "none", "look_at", "greet"  # the actions in which it goes on with its routine


class Verdict(NamedTuple):
    title: str
    figure: str
    target: str
    is_met: bool
    episodes: list[str]


class Measure:
    """In each tick it is shown the update, then each event, then the end of the tick."""

    def __init__(self, bodies: dict[str, Body], decisions: dict[str, Decision]) -> None:
        self.bodies, self.decisions = bodies, decisions
        self.episodes: list[str] = []

    def written(self, now: float, entry: Json) -> None:
        """The game changed an actor's fields."""

    def reported(self, now: float, report: Json) -> None:
        """The game sent a report."""

    def decided(self, now: float, event: Json, old: Decision, new: Decision) -> None:
        """An NPC changed its action or its target."""

    def emitted(self, now: float, event: Json) -> None:
        """npcd sent an event of any type."""

    def rerouted(self, time: float, body: Body, path: Path) -> None:
        """npcd gave an NPC a path. The body still has the one before."""

    def walked(self, time: float, body: Body, trail: list[Spot]) -> None:
        """An NPC that npcd moves has gone along these points, or been put on this one."""

    def shown(self, now: float, actor: Json) -> None:
        """Between ticks, the game read an actor's position and facing from npcd."""

    def ticked(self, now: float) -> None:
        """The tick that began at `now` is over."""

    def verdict(self) -> Verdict:
        """On the time since the last verdict."""
        raise NotImplementedError

    def offend(self, time: float, npc: str, what: str) -> None:
        self.episodes.append(f"{time:.1f} {npc} {what}")

    def take_episodes(self) -> list[str]:
        episodes, self.episodes = self.episodes, []
        return episodes

    def counted(self, title: str, most: int, remark: str = "") -> Verdict:
        episodes = self.take_episodes()
        return Verdict(title, f"{len(episodes)}{remark}", f"at most {most}" if most else "0",
                       len(episodes) <= most, episodes)

    def sampled(self, title: str, samples: int, remark: str = "") -> Verdict:
        """With a target of 0, which is missed too if there was nothing to measure."""
        verdict = self.counted(title, 0, f" of {samples}{remark}")
        return verdict._replace(is_met=verdict.is_met and samples > 0)
