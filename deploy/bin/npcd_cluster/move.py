"""Moving all the worlds of one name to a node.

Which copy counts is recorded on the nodes, since a map may be out of date. It is the one that is not held or,
while all are, one whose node has the name's *keep* mark, which is a further hold. A node has that mark only
while its copy is whole. Any other held copy is left over. So wherever a move stops, the next one can tell
where the worlds are, and finishing, undoing and going elsewhere are all the same steps:

    mark the source, hold both, copy, mark the target, unmark the source, route, release, unmark, delete
"""

import contextlib
import hashlib
from collections.abc import Iterable
from dataclasses import dataclass

from .basics import Failure, say
from .lock import Lock
from .node import Json, Node
from .routing import Routing


def keep_mark(name: str) -> str:
    return "npcd-move.keep." + hashlib.sha256(name.encode()).hexdigest()[:32]


def gist(world: Json) -> tuple[float, int]:
    return world["time"], world["actor_count"]


def listed(names: Iterable[object]) -> str:
    return ", ".join(sorted(map(str, names)))


@dataclass(eq=False)
class Site:
    """What one node has of a name."""
    node: Node
    is_held: bool
    is_kept: bool
    worlds: dict[str, Json]

    @classmethod
    def survey(cls, node: Node, name: str) -> "Site":
        holds = node.holds()
        return cls(node, name in holds, keep_mark(name) in holds, node.worlds(name))

    def __str__(self) -> str:
        if not self.is_held:
            return f"serves {listed(self.worlds)}" if self.worlds else "nothing"
        if self.is_kept:
            return f"holds {listed(self.worlds)} for an unfinished move"
        return f"fenced, with a copy of {listed(self.worlds)}" if self.worlds else "fenced"


