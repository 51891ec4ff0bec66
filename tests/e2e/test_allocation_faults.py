"""Memory runs out at the Nth allocation of an update, for each N: in npcd, SQLite or libmicrohttpd."""

import collections
import itertools
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from faults import EVER, FaultyDaemon, Point, await_recovery
from harness import GUARD, LONG, THIEF, move, npc, player, without_cursors
from storage import assert_intact, copy_database
from traffic import CUT_OFF, Subscriber, events_after, fetch, streamed

# Most of a trial is spent waiting for the daemon to try again, so several run at once.
LANES = 8

ASSORTED = {
    "key": "once",
    "settings": {"scan_interval": 2, "enemies": [["wolves", "sheep"]]},
    "spaces": [{"id": "cave", "wind": [0, -1, 0], "boxes": [{"min": [5, 5, 5], "max": [6, 6, 6], "yaw": 5}],
                "doors": [{"id": "hatch", "min": [7, 7, 7], "max": [8, 8, 8]}],
                "links": [{"id": "rope", "from": [0, 0, 0], "to": [9, 9, 9], "space": "main"}]}],
    "templates": [{"id": "beast", "faction": "wolves", "dispositions": {"lamb": 0}},
                  {"id": "watch", "party": "law", "unset": ["luck"]}],
    "actors": [npc("wolf", template="beast", space="cave", ttl=99),
               npc("lamb", (0, 50, 0), faction="sheep", space="cave", party="flock"),
               npc("page", leader="thief", dispositions={"thief": 90}),
               {"id": "guard", "alarm": 90, "unset": ["flee"]},
               {"id": "recruit", "template": "watch", "position": [0, -90, 0]}],
    "moves": move("thief", 0, 200, 0),
    "remove": ["rat", "nobody"],
    "remove_spaces": ["ruin"],
    "remove_templates": ["vermin"],
    "reports": [{"type": "hit", "actor": "thief", "target": "guard", "damage": 5}],
    "scan": True,
    "step": 3}

# It makes every kind of memory that the living rules have.
LIVING = {
    "key": "once",
    "settings": {"rules": "living", "crimes": {"poaching": 5},
                 "relations": [{"from": "deer", "to": "@any", "stance": "fear"}]},
    "actors": [npc("cook", (9000, 0, 0), faction="inn"),
               npc("maid", (9050, 0, 0), faction="inn", asleep=True),
               npc("corpse", (0, 500, 0), dead=True), player("ann", (9000, 200, 0)),
               npc("wolf", (0, 9000, 0), fight=100, patience=1), player("bob", (0, 9500, 0)),
               npc("doe", (300, 9000, 0), faction="deer")],
    "reports": [{"type": "crime", "actor": "ann", "crime": "poaching"},
                {"type": "hit", "actor": "ann", "target": "cook"},
                {"type": "crime", "actor": "thief", "crime": "theft"},
                {"type": "noise", "position": [0, 0, 0], "range": 900}],
    "step": 3}

# Large enough to be parsed on another thread, to split a leaf of the index, and to be committed in parts.
CROWDED = {"key": "once", "scan": True, "step": 1, "remove": ["rat"],
           "actors": [npc(f"{number:0128}", (9000 * number, 9000, 0), faction="f" * 128, party="p" * 128)
                      for number in range(350)]}


def state(world):
    return without_cursors({"events": events_after(world, 0), "world": fetch(world, ""),
                            "actors": fetch(world, "/actors"), "spaces": fetch(world, "/spaces"),
                            "templates": fetch(world, "/templates")})


Reference = collections.namedtuple("Reference", "update database before reply after")


def make_reference(directory, update):
    """A database for each trial to start from, and what the update does to it when nothing fails."""
    with FaultyDaemon(directory / "calm").start() as daemon:
        town = daemon.create_world()
        town.update(templates=[{"id": "watch", "kind": "npc", "luck": 1}, {"id": "vermin", "party": "rat"}],
                    actors=[{**GUARD, "template": "watch", "flee": 0}, THIEF, npc("rat", template="vermin"),
                            player("ghost", space="ruin")], step=5)
        daemon.stop()
        database = copy_database(daemon.database, directory)
        daemon.start()
        return Reference(update, database, state(town), without_cursors(town.update(**update)), state(town))


