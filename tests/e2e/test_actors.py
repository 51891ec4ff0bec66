"""The single-actor routes and the list of actors."""

import pytest

from harness import GUARD, THIEF, actor_path, each, npc, pick, player

AT_ORIGIN = {"kind": "npc", "position": [0, 0, 0]}


def test_put_creates_and_replies_with_the_actor(world):
    made = world.put("/actors/fargoth", {"kind": "npc", "position": [1, 2, 3], "hello": 60}).expect(201)
    assert pick(made, "id", "position", "home", "hello") == ("fargoth", [1, 2, 3], [1, 2, 3], 60)
    assert world.actor("fargoth") == made


def test_put_resets_what_it_omits_and_keeps_the_state(world):
    world.update(actors=[{**GUARD, "fight": 45, "home": [9, 9, 9], "dispositions": {"thief": 80}}, THIEF],
                 scan=True)
    state = world.actor("guard")["state"]
    assert state["action"] == "uphold_law"

    put = world.put("/actors/guard", {"kind": "npc", "position": [5, 0, 0]}).expect(200)
    assert pick(put, "guard", "fight", "dispositions", "home") == (False, 30, {}, [5, 0, 0])
    assert put["state"] == state


@pytest.mark.parametrize("missing", ["kind", "position"])
def test_put_needs_kind_and_position(world, missing):
    body = {key: value for key, value in AT_ORIGIN.items() if key != missing}
    world.put("/actors/guard", body).refused("invalid_value", f"/{missing}", missing)
    world.update(actors=[GUARD])
    world.put("/actors/guard", body).refused("invalid_value", f"/{missing}", missing)


def test_patch_changes_only_what_it_gives(world):
    world.update(actors=[{**GUARD, "dispositions": {"a": 1, "b": 2}}])
    before = world.actor("guard")
    change = {"position": [4, 5, 6], "facing": [0, -3, 4], "dispositions": {"c": 3}}
    assert world.patch("/actors/guard", change).expect(200) == {**before, **change}


def test_patch_never_creates(world):
    world.patch("/actors/ghost", AT_ORIGIN).refused("actor_not_found", saying="ghost")
    assert world.actors() == []


def test_a_patch_prompts_a_scan_as_an_update_does(world):
    world.update(actors=[GUARD, THIEF], scan=True)
    state = world.patch("/actors/guard", {"suspended": True}).expect(200)["state"]
    assert pick(state, "action", "reason") == ("none", "suspended")
    assert world.history()[-1]["reason"] == "suspended"


def test_kind_is_fixed(world):
    world.update(actors=[GUARD])
    world.patch("/actors/guard", {"kind": "player"}).refused("invalid_value", "/kind")
    world.put("/actors/guard", {**AT_ORIGIN, "kind": "creature"}).refused("invalid_value", "/kind")
    assert world.patch("/actors/guard", {"kind": "npc"}).expect(200)["kind"] == "npc"


def test_an_actor_can_be_sent_back_as_it_was_read(world):
    world.update(actors=[GUARD, THIEF], scan=True)
    read = world.actor("guard")
    assert world.put("/actors/guard", {**read, "state": {"action": "flee"}}).expect(200) == read
    world.update(actors=[read])
    assert world.actor("guard") == read


def test_delete_removes_and_says_so(world):
    world.update(actors=[GUARD])
    world.delete("/actors/guard").expect(204)
    assert [pick(event, "type", "actor", "reason") for event in world.history()] == [
        ("removed", "guard", "deleted")]
    world.get("/actors/guard").refused("actor_not_found", saying="guard")
    world.delete("/actors/guard").refused("actor_not_found")


def test_a_new_npc_has_decided_nothing(world):
    world.update(step=2)
    world.update(actors=[GUARD])
    state = world.actor("guard")["state"]
    assert 2 < state.pop("next_scan") <= 7
    assert state == {"action": "none", "weight": 0, "since": 2, "shielding": False, "opponents": [],
                     "greeted": [], "aware_of": []}


def test_the_state_follows_the_scans(world):
    world.update(actors=[GUARD, player("b", (0, 100, 0)), player("a", (0, 500, 0))], scan=True, step=0.25)
    world.update(reports=[{"type": "hit", "actor": "a", "target": "guard"}])
    state = world.actor("guard")["state"]
    assert pick(state, "action", "target", "weight", "reason") == ("fight", "a", 100, "opponent")
    assert pick(state, "since", "opponents", "greeted", "aware_of") == (0.25, ["a"], ["b"], ["a", "b"])
    assert world.actor("a")["state"] == {"shielding": False, "opponents": ["guard"]}


