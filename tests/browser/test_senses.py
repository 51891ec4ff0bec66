"""What the map shows of the senses, of floors and of walking, read back from its pixels and its words."""

import pytest
from selenium.webdriver import Keys

from harness import npc, player
from test_map import IDLE, PLAYER

GROUND, WALL = "#1e2734", "#55657d"


class Site:
    """A world that is laid out in metres east, north and up, whatever its own axes and units."""

    def __init__(self, daemon, page, up="z", metre=1):
        self.page, self.up, self.metre = page, up, metre
        self.world = daemon.create_world(up=up, units_per_metre=metre,
                                         settings={"rules": "living", "fixed_roll": 99})

    def at(self, east, north, height=0):
        parts = (east, height, north) if self.up == "y" else (east, north, height)
        return [part * self.metre for part in parts]

    def build(self, *faces, **space):
        corners = [part for face in faces for corner in face for part in self.at(*corner)]
        triangles = [4 * face + corner for face in range(len(faces)) for corner in (0, 1, 2, 0, 2, 3)]
        mesh = {"vertices": corners, "triangles": triangles}
        assert self.world.put("/levels/site", mesh, format="json").status in (200, 201)
        self.world.update(spaces=[{"id": "main", "level": "site", **space}])

    def colour(self, east, north):
        return self.page.colour_at(east * self.metre, north * self.metre)

    def lit(self, *places):
        """Those of the places that are brighter than bare ground."""
        return [place for place in places if self.colour(*place) > GROUND]


def floor(west, south, east, north, height=0):
    return [(west, south, height), (east, south, height), (east, north, height), (west, north, height)]


def wall(start, end):
    return [(*start, 0), (*end, 0), (*end, 3), (*start, 3)]


def words(page):
    """All that one frame writes on the map."""
    return page.run("""
        const {paint} = await load("map/map");
        const context = document.getElementById("map").getContext("2d"), words = [];
        context.fillText = (text) => words.push(text);
        paint();
        delete context.fillText;
        paint();
        return words;""")


def says(page, *wanted):
    page.until(lambda: words(page), set(wanted).issubset)


def switch(page, *layers):
    page.click("#show-layers")
    for layer in layers:
        page.click(f"#layers [name={layer}]")
    page.press(Keys.ESCAPE)
    page.sees_no("#layers")


def drawn_at(page, actor):
    return page.run('const {markOf, placeMarks} = await load("map/marks");'
                    "placeMarks();"
                    "const mark = markOf(arguments[0]);"
                    "return mark && [mark.x, mark.y];", actor)


def withhold_listings(page):
    page.run("""
        const {fetch} = window;
        await new Promise((resolve) => {
            window.fetch = (url, options) =>
                url.pathname.endsWith("/actors") ? new Promise(() => resolve()) : fetch(url, options);
        });""")


@pytest.mark.firefox
def test_a_view_is_cut_off_by_walls_doors_and_boxes_and_true_to_the_senses(page, daemon):
    site = Site(daemon, page, up="y", metre=100)
    at, world = site.at, site.world
    site.build(floor(-20, -20, 24, 20), wall((6, 3), (6, 8)),
               doors=[{"id": "gate", "min": at(6, -2), "max": at(6.3, 2, 3)}],
               boxes=[{"min": at(6, -7), "max": at(7, -4, 3)}, {"min": at(3, -2), "max": at(3.5, 2, 1)}])
    world.update(actors=[npc("guard", facing=at(1, 0), fov=120, view_range=1600),
                         player("thief", at(-12, 9))])
    page.show(world, "guard")
    switch(page, "cones", "ranges", "names")

    seen, heard = (5, 1.2), (-2.5, 3)
    past_door, past_wall, past_box, aside, too_far = (12, 2), (10, 9), (10, -9), (1, 9), (19, 2)
    places = [seen, heard, past_door, past_wall, past_box, aside, too_far]
    page.until(lambda: site.lit(*places), [seen, heard])
    says(page, "sees 16 m", "hears 5 m", "gate, shut")
    world.update(spaces=[{"id": "main", "doors": [{"id": "gate", "open": True}]}])
    page.until(lambda: site.lit(*places), [seen, heard, past_door])
    world.update(reports=[{"type": "effect", "target": "guard", "field": "fov", "amount": 80, "duration": 9}])
    page.until(lambda: site.lit(*places), [seen, heard, past_door, aside])
    world.update(actors=[{"id": "guard", "asleep": True}])
    page.until(lambda: site.lit(*places), [])
    says(page, "z")
    assert site.colour(6, 5.5) == WALL

    # A player's watchers see as far as the player is visible.
    world.update(actors=[{"id": "guard", "asleep": False},
                         {"id": "thief", "position": at(-7, 0), "visibility": 0.6}])
    page.click("#roster [data-actor=thief]")
    page.until(lambda: site.lit(*places), [seen, heard, aside])

    # With nobody selected there is only the watched ground, and a reload keeps the layers as they were.
    page.show(world)
    page.until(lambda: site.colour(*too_far), GROUND)
    assert site.lit(*places) == [] and "guard" not in words(page)
    switch(page, "cones")
    page.until(lambda: site.lit(*places), [seen, past_door, aside])


