-- Answers the daemon's questions about who can see whom, from the map.

local events, mirror, reports = ...

local sight = {}

local DEFAULT_HEIGHT = 120 / 70 -- the daemon's
local is_clear = core.line_of_sight

---Replaces core.line_of_sight, for which every node but air is in the way, glass and grass too.
---@param test fun(from: vector, to: vector): boolean
function sight.set_test(test)
    is_clear = test
end

local function head_of(id)
    local actor = mirror.actors[id]
    return actor and vector.new(actor.x, actor.y + (tonumber(actor.fields.height) or DEFAULT_HEIGHT), actor.z)
end

-- Nil where either is not this server's, which then can't tell where it is.
function sight.between(id, other_id)
    local from, to = head_of(id), head_of(other_id)
    if from and to then return is_clear(from, to) and true or false end
end

events.on("sight_query", function(event)
    for _, target in ipairs(event.targets) do
        local clear = sight.between(event.actor, target)
        if clear ~= nil then reports.sight(event.actor, target, clear) end
    end
end)

return sight
