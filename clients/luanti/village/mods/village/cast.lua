-- Who lives here. What they do follows from their `actor` fields.

local function body(width, height, health, textures)
    return {
        -- A cube is drawn around the object's position.
        visual = "cube", visual_size = vector.new(width, height, width), textures = textures,
        collisionbox = {-width / 2, -height / 2, -width / 2, width / 2, height / 2, width / 2},
        physical = true, collide_with_objects = false, hp_max = health, static_save = false,
    }
end

npcd.register_npc("village:villager", {
    initial_properties = body(0.6, 1.7, 20, village.figure("#e0b090", "#8a5a30")),
    on_punch = village.accuse,
    _npcd = {
        title = "Villager", greeting = "Good day, $name. Mind the wolves behind the wall.",
        actor = {kind = "npc", hello = 50, flee = 100, leash = 8},
    },
})

npcd.register_npc("village:guard", {
    initial_properties = body(0.7, 1.8, 60, village.figure("#c8ccd4", "#2848a0")),
    _npcd = {
        title = "Guard", greeting = "Move along, $name.", speed = 4.5, damage = 5, on_arrest = village.arrest,
        actor = {kind = "npc", guard = true, hello = 50, leash = 24, reach = 2.2},
    },
})

npcd.register_npc("village:wolf", {
    initial_properties = body(0.8, 0.8, 12, village.figure("#8c8c90", "#606066")),
    _npcd = {speed = 3.5, damage = 2, actor = {kind = "creature", fight = 90, party = "wolves", leash = 20}},
})

local PLACES = {
    {"villager", -12, 3}, {"villager", -13, -4}, {"villager", -5, -6}, {"guard", -6, 14},
    {"wolf", 8, 2}, {"wolf", 9, -2},
}

-- Puts a fresh cast in the place of the old one.
function village.populate()
    for _, object in ipairs(village.cast or {}) do object:remove() end
    village.cast = {}
    for index, place in ipairs(PLACES) do
        local name, x, z = unpack(place)
        village.cast[index] = core.add_entity(vector.new(x, village.GROUND + 1, z), "village:" .. name)
    end
end

core.register_chatcommand("reset", {
    description = "Bring back the villagers, the guard and the wolves",
    func = function()
        village.populate()
        return true
    end,
})
