"""One world, played on both binaries."""

import struct
from urllib.parse import quote, urlencode

from difference import (Actors, Explanations, only, same_export, same_json, same_recording, same_text,
                        same_world)
from game import Game
from pair import Pair
from server import ADMIN, Json, Request, parse, token_of
from tally import Tally
from values import CLIENTS

WORLD = "/v1/worlds/default:town"


def actor_path(name: str) -> str:
    return f"{WORLD}/actors/{quote(name, safe='')}"


def pack(moves: Json) -> bytes:
    packed = b"NPCM" + struct.pack("<BBHI", 1, "facings" in moves, 0, len(moves["ids"]))
    for index, name in enumerate(moves["ids"]):
        numbers = [part for key in ("positions", "facings") for part in moves.get(key, [])[3 * index:][:3]]
        packed += bytes([len(name.encode())]) + name.encode() + struct.pack(f"<{len(numbers)}f", *numbers)
    return packed


class Play:
    def __init__(self, pair: Pair, seed: int, tally: Tally) -> None:
        self.pair, self.tally = pair, tally
        schemas = parse(pair.old.require(Request("GET", "/v1/openapi.json")))["components"]["schemas"]
        self.knows_roles = "max_attackers" in schemas["Settings"]["properties"]
        self.game = Game(seed, "rules" in schemas["Settings"]["properties"],
                         "moved_by" in schemas["ActorFields"]["properties"], self.knows_roles)
        self.random = self.game.random
        self.updates = 0
        self.removed: set[str] = set()
        self.shown: dict[str, Json] = {}  # the old binary's actors, when they were last compared
        self.explanations = Explanations(schemas)
        self.actors = Actors(schemas)
        tally.expect(schemas)

    def begin(self) -> None:
        for client in CLIENTS:
            self.pair.require(Request("PUT", f"/v1/clients/{client}", {"token": token_of(client)}))
        world = self.game.world()
        self.pair.require(Request("PUT", WORLD, world), same_world)
        self.tally.update(world, self.removed)
        self.furnish()
        self.update(self.game.opening())
        for _ in range(25 if self.game.is_quiet else 2):  # ties show best before any NPC has a target
            self.question()

    def furnish(self) -> None:
        """Gives a world that is new or imported its members and a recording, and follows its events."""
        self.cursors = ["0", "0"]
        if self.game.is_living and not self.knows_roles:  # the new one's default would change its fights
            self.pair.new.require(Request("PATCH", WORLD, {"settings": {"max_attackers": 0}}))
        for client in CLIENTS:
            self.admit(client)
        for server in self.pair.both:
            server.require(Request("PUT", f"{WORLD}/recording"))

    def admit(self, client: str) -> None:
        self.pair.require(Request("PUT", f"{WORLD}/members/{client}", {"role": "writer"}))

    def follow(self, update: Json) -> None:
        """Compares the events since the last call, whichever route caused them."""
        events: list[Json] = []
        more = True
        while more:
            old, new = (Request("GET", f"{WORLD}/events?limit=10000&after={after}") for after in self.cursors)
            pages = [parse(text) for text in self.pair.require(old, of_new=new)]
            self.cursors = [page["cursor"] for page in pages]
            events += pages[0]["events"]
            more = pages[0]["more"]
        self.tally.update(update, self.removed)
        self.tally.events(events)
        self.game.note(update, events)
        self.removed.update(event["actor"] for event in events if event["type"] == "removed")

    def write(self, label: str, request: Request, update: Json) -> None:
        """Sends a request that amounts to that update, and that both may refuse."""
        self.updates += 1
        is_actor = label in ("PUT actor", "PATCH actor")
        same = self.actors.same_one if is_actor else same_world if request.path == WORLD else same_json
        reply = self.pair.ask(request, same)[0]
        is_refused = reply.status >= 400
        body = parse(reply.text or "{}")
        self.tally.add("requests", "refused" if is_refused else label)
        self.tally.situations({"refusal": is_refused, **only(["denied", "unknown"], body)})
        self.follow({} if is_refused else update)

    def update(self, update: Json, client: str = ADMIN) -> None:
        if client != ADMIN:
            update = {key: value for key, value in update.items() if key not in ("settings", "step")}
        self.write("update", Request("POST", f"{WORLD}/updates?limit=50", update, client), update)

    def turn(self) -> None:
        game, draw = self.game, self.random.random()
        client = self.random.choice([ADMIN] * 8 + CLIENTS)
        name = game.anyone()
        if draw < 0.76:
            self.update(game.update(), client)
        elif draw < 0.81:
            actor = game.whole_actor(name)
            self.write("PUT actor", Request("PUT", actor_path(name), actor, client), {"actors": [actor]})
        elif draw < 0.86:
            fields = game.values.fields(3)
            self.write("PATCH actor", Request("PATCH", actor_path(name), fields, client),
                       {"actors": [{"id": name, **fields}]})
        elif draw < 0.90:
            self.write("DELETE actor", Request("DELETE", actor_path(name), None, client), {})
        elif draw < 0.94:
            moves = game.moves()
            request = Request("POST", f"{WORLD}/moves", pack(moves), client)
            self.write("binary moves", request, {"moves": moves})
        elif draw < 0.96:
            world = {"settings": game.values.settings(3)}
            self.write("PATCH world", Request("PATCH", WORLD, world), world)
        elif draw < 0.98:
            member = self.random.choice(CLIENTS)
            self.write("DELETE member", Request("DELETE", f"{WORLD}/members/{member}"), {})
            self.admit(member)
        else:  # its last entry is bad, so none of it may be applied
            self.update({**game.update(), "actors": [*game.changes(), {"id": "nowhere", "kind": "npc"}]})
        if game.chance(0.5):
            self.question()

    def question(self) -> None:
        name, other = self.game.pair()
        options: Json = self.random.choice([{}, {"limit": 4}, {"limit": 4}, {"target": other}])
        path = f"{actor_path(name)}/explain?{urlencode(options, quote_via=quote)}"
        what_if = self.game.what_if(name) if self.game.chance(0.4) else None
        method = "POST" if what_if else "GET"
        reply = self.pair.ask(Request(method, path, what_if), self.explanations.same)[0]
        if reply.status == 200:
            self.tally.explanation(parse(reply.text))
            path += "&format=text" if options else "format=text"
            self.pair.require(Request(method, path, what_if), same_text)
            self.tally.add("compared", "what-ifs" if what_if else "explanations", "texts")
        watchers = Request("GET", f"{actor_path(other)}/watchers")
        if self.pair.ask(watchers, self.explanations.same)[0].status == 200:
            self.pair.require(Request("GET", actor_path(other)), self.actors.same_one)
            self.tally.add("compared", "watchers", "single actors")

    def same_export(self, old: str, new: str) -> str | None:
        return same_export(old, new, self.shown)

    def inspect(self) -> list[str]:
        """Compares all that the world holds, and returns the two exports."""
        self.pair.require(Request("GET", WORLD), same_world)
        self.pair.require(Request("GET", f"{WORLD}/spaces"))
        listed = self.pair.require(Request("GET", f"{WORLD}/actors?limit=10000"), self.actors.same_list)[0]
        self.shown = {actor["id"]: actor for actor in parse(listed)["actors"]}
        self.game.actors = {name: {"kind": actor["kind"], "position": actor["position"]}
                            for name, actor in self.shown.items()}
        self.tally.actors(self.shown)
        self.tally.add("compared", "lists of actors", "exports")
        return self.pair.require(Request("GET", f"{WORLD}/export"), self.same_export)

    def check_recordings(self) -> None:
        old, new = self.pair.require(Request("GET", f"{WORLD}/recording"), same_recording)
        self.pair.new.replay(old, "the old one's")
        if new != old:
            self.pair.new.replay(new, "its own")
        self.tally.add("compared", "recordings")
        self.tally.add("handovers", "old recording")
