"""Whether NPCs act on what they could perceive, at once, and on nothing else."""

import cmath
import math
from collections.abc import Iterator

from bodies import TICK, Body
from land import TOWN
from link import Json
from measure import IDLE, Decision, Measure, Verdict
from senses import TRACKING_RANGE, VIEW_RANGE, could_hear, could_see, has_line
from troupe import CIVILIANS, GUARDS, RAIDED

AT_ODDS = {"fight", "flee", "uphold_law"}


class UnansweredBlows(Measure):
    def __init__(self, bodies: dict[str, Body], decisions: dict[str, Decision]) -> None:
        super().__init__(bodies, decisions)
        self.waiting: list[tuple[float, str, str]] = []
        self.blows = 0

    def reported(self, now: float, report: Json) -> None:
        if report["type"] == "hit" and self.bodies[report["actor"]].role == "player":
            self.waiting.append((now, report["actor"], report["target"]))
            self.blows += 1

    def emitted(self, now: float, event: Json) -> None:
        if event["type"] == "reset":
            self.waiting = [blow for blow in self.waiting if blow[2] != event["actor"]]

    def ticked(self, now: float) -> None:
        for blow in list(self.waiting):
            time, player, npc = blow
            decision = self.decisions.get(npc, IDLE)
            is_out = self.bodies[npc].health <= 0 or self.bodies[npc].is_under("incapacitated")
            if is_out or decision.action in AT_ODDS or decision == ("search", player):
                self.waiting.remove(blow)
            elif now + TICK - time > 0.99:
                self.offend(time, npc, f"was struck by {player}, and kept to {decision}")
                self.waiting.remove(blow)

    def verdict(self) -> Verdict:
        blows, self.blows = self.blows, 0
        return self.counted("A player's blow with no answer within 1 s", 0, f" of {blows}")


class BlindAttacks(Measure):
    def __init__(self, bodies: dict[str, Body], decisions: dict[str, Decision]) -> None:
        super().__init__(bodies, decisions)
        self.woken: dict[str, float] = {}  # the game clears `asleep` only in the next tick
        self.provoked: set[tuple[str, str]] = set()  # who by whom, in the fight that is going on
        self.attacks = 0

    def reported(self, now: float, report: Json) -> None:
        if report["type"] in ("taunt", "threat"):
            self.provoked.add((report["target"], report["actor"]))
        elif report["type"] == "heal":
            self.provoked.update((npc, report["actor"]) for npc, decision in self.decisions.items()
                                 if decision.action in (*AT_ODDS, "search"))

    def emitted(self, now: float, event: Json) -> None:
        if event["type"] == "woke":
            self.woken[event["actor"]] = now

    def decided(self, now: float, event: Json, old: Decision, new: Decision) -> None:
        if new.action == "return" or event["reason"] == "dead":
            self.provoked = {pair for pair in self.provoked if pair[0] != event["actor"]}
        if new.action != "fight":
            return
        self.attacks += 1
        npc, target = (self.bodies[name].as_at(event["time"]) for name in (event["actor"], new.target))
        is_known = old.action in AT_ODDS and old.target == new.target or (npc.id, target.id) in self.provoked
        is_tracked = is_known and npc.span(target) <= TRACKING_RANGE and has_line(npc, target)
        is_asleep = npc.asleep and self.woken.get(npc.id) != now
        if is_asleep or not (is_tracked or could_see(npc, target) or could_hear(npc, target)):
            angle = abs(math.degrees(cmath.phase((target.at - npc.at) / npc.facing)))
            self.offend(event["time"], npc.id,
                        f"went from {old} to {new} ({event['reason']}), "
                        f"who was {npc.span(target):.1f} m away, {angle:.0f} degrees off its facing"
                        + ("" if has_line(npc, target) else ", behind a wall") + (", asleep" * is_asleep))

    def verdict(self) -> Verdict:
        attacks, self.attacks = self.attacks, 0
        return self.counted("An attack on someone neither seen nor heard", 0, f" of {attacks}")


