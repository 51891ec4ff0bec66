-- Turns and walks an entity: in a straight line, hopping up single nodes. There is no pathfinding.

local motion = {}

local LOOKING_SPEED = 2 -- radians a second
local HOP_SPEED = 5.2 -- clears one node under the gravity below, and not two

motion.GRAVITY = vector.new(0, -9.81, 0)

function motion.stop(npc)
    if not npc.is_walking then return end
    npc.is_walking = false
    npc.object:set_velocity(vector.new(0, npc.object:get_velocity().y, 0))
end

local function turn(npc, dx, dz)
    local yaw = math.atan2(-dx, dz)
    if yaw == npc.yaw or dx == 0 and dz == 0 then return end
    npc.yaw = yaw
    npc.object:set_yaw(yaw)
end

local function walk(npc, dx, dz)
    local length = math.sqrt(dx * dx + dz * dz)
    if length == 0 then dz, length = 1, 1 end
    turn(npc, dx, dz)
    local velocity, speed = npc.object:get_velocity(), npc.definition.speed
    -- A collision takes away the velocity along its axis.
    local is_blocked = velocity.x == 0 and math.abs(dx) > length / 2
        or velocity.z == 0 and math.abs(dz) > length / 2
    if npc.is_walking and npc.has_weight and is_blocked and velocity.y == 0 then velocity.y = HOP_SPEED end
    velocity.x, velocity.z = dx / length * speed, dz / length * speed
    npc.is_walking = true
    npc.object:set_velocity(velocity)
end

function motion.face(npc, position, point)
    motion.stop(npc)
    turn(npc, point.x - position.x, point.z - position.z)
end

function motion.approach(npc, position, point, distance)
    local dx, dz = point.x - position.x, point.z - position.z
    if dx * dx + dz * dz <= distance * distance then return motion.face(npc, position, point) end
    walk(npc, dx, dz)
end

function motion.explore(npc, position, point, distance, dtime)
    local dx, dz = point.x - position.x, point.z - position.z
    if dx * dx + dz * dz > distance * distance then return walk(npc, dx, dz) end
    motion.stop(npc)
    local yaw = npc.object:get_yaw() + LOOKING_SPEED * dtime
    turn(npc, -math.sin(yaw), math.cos(yaw))
end

function motion.avoid(npc, position, point)
    walk(npc, position.x - point.x, position.z - point.z)
end

return motion
