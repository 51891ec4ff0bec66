"""The example game, played by a scripted entity. The wall is along x = 0, and the wolves are east of it."""

import math

import pytest
from engine import readme_blocks
from harness import eventually, pick


def punches(game):
    return game.value("probe.punches") or []


def bitten(game):
    wolves = game.ids("wolf")
    return eventually(lambda: [punch for punch in punches(game) if punch["by"] in wolves], "a wolf bites")


def dismiss(game, actor_id):
    game.run(f"npcd.object_of('{actor_id}'):remove()")


def test_the_server_listens_on_loopback_alone_and_is_not_announced(village):
    assert village.listens_on_loopback_alone()
    assert village.value("core.settings:get('server_announce')") == "false"


def test_a_wolf_attacks_in_the_open_and_not_through_the_wall(village, world):
    wolf = village.ids("wolf")[0]
    village.run("probe.join('ann', -1, 2)")

    # Each question is answered before the next is asked, so the wolf has had its chances.
    def questions():
        return [query for query in village.events(type="sight_query", actor=wolf)
                if "ann" in query["targets"]]
    eventually(lambda: len(questions()) >= 4, "the wolf has looked four times")
    [ann] = world.explain(wolf, target="ann")["candidates"]
    assert ann["sight"] == "blocked" and ann["weights"]["fight"]["weight"] >= 100
    assert not village.events(action="fight") and not punches(village)

    village.run("probe.player:set_pos(probe.ground(2, 2))")
    assert bitten(village)[0]["damage"] == 2
    assert village.value("probe.player:get_hp()") < 1000
    eventually(lambda: world.actor("ann")["health"] < 1000, "the daemon hears of the wound")


def test_a_blow_that_the_daemon_allows_still_needs_a_clear_line(village, world):
    wolf, other = village.ids("wolf")
    dismiss(village, other)
    village.run("probe.join('ann', 5, 2)")
    bitten(village)

    # With no more scans, the daemon goes on believing the last sight report.
    world.update(settings={"scan_interval": 3600})
    village.run("""npcd.set_sight_test(function() return false end)
                   probe.punches, probe.events = {}, {}""")
    eventually(lambda: world.update(reports=[{"type": "sight", "actor": wolf, "target": "ann", "clear": True},
                                             {"type": "engage", "actor": wolf, "target": "ann"}])
               and village.events(type="attack", actor=wolf), "the daemon has the wolf attack")
    assert not punches(village)


def test_the_guard_steps_in_and_goes_home_when_he_has_strayed(village):
    [guard], wolves = village.ids("guard"), village.ids("wolf")
    village.run("probe.join('ann', 3, 15)")
    decision = village.expect(actor=guard, action="fight", reason="wild_creature")
    assert decision["target"] in wolves
    village.until(f"not npcd.object_of('{decision['target']}')")
    village.expect(type="removed", actor=decision["target"])

    village.run(f"""npcd.set_actor('{guard}', {{leash = 8}})
                    npcd.object_of('{guard}'):set_pos(vector.new(-26, 10, 14))""")
    village.expect(actor=guard, action="return")
    eventually(lambda: math.dist(village.position(guard)[::2], (-6, 14)) <= 8 / 4, "the guard is near home")


def test_a_villager_greets_by_name_and_turns_to_look(village):
    villager = village.ids("villager")[0]
    village.run("probe.join('%1 $name é', -14, 3)")
    assert village.until("probe.chat[1]") == {
        "to": "%1 $name é", "text": "<Villager> Good day, %1 $name é. Mind the wolves behind the wall."}
    village.until(f"math.abs(npcd.object_of('{villager}'):get_yaw() - math.pi / 2) < 0.01")


def test_a_struck_villager_flees_and_the_guard_makes_an_arrest(village, world):
    villager, [guard] = village.ids("villager")[0], village.ids("guard")
    village.run("probe.join('ann', -11, 3)")
    village.expect(type="awareness", actor=villager)
    village.expect(type="awareness", actor=guard)
    village.run(f"probe.strike('{villager}')")
    village.expect(actor=villager, action="flee", target="ann")
    assert pick(village.expect(type="crime"), "actor", "target", "crime") == (guard, "ann", "assault")
    eventually(lambda: world.actor("ann")["bounty"] == 40, "the bounty is added")
    eventually(lambda: village.position(villager)[0] < -15, "the villager has run west")

    village.expect(actor=guard, action="uphold_law", target="ann")
    eventually(lambda: world.actor("ann")["bounty"] == 0, "the bounty is settled")
    assert sum("Caught you" in line["text"] for line in village.value("probe.chat")) == 1