def by_post(world, update, fault):
    """Returns the status."""
    with fault:
        reply = world.try_update(**update)
    if reply.status != 200:
        reply.refused("storage_unavailable")
    return reply.status


def by_socket(world, update, fault):
    with world.socket() as socket:
        socket.update()
        with fault:
            socket.send_update(**update)
            answer, _ = socket.answer()
    assert answer["type"] == "reply" or answer["code"] == "storage_unavailable", answer
    return answer.get("status", 200)


def trial(directory, reference, send, number, times, end):
    """Returns what came of the update, or None if it took no more than `number` allocations."""
    with FaultyDaemon(directory) as daemon:
        copy_database(reference.database, directory)
        town = daemon.start().world("town")
        subscriber = Subscriber(town, "stream")
        with town.stream(after=0) as stream:
            subscriber.events = stream.take(len(reference.before["events"]))
            try:
                status = send(town, reference.update, daemon.trap.failing(Point.ALLOCATION, number, times))
            except CUT_OFF:
                status = "dropped"

            await_recovery(town)
            found = state(town)
            assert found in ([reference.after] if status == 200 else [reference.before, reference.after])
            reply = without_cursors(town.update(**reference.update))
            assert reply.pop("duplicate", False) == (found == reference.after)
            assert reply == reference.reply

            # A stream that has no memory may be ended, and is then taken up again.
            count = len(reference.after["events"])
            news = streamed(stream.call.response)
            subscriber.events += itertools.islice(news, count - len(subscriber.events))
            subscriber.catch_up(count)
            assert without_cursors(subscriber.events) == reference.after["events"]

        getattr(daemon, end)()
        assert_intact(daemon.database)
        daemon.start()
        assert state(town) == reference.after
        daemon.kill()
    shutil.rmtree(directory)
    return (status, "applied" if found == reference.after else "not applied") if daemon.trap.sprung else None


# A clean stop shows leaks, and a kill shows what had been stored. The quick run tries only every so many N.
CASES = [pytest.param(ASSORTED, by_post, 1, "stop", 7, id="once"),
         pytest.param(ASSORTED, by_post, EVER, "kill", 17, id="from then on"),
         pytest.param(LIVING, by_post, 1, "stop", 11, id="living")]
if LONG:
    CASES += [pytest.param(ASSORTED, by_post, 1, "kill", 1, id="once, killed"),
              pytest.param(LIVING, by_post, 1, "kill", 1, id="living, killed"),
              pytest.param(ASSORTED, by_post, EVER, "stop", 1, id="from then on, stopped"),
              pytest.param(ASSORTED, by_socket, 1, "stop", 1, id="once, by socket"),
              pytest.param(ASSORTED, by_socket, EVER, "kill", 1, id="from then on, by socket"),
              pytest.param(CROWDED, by_post, 1, "stop", 1, id="once, crowded")]


@pytest.mark.parametrize("update, send, times, end, quick_stride", CASES)
def test_an_update_is_whole_or_absent(tmp_path, update, send, times, end, quick_stride):
    reference = make_reference(tmp_path, update)
    outcomes = {}

    def lane(start, stride):
        for number in range(start, 5000, LANES * stride):
            try:
                outcome = trial(tmp_path / str(number), reference, send, number, times, end)
            except Exception as error:
                log = (tmp_path / str(number) / "npcd.log").read_text()
                raise AssertionError(f"at allocation {number}, npcd logged\n{log}") from error
            if not outcome:
                return
            outcomes[number] = outcome
        raise AssertionError("the allocations do not end")

    def try_from(start, stride):
        with ThreadPoolExecutor(LANES) as pool:
            list(pool.map(lane, range(start, start + LANES * stride, stride), [stride] * LANES))

    try_from(0, 1 if LONG else quick_stride)
    if not LONG:
        try_from(max(outcomes) - LANES, 1)  # only the last few come after the commit
    print(f"\n{dict(collections.Counter(outcomes.values()))}")
    assert {outcome for _, outcome in outcomes.values()} == {"applied", "not applied"}
