-- One HTTP request at a time, sent again until the daemon answers it.
--
-- Only GET and POST are used, since the engine turns PATCH into GET. Before 5.9, once any mod has sent a PUT
-- or a DELETE, it sends later requests with that method too. So each request names its method in a header.

local options, http, events, source = ...

local requests = {}

local TIMEOUT_S = 10
local FIRST_BACKOFF_S, LONGEST_BACKOFF_S = 0.1, 3

local function escape(text)
    return (text:gsub("[^%w_.~-]", function(character) return ("%%%02X"):format(character:byte()) end))
end

local world_url = options.url:gsub("/+$", "") .. "/v1/worlds/" .. escape(options.world)
assert(not (options.token and options.token:find("%c")), "npcd.token must be one line")
local authorization = options.token and "Authorization: Bearer " .. options.token

local status = "away"
local current -- the request, its callback, and its handle while it is in flight
local backoff, resume_at = FIRST_BACKOFF_S, 0

---Whether the daemon is taking this server's updates. A `status` event tells of each change.
---@return "connected"|"away"
function requests.status()
    return status
end

local has_logged = false

local function set_status(new, why)
    if new ~= status or not has_logged then
        events.log(new == "away" and "warning" or "action", new .. ": " .. why)
    end
    has_logged = true
    if new == status then return end
    status = new
    events.emit({type = "status", status = new})
end

function requests.note_success()
    backoff = FIRST_BACKOFF_S
    set_status("connected", "world " .. options.world)
end

-- Holds the next request back, for longer each time.
function requests.note_failure(why)
    resume_at = core.get_us_time() + backoff * (0.5 + math.random() / 2) * 1e6
    backoff = math.min(backoff * 2, LONGEST_BACKOFF_S)
    set_status("away", why)
end

function requests.is_ready()
    return not current and core.get_us_time() >= resume_at
end

---Sends a POST if there is a body, or else a GET.
---@param path string under the world's own
---@param query table<string, string>
---@param body string?
---@param callback fun(code: integer, reply: table)
function requests.send(path, query, body, callback)
    local parts = {}
    for name, value in pairs(query) do parts[#parts + 1] = name .. "=" .. escape(value) end
    local method = body and "POST" or "GET"
    local request = {
        url = world_url .. path .. (parts[1] and "?" or "") .. table.concat(parts, "&"),
        method = method, data = body, timeout = TIMEOUT_S,
        extra_headers = {"Content-Type: application/json", "Npcd-Method: " .. method, authorization},
    }
    current = {request = request, callback = callback, handle = http.fetch_async(request)}
end

-- A proxy may answer with anything, and core.parse_json logs all that it can't parse.
local function parse(text)
    return text:sub(1, 1) == "{" and core.parse_json(text) or nil
end

function requests.poll()
    if not current then return end
    if not current.handle then
        if core.get_us_time() >= resume_at then current.handle = http.fetch_async(current.request) end
        return
    end
    local result = http.fetch_async_get(current.handle)
    if not result.completed then return end
    current.handle = nil

    if not result.succeeded then return requests.note_failure("no reply from the daemon" .. source.hint()) end
    local code, reply = result.code, parse(result.data)
    local is_understood = code >= 400 or reply and reply.cursor
    if code == 408 or code == 429 or code >= 500 or not is_understood then
        return requests.note_failure(reply and reply.detail or "HTTP " .. code)
    end
    local callback = current.callback
    current = nil
    reply = reply or {}
    if code >= 400 then reply.detail = tostring(reply.detail or "HTTP " .. code) end
    callback(code, reply)
end

-- Blocks until the request in flight is answered, so it is only for shutting down.
function requests.finish(deadline)
    while current and status == "connected" and core.get_us_time() < deadline do requests.poll() end
    return not current and status == "connected"
end

return requests
