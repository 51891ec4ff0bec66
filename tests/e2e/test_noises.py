"""The latest noises are listed, for whoever draws the world."""

from harness import each, player


def noise(east, **keys):
    return {"type": "noise", "position": [east, 0, 0], "range": 500, **keys}


def noises(world, **query):
    return world.get("/noises", **query).expect(200)["noises"]


def test_they_are_listed_oldest_first_now_and_as_they_were(world):
    world.put("/recording").expect(201)
    world.update(actors=[player("hero", space="cave"), player("ann")], step=2)
    assert noises(world) == []
    world.update(reports=[noise(1, actor="hero")], step=1)
    world.update(reports=[noise(2)])
    first = {"time": 2, "space": "cave", "position": [1, 0, 0], "range": 500, "actor": "hero"}
    assert noises(world) == [first, {"time": 3, "space": "main", "position": [2, 0, 0], "range": 500}]
    assert noises(world, at=2.5) == [first]


def test_only_the_last_32_are_kept(world):
    world.update(actors=[player("hero")], reports=[noise(east) for east in range(75)])
    assert each("position", noises(world)) == [[east, 0, 0] for east in range(43, 75)]
