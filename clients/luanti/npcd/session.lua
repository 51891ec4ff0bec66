-- The conversation with the daemon: open the world, catch up with it, then trade batches for events.

local options, json, events, mirror, batches, requests, behaviours, day = ...

local session = {}

local CLOSING_US = 2e6
local FOR_THE_OWNER = {
    ["/templates"] = true, ["/behaviours"] = true, ["/remove_behaviours"] = true, ["/hour"] = true,
}

local world = {up = "y", units_per_metre = 1, settings = {sight = "ask", scan_interval = 1}}
local cursor
local was_lost = false -- the world was found to be gone, and has not been opened since
local next_step -- the function that sends the next request
local open, catch_up, trade

---Sets some of the world's settings. Their distances are in rule units, 70 to a node. Only while mods load.
---@param settings table<string, any>
function session.configure(settings)
    assert(core.get_current_modname(), "npcd.configure works only while mods load")
    assert(json.encode(settings))
    for name, value in pairs(settings) do world.settings[name] = value end
end

function session.is_living()
    return world.settings.rules == "living"
end

-- For a refusal that no one entry caused, such as a wrong token.
local function fail(problem)
    events.error(problem.code, problem.detail)
    requests.note_failure(problem.detail)
end

local function restate(id, state, space)
    if state.woken then events.emit({type = "woke", resync = true, actor = id, space = space}) end
    events.emit({
        type = "action", resync = true, actor = id, space = space,
        action = state.action, target = state.target, weight = state.weight, reason = state.reason,
        point = state.point, behaviour = state.behaviour, range = state.range,
    })
    -- One that is interrupted will have an event when it resumes.
    local routine = state.routine
    if not routine or routine.interrupted then return end
    events.emit({
        type = "activity", resync = true, actor = id, space = space,
        activity = routine.activity, point = routine.point,
        to_space = routine.space ~= space and routine.space or nil,
    })
    if routine.asleep then events.emit({type = "fell_asleep", resync = true, actor = id, space = space}) end
end

-- The daemon lacks this actor. It will start afresh, doing nothing, and no event will say so.
local function restore(id)
    local actor = mirror.actors[id]
    if not (actor and actor.sent) then return end
    mirror.resend(actor)
    if (actor.kind or actor.fields.kind) == '"player"' then return end
    restate(id, {action = "none", weight = 0}, core.parse_json(actor.fields.space or '"main"'))
end

function open()
    local function opened(code, reply)
        if code >= 400 then return fail(reply) end
        if was_lost and reply.settings then day.restore(reply.settings.day_length) end
        was_lost = false
        next_step = catch_up -- the world may be new, or hold what an earlier run left
    end
    requests.send("", {_method = "PUT"}, json.encode(world), function(code, reply)
        if code ~= 403 then return opened(code, reply) end
        -- A member may read the world, but not set it up. This path does no harm under any other method.
        requests.send("/actors", {limit = "1"}, nil, opened)
    end)
end

-- The world may have come from a backup. Sending an actor that was handed over could take it back.
local function refresh(listed)
    local actor = mirror.actors[listed.id]
    if actor and (listed.authority == "" or json.encode(listed.authority) == actor.fields.authority) then
        mirror.resend(actor)
    end
end

function catch_up()
    local listed, first_cursor = {}, nil
    local function list(page)
        requests.send("/actors", {fields = "state,space,authority", page = page}, nil, function(code, reply)
            if code >= 400 then
                next_step, was_lost = open, code == 404
                return fail(reply)
            end
            first_cursor = first_cursor or reply.cursor
            for _, actor in ipairs(reply.actors or {}) do
                listed[actor.id] = true
                refresh(actor)
                if actor.state.action and (not options.authority or actor.authority == options.authority) then
                    restate(actor.id, actor.state, actor.space)
                end
            end
            if reply.next then return list(reply.next) end

            local missing = {}
            for id in pairs(mirror.actors) do missing[#missing + 1] = not listed[id] and id or nil end
            for _, id in ipairs(missing) do restore(id) end
            for _, space in pairs(mirror.spaces) do mirror.resend(space) end
            for _, template in pairs(mirror.templates) do mirror.resend(template) end
            behaviours.resend_all()
            cursor, next_step = first_cursor, trade
        end)
    end
    list()
end

local function follow(reply)
    requests.note_success()
    if reply.cursor_expired then
        next_step = catch_up
        return
    end
    cursor = reply.cursor
    for _, event in ipairs(reply.events or {}) do
        events.emit(event)
        if event.type == "removed" then restore(event.actor) end
    end
    for _, id in ipairs(reply.unknown or {}) do restore(id) end
    for _, id in ipairs(reply.denied or {}) do
        if mirror.actors[id] then
            mirror.forget(mirror.actors[id])
            events.error("not_authority", "another client holds this actor", id)
        end
    end
end

local function refused(code, problem, batch)
    local is_for_owner = FOR_THE_OWNER[problem.pointer]
    if batch and (code == 413 or code == 422 or problem.code == "malformed_json" or is_for_owner) then
        local is_found, id = batches.refuse(batch, problem)
        if is_found then events.error(problem.code, problem.detail, id) end
        return
    end
    if batch then batches.put_back(batch) end
    if code == 404 then
        next_step, was_lost = open, true
        requests.note_failure(problem.detail)
    elseif code == 410 then
        next_step = catch_up
    else
        fail(problem)
    end
end

function trade()
    local batch = batches.take()
    local query = {after = cursor, authority = options.authority, limit = "10000"}
    requests.send(batch and "/updates" or "/events", query, batch and batch.body, function(code, reply)
        if code >= 400 then return refused(code, reply, batch) end
        if batch then batches.accept(batch) end
        follow(reply)
    end)
end

next_step = open

function session.flush()
    if requests.is_ready() then next_step() end
end

-- Removes this server's actors if the daemon is there. Otherwise their ttl does.
function session.close()
    local deadline = core.get_us_time() + CLOSING_US
    while requests.finish(deadline) and core.get_us_time() < deadline do
        for id in pairs(mirror.actors) do mirror.remove(id) end
        if not next(mirror.removed) then return end
        next_step()
    end
end

return session
