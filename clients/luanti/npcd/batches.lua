-- Makes an update out of what is waiting, and settles it when the daemon has taken or refused it.
--
-- The daemon applies templates, actors, moves, removals and reports in that order, whatever order the game
-- had. So a removal waits for the reports before it, a new actor for the removal of its namesake, and a
-- report for the actors that it names. It removes behaviours after all those changes, so while any is to be
-- removed, they wait for the next batch.

local options, json, mirror, reports, behaviours, day = ...

local batches = {}

-- The entry that passes this is a batch's last. With the largest value that json.lua writes, that is under
-- the daemon's 4 MiB.
local FULL_BYTES = 2 ^ 20
local MOST_REPORTS = 10000
local MOST_OF_GROUP = 1000 -- noises and crimes together, and heals
local GROUPS = {noise = "disturbances", crime = "disturbances", heal = "heals"}
local TEMPLATE_WAIT_US = 1e6

-- How many entries a batch may have. Halving it finds a bad entry that the daemon did not point to.
local room = math.huge
local total_batches, total_moves = 0, 0

-- By the JSON of its id, each template that the daemon has had: its record, or true if it is not the game's.
local known_templates = {}

---@return integer batches how many the daemon has taken
---@return integer moves how many poses were in them
function batches.totals()
    return total_batches, total_moves
end

local function has_room(batch)
    return batch.count < room and batch.bytes < FULL_BYTES
end