def test_a_knock_wakes_the_sleeper_and_brings_the_guard_who_looks_about_and_goes_back(village, world):
    sleeper, [guard] = village.ids("villager")[2], village.ids("guard")
    knock = "core.registered_on_punchnodes[#core.registered_on_punchnodes](vector.new({}))".format
    village.run(knock("-5, 8, -9"))
    village.expect(type="woke", actor=sleeper)
    assert village.value(f"npcd.object_of('{sleeper}'):get_properties().nametag") == ""
    assert "target" not in village.expect(actor=sleeper, action="look_at", reason="noise")
    village.until(f"math.abs(math.abs(npcd.object_of('{sleeper}'):get_yaw()) - math.pi) < 0.01")

    village.run(f"npcd.set_actor('{guard}', {{home = vector.new(-6, 9, 24)}})" + knock("-13, 8, 14"))
    village.expect(actor=guard, action="investigate")
    eventually(lambda: village.position(guard)[0] < -11.9, "the guard is there")
    eventually(lambda: world.actor(guard)["facing"][2] < -0.7, "he looks about")
    village.expect(actor=guard, action="return", reason="going_back")
    village.expect(actor=guard, action="none")
    assert math.dist(village.position(guard)[::2], (-6, 14)) < 2.1, "at his post, and not on his way home"


def test_a_killed_villager_leaves_a_body_that_is_found(village):
    victim, other, _ = village.ids("villager")
    dismiss(village, other)
    dismiss(village, village.ids("guard")[0])
    village.run("probe.join('ann', -11, 3)")
    village.expect(type="awareness", actor=victim)
    village.run(f"probe.strike('{victim}', 100) probe.player:remove()")
    village.expect(type="removed", actor="ann")
    finder = village.value("npcd.id_of(core.add_entity(probe.ground(-12, -5):offset(0, 1, 0), "
                           "'village:guard'))")
    village.expect(type="found_body", actor=finder, target=victim)
    eventually(lambda: village.position(finder)[2] > 1.5, "the finder is at the body")


@pytest.mark.parametrize("killer", ["ann", "an NPC"])
def test_a_death_goes_with_the_blow_that_caused_it(village, world, killer):
    [guard] = village.ids("guard")
    victim = "local victim = core.add_entity(probe.ground(-4, 11), 'probe:player') victim:set_hp(1) "
    village.run("probe.join('ann', -4, 12) " + victim + "npcd.track(victim, 'bob', {kind = 'npc'})")
    village.expect(type="awareness", actor=guard)
    # He only looks on. If he stepped in and struck first, an NPC would turn on him and spare its victim.
    world.update(settings={"relations": [{"from": "onlookers", "to": "@any", "stance": "ignore"}]},
                 actors=[{"id": guard, "faction": "onlookers"}])
    if killer == "ann":
        village.run("probe.strike('bob')")
    else:
        killer = village.run(f"""
            local id = npcd.id_of(core.add_entity(probe.ground(-3, 11):offset(0, 1, 0), 'village:guard'))
            npcd.set_actor(id, {{guard = false}}) npcd.sight('{guard}', id, true) npcd.engage(id, 'bob')
            return id""")
    assert village.expect(type="crime", target=killer)["crime"] == "murder"
    village.expect(type="removed", actor="bob")


def test_an_npc_is_healed_when_it_resets(village, world):
    wolf = village.ids("wolf")[0]
    village.run(f"npcd.object_of('{wolf}'):set_hp(3)")
    eventually(lambda: world.actor(wolf)["health"] == 3, "the daemon hears of the wound")
    village.run(f"npcd.object_of('{wolf}'):set_pos(vector.new(28, 9, -20))")
    village.expect(type="reset", actor=wolf, reason="leash")
    eventually(lambda: world.actor(wolf)["health"] == 12, "it is healed")