def test_the_next_scan_comes_when_the_state_says(world):
    world.update(actors=[GUARD, THIEF])
    due = world.actor("guard")["state"]["next_scan"]
    assert world.update(step=due - 0.001)["events"] == []
    assert each("time", world.update(step=0.001)["events"]) == [due, due]


def test_defaults_follow_the_worlds_frame(world):
    world.patch("", {"up": "y", "units_per_metre": 35}).expect(200)
    made = world.put("/actors/a", AT_ORIGIN).expect(201)
    assert pick(made, "facing", "height", "reach") == ([0, 0, 1], 60, 64)


def test_reals_come_back_with_15_significant_digits(world):
    made = world.put("/actors/a", {"kind": "npc", "position": [1 / 3, 0.1, -1e-7]}).expect(201)
    assert made["position"] == [0.333333333333333, 0.1, -1e-7]


@pytest.mark.parametrize("actor_id", [
    "a/b", "a/explain", "a b", "a+b", "100%", "%2F", "?x=1&y#", "..", 'say "hi" \\', "Åke 狼 🐺", "é" * 64])
def test_any_id_works_in_paths_and_queries(world, actor_id):
    assert world.put(actor_path(actor_id), AT_ORIGIN).expect(201)["id"] == actor_id
    assert world.explain(actor_id)["actor"] == actor_id
    assert each("id", world.actors()) == [actor_id]
    world.delete(actor_path(actor_id)).expect(204)
    assert each("actor", world.history(actor=actor_id)) == [actor_id]


def test_a_plus_in_a_path_is_no_space(world):
    assert world.put("/actors/a+b", AT_ORIGIN).expect(201)["id"] == "a+b"


@pytest.mark.parametrize("encoded", ["a%0Ab", "a%7F", "%FF", "%C0%AF", "x" * 129, "%C3%A9" * 65])
def test_bad_ids_in_paths(world, encoded):
    world.update(actors=[GUARD])
    world.put(f"/actors/{encoded}", AT_ORIGIN).refused("invalid_value")
    world.get(f"/actors/{encoded}").refused("actor_not_found")
    world.delete(f"/actors/{encoded}").refused("actor_not_found")
    assert each("id", world.actors()) == ["guard"]


def test_a_nul_in_a_path_is_refused_not_cut_off(daemon, world):
    world.update(actors=[GUARD])
    world.put("/actors/guard%00x", AT_ORIGIN).refused("bad_request", saying="NUL")
    world.delete("/actors/guard%00x").refused("bad_request", saying="NUL")
    daemon.world(f"{world.name}%00x").delete().refused("bad_request", saying="NUL")
    assert each("id", world.actors()) == ["guard"]


def test_actors_are_listed_by_the_bytes_of_their_ids(world):
    world.update(actors=[npc(actor_id) for actor_id in ["é", "a2", "a&b=/ +", "B", "a10", "b"]])
    pages = world.pages("/actors", limit=2)
    assert [each("id", page["actors"]) for page in pages] == [["B", "a&b=/ +"], ["a10", "a2"], ["b", "é"]]


def test_paging_survives_changes_between_pages(world):
    world.update(actors=[npc(actor_id) for actor_id in "bcde"])
    first = world.get("/actors", limit=2).expect(200)
    world.update(remove=["c", "d"], actors=[npc("a"), npc("f")])
    assert each("id", world.get("/actors", page=first["next"]).expect(200)["actors"]) == ["e", "f"]


@pytest.mark.parametrize("query, expected", [
    ({"kind": "player"}, ["thief"]),
    ({"kind": "npc"}, ["guard", "hermit"]),
    ({"kind": ["player", "creature"]}, ["rat", "thief"]),
    ({"space": "cave"}, ["hermit", "rat"]),
    ({"space": "nowhere"}, []),
    ({"action": "uphold_law"}, ["guard"]),
    ({"action": "none"}, ["hermit", "rat"]),
    ({"kind": "npc", "space": "cave"}, ["hermit"]),
], ids=str)
def test_filters(world, query, expected):
    cave = [npc("hermit", space="cave"), npc("rat", (0, 5000, 0), kind="creature", space="cave")]
    world.update(actors=[GUARD, THIEF, *cave], scan=True)
    assert each("id", world.actors(**query)) == expected
    assert len(world.pages("/actors", limit=1, **query)) == max(len(expected), 1)


def test_events_follow_on_from_the_lists_cursor(world):
    world.emit("before")
    cursor = world.get("/actors").expect(200)["cursor"]
    later = world.emit("later")
    assert world.events(after=cursor)["events"] == later
