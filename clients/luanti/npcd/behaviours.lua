-- The game's behaviours, and the lists of them that its actors and templates have.

local json, events, mirror = ...

local behaviours = {
    removed = {}, -- the set of ids that the daemon is to remove
}

local WAIT_US = 1e6 -- until a list that names a lost behaviour is tried again

local known = {} -- the set of ids that the daemon has had, whoever sent them
local waiting, retry_at = {}, 0 -- the set of records whose list is to be tried again

local function names_in(text)
    return text and text:find("^%[") and core.parse_json(text) or {}
end

-- The JSON of a list without the id.
local function without(text, id)
    local names = names_in(text)
    for index, name in ipairs(names) do
        if name == id then
            table.remove(names, index)
            return json.encode(names)
        end
    end
    return text
end

local function strike(id, part)
    for _, records in ipairs({mirror.templates, mirror.actors}) do
        for _, record in pairs(records) do record[part].behaviours = without(record[part].behaviours, id) end
    end
end

---Creates a behaviour or merges fields into one. Only the world's owner may.
---@param id string
---@param fields {weight?: number, duration?: number, cooldown?: number, when?: table[]}
---@return boolean ok false if something can't be sent, and then nothing is
function behaviours.set(id, fields)
    local text, fault = json.encode(fields)
    if text then return mirror.set_behaviour(id, fields) end
    events.error("invalid_value", fault, tostring(id))
    return false
end

---Removes a behaviour, and takes it out of every list that names it. Only the world's owner may.
---@param id string
function behaviours.remove(id)
    if not json.is_id(id) then return end
    if mirror.behaviours[id] then mirror.forget(mirror.behaviours[id]) end
    behaviours.removed[id], known[id] = true, nil
    strike(id, "fields")
end

function behaviours.accept_removal(id)
    strike(id, "accepted")
end

function behaviours.accept(entry)
    if entry.record.section == "behaviours" then known[entry.record.id] = true end
    for _, id in ipairs(names_in(entry.values.behaviours)) do known[id] = true end
end

function behaviours.resend_all()
    for _, behaviour in pairs(mirror.behaviours) do mirror.resend(behaviour) end
end

---Has a list that was refused tried again if it names only behaviours that the daemon has had, as when the
---world has been lost and its owner has yet to send them again.
---@return boolean is_kept false if the list is a mistake
function behaviours.await(record)
    local seen = {}
    for _, id in ipairs(names_in(record.fields.behaviours)) do
        if not known[id] or seen[id] then return false end
        seen[id] = true
    end
    waiting[record], retry_at = true, core.get_us_time() + WAIT_US
    return true
end

function behaviours.retry_lists(now)
    if not next(waiting) or now < retry_at then return end
    for record in pairs(waiting) do
        if not record.is_gone then mirror.mark_changed(record, "behaviours") end
    end
    waiting = {}
    behaviours.resend_all()
end

return behaviours
