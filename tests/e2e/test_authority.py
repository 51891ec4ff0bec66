"""An actor with an `authority` is one client's to write. Alice owns the world; Bob and Carol write to it."""

import time

import pytest

from harness import GUARD, THIEF, each, eventually, move, npc, pack_moves, pick, sight

# Seconds by the wall clock, which is what `authority_timeout` counts.
TIMEOUT = 1


@pytest.fixture
def alice(hub):
    return hub.enrol("alice").create_world(settings={"fixed_roll": 0, "authority_timeout": 3600})


@pytest.fixture
def bob(hub, alice):
    """He holds the guard."""
    shared = alice.share(hub.enrol("bob"), "writer")
    shared.update(actors=[{**GUARD, "authority": "bob"}, THIEF])
    return shared


@pytest.fixture
def carol(hub, alice, bob):
    return alice.share(hub.enrol("carol"), "writer")


def give(world, holder):
    return world.update(actors=[{"id": "guard", "authority": holder}])


def try_takeover(carol, since):
    """Whether Carol got the guard. She must not have, if the reply came within the timeout of `since`."""
    is_taken = not give(carol, "carol")["denied"]
    assert not is_taken or time.monotonic() - since >= TIMEOUT - 0.01
    return is_taken


def test_nobody_else_may_write_it_not_even_the_owner_or_the_admin(hub, alice, bob, carol):
    hub.crash_and_restart()
    before = alice.snapshot()
    for other in [carol, alice, hub.admin.world("alice:town")]:
        for update in [{"actors": [{"id": "guard", "health": 1}]}, {"actors": [npc("guard")]},
                       {"moves": move("guard", 1, 2, 3)}, {"remove": ["guard"]}]:
            assert pick(other.update(**update), "denied", "unknown") == (["guard"], [])
        assert other.post("/moves", pack_moves(["guard"], [1, 2, 3])).expect(200)["denied"] == ["guard"]
        other.patch("/actors/guard", {"health": 1}).refused("not_authority", saying="bob")
        other.put("/actors/guard", GUARD).refused("not_authority", saying="bob")
        other.delete("/actors/guard").refused("not_authority", saying="bob")
    assert alice.snapshot() == before
    assert bob.patch("/actors/guard", {"health": 1}).expect(200)["health"] == 1
    bob.delete("/actors/guard").expect(204)


def test_the_rest_of_the_update_is_applied_and_each_id_is_listed_once(hub, bob, carol):
    bob.update(actors=[npc("dog", authority="bob")])
    update = {"key": "k", "actors": [{"id": "guard", "health": 1}], "remove": ["dog", "guard"],
              "moves": {"ids": ["dog", "thief", "ghost", "guard"], "positions": [7] * 12}}
    reply = carol.update(**update)
    assert pick(reply, "denied", "unknown") == (["guard", "dog"], ["ghost"])
    assert each("position", carol.actors()) == [[0, 0, 0], [0, 0, 0], [7, 7, 7]]
    hub.crash_and_restart()
    assert carol.update(**update) == {**reply, "duplicate": True}


def test_a_handover_keeps_the_state_and_tells_the_new_holder_what_to_do(hub, alice, bob, carol):
    carol.update(reports=[{"type": "hit", "actor": "thief", "target": "guard", "damage": 5}])
    before = alice.actor("guard")
    assert pick(before["state"], "action", "opponents") == ("fight", ["thief"])

    [event] = give(bob, "carol")["events"]
    assert pick(event, "type", "actor", "authority", "previous", "action", "target") == (
        "authority", "guard", "carol", "bob", "fight", "thief")
    for _ in range(2):
        assert alice.actor("guard") == {**before, "authority": "carol"}
        assert bob.update(moves=move("guard", 9, 9, 9))["denied"] == ["guard"]
        assert give(bob, "bob")["denied"] == ["guard"]
        assert alice.history(type="authority") == [event]
        hub.crash_and_restart()
    assert carol.update(moves=move("guard", 9, 9, 9))["denied"] == []


def test_an_actor_may_be_released_and_claimed(bob, carol):
    assert give(bob, "bob")["events"] == []
    [released] = give(bob, "")["events"]
    assert released["previous"] == "bob" and "authority" not in released
    [claimed] = give(carol, "carol")["events"]
    assert claimed["authority"] == "carol" and "previous" not in claimed


def test_the_owner_and_the_admin_may_set_authority_at_any_time(hub, alice, carol):
    carol.patch("/actors/guard", {"authority": "carol"}).refused("not_authority")
    for boss, holder in [(alice, "carol"), (hub.admin.world("alice:town"), "bob")]:
        guard = boss.patch("/actors/guard", {"authority": holder, "faction": holder}).expect(200)
        assert pick(guard, "authority", "faction") == (holder, holder)


