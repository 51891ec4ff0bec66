"""An update that leaves each kind of memory of roles, behaviours and routines, in the space "heath"."""

from harness import npc, player
from metres import effect, report


def cast_roles(world, scale=1):
    """`scale` is the world's units to a metre."""
    def at(x, y):
        return {"position": (scale * x, scale * y, 0), "space": "heath"}

    beat = [list(at(300, y)["position"]) for y in (0, 9)]
    world.update(
        settings={"day_length": 240, "max_attackers": 1}, hour=5.2,
        behaviours=[{"id": "beg", "weight": 110, "duration": 14, "cooldown": 15,
                     "when": [["other.vars.gold", ">=", 100], ["other.kind", "==", "player"],
                              ["self.guard", "==", False]]}, {"id": "spare"}],
        templates=[{"id": "folk", "kind": "npc", "vars": {"age": 30}, "routine": [
            {"from": 22, "activity": "sleep", "asleep": True},
            {"from": 7, "activity": "graze", "wander": 4 * scale}]}],
        actors=[npc("ogre", **at(0, 0), fight=100, party="ogres", health=30,
                    abilities=[{"id": "stamp", "range": 3 * scale, "cooldown": 9},
                               {"id": "club", "range": 2 * scale}]),
                npc("whelp", **at(0.5, 0), fight=100, party="ogres"),
                npc("crone", **at(0, -5), party="ogres",
                    abilities=[{"id": "mend", "on": "ally", "range": 9 * scale, "below": 0.5,
                                "cooldown": 7}]),
                player("knight", **at(0, 1)), player("priest", **at(0, -9)),
                npc("tam", **at(100, 0), behaviours=["beg", "spare"]),
                player("lord", **at(100, 3), vars={"gold": 250}),
                npc("shepherd", **at(200, 0), template="folk"),
                npc("lad", **at(210, 0), template="folk", moved_by="npcd"),
                npc("watchman", **at(300, 0), moved_by="npcd",
                    routine=[{"from": 0, "activity": "watch", "patrol": beat}])], step=5)
    world.update(remove_behaviours=["spare"], step=0.1,
                 reports=[report("taunt", "knight", "ogre", duration=12),
                          report("heal", "priest", "knight", amount=40),
                          effect("whelp", "calm", 0.05, amount=1), effect("crone", "invisible", 11),
                          effect("ogre", "luck", 13, amount=-2.5, actor="priest")])