class Move:
    def __init__(self, name: str, nodes: dict[str, Node], routing: Routing, lock: Lock,
                 take_over: bool) -> None:
        self.name, self.routing, self.lock = name, routing, lock
        self.keep = keep_mark(name)
        self.absent = lock.take(nodes.values(), take_over)
        self.routed = routing.nodes_of(name)
        self.sites = {node.name: Site.survey(node, name)
                      for node in nodes.values() if node.name not in self.absent}
        self.is_holding = False

    def run(self, target_name: str) -> None:
        target = self._site(target_name)
        source = self._find_source(target)
        self.is_holding = source.is_held
        for failure in self.absent.values():
            say(f"Leaving out a node: {failure}")
        if source is not target:
            self._check(source, target)
        for site in self.sites.values():
            if site.is_kept and site is not source:
                site.node.release(self.keep)
        if source is not target:
            self._hand_over(source, target)
        self._open(target)
        self._tidy(target)

    def _site(self, name: str) -> Site:
        if name in self.absent:
            raise self.absent[name]
        if name not in self.sites:
            raise Failure(f"the map sends {self.name} to {name}, which is no node")
        return self.sites[name]

    def _find_source(self, target: Site) -> Site:
        routed = [self._site(name) for name in sorted(self.routed)]
        serving = [site for site in self.sites.values() if site.worlds and not site.is_held]
        if len(serving) > 1:
            raise Failure(f"{self.name} is in use on {listed(site.node for site in serving)}, and routed "
                          f"to {listed(self.routed)}; export and delete the worlds that do not belong")
        kept = [site for site in self.sites.values() if site.is_held and site.is_kept]
        choices = serving or [site for site in kept if site in routed] or kept
        if not choices:
            raise Failure(f"no node serves a world named {self.name}: " + "; ".join(
                [*(f"{site.node}: {site}" for site in self.sites.values()), *map(str, self.absent.values())]))

        source = target if target in choices else choices[0]
        gists = [{world_id: gist(world) for world_id, world in site.worlds.items()} for site in choices]
        if any(other != gists[0] for other in gists):
            raise Failure(f"unfinished moves left different copies on {listed(site.node for site in choices)}"
                          f"; DELETE /v1/holds/{self.keep} where the older is")
        if source not in routed:
            # Only a fence shows that the worlds have left the node that the map names.
            if not all(site.is_held for site in routed):
                raise Failure(f"{self.name} is routed to {listed(self.routed)}, but {source.node} {source}; "
                              "put that node in the map, or delete its worlds")
            if self.absent and not serving:
                raise Failure(f"the newest copy may be on {listed(self.absent)}, which must answer first")
        return source

    def _check(self, source: Site, target: Site) -> None:
        clients = target.node.clients()
        for world_id, world in source.worlds.items():
            if missing := {world["owner"], *source.node.members(world_id)} - clients:
                raise Failure(f"{target.node} lacks these clients of {world_id}: {listed(missing)}; "
                              "run npcd-provision for each, with --revoke if it has been revoked")
            if "recording" in world:
                raise Failure(f"{world_id} has a recording, which can't move; download and DELETE it first")
        for world_id in target.worlds:
            self._check_left_over(target, world_id, source)

    def _check_left_over(self, site: Site, world_id: str, home: Site) -> None:
        """Guards against what no move did, such as a hold placed by hand or a restored backup."""
        own = home.worlds.get(world_id)
        if not own or site.worlds[world_id]["time"] > own["time"]:
            raise Failure(f"{site.node} has a held {world_id} that is " +
                          (f"further on in time than {home.node}'s" if own else f"not on {home.node}") +
                          f"; if it is not wanted, DELETE /v1/worlds/{world_id}?force=true there")

    def _delete(self, site: Site, world_id: str) -> None:
        self.lock.check(site.node)
        say(f"Deleting the copy of {world_id} on {site.node}")
        site.node.call("DELETE", f"/v1/worlds/{world_id}?force=true")
        del site.worlds[world_id]

    def _hand_over(self, source: Site, target: Site) -> None:
        may_resume = self.routed == {source.node.name}
        if may_resume:
            # This changes no route, but finds a map that can't be stored before any write has to wait.
            self.routing.store(self.name, source.node.name, self.lock.file.fileno())
        try:
            target.node.hold(self.name)
            source.node.hold(self.keep)
            say(f"Holding {self.name} on {source.node}")
            self.is_holding = True
            source.node.hold(self.name)
            source.worlds = source.node.worlds(self.name)
            self._check(source, target)
            for world_id in list(target.worlds):
                self._delete(target, world_id)
            for world_id in source.worlds:
                self._copy(world_id, source, target)
            self.lock.check(target.node)
            target.node.hold(self.keep)
        except (Failure, KeyboardInterrupt):
            if may_resume:
                with contextlib.suppress(Failure):
                    self._release(source)
                    self._tidy(source)
            raise
        source.node.release(self.keep)

    def _copy(self, world_id: str, source: Site, target: Site) -> None:
        world = source.worlds[world_id]
        say(f"Copying {world_id} to {target.node}, with {world['actor_count']} actors")
        with source.node.export(world_id) as pieces:
            copy = target.worlds[world_id] = target.node.import_held(world_id, pieces)
        if gist(copy) != gist(world):
            raise Failure(f"{world_id} changed while it was copied; has its hold been taken away?")
        for client, role in source.node.members(world_id).items():
            target.node.call("PUT", f"/v1/worlds/{world_id}/members/{client}?force=true", {"role": role})

    def _release(self, home: Site) -> None:
        self.lock.check(home.node)
        home.node.release(self.name)
        self.is_holding = False
        say(f"{home.node} takes writes to {self.name}")
        home.node.release(self.keep)

    def _open(self, home: Site) -> None:
        # An undoing must work even if the map is what failed.
        if self.routed == {home.node.name}:
            self._release(home)
        say(f"Routing {self.name} to {home.node}")
        self.lock.check(home.node)
        self.routing.store(self.name, home.node.name, self.lock.file.fileno())
        self.routing.apply(self.name, home.node.name)
        if self.routed != {home.node.name}:
            self._release(home)

    def _tidy(self, home: Site) -> None:
        """The holds stay, as fences against a router whose map is old."""
        for site in self.sites.values():
            for world_id in list(site.worlds) if site is not home else []:
                try:
                    self._check_left_over(site, world_id, home)
                except Failure as failure:
                    say(f"Leaving a copy: {failure}")
                else:
                    self._delete(site, world_id)