local function add(batch, section, entry, text)
    local entries, texts = batch[section], batch.texts[section]
    entries[#entries + 1], texts[#texts + 1] = entry, text
    batch.count, batch.bytes = batch.count + 1, batch.bytes + #text + 1
end

local function position_of(actor)
    return ("%.3f,%.3f,%.3f"):format(actor.x, actor.y, actor.z)
end

local function facing_of(actor)
    return actor.fx and ("%.4g,%.4g,%.4g"):format(actor.fx, actor.fy, actor.fz) or "0,0,1"
end

local function text_of(entry)
    local record = entry.record
    local parts, vars = {'"id":' .. record.quoted}, {}
    for name, value in pairs(entry.values) do
        local key = name:match("^vars%.(.*)")
        if key then
            vars[#vars + 1] = json.encode(key) .. ":" .. value
        else
            parts[#parts + 1] = '"' .. name .. '":' .. value
        end
    end
    if vars[1] then parts[#parts + 1] = '"vars":{' .. table.concat(vars, ",") .. "}" end
    if record.x then
        parts[#parts + 1] = ('"position":[%s],"facing":[%s]'):format(position_of(record), facing_of(record))
    end
    return "{" .. table.concat(parts, ",") .. "}"
end

-- The JSON of what a template makes of an actor with no kind: "" for nothing, nil if that is not known.
local function kind_from(quoted)
    local template = known_templates[quoted]
    if type(template) == "table" then return template.accepted.kind or '"npc"' end
    return quoted == '""' and "" or nil
end

local function take_record(batch, record, names)
    local entry = {record = record, values = {}, is_whole = not record.sent}
    for name in pairs(record.sent and names or record.fields) do entry.values[name] = record.fields[name] end
    -- It keeps its kind, and must have that to be sent again, if its template no longer gives it.
    local inherited = record.kind and not record.fields.kind and kind_from(entry.values.template)
    if inherited and inherited ~= record.kind then
        record.fields.kind, entry.values.kind = record.kind, record.kind
    end
    add(batch, record.section, entry, text_of(entry))
    record.retry_at = nil
    record.sent, record.written_at, mirror.changed[record] = true, batch.time, nil
end

local function take_records(batch)
    for _, section in ipairs({"behaviours", "templates"}) do
        for record, names in pairs(mirror.changed) do
            if record.section == section and has_room(batch) then take_record(batch, record, names) end
        end
    end
    for record, names in pairs(mirror.changed) do
        if not has_room(batch) then return end
        local is_early = record.x and (mirror.removed[record.id] or (record.retry_at or 0) > batch.time)
        if not is_early then take_record(batch, record, names) end
    end
end

local function take_hour(batch)
    if day.wanted then add(batch, "hour", {hour = day.wanted}, json.encode(day.wanted)) end
    day.wanted = nil
end

local function take_removed_behaviours(batch)
    for id in pairs(behaviours.removed) do
        if not has_room(batch) then return end
        add(batch, "remove_behaviours", {id = id}, json.encode(id))
        behaviours.removed[id] = nil
    end
end

local function take_removals(batch)
    for _, actor in pairs(mirror.removed) do
        if not has_room(batch) then return end
        if actor.removed_after < reports.first then add(batch, "remove", actor, actor.quoted) end
    end
end

local function is_awaited(id, report_number)
    local actor = mirror.actors[id]
    return actor and not actor.sent and not actor.retry_at and actor.born_after < report_number
end

local function take_reports(batch)
    local counts = {disturbances = 0, heals = 0}
    for number = reports.first, math.min(reports.last, reports.first + MOST_REPORTS - 1) do
        local report = reports.queue[number]
        if not has_room(batch) or is_awaited(report.id, number) or is_awaited(report.target, number) then
            return
        end
        local group = GROUPS[report.type]
        if counts[group] == MOST_OF_GROUP then return end
        if group then counts[group] = counts[group] + 1 end
        if not report.is_refused then add(batch, "reports", report, report.text) end
        batch.last_report = number
    end
end

-- A move counts as a write, so it keeps a standing actor from expiring.
local function mark_standing(now)
    if options.ttl == 0 then return end
    local due = now - options.ttl * 1e6 / 3
    for _, actor in pairs(mirror.actors) do
        if actor.sent and actor.written_at <= due then mirror.mark_moved(actor) end
    end
end

local function take_moves(batch)
    local waiting, positions, facings = mirror.moved, batch.texts.positions, batch.texts.facings
    mirror.moved = {}
    for _, actor in ipairs(waiting) do
        actor.is_moved = false
        if not has_room(batch) then
            mirror.mark_moved(actor)
        elseif actor.sent and not actor.is_gone then
            local position, facing = position_of(actor), facing_of(actor)
            add(batch, "moves", actor, actor.quoted)
            positions[#positions + 1], facings[#facings + 1] = position, facing
            batch.bytes, actor.written_at = batch.bytes + #position + #facing + 2, batch.time
        end
    end
end

local BODY = '{"hour":%s,"spaces":[%s],"behaviours":[%s],"templates":[%s],"actors":[%s],'
    .. '"moves":{"ids":[%s],"positions":[%s],"facings":[%s]},"remove":[%s],"remove_behaviours":[%s],'
    .. '"reports":[%s],"key":"%s-%d"}'
local LISTS = {
    "hour", "spaces", "behaviours", "templates", "actors", "moves", "positions", "facings", "remove",
    "remove_behaviours", "reports",
}
local serial = 0

-- Each body has a key of its own.
local function seal(batch)
    serial = serial + 1
    local values = {}
    for index, name in ipairs(LISTS) do values[index] = table.concat(batch.texts[name], ",") end
    values[1] = batch.texts.hour[1] or "null"
    values[#LISTS + 1], values[#LISTS + 2] = options.run, serial
    batch.body = BODY:format(unpack(values))
    return batch
end

-- What is left of a refused batch. It goes before anything newer, or a game that made two mistakes in every
-- step would never get a batch through.
local remainder

---@return table? batch with its `body`, or nil if there is nothing to say
function batches.take()
    if remainder then
        local batch = remainder
        remainder = nil
        return seal(batch)
    end

    local batch = {time = core.get_us_time(), count = 0, bytes = 0, last_report = 0, texts = {}}
    for _, name in ipairs(LISTS) do batch[name], batch.texts[name] = {}, {} end
    take_hour(batch)
    behaviours.retry_lists(batch.time)
    if next(behaviours.removed) then take_removed_behaviours(batch) else take_records(batch) end
    take_removals(batch)
    take_reports(batch)
    mark_standing(batch.time)
    take_moves(batch)
    if batch.count == 0 then
        reports.drop_through(batch.last_report) -- these were all refused
        return nil
    end
    return seal(batch)
end

local function each_record(batch, visit)
    for _, section in ipairs({"spaces", "behaviours", "templates", "actors"}) do
        for _, entry in ipairs(batch[section]) do visit(entry.record, entry) end
    end
end

function batches.accept(batch)
    each_record(batch, function(record, entry)
        for name, value in pairs(entry.values) do record.accepted[name] = value end
        local template = entry.values.template
        behaviours.accept(entry)
        if record.section == "templates" then known_templates[record.quoted] = record end
        if template and template ~= '""' and not known_templates[template] then
            known_templates[template] = true
        end
        if record.x and not record.kind then record.kind = entry.values.kind or kind_from(template) end
    end)
    for _, actor in ipairs(batch.remove) do mirror.removed[actor.id] = nil end
    for _, entry in ipairs(batch.remove_behaviours) do behaviours.accept_removal(entry.id) end
    if batch.hour[1] then day.accept(batch.hour[1].hour) end
    reports.drop_through(batch.last_report)
    room = room * 2
    total_batches, total_moves = total_batches + 1, total_moves + #batch.moves
end

-- For a batch of which nothing was applied. Its removals and reports are still waiting.
function batches.put_back(batch)
    each_record(batch, function(record, entry)
        if record.is_gone then return end
        if entry.is_whole then mirror.resend(record) end
        for name in pairs(entry.values) do mirror.mark_changed(record, name) end
    end)
    for _, actor in ipairs(batch.moves) do mirror.mark_moved(actor) end
    for _, entry in ipairs(batch.remove_behaviours) do behaviours.removed[entry.id] = true end
    if batch.hour[1] then day.wanted = day.wanted or batch.hour[1].hour end
end

-- Takes a field back to what the daemon last accepted, unless the game has set it again since.
local function revert(entry, name)
    local record = entry.record
    if record.fields[name] == entry.values[name] then record.fields[name] = record.accepted[name] end
end

local function drop(section, entry, field)
    if section == "reports" then
        entry.is_refused = true
    elseif section == "remove" then
        mirror.removed[entry.id] = nil
    elseif section == "remove_behaviours" then
        behaviours.removed[entry.id] = nil
    elseif section == "hour" then
        if day.wanted == entry.hour then day.wanted = nil end
    elseif section == "moves" then
        mirror.forget(entry)
    elseif entry.values[field] then
        revert(entry, field)
        local fields = entry.record.fields
        local is_essential = section == "actors" and (field == "kind" or field == "template")
        if is_essential and not (fields.kind or fields.template) then mirror.forget(entry.record) end
    elseif section == "behaviours" and next(entry.record.accepted) then
        for name in pairs(entry.values) do revert(entry, name) end
    elseif entry.is_whole then
        mirror.forget(entry.record)
    else
        for name in pairs(entry.values) do revert(entry, name) end
    end
    return (entry.record or entry).id
end

local function withdraw(batch, section, index)
    table.remove(batch[section], index)
    table.remove(batch.texts[section], index)
    batch.count = batch.count - 1
end

-- Takes a field, or else its whole entry, out of both the mirror and the batch.
local function cut(batch, section, index, field)
    local entry = batch[section][index]
    local record = entry.record
    drop(section, entry, field)
    if record and entry.values[field] and not record.is_gone then
        entry.values[field] = nil
        batch.texts[section][index] = text_of(entry)
        if entry.is_whole and record.fields[field] then mirror.mark_changed(record, field) end
    else
        withdraw(batch, section, index)
    end
end

-- Takes the fields whose names fit the pattern out of the batch, each after any call of `settle`.
local function leave_out(batch, section, index, pattern, settle)
    local entry = batch[section][index]
    for name in pairs(entry.values) do
        if name:find(pattern) then
            if settle then settle(entry, name) end
            entry.values[name] = nil
        end
    end
    batch.texts[section][index] = text_of(entry)
end

-- Has an actor wait if its template is gone, as when the world has been lost and its owner has yet to send
-- the templates again. False if the entry is a mistake.
local function await_template(entry)
    local actor, quoted = entry.record, entry.values.template
    local template = known_templates[quoted]
    if not template or actor.is_gone or next(actor.accepted) and actor.accepted.template ~= quoted then
        return false
    end
    mirror.resend(actor)
    actor.retry_at = core.get_us_time() + TEMPLATE_WAIT_US
    if template ~= true then mirror.resend(template) end
    return true
end

-- A misspelt name is likely to be in many entries, and each refusal costs a step.
local function cut_everywhere(batch, section, field)
    for index = #batch[section], 1, -1 do
        if batch[section][index].values[field] then cut(batch, section, index, field) end
    end
end

---Has a refused batch sent again, without the entry or the field that was at fault.
---@return boolean is_found false while the search for it goes on
---@return string? id of the record at fault
function batches.refuse(batch, problem)
    local section, index, field = (problem.pointer or ""):match("^/(%a+)/(%d+)/?([^/]*)")
    local entry = section and batch.texts[section] and batch[section][index + 1]
    if entry then
        if section == "actors" and field == "template" and await_template(entry) then
            withdraw(batch, section, index + 1)
        elseif section == "behaviours" then -- all or nothing, since without conditions it would always hold
            cut(batch, section, index + 1, "")
        elseif field == "vars" and problem.code ~= "unknown_field" then
            leave_out(batch, section, index + 1, "^vars%.", revert)
        elseif problem.pointer:find("/behaviours/%d+$") and behaviours.await(entry.record) then
            leave_out(batch, section, index + 1, "^behaviours$")
        else
            cut(batch, section, index + 1, field)
        end
        -- Not so for a misspelt key within a field, as of an ability.
        local is_misspelt = problem.code == "unknown_field" and problem.pointer:find("^/%a+/%d+/[^/]*$")
        if is_misspelt and entry.record and section ~= "behaviours" then
            cut_everywhere(batch, section, field)
        end
        remainder = batch
        return true, (entry.record or entry).id
    end

    batches.put_back(batch)
    room = math.max(math.ceil(batch.count / 2), 1)
    if batch.count > 1 then return false end
    for _, name in ipairs(LISTS) do
        if batch[name][1] then return true, drop(name, batch[name][1]) end
    end
end

return batches