def test_noises_places_witnesses_leashes_threat_and_effects(page, daemon):
    site = Site(daemon, page)
    at, world = site.at, site.world
    site.build(floor(-30, -20, 30, 20), wall((-20, -16), (-20, -4)),
               links=[{"id": "stairs", "from": at(24, -14), "to": at(0, 0), "space": "loft"}])
    world.update(actors=[
        npc("guard", at(20, 10), guard=True, leash=9, facing=at(1, 0), moved_by="npcd"),
        npc("baker", at(-12, 12), facing=at(-1, 0), hearing=0), player("thief", at(-15, 12)),
        npc("wolf", at(-8, -10), kind="creature", facing=at(-1, 0), flee=0, hearing=0),
        player("hunter", at(-17, -10))])
    world.update(reports=[{"type": "noise", "position": at(14, 5), "range": 12}])
    page.show(world, "guard")
    says(page, "noise 12 m", "?", "investigate: noise", "leash 9 m", "to loft")
    switch(page, "cones", "sight", "ranges", "places")
    page.until(lambda: site.lit((8, 0), (0, 0)), [(8, 0)])
    way = [(20 - 0.6 * step, 10 - 0.5 * step) for step in (4, 4.1, 4.2, 4.3, 4.4, 4.5, 4.6, 4.7, 4.8)]
    page.until(lambda: max(site.colour(*place) for place in way), lambda colour: colour > "#80")
    world.update(step=5)
    page.until(lambda: site.lit((8, 0)), [])
    switch(page, "places")

    world.update(reports=[{"type": "crime", "actor": "thief", "crime": "theft"},
                          {"type": "hit", "actor": "hunter", "target": "wolf", "damage": 35},
                          {"type": "effect", "target": "wolf", "field": "rally", "amount": 20,
                           "duration": 9}])
    world.update(actors=[{"id": "guard", "leash": 0}], scan=True)
    page.click("#roster [data-actor=wolf]")
    says(page, "to tell guard", "threat 35", "rally +20 · 9 s")
    assert not any("ago" in text for text in words(page))
    world.update(actors=[{"id": "hunter", "position": at(-25, -10)}], scan=True, step=2)
    says(page, "hunter seen 2 s ago", "rally +20 · 7 s")


