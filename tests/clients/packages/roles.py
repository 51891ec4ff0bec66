"""What every client must do about roles, behaviours and routines. Each one's test_roles.py takes these as
its own, and gives the fixture `director`."""

import contextlib
import itertools

from harness import each, eventually, pick

SETTINGS = {"fixed_roll": 99, "sight": "geometry", "day_length": 0}
BEG = {"weight": 110, "duration": 600,
       "when": [["other.kind", "==", "player"], ["other.vars.gold", ">=", 100]]}
BOLT = {"id": "bolt", "range": 20, "min_range": 3}
ROUTINE = [{"from": 8, "activity": "watch", "patrol": [(0, 0, 0), (9, 0, 0)]},
           {"from": 18, "activity": "drink", "at": (3, 0, 2), "space": "inn"},
           {"from": 22, "activity": "sleep", "asleep": True}]


class Director:
    """Works a game in a world of metres on the manual clock. A call is [name, argument...], with Python's
    names, and a tuple is a vector. Each client's subclass has:

        do(calls)     makes the calls within one frame
        heard()       plays on, and returns all events so far
        problems()    the id, or None, of each problem so far
        away()        a context in which the game hears nothing
    """

    def __init__(self, world):
        self.world = world
        self._numbers = itertools.count(1)

    def until(self, condition, what):
        def holds():
            self.heard()
            return condition()
        return eventually(holds, what)

    def say(self, *calls):
        """Returns when the daemon has a change that was made in a later frame."""
        self.do(calls)
        number = next(self._numbers)
        self.do([declare("marker", "player", space="far", luck=number)])
        self.until(lambda: self.field("marker", "luck") == number, "the game's calls arrive")

    def field(self, actor, name):
        return self.world.get(f"/actors/{actor}").json.get(name)

    def all(self, kind, **wanted):
        return [event for event in self.heard() if {"type": kind, **wanted}.items() <= event.items()]

    def hear(self, kind, **wanted):
        return eventually(lambda: self.all(kind, **wanted), f"the game hears {kind} {wanted}")[-1]

    @contextlib.contextmanager
    def missing_events(self):
        """The world is then put back from an export, which ends the game's cursor."""
        with self.away():
            yield
            saved = self.world.download("/export")
            self.world.delete().expect(204)
            self.world.post("/import", saved).expect(201)


def declare(actor, kind="npc", position=(0, 0, 0), **fields):
    return ["set_actor", actor, {"kind": kind, "position": position, **fields}]


def test_effects_threat_and_abilities(director):
    world = director.world
    director.say(declare("ogre", abilities=[BOLT], flee=0), declare("tank", "player", (0, 0, 5)),
                 declare("priest", "player", (0, 0, 8)), declare("trap", "player", space="far"))
    director.say(["threat", "tank", "ogre", 10], ["effect", "ogre", "luck", 2, -5, "tank"],
                 ["effect", "tank", "sneaking", 1, None, "trap"], ["remove", "trap"])
    world.update(step=3)
    director.hear("action", actor="ogre", action="fight", target="tank", range=20)
    director.hear("attack", actor="ogre", ability="bolt")
    director.hear("effect_ended", actor="ogre", field="luck", amount=-5, source="tank")
    director.hear("effect_ended", actor="tank", field="sneaking")

    director.say(*[["heal", "priest", "tank", 1]] * 1001, ["taunt", "tank", "ogre", 7])
    director.until(lambda: "taunt" in director.field("ogre", "state"), "it is taunted")
    state = director.field("ogre", "state")
    assert state["taunt"]["by"] == "tank" and set(state["opponents"]) == {"tank", "priest"}
    assert director.problems() == []