class ReactionTime(Measure):
    LIMIT = 0.6
    AT_EASE = {"none", "look_at", "greet", "investigate"}
    HOSTILE = "bandit", "wolf", *RAIDED
    WANTED_BY_ALL = 1000
    FLIGHT_RANGE = 32  # by the rules, what is feared is no reason to run until it is this near

    def __init__(self, bodies: dict[str, Body], decisions: dict[str, Decision]) -> None:
        super().__init__(bodies, decisions)
        self.in_view: dict[tuple[str, str], float] = {}
        self.truces: dict[str, float] = {}
        self.given_up: dict[tuple[str, str], tuple[float, complex]] = {}
        self.told: dict[str, set[str]] = {}  # who knows of each player's crimes
        self.cowed: dict[str, float] = {}  # the health at which each last ran for its life
        self.reactions: dict[str, float] = {}
        self.samples: list[float] = []
        self.players = [body for body in bodies.values() if body.role == "player"]

    def reported(self, now: float, report: Json) -> None:
        if report["type"] == "truce":
            self.truces[report["actor"]] = now + report["duration"]
            self.told.pop(report["actor"], None)

    def decided(self, now: float, event: Json, old: Decision, new: Decision) -> None:
        if new.action in AT_ODDS and old.action in self.AT_EASE:
            self.reactions.setdefault(event["actor"], event["time"])
        if event["reason"] == "afraid":
            self.cowed[event["actor"]] = self.bodies[event["actor"]].health

    def emitted(self, now: float, event: Json) -> None:
        if event["type"] == "reset" and event["reason"] == "gave_up" and event.get("target") in self.bodies:
            self.given_up[event["actor"], event["target"]] = now, self.bodies[event["target"]].at
        elif event["type"] == "crime":
            self.told.setdefault(event["target"], set()).update(event["witnesses"], [event["actor"]])
        elif event["type"] == "removed":  # the next of that name knows nothing
            for knowing in self.told.values():
                knowing.discard(event["actor"])

    def _has_given_up(self, now: float, npc: Body, player: Body) -> bool:
        if (npc.id, player.id) not in self.given_up:
            return False
        time, at = self.given_up[npc.id, player.id]
        return now - time <= 5 or abs(player.at - at) <= 3

    def _should_react(self, npc: Body, player: Body) -> bool:
        if npc.role in GUARDS:
            return (player.resisting_arrest or player.bounty >= self.WANTED_BY_ALL
                    or npc.id in self.told.get(player.id, ()))
        if npc.is_under("calm"):
            return False
        if npc.role in self.HOSTILE and npc.health > self.cowed.get(npc.id, 0):
            return True
        return npc.role in (*self.HOSTILE, "deer") and npc.span(player) < self.FLIGHT_RANGE

    def _pairs_in_view(self, now: float) -> Iterator[tuple[str, str]]:
        for player in self.players:
            if player.health <= 0 or player.sneaking or now <= self.truces.get(player.id, -1):
                continue
            at = player.at
            for npc in [body for body in self.bodies.values() if abs(body.at - at) <= VIEW_RANGE]:
                if not self._should_react(npc, player) or not npc.can_act:
                    continue
                if ((self.decisions.get(npc.id, IDLE).action in self.AT_EASE or npc.id in self.reactions)
                        and not self._has_given_up(now, npc, player) and could_see(npc, player)):
                    yield npc.id, player.id

    def _sample(self, pair: tuple[str, str], since: float, until: float, outcome: str) -> None:
        self.samples.append(round(until - since, 3))
        if self.samples[-1] > self.LIMIT:
            self.offend(since, pair[0], f"had {pair[1]} in view for {until - since:.1f} s, and {outcome}")

    def ticked(self, now: float) -> None:
        before, self.in_view = self.in_view, {}
        for pair in self._pairs_in_view(now):
            since = before.pop(pair, now)
            if pair[0] in self.reactions:
                self._sample(pair, since, self.reactions[pair[0]], "then reacted")
            else:
                self.in_view[pair] = since
        for pair, since in before.items():
            if round(now - since, 3) > self.LIMIT:
                self._sample(pair, since, now, "did not react")
        self.reactions.clear()

    def verdict(self) -> Verdict:
        samples, self.samples = sorted(self.samples), []
        figure = samples[math.ceil(0.95 * len(samples)) - 1] if samples else math.inf
        return Verdict("From plain view to the reaction, 95th percentile",
                       f"{figure:.2f} s of {len(samples)}", f"at most {self.LIMIT} s", figure <= self.LIMIT,
                       self.take_episodes())


class IdleChatter(Measure):
    SETTLING = 60
    LIMITS = TOWN.grown(5)  # with the guards outside the gates
    SURROUNDINGS = LIMITS.grown(VIEW_RANGE)

    def __init__(self, bodies: dict[str, Body], decisions: dict[str, Decision]) -> None:
        super().__init__(bodies, decisions)
        self.players = [body for body in bodies.values() if body.role == "player"]
        self.last_visit = 0.0
        self.quiet = 0.0

    def _is_in_town(self, body: Body) -> bool:
        return (self.LIMITS if body.role in CIVILIANS + GUARDS else TOWN).holds(body.at)

    def emitted(self, now: float, event: Json) -> None:
        body = self.bodies.get(event["actor"])
        if body and self._is_in_town(body) and now - self.last_visit > self.SETTLING:
            what = " ".join(event[key] for key in ("type", "action", "target") if key in event)
            self.offend(event["time"], body.id, f"sent {what}")

    def ticked(self, now: float) -> None:
        if any(self.SURROUNDINGS.holds(player.at) for player in self.players):
            self.last_visit = now
        elif now - self.last_visit > self.SETTLING:
            self.quiet += TICK

    def verdict(self) -> Verdict:
        minutes, self.quiet, episodes = self.quiet / 60, 0, self.take_episodes()
        return Verdict("Events from the town with no player near", f"{len(episodes)} in {minutes:.1f} min",
                       "at most 1 a minute", minutes > 0 and len(episodes) <= minutes, episodes)
