"""The limits at their defaults, with a cap on the daemon's memory and processor time. Past the first cap it
would answer 503, and past the second it would be killed."""

import pytest

import usage
from harness import GUARD, LONG, each, npc, player
from sockets import BINARY, RawSocket, frame
from usage import MIB

MAX_BODY = 4 * MIB

# The 128 MiB that parsing may take, and room for the body and what it is decoded into.
MEMORY = 192 * MIB
SECONDS = 10


def listed(start, item, end):
    """Makes a body with a list of so many items, each with its number in place of any %x."""
    return lambda count: start + b",".join(item % n if b"%" in item else item for n in range(count)) + end


# For each flag: its default, a count that nearly fills a body, the body for a count, and the pointer.
LIMITS = {
    "spaces": (65536, 280000, listed(b'{"spaces":[', b'{"id":"%x"}', b"]}"), "/spaces/65536"),
    "templates": (65536, 280000, listed(b'{"templates":[', b'{"id":"%x"}', b"]}"), "/templates"),
    "enemies": (4096, 340000, listed(b'{"settings":{"enemies":[', b'["%x",1]', b"]}}"), "/settings/enemies"),
    "boxes": (65536, 139000, listed(b'{"spaces":[{"id":"main","boxes":[', b'{"min":[0,0,0],"max":[1,1,1]}',
                                    b"]}]}"), "/spaces/0/boxes"),
    "dispositions": (1024, 420000, listed(b'{"actors":[{"id":"guard","dispositions":{', b'"%x":1', b"}}]}"),
                     "/actors/0/dispositions"),
    "reports": (10000, 155000, listed(b'{"reports":[', b'{"type":"truce","actor":1}', b"]}"), "/reports"),
    "key-bytes": (128, MAX_BODY - 10, lambda count: b'{"key":"' + b"k" * count + b'"}', "/key"),
    "filter-values": (256, 530000, listed(b'{"actor":[', b'"%x"', b"]}"), "/actor"),
}


@pytest.fixture
def capped(start):
    def start_capped(*flags, memory=MEMORY, seconds=SECONDS):
        # With a heap for each thread, glibc keeps the addresses of freed memory, and the cap counts those.
        daemon = start(*flags, environment={"MALLOC_ARENA_MAX": "1"})
        usage.cap(daemon, memory, seconds)
        return daemon

    return start_capped


@pytest.mark.parametrize("name", LIMITS)
def test_one_past_a_limit_and_as_far_past_as_a_body_holds(capped, name):
    town = capped().create_world()
    limit, most, body_of, pointer = LIMITS[name]
    before = town.snapshot()
    fullest = body_of(most)
    assert 0.95 * MAX_BODY < len(fullest) <= MAX_BODY
    for body in [body_of(limit + 1), fullest]:
        town.post("/updates", body).refused("limit_exceeded", pointer, [f"--max-{name}", f"limit of {limit}"])
    assert town.snapshot() == before
    town.post("/updates", body_of(limit)).expect(200)


def test_a_step_that_would_take_minutes(capped):
    town = capped().create_world()
    town.update(actors=[npc(str(number)) for number in range(10000)], limit=1)
    for update in [{"step": 1000.001}, {"step": 3600, "settings": {"scan_interval": 0.05}}]:
        town.try_update(**update).refused("limit_exceeded", "/step", ["--max-step-scans", "2000000"])
    assert town.read()["time"] == 0


def test_actors(capped):
    limit, batch = (2000000, 50000) if LONG else (5000, 5000)
    daemon = capped(memory=4096 * MIB, seconds=600) if LONG else capped("--max-actors", limit)
    town = daemon.create_world()
    for first in range(0, limit, batch):
        town.update(actors=[player(str(n), (n, 0, 0)) for n in range(first, first + batch)], limit=1)
    usage.cap(daemon, MEMORY, SECONDS)
    flood = [npc(f"n{number}") for number in range(70000)]
    town.try_update(actors=flood).refused("limit_exceeded", "/actors/0", f"{limit} (--max-actors)")
    assert town.read()["actor_count"] == limit
    daemon.kill()  # since a clean stop would write them all out, which is not within the cap


def test_worlds(capped):
    limit = 10000 if LONG else 50
    daemon = capped(memory=1024 * MIB, seconds=100) if LONG else capped("--max-worlds", limit)
    for number in range(limit):
        daemon.create_world(f"w{number}")
    usage.cap(daemon, MEMORY, SECONDS)
    daemon.world("last").put().refused("limit_exceeded", saying=["--max-worlds", str(limit)])
    daemon.world("last").get().refused("world_not_found")


