-- Entities that do what the daemon decides.

local options, events, mirror, bodies, sight, session, motion = ...

local npcs = {}

---The `_npcd` of an entity's definition.
---@class npcd.Npc
---@field actor table<string, any> the daemon's fields of an actor, `kind` or `template` among them
---@field title? string its name in chat
---@field greeting? string what it says to a player, with $name for the player's name
---@field speed? number nodes a second; 3 by default
---@field damage? number of a strike, to the `fleshy` group; 1 by default
---@field on_arrest? fun(self: table, target: ObjectRef) called when a guard has caught a wanted player
---@field on_ability? fun(self: table, ability: string, target?: ObjectRef) called in place of a strike

local DEFAULT_REACH = 128 / 70 -- the daemon's
local ARRIVED = 0.25
local NEAR = 1
local LEAVES_FREE = {none = true, look_at = true, greet = true, custom = true} -- to keep to a routine

local active = {}
local serial = 0

local function position_of(id)
    local object = bodies.object_of(id)
    return object and object:get_pos()
end

local function reach_of(npc)
    local template = mirror.templates[npc.definition.actor.template]
    return npc.reach or tonumber(template and template.accepted.reach or DEFAULT_REACH)
end

local function can_touch(npc, id, slack)
    local here, there = npc.object:get_pos(), position_of(id)
    local is_near = here and there and vector.distance(here, there) <= reach_of(npc) + slack
    return is_near and sight.between(npc.id, id)
end

-- What each action does in a step. `point` is where the target is, or else the point of the event.
local conduct = {look_at = motion.face, greet = motion.face, custom = motion.face, flee = motion.avoid}

function conduct.fight(npc, position, point)
    motion.approach(npc, position, point, 0.7 * (npc.range or reach_of(npc)))
end

function conduct.uphold_law(npc, position, point)
    conduct.fight(npc, position, point)
    if npc.definition.on_arrest and not npc.has_arrested and can_touch(npc, npc.target, 0) then
        npc.has_arrested = true
        events.call(npc.definition.on_arrest, npc.object:get_luaentity(), bodies.object_of(npc.target))
    end
end

local function go_to(npc, position, point)
    motion.approach(npc, position, point, ARRIVED)
end

conduct["return"] = go_to

function conduct.investigate(npc, position, point, dtime)
    motion.explore(npc, position, point, NEAR, dtime)
end

-- Under the classic rules it sees all round, and has no need to look about.
function conduct.search(npc, position, point, dtime)
    if not session.is_living() then return go_to(npc, position, point) end
    motion.explore(npc, position, point, ARRIVED, dtime)
end

function conduct.report(npc, position, point)
    motion.approach(npc, position, point, NEAR)
end

-- `errand` is where its routine sends it, until it gets there or is interrupted.
local function run_errand(npc, position)
    go_to(npc, position, npc.errand)
    if not npc.is_walking then npc.errand = nil end
end

function npcs.step(dtime)
    for id, npc in pairs(active) do
        local position = npc.object:get_pos()
        if not position then
            active[id] = nil
        elseif not bodies.id_of(npc.object) then
            motion.stop(npc)
        elseif npc.errand and npc.action ~= "custom" then
            run_errand(npc, position)
        else
            -- One that seeks its target must not be led to it.
            local is_seeking = npc.action == "search" or npc.action == "investigate"
            local point = not is_seeking and position_of(npc.target) or npc.point
            local act = point and conduct[npc.action] or motion.stop
            act(npc, position, point, dtime)
        end
    end
end

local function greet(npc, name)
    local definition = npc.definition
    if not definition.greeting then return end
    local line = definition.greeting:gsub("%$name", function() return (name:gsub("%c", "")) end)
    core.chat_send_player(name, ("<%s> %s"):format(definition.title, line))
end

events.on("action", function(event)
    local npc = active[event.actor]
    if not npc then return end
    npc.action, npc.target, npc.has_arrested = event.action, event.target, false
    npc.point = event.point and vector.new(unpack(event.point))
    npc.range = event.range
    if event.resync or not LEAVES_FREE[event.action] then npc.errand = nil end
    if event.action == "return" then npc.point = npc.point or npc.home end -- restated, it may have none
    if event.action == "greet" and not event.resync then greet(npc, event.target) end
end)

local function set_errand(event)
    local npc = active[event.actor]
    if npc then npc.errand = not event.to_space and vector.new(unpack(event.point)) or nil end
end

events.on("activity", set_errand)
events.on("waypoint", set_errand)

local function use_ability(npc, ability, target)
    local entity = npc.object:get_luaentity()
    local on_ability = npc.definition.on_ability
    if entity and on_ability then events.call(on_ability, entity, ability, target) end
end

-- The daemon judged from poses and sight that are a moment old, so the target may have got away.
events.on("attack", function(event)
    local npc = active[event.actor]
    if not npc then return end
    local target = bodies.object_of(event.target)
    if event.ability then return use_ability(npc, event.ability, target) end
    if not (target and can_touch(npc, event.target, 1)) then return end
    local blow = {full_punch_interval = 1, damage_groups = {fleshy = npc.definition.damage}}
    target:punch(npc.object, 1, blow, vector.direction(npc.object:get_pos(), target:get_pos()))
    bodies.refresh(event.target) -- so that the wound goes with the blow
end)

events.on("reset", function(event)
    local object = active[event.actor] and bodies.object_of(event.actor)
    if object then object:set_hp(object:get_properties().hp_max) end
end)

local function activate(entity, definition)
    local object = entity.object
    if not object:get_pos() then return end
    serial = serial + 1
    local npc = {
        id = ("%s#%d-%s"):format(entity.name, serial, options.run:sub(1, 6)),
        object = object, definition = definition, has_weight = object:get_properties().physical,
        home = entity._npcd_home or definition.actor.home or object:get_pos(),
        reach = definition.actor.reach,
        is_walking = true, -- the engine saves an entity's velocity
    }
    if npc.has_weight then object:set_acceleration(motion.GRAVITY) end
    local fields = table.copy(definition.actor)
    fields.home, entity._npcd_home = npc.home, npc.home
    active[npc.id] = npc
    bodies.track(object, npc.id, fields)
end

---Registers an entity that is an actor while it is loaded, under a new id each time. Its home is where it
---first appeared. A definition with a `get_staticdata` of its own must save and restore `self._npcd_home`.
---@param name string
---@param prototype {_npcd: npcd.Npc} as for core.register_entity; its own callbacks are still called
function npcs.register(name, prototype)
    assert(prototype._npcd and prototype._npcd.actor, "the definition needs _npcd = {actor = {kind = ...}}")
    local defaults = {title = name, speed = 3, damage = 1}
    local definition = setmetatable(table.copy(prototype._npcd), {__index = defaults})
    local entity = table.copy(prototype)

    function entity:on_activate(staticdata, ...)
        if not prototype.get_staticdata then self._npcd_home = core.string_to_pos(staticdata) end
        if prototype.on_activate then prototype.on_activate(self, staticdata, ...) end
        activate(self, definition)
    end

    entity.get_staticdata = prototype.get_staticdata or function(self)
        return self._npcd_home and core.pos_to_string(self._npcd_home, 3) or ""
    end

    function entity:on_punch(puncher, interval, tool, direction, damage)
        bodies.report_punch(self.object, puncher, damage)
        return prototype.on_punch and prototype.on_punch(self, puncher, interval, tool, direction, damage)
    end

    core.register_entity(name, entity)
end

return npcs
