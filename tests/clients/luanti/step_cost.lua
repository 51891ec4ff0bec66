-- A mod that times npcd's one globalstep, in which all of its work and its engine calls are done.

local walker = {initial_properties = {static_save = false}}
core.register_entity(":probe:tracked", walker)

-- Far from home, the daemon has it walk there for as long as the measurement lasts.
walker._npcd = {speed = 0.05, actor = {kind = "npc", leash = 1, home = vector.new(1000, 9, 300)}}
npcd.register_npc(":probe:steered", walker)

local count, objects = 0, {}

for index, step in ipairs(core.registered_globalsteps) do
    if core.callback_origins[step].mod == "npcd" then
        local moves_before, spent = 0, 0
        core.registered_globalsteps[index] = function(...)
            local began = os.clock()
            step(...)
            spent = spent + os.clock() - began

            -- A sample is the whole cost of one batch, with any step that found the daemon still busy.
            local _, moves = npcd.totals()
            if moves == moves_before then return end
            if moves - moves_before == count then table.insert(probe.samples, spent * 1000) end
            moves_before, spent = moves, 0
        end
    end
end

function probe.crowd(mode, size)
    probe.clear()
    for _, object in ipairs(objects) do object:remove() end
    count, objects, probe.samples = size, {}, {}
    local side = math.ceil(math.sqrt(size))
    for index = 1, size do
        local place = probe.ground(index % side / side * 50 - 28, math.floor(index / side) / side * 50 - 28)
        local object = core.add_entity(place, "probe:" .. mode)
        if mode == "tracked" then
            object:set_velocity(vector.new(0.04, 0, 0.03))
            object:set_yaw(index)
            npcd.track(object, "walker-" .. index, {kind = "npc"})
        end
        objects[index] = object
    end
end
