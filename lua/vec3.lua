-- Points and directions, with operators. A vec3 is a list of three numbers, so it goes wherever one does.
-- See docs/vectors.md.
local type, setmetatable, sqrt = type, setmetatable, math.sqrt

---@class vec3
---@field x number
---@field y number
---@field z number
---@field [integer] number
---@operator add(vec3|number[]): vec3
---@operator sub(vec3|number[]): vec3
---@operator mul(number|vec3|number[]): vec3
---@operator div(number|vec3|number[]): vec3
---@operator unm: vec3
local Vec3 = {}
local meta = {__name = "vec3"}
local AXES = {x = 1, y = 2, z = 3}

local function new(x, y, z) return setmetatable({x, y, z}, meta) end

--- What other libraries call a method.
local SYNONYMS = {normalize = "normalized", unit = "normalized", len = "length", magnitude = "length",
  dist = "distance", distance_to = "distance", move_towards = "move_toward"}

local function shown(value)
  if type(value) == "userdata" and tostring(value):find("^entity") then
    return "an entity; write vec3(e:position())"
  end
  if type(value) ~= "table" then return value == nil and "nil" or "a " .. type(value) end
  return #value > 0 and "a list of " .. #value or "a table that is no list"
end

--- A vector's numbers. Any other value is an error of whoever called the caller.
local function parts(v, name)
  if type(v) == "table" and #v == 3 then return v[1], v[2], v[3] end
  error(("%s: expected a vec3 or a list of three numbers, found %s"):format(name, shown(v)), 3)
end

local function number(value, name)
  if type(value) == "number" then return value end
  error(("%s: expected a number, found %s"):format(name, shown(value)), 3)
end

function meta.__index(v, key)
  local axis = AXES[key]
  if axis then return v[axis] end
  return Vec3[key] or SYNONYMS[key] and error(("a vec3 has no %q; did you mean %q?"):format(key, SYNONYMS[key]), 2)
end

function meta.__newindex(v, key, value)
  local axis = AXES[key] or error(("a vec3 has no field %q; it has x, y and z"):format(tostring(key)), 2)
  v[axis] = number(value, "vec3." .. key)
end

function meta.__add(a, b)
  local x, y, z = parts(a, "vec3 +")
  local u, v, w = parts(b, "vec3 +")
  return setmetatable({x + u, y + v, z + w}, meta)
end

function meta.__sub(a, b)
  local x, y, z = parts(a, "vec3 -")
  local u, v, w = parts(b, "vec3 -")
  return setmetatable({x - u, y - v, z - w}, meta)
end

function meta.__mul(a, b)
  if type(a) == "number" then a, b = b, a end
  local x, y, z = parts(a, "vec3 *")
  if type(b) == "number" then return setmetatable({x * b, y * b, z * b}, meta) end
  local u, v, w = parts(b, "vec3 *")
  return new(x * u, y * v, z * w)
end

function meta.__div(a, b)
  local x, y, z = parts(a, "vec3 /")
  if type(b) == "number" then return new(x / b, y / b, z / b) end
  local u, v, w = parts(b, "vec3 /")
  return new(x / u, y / v, z / w)
end

function meta.__unm(v) return new(0 - v[1], 0 - v[2], 0 - v[3]) end

function meta.__eq(a, b) return #a == #b and a[1] == b[1] and a[2] == b[2] and a[3] == b[3] end

function meta.__tostring(v) return ("vec3(%.6g, %.6g, %.6g)"):format(v[1], v[2], v[3]) end

function meta.__concat(a, b) return tostring(a) .. tostring(b) end

---@return number x, number y, number z
function Vec3:unpack() return self[1], self[2], self[3] end

---@return number
function Vec3:length()
  local x, y, z = parts(self, "vec3:length")
  return sqrt(x * x + y * y + z * z)
end

---@param other vec3|number[]
---@return number
function Vec3:distance(other)
  local x, y, z = parts(other, "vec3:distance")
  x, y, z = x - self[1], y - self[2], z - self[3]
  return sqrt(x * x + y * y + z * z)
end

---@param other vec3|number[]
---@return number
function Vec3:dot(other)
  local x, y, z = parts(other, "vec3:dot")
  return self[1] * x + self[2] * y + self[3] * z
end

---@param other vec3|number[]
---@return vec3
function Vec3:cross(other)
  local x, y, z = parts(other, "vec3:cross")
  return new(self[2] * z - self[3] * y, self[3] * x - self[1] * z, self[1] * y - self[2] * x)
end

--- The same direction with a length of 1. Zero stays zero.
---@return vec3
function Vec3:normalized()
  local x, y, z = parts(self, "vec3:normalized")
  local length = sqrt(x * x + y * y + z * z)
  return length > 0 and new(x / length, y / length, z / length) or new(0, 0, 0)
end

--- The same direction, and no longer than `most`.
---@param most number
---@return vec3
function Vec3:limited(most)
  most = math.max(0, number(most, "vec3:limited"))
  local length = self:length()
  return self * (length > most and most / length or 1)
end

--- The same with a `y` of 0.
---@return vec3
function Vec3:flat()
  local x, _, z = parts(self, "vec3:flat")
  return new(x, 0, z)
end

--- The point that is a share `t` of the way to `other`.
---@param other vec3|number[]
---@param t number
---@return vec3
function Vec3:lerp(other, t)
  local x, y, z = parts(other, "vec3:lerp")
  if number(t, "vec3:lerp") == 1 then return new(x, y, z) end
  return new(self[1] + (x - self[1]) * t, self[2] + (y - self[2]) * t, self[3] + (z - self[3]) * t)
end

--- The point that is `distance` nearer to `other`, and never past it.
---@param other vec3|number[]
---@param distance number
---@return vec3
function Vec3:move_toward(other, distance)
  parts(other, "vec3:move_toward")
  local left = self:distance(other)
  return self:lerp(other, left > math.max(0, number(distance, "vec3:move_toward")) and distance / left or 1)
end

--- The degrees between two directions, from 0 to 180.
---@param other vec3|number[]
---@return number
function Vec3:angle(other)
  parts(other, "vec3:angle")
  return math.deg(math.atan(self:cross(other):length(), self:dot(other) + 0))
end

--- The yaw in degrees of a character that faces this way.
---@return number
function Vec3:yaw()
  local x, _, z = parts(self, "vec3:yaw")
  -- Adding 0 turns -0 into 0, which would face backwards.
  return math.deg(math.atan(x + 0, z + 0))
end

--- `vec3(x, y, z)`; `vec3(list)` copies, `vec3(n)` has `n` three times, and `vec3()` is zero.
---@class marrow.vec3
---@overload fun(x?: number|vec3|number[], y?: number, z?: number): vec3
local vec3 = {}

--- The direction, 1 long, that a character faces at this yaw.
---@param degrees number
---@return vec3
function vec3.from_yaw(degrees)
  local angle = math.rad(number(degrees, "vec3.from_yaw"))
  return new(math.sin(angle), 0, math.cos(angle))
end

local function make(_, x, y, z)
  if y == nil and z == nil then
    if x == nil or type(x) == "number" then return new(x or 0, x or 0, x or 0) end
    x, y, z = parts(x, "vec3")
  end
  if type(x) == "number" and type(y) == "number" and type(z) == "number" then return setmetatable({x, y, z}, meta) end
  error(("vec3: expected three numbers, found %s, %s and %s"):format(shown(x), shown(y), shown(z)), 2)
end

setmetatable(vec3 --[[@as table]], {__call = make})
return vec3
