"""The worlds that the tests move: two owners' of one name, one of them shared and in mid-fight."""

from cluster import name_on
from commands import move
from harness import npc, player

NAME = name_on(0)
SHARED, PRIVATE = f"alice:{NAME}", f"default:{NAME}"


class Towns:
    """They start on node0."""

    def __init__(self, cluster):
        self.cluster = cluster
        alice, bob = cluster.enrol("alice"), cluster.enrol("bob")
        owned = cluster.router.create_world(NAME, alice)
        owned.put("/members/bob", {"role": "writer"}).expect(201)
        owned.update(actors=[npc("wolf", fight=100), player("hero", (0, 100, 0), authority="bob")], step=6)
        self.worlds = [cluster.router.world(SHARED, bob), cluster.router.create_world(NAME)]
        self.writes = 0
        self.write()

    def _contents(self):
        return [(sorted(world.download("/export").splitlines()), world.members()) for world in self.worlds]

    def write(self):
        """Makes every other copy out of date, if the worlds take writes. Returns whether they did."""
        self.writes += 1
        replies = [world.try_update(actors=[player(f"p{self.writes}", (9e4, 0, 0))]) for world in self.worlds]
        if replies[0].status != 200:
            for reply in replies:
                reply.refused("world_held")
            return False
        replies[1].expect(200)
        self.contents = self._contents()
        return True

    def move(self, index, *arguments, **options):
        return move(self.cluster, NAME, f"node{index}", *arguments, **options)

    def assert_served_by(self, index):
        assert self.cluster.router.node_of(NAME) == f"node{index}"
        assert self._contents() == self.contents
        assert self.write()

    def assert_only_on(self, index):
        """And that no mark of a move is left."""
        self.assert_served_by(index)
        assert self.cluster.holders(SHARED) == self.cluster.holders(PRIVATE) == [index]
        for node in self.cluster.nodes:
            if node.process:
                assert node.admin.api.get("/v1/holds").json["holds"] in ([], [{"name": NAME}])
