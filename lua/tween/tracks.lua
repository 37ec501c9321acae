-- A track moves one field of a target: it is a function that takes the share of the way and writes the value.
-- One that returns true has lost its target.
local blend = require("tween.blend")
local sin, cos = math.sin, math.cos

local tracks = {}

local function check_vector(value, what)
  local is_list = type(value) == "table" and #value == 3
  if is_list and blend.is_number(value[1]) and blend.is_number(value[2]) and blend.is_number(value[3]) then return end
  error(("expected %s, found %s"):format(what, blend.shown(value)), 0)
end

local function vector(entity, set, goal, from_x, from_y, from_z)
  local x, y, z = goal[1], goal[2], goal[3]
  local dx, dy, dz = from_x - x, from_y - y, from_z - z
  return function(u)
    local left = 1 - u
    set(entity, x + dx * left, y + dy * left, z + dz * left)
  end
end

--- For fields that take any number, so that a write can't fail.
local function number(entity, key, goal)
  if not blend.is_number(goal) then error("expected a number, found " .. blend.shown(goal), 0) end
  local back = entity[key] - goal
  return function(u) entity[key] = goal + back * (1 - u) end
end

local function color(entity, key, goal)
  local value = blend.between(entity[key] or blend.clear(goal), goal, true)
  return function(u) entity[key] = value(u) end
end

local ENTITY = {x = number, y = number, z = number, opacity = number, glow = number, color = color, flash = color}

function ENTITY.position(entity, _, goal)
  check_vector(goal, "a vec3")
  return vector(entity, entity.set_position, goal, entity:position())
end

function ENTITY.scale(entity, _, goal)
  if type(goal) == "number" then goal = {goal, goal, goal} end
  check_vector(goal, "a number or a vec3")
  return vector(entity, entity.set_scale, goal, entity:scale())
end

function ENTITY.rotation(entity, _, goal)
  if not blend.is_quat(goal) then
    check_vector(goal, "three angles or a quat")
    return vector(entity, entity.set_rotation, goal, entity:rotation())
  end
  -- The same as slerp, with one list for all its ticks: it swings from the start toward a quat that is square to it.
  local from, set, now = require("quat").euler(entity:rotation()), entity.set_rotation, {0, 0, 0, 1}
  local angle = math.rad(from:angle(goal)) / 2
  local x, y, z, w = table.unpack(from)
  local i, j, k, r = table.unpack(angle > 1e-9 and from:slerp(goal, math.pi / 2 / angle) or from)
  return function(u)
    local a, b = cos(u * angle), sin(u * angle)
    now[1], now[2], now[3], now[4] = a * x + b * i, a * y + b * j, a * z + b * k, a * w + b * r
    set(entity, now)
  end
end

function ENTITY.frame(entity, key, goal)
  local value = blend.between(entity[key], goal)
  return function(u) entity[key] = math.floor(value(u) + 0.5) end
end

function tracks.morph(entity, name, goal)
  local value = blend.between(entity:morph_weight(name), goal)
  return function(u) entity:morph(name, value(u)) end
end

local function get(target, key)
  if target == camera then return camera.get()[key] end
  return target[key]
end

local function set(target, key, value)
  if target == camera then camera.set{[key] = value} else target[key] = value end
end

--- A field of the console's, which may refuse a value, or be gone with the entity that had it.
local function checked(target, key, value, origin)
  return function(u)
    if pcall(set, target, key, value(u)) then return end
    if not pcall(get, target, key) then return true end
    -- An ease that overshoots stops at the ends of a field that can't go past them.
    local is_set, problem = pcall(set, target, key, value(math.max(0, math.min(1, u))))
    if not is_set then error(("%stween.to: %s"):format(origin, problem), 0) end
  end
end

---@param target any
---@param key any
---@param goal any
---@param is_entity boolean
---@param origin string the "file:line: " of the call, for an error that comes later
---@return fun(u: number): boolean?
function tracks.new(target, key, goal, is_entity, origin)
  if is_entity and ENTITY[key] then return ENTITY[key](target, key, goal) end
  local from = get(target, key)
  if from == nil then error("the target has no value there to start from", 0) end
  local value = blend.between(from, goal)
  if type(target) == "userdata" or target == camera or target == scene or target == engine then
    return checked(target, key, value, origin)
  end
  return function(u) target[key] = value(u) end
end

return tracks