def test_a_wolf_searches_where_it_lost_sight(village, world):
    wolf = village.ids("wolf")[0]
    world.update(settings={"forget_after": 3600})
    village.run("probe.join('ann', 8, -10)")
    village.expect(actor=wolf, action="fight")
    village.run("probe.player:set_pos(probe.ground(-25, 0))")
    assert village.expect(actor=wolf, action="search")["point"] == [8, 8.5, -10]
    eventually(lambda: math.dist(village.position(wolf)[::2], (8, -10)) < 1, "the wolf is there")


def test_a_wolf_goes_to_where_it_glimpsed_someone_and_not_to_where_she_is(village, world):
    wolf, other = village.ids("wolf")
    dismiss(village, other)
    world.update(settings={"fixed_roll": 99})
    village.run("probe.join('ann', 7, -10) npcd.set_actor('ann', {sneaking = true})")
    village.expect(actor=wolf, action="investigate", reason="glimpsed", target="ann")
    village.run("probe.player:set_pos(probe.ground(-25, 0))")
    eventually(lambda: math.dist(village.position(wolf)[::2], (7, -10)) < 1.1, "the wolf is there")


def test_a_wolf_hops_over_a_low_wall(village):
    village.run("""
        for z = -16, 16 do core.set_node(vector.new(14, 9, z), {name = "village:wall"}) end
        probe.join('ann', 19, 0)
        probe.player:set_pos(probe.ground(19, 0):offset(0, 0.5, 0))""")
    bitten(village)


@pytest.mark.parametrize("database", ["kept", "lost"])
def test_play_goes_on_across_a_restart_of_the_daemon(village, daemon, world, database):
    wolves = village.ids("wolf")
    village.run("probe.join('ann', 8, -6)")
    bitten(village)

    daemon.kill()
    village.until("npcd.status() == 'away'")
    village.run("probe.player:set_pos(probe.ground(14, -8)) probe.punches = {}")
    eventually(lambda: any(village.position(wolf)[0] > 12 for wolf in wolves), "a wolf keeps up the chase")
    assert not punches(village)
    if database == "lost":
        for path in daemon.directory.glob("npcd.db*"):
            path.unlink()

    daemon.start()
    bitten(village)
    eventually(lambda: world.actor("ann")["position"] == [14, 8.5, -8], "the daemon has her new place")
    assert [event["status"] for event in village.events(type="status")][-2:] == ["away", "connected"]
    assert world.actor(wolves[0])["home"] == [8, 9.5, 2]


def test_units_axes_and_facing(village, world):
    village.run("probe.join('ann', -20, -20)")
    assert pick(world.read(), "up", "units_per_metre") == ("y", 1)
    for yaw, facing in [(0, [0, 0, 1]), (math.pi / 2, [-1, 0, 0]), (math.pi, [0, 0, -1])]:
        engines = village.run(f"probe.player:set_yaw({yaw}) return core.yaw_to_dir({yaw})")
        assert pick(engines, *"xyz") == pytest.approx(facing, abs=1e-3)
        eventually(lambda: any(actor["id"] == "ann" and actor["facing"] == pytest.approx(facing, abs=1e-3)
                               for actor in world.actors()), f"she faces {facing}")
    assert world.actor("ann")["position"] == [-20, 8.5, -20]


def test_an_npc_keeps_its_home_when_it_is_loaded_again(village, world):
    saved = village.value("village.cast[1]:get_luaentity():get_staticdata()")
    again = village.value(f"npcd.id_of(core.add_entity(probe.ground(-14, 5), 'village:villager', '{saved}'))")
    assert eventually(lambda: world.get("/actors/" + again.replace("#", "%23")).json.get("home"),
                      "the daemon has it") == [-12, 9.5, 3]


def test_the_readmes_bandit_attacks(install, daemon):
    game = install(daemon.address).extend(readme_blocks("lua")[0])
    game.start().run("probe.join('ann', -24, -16) core.registered_chatcommands.bandit.func()")
    bandit = game.until("probe.punches[1]")["by"]
    assert bandit.startswith("village:bandit#") and f"{bandit} decides on fight" in game.logged()