def test_a_routine_and_a_rejoin(director):
    world = director.world
    director.say(["set_hour", 9], ["set_behaviour", "beg", BEG], declare("ann", routine=ROUTINE),
                 declare("tam", space="lane", behaviours=["beg"]),
                 declare("rich", "player", (0, 0, 2), space="lane", vars={"gold": 250}),
                 declare("archer", space="wood", abilities=[BOLT], flee=0),
                 declare("prey", "player", (0, 0, 5), space="wood"), ["taunt", "prey", "archer", 600])
    world.update(step=5)
    director.hear("activity", actor="ann", activity="watch", point=[0, 0, 0])
    director.hear("waypoint", actor="ann", point=[9, 0, 0])
    director.hear("action", actor="tam", action="custom", behaviour="beg", target="rich")

    with director.missing_events():
        world.update(hour=19, step=5)
    director.hear("activity", actor="ann", activity="drink", point=[3, 0, 2], to_space="inn", resync=True)
    director.hear("action", actor="tam", behaviour="beg", resync=True)
    director.hear("action", actor="archer", action="fight", range=20, resync=True)
    director.say(["set_actor", "ann", {"space": "inn", "position": (3, 0, 2)}])
    assert world.read()["hour"] == 19

    # Said again from the inn, she still has her bed at home.
    with director.missing_events():
        pass
    director.until(lambda: len(director.all("activity", resync=True)) == 2, "the game has rejoined")
    director.say(["set_hour", 23])
    world.update(step=5)
    director.hear("activity", activity="sleep", point=[0, 0, 0], to_space="main")
    director.say(["set_actor", "ann", {"space": "main", "position": (0, 0, 0)}])
    world.update(step=5)
    director.hear("fell_asleep", actor="ann")
    with director.missing_events():
        pass
    director.hear("fell_asleep", actor="ann", resync=True)

    director.say(["set_hour", 9])
    world.update(step=5)
    director.hear("woke", actor="ann", reason="routine")
    assert director.problems() == []


def test_a_lost_world_gets_its_behaviours_lists_vars_and_hour_back(director):
    world = director.world
    director.say(["set_template", "poor", {"behaviours": ["nap", "beg"], "vars": {"a": 1}}],
                 declare("tam", template="poor", routine=ROUTINE, abilities=[BOLT],
                         vars={"gold": 1, "ale": 2}),
                 declare("bo", behaviours=["beg", "nap", "hum"]), ["set_hour", 7.5],
                 *[["set_behaviour", name, BEG] for name in ("beg", "nap", "hum")],
                 ["set_actor", "tam", {"vars": {"gold": 3}}], ["set_template", "poor", {"vars": {"b": 2}}])
    director.say(["set_actor", "tam", {"vars": {"keys": 4}}], ["set_actor", "tam", {"vars": {}}],
                 ["set_behaviour", "beg", {"cooldown": 9}], ["remove_behaviour", "nap"],
                 ["remove_behaviour", "hum"], ["set_behaviour", "hum", {"weight": 5}])

    def described():
        actors = [pick(actor, "id", "abilities", "routine", "behaviours", "vars") for actor in world.actors()]
        return world.read()["hour"], world.pages("/behaviours"), world.templates(), actors

    before = described()
    assert [director.field(actor, "behaviours") for actor in ("bo", "tam")] == [["beg"], ["beg"]]
    assert director.field("tam", "vars") == {"a": 1, "b": 2, "gold": 3, "ale": 2, "keys": 4}
    assert pick(world.get("/behaviours/beg").json, "cooldown", "when") == (9, BEG["when"])
    assert pick(world.get("/behaviours/hum").json, "weight", "when") == (5, [])
    world.delete().expect(204)
    director.hear("action", actor="tam", resync=True)
    director.say()
    assert described() == before and before[0] == 7.5 and director.problems() == []


def test_a_mistake_loses_nothing_else_and_is_not_said_again(director):
    world = director.world
    director.say(["set_hour", 25], ["set_behaviour", "odd", {"weight": 5, "when": [["distance", "~", 1]]}],
                 declare("a", abilities=[{**BOLT, "rnage": 1}], luck=1),
                 declare("c", behaviours=["odd"], luck=2),
                 declare("b", abilities=[BOLT], luck=4), declare("d", vars={"gold": 1}))
    director.say(["set_actor", "d", {"vars": {f"v{number}": 1 for number in range(256)}, "luck": 3}])
    world.delete().expect(204)
    director.hear("action", actor="a", resync=True)
    director.say()
    assert world.get("/behaviours").json["behaviours"] == []
    kept = [(actor["luck"], each("id", actor["abilities"]), actor["vars"]) for actor in world.actors()[:4]]
    assert kept == [(1, [], {}), (4, ["bolt"], {}), (2, [], {}), (3, [], {"gold": 1})]
    assert sorted(director.problems(), key=str) == [None, "a", "c", "d", "odd"]


def test_a_list_waits_for_a_behaviour_that_another_has_yet_to_send_again(director):
    world = director.world
    world.update(behaviours=[{"id": "beg"}])
    director.say(declare("tam", behaviours=["beg"]))
    world.update(remove=["tam"], remove_behaviours=["beg"])
    director.until(lambda: director.field("tam", "behaviours") == [], "he is back without it")
    world.update(behaviours=[{"id": "beg"}])
    director.until(lambda: director.field("tam", "behaviours") == ["beg"], "he has it again")
    assert set(director.problems()) == {"tam"}
