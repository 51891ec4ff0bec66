-- Lets requests leave from another address than the one that the server listens on.
--
-- The engine uses `bind_address` for both, so a server on loopback can reach no other machine. It takes the
-- address to listen on before any mod loads, but reads the setting again for each request. So the setting is
-- changed while the game runs. The change must never be saved, or the next run would listen there.

local options = ...

local source = {}

local function bound_address()
    return core.settings:get("bind_address") or ""
end

local listening_address = bound_address()

-- Leaves alone a value that someone else has set.
local function replace(old, new)
    if bound_address() == old then core.settings:set("bind_address", new) end
end

local is_changed = false

local function change()
    is_changed = true
    replace(listening_address, options.source_address)
end

-- A client that hosts a game saves its settings as it quits.
function source.restore()
    if is_changed then replace(options.source_address, listening_address) end
    is_changed = false
end

-- What to add when the daemon can't be reached.
function source.hint()
    if options.source_address or bound_address() == "" then return "" end
    return "; requests leave from bind_address, " .. bound_address() .. ", unless npcd.source_address is set"
end

if options.source_address then
    -- Any mod may save the settings.
    local methods = getmetatable(core.settings)
    local write = methods.write
    function methods.write(settings)
        if not is_changed then return write(settings) end
        source.restore()
        local is_written = write(settings)
        change()
        return is_written
    end
    -- Not before the first step, since nothing is called at shutdown if another mod fails to load.
    core.after(0, change)
end

return source
