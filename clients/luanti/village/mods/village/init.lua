village = {}

-- NPCs think twice a second, and notice what is within 20 nodes (70 rule units each).
npcd.configure({scan_interval = 0.5, scan_range = 20 * 70, forget_after = 8})

for _, name in ipairs({"textures", "map", "law", "cast", "players"}) do
    dofile(core.get_modpath("village") .. "/" .. name .. ".lua")
end
