-- The hour that the game has set, kept so that a lost world does not begin again at midnight.

local events = ...

local day = {
    wanted = nil, -- the hour that is to be sent
}

local accepted, accepted_at

---Sets the clock that routines go by. Only the world's owner may.
---@param hour number from 0 to 24
---@return boolean ok
function day.set(hour)
    if type(hour) ~= "number" or not (hour >= 0 and hour <= 24) then
        events.error("invalid_value", "hour must be a number from 0 to 24")
        return false
    end
    day.wanted = hour
    return true
end

function day.accept(hour)
    accepted, accepted_at = hour, core.get_us_time()
end

function day.restore(day_length)
    if day.wanted or not accepted then return end
    local seconds = (core.get_us_time() - accepted_at) / 1e6
    day.wanted = (accepted + (day_length > 0 and 24 * seconds / day_length or 0)) % 24
end

return day