@pytest.mark.firefox
def test_floors_follow_the_selected_actor_and_a_place_is_picked_on_the_one_on_show(page, daemon):
    site = Site(daemon, page, up="y")
    at, world = site.at, site.world
    hill = [(20, 0, 0), (40, 0, 8), (40, 20, 8), (20, 20, 0)]
    site.build(floor(-20, 0, 20, 20), hill)
    world.update(actors=[npc("cook", at(-5, 10)), npc("goat", at(35, 10, 6)), player("lord", at(-12, 10, 4))])
    page.show(world)
    page.until(lambda: site.colour(-15, 4) >= GROUND, True)
    assert page.texts("#floors button") == []

    stairs = [(0, 5, 4), (8, 5, 0), (8, 8, 0), (0, 8, 4)]
    site.build(floor(-20, 0, 20, 20), hill, floor(-16, 4, 0, 16, 4), stairs, floor(-16, 4, -8, 16, -4),
               wall((-16, 4), (0, 4)), wall((-16, 4), (-16, 16)), wall((-16, 16), (0, 16)))
    page.until(lambda: page.texts("#floors button"), ["Floor 1", "Ground", "Cellar 1"])
    page.until(lambda: [site.colour(-5, 10), site.colour(35, 10)], [IDLE, IDLE])
    page.until(lambda: site.colour(-12, 10), lambda colour: colour != PLAYER)
    assert "lord" not in words(page)

    page.click("#roster [data-actor=lord]")
    page.sees("#floors [aria-pressed=true]", "Floor 1")
    page.until(lambda: site.colour(-12, 10), PLAYER)
    page.until(lambda: site.colour(-5, 10), lambda colour: colour != IDLE)

    def pick(*keys, click=None):
        page.run('window.picked = (await load("map/tools")).pickPlace("Where to?");')
        page.sees("#map-prompt", "Where to?")
        page.pointer_at(*click).click().perform() if click else page.press(*keys)
        return page.run("return window.picked;")

    assert pick(click=(-10, 7)) == pytest.approx(at(-10, 7, 4), abs=0.4)
    assert pick(click=(30, 5)) == pytest.approx(at(30, 5, 4), abs=0.5)
    assert pick(Keys.ESCAPE) is None
    page.sees("#subject", "lord")
    camera = page.camera()
    assert pick(Keys.LEFT, Keys.ENTER) == pytest.approx(at(camera["x"] - 20 / camera["scale"], 10), abs=0.4)

    world.update(actors=[{"id": "lord", "position": at(-12, 10, -4)}])
    page.sees("#floors [aria-pressed=true]", "Cellar 1")
    assert pick(click=(-10, 7)) == pytest.approx(at(-10, 7, -4), abs=0.4)
    page.click("#floors [data-floor='0']")
    page.until(lambda: site.colour(-5, 10), IDLE)

    page.run('window.picked = (await load("map/tools")).pickPlace("Where to?");')
    world.delete("").expect(204)
    page.tolerate("404")
    page.sees_no("#map-prompt")
    assert page.run("return window.picked;") is None


def test_walkers_go_by_the_worlds_time_and_a_crowd_turns_without_a_listing(page, daemon):
    world = daemon.create_world(units_per_metre=1)
    world.update(actors=[npc(f"idler-{n}", (n % 30 * 9, 50 + n // 30 * 9, 0)) for n in range(600)] +
                 [npc("walker", moved_by="npcd", speed=2)], limit=1)
    page.show(world)

    # From here on no listing comes back, so the map has only the events and the time to go by.
    withhold_listings(page)
    patrol = [[20, 0, 0], [20, 30, 0], [200, 30, 0]]
    world.update(actors=[{"id": "walker", "routine": [{"from": 0, "activity": "watch", "patrol": patrol}]}])
    world.update(step=22)
    east, north, _ = world.actor("walker")["position"]
    assert east == 20 and north > 5
    page.until(lambda: drawn_at(page, "walker"), pytest.approx([east, north], abs=0.01))

    # It moves from one frame to the next, with no news of the world between them.
    world.patch("", {"clock": "realtime"}).expect(200)
    page.run("""
        const [{markOf}, {state}] = await Promise.all(["map/marks", "base/state"].map(load));
        const look = () => ({world: state.world, place: markOf("walker").x + markOf("walker").y});
        for (let last = look(), moves = 0; moves < 3; ) {
            await new Promise(requestAnimationFrame);
            const now = look();
            const isBetweenReadings = now.world === last.world && now.world.clock === "realtime";
            if (isBetweenReadings && now.place !== last.place) moves++;
            last = now;
        }""")
    world.patch("", {"clock": "manual"}).expect(200)
    stopped_at = world.actor("walker")["position"][:2]
    page.until(lambda: drawn_at(page, "walker"), pytest.approx(stopped_at, abs=0.01))