def test_a_body_of_many_times_the_cap_is_not_kept(capped):
    town = capped(memory=16 * MIB).create_world()
    spaces = b" " * MIB
    call = town.send_raw("POST", "/updates", ["Transfer-Encoding: chunked"])
    for _ in range(64):
        call.socket.sendall(b"100000\r\n" + spaces + b"\r\n")
    call.socket.sendall(b"0\r\n\r\n")
    call.reply().refused("too_large", saying="4 MiB")

    with RawSocket(town) as socket:
        socket.write(frame(BINARY, spaces * 64))
        assert "4 MiB" in socket.error("too_large")["detail"]
        assert socket.update(step=1)["time"] == 1


def filled_with(item):
    return b'{"actors":[' + (item + b",") * ((MAX_BODY - 20) // (len(item) + 1)) + b"1]}"


@pytest.mark.parametrize("item", [b"{}", b"[]"], ids=bytes.decode)
def test_a_body_that_swells_in_parsing(capped, item):
    town = capped().create_world()
    body = filled_with(item)
    town.post("/updates", body).refused("too_large", saying="128 MiB")
    town.patch("", body).refused("too_large", saying="128 MiB")
    with RawSocket(town) as socket:
        socket.write(frame(BINARY, body))
        assert "128 MiB" in socket.error("too_large")["detail"]


def test_the_environment_chooses_how_many_heaps_there_are(start):
    """The first other thread to allocate reserves 64 MiB of addresses, if it may have a second heap."""
    def reserved(heaps):
        daemon = start(environment={"MALLOC_ARENA_MAX": heaps})
        if usage.has_sanitizer(daemon):
            pytest.skip("AddressSanitizer has heaps of its own")
        daemon.create_world(heaps).post("/updates", b"{" + b" " * MIB + b"}").expect(200)
        size = usage.memory_bytes(daemon, "VmSize")
        daemon.stop()
        return size

    assert reserved("2") - reserved("1") > 48 * MIB


def test_the_cap_on_memory_is_in_force(capped):
    town = capped(memory=32 * MIB).create_world()
    if usage.has_sanitizer(town.daemon):
        pytest.skip("AddressSanitizer can't run under a cap on memory")
    town.post("/updates", filled_with(b"{}")).refused("storage_unavailable", saying="memory")
    assert town.update(step=1)["time"] == 1


@pytest.mark.parametrize("body, code", [
    (b"[" * MAX_BODY, "malformed_json"),
    (b"x" * MAX_BODY, "malformed_json"),
    (b'{"step":' + b"9" * (MAX_BODY - 9) + b"}", "malformed_json"),
    (b'{"' + b"_" * (MAX_BODY - 6) + b'":1}', "unknown_field"),
    (b'{"settings":{"' + b"_" * (MAX_BODY - 19) + b'":1}}', "unknown_field"),
    (filled_with(b"1"), "invalid_value"),
], ids=["nesting", "word", "number", "key", "key among many", "entries"])
def test_one_thing_as_long_as_a_body(capped, body, code):
    capped().create_world().post("/updates", body).refused(code)


def test_leader_links_are_followed_64_deep_however_long_the_chain(capped):
    town = capped().create_world()
    chain = [npc(str(number), (1e5 * number, 0, 0), leader=str(number - 1)) for number in range(1, 5000)]
    town.update(actors=[player("0"), *chain], limit=1)
    town.update(reports=[{"type": "engage", "actor": "0", "target": target} for target in ["64", "65"]])
    assert town.actor("0")["state"]["opponents"] == ["65"], "an ally can't be engaged"


def test_the_256_opponents_seen_last_are_kept(capped):
    town = capped().create_world()
    ids = [f"p{number:04}" for number in range(2000)]
    town.update(actors=[player("hero"), *map(player, ids)])
    for some in [ids[256:], ids[:256]]:
        town.update(reports=[{"type": "engage", "actor": "hero", "target": other} for other in some], step=1)
    assert town.actor("hero")["state"]["opponents"] == ids[:256]


def test_an_npc_is_aware_of_the_nearest_256_players(capped):
    town = capped().create_world()
    crowd = [player(f"p{number:04}", (0, 3000 - number, 0)) for number in range(2000)]
    town.update(actors=[GUARD, *crowd], scan=True)
    assert town.actor("guard")["state"]["aware_of"] == each("id", crowd[-256:])