def test_the_filter_passes_a_handover_to_both_holders(alice, bob, carol):
    with carol.stream(authority="carol") as stream:
        bobs = bob.update(scan=True)["events"]
        handover = give(bob, "carol")["events"]
        nobodys = alice.emit("stray")
        carols = carol.update(remove=["guard"])["events"]
        assert stream.take(2) == handover + carols
    assert each("authority", bobs + carols) == ["bob", "bob", "carol"]
    assert alice.history(authority="bob") == bobs + handover
    assert alice.history(authority=["bob", "carol"]) == bobs + handover + carols
    assert alice.history(authority="") == nobodys
    assert alice.history(authority="alice") == []


def test_a_writer_takes_over_once_the_holder_is_silent_however_much_it_reads(alice, bob, carol):
    alice.update(step=3600, limit=1)
    assert give(carol, "carol")["denied"] == ["guard"], "world time does not count"
    alice.update(settings={"authority_timeout": TIMEOUT})
    last_write = time.monotonic()
    bob.update()
    eventually(lambda: bob.events() and try_takeover(carol, last_write), "Bob has lapsed")
    assert pick(alice.history(type="authority")[0], "previous", "authority") == ("bob", "carol")


def test_a_lapsed_holder_keeps_an_actor_until_someone_sets_authority(alice, bob, carol):
    alice.update(settings={"authority_timeout": 0.05})
    time.sleep(0.1)
    reply = carol.update(actors=[{"id": "guard", "health": 1}], moves=move("guard", 1, 1, 1))
    assert reply["denied"] == ["guard"]
    reply = carol.update(actors=[{"id": "guard", "authority": "carol"}], moves=move("guard", 1, 1, 1))
    assert reply["denied"] == [] and alice.actor("guard")["position"] == [1, 1, 1]


@pytest.mark.parametrize("way", ["HTTP", "socket"])
def test_empty_updates_are_heartbeats(alice, bob, carol, way):
    alice.update(settings={"authority_timeout": TIMEOUT})
    with bob.socket() as socket:
        for _ in range(8):
            beat = time.monotonic()
            (socket if way == "socket" else bob).update()
            time.sleep(TIMEOUT / 5)
            if try_takeover(carol, beat):  # rightly so, on a machine that stalled for a whole timeout
                give(carol, "bob")
    eventually(lambda: try_takeover(carol, beat), "the heartbeats have stopped for long enough")


def test_the_timeout_counts_afresh_at_start_up(hub, alice, bob, carol):
    alice.update(settings={"authority_timeout": TIMEOUT})
    hub.kill()
    time.sleep(TIMEOUT)
    started = time.monotonic()
    hub.start()
    eventually(lambda: try_takeover(carol, started), "Bob has lapsed")


def test_removing_a_member_clears_its_authority(hub, alice, bob, carol):
    bob.update(actors=[npc("dog", authority="bob"), npc("cat", authority="carol")], scan=["guard"])
    state = alice.actor("guard")["state"]
    alice.delete("/members/bob").expect(204)
    for _ in range(2):
        assert [pick(event, "actor", "previous", "action") for event in alice.history(type="authority")] == [
            ("dog", "bob", "none"), ("guard", "bob", "uphold_law")]
        assert each("authority", alice.actors()) == ["carol", "", "", ""]
        assert alice.actor("guard")["state"] == state
        hub.crash_and_restart()
    assert carol.update(moves=move("guard", 1, 1, 1))["denied"] == []


def test_any_writer_may_report_but_only_the_holder_what_an_npc_sees(alice, bob, carol):
    def seen():
        return alice.explain("guard")["candidates"][0]["sight"]

    assert carol.update(reports=[sight("guard", "thief", False)])["denied"] == ["guard"]
    assert seen() == "clear"
    assert bob.update(reports=[sight("guard", "thief", False)])["denied"] == []
    assert seen() == "blocked"

    for report, opponents in [({"type": "engage", "target": "thief"}, ["thief"]), ({"type": "truce"}, [])]:
        assert carol.update(reports=[{"actor": "guard", **report}], scan=["guard"])["denied"] == []
        assert alice.actor("guard")["state"]["opponents"] == opponents
    assert carol.update(actors=[npc("dog")], reports=[sight("dog", "guard")])["denied"] == []


def test_removing_a_space_leaves_another_clients_actors_and_their_ground(hub, alice, bob, carol):
    cave = {"id": "cave", "wind": [0.5, 0, 0], "boxes": [{"min": [0, 0, 0], "max": [1, 1, 1]}]}
    carol.update(spaces=[cave], actors=[npc("bat", space="cave", authority="bob"), npc("rat", space="cave"),
                                        npc("cat", space="cave", authority="carol")])
    reply = carol.update(remove_spaces=["cave"])
    assert (reply["denied"], each("actor", reply["events"])) == (["bat"], ["cat", "rat"])
    hub.crash_and_restart()
    assert each("id", alice.actors(space="cave")) == ["bat"]
    assert alice.get("/spaces/cave").expect(200) == cave
    assert bob.update(remove_spaces=["cave"])["denied"] == []
    alice.get("/spaces/cave").refused("not_found")
