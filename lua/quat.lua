-- Rotations, with operators. A quat is the list {x, y, z, w}, which the console takes wherever it takes three angles.
-- See docs/vectors.md.
local vec3 = require("vec3")
local type, sqrt, sin, cos, atan, rad, deg = type, math.sqrt, math.sin, math.cos, math.atan, math.rad, math.deg

---@class quat
---@field x number
---@field y number
---@field z number
---@field w number
---@field [integer] number
---@operator mul(quat): quat
---@operator mul(vec3): vec3
local Quat = {}
local meta = {__name = "quat"}
local PARTS = {x = 1, y = 2, z = 3, w = 4}

--- Scales the four numbers to a length of 1, so that no chain of products drifts.
local function new(x, y, z, w)
  local length = sqrt(x * x + y * y + z * z + w * w)
  return setmetatable({x / length, y / length, z / length, w / length}, meta)
end

local function is_list(value, count)
  if type(value) ~= "table" or #value ~= count then return false end
  if getmetatable(value) == meta then return true end
  for i = 1, count do
    if type(value[i]) ~= "number" then return false end
  end
  return true
end

--- Reports a mistake at the line that called the caller.
local function need(is_right, name, what)
  if not is_right then error(("%s: expected %s"):format(name, what), 3) end
end

function meta.__index(q, key)
  local part = PARTS[key]
  if part then return q[part] end
  return Quat[key]
end

function meta.__newindex() error("a quat can't be changed; make a new one", 2) end

--- `a * b` turns by `b` and then by `a`, and `a * v` is the vector turned.
function meta.__mul(a, b)
  need(is_list(a, 4) and (is_list(b, 4) or is_list(b, 3)), "quat *", "a quat times a quat or a vec3")
  local x, y, z, w = a[1], a[2], a[3], a[4]
  local i, j, k, r = b[1], b[2], b[3], b[4]
  if r then
    return new(w * i + x * r + y * k - z * j, w * j - x * k + y * r + z * i, w * k + x * j - y * i + z * r,
      w * r - x * i - y * j - z * k)
  end
  local tx, ty, tz = 2 * (y * k - z * j), 2 * (z * i - x * k), 2 * (x * j - y * i)
  return vec3(i + w * tx + y * tz - z * ty, j + w * ty + z * tx - x * tz, k + w * tz + x * ty - y * tx)
end

function meta.__eq(a, b) return #a == #b and a[1] == b[1] and a[2] == b[2] and a[3] == b[3] and a[4] == b[4] end

function meta.__tostring(q) return ("quat(%.6g, %.6g, %.6g, %.6g)"):format(q[1], q[2], q[3], q[4]) end

function meta.__concat(a, b) return tostring(a) .. tostring(b) end

--- Half the angle of the shorter way from `a` to `b`, and the sign that `b` needs for that way.
local function half_angle(a, b)
  local sign = a[1] * b[1] + a[2] * b[2] + a[3] * b[3] + a[4] * b[4] < 0 and -1 or 1
  local apart, together = 0, 0
  for i = 1, 4 do
    local difference, sum = a[i] - sign * b[i], a[i] + sign * b[i]
    apart, together = apart + difference * difference, together + sum * sum
  end
  return 2 * atan(sqrt(apart), sqrt(together)), sign
end

--- The rotation that undoes it.
---@return quat
function Quat:inverse() return new(0 - self[1], 0 - self[2], 0 - self[3], self[4]) end

--- The degrees that it takes to turn from this to `other`, from 0 to 180.
---@param other quat
---@return number
function Quat:angle(other)
  need(is_list(other, 4), "quat:angle", "a quat")
  return deg(2 * half_angle(self, other))
end

--- The rotation that is a share `t` of the shorter way to `other`.
---@param other quat
---@param t number
---@return quat
function Quat:slerp(other, t)
  need(is_list(other, 4) and type(t) == "number", "quat:slerp", "a quat and a number")
  local angle, sign = half_angle(self, other)
  local a, b = 1 - t, t * sign
  if angle > 1e-9 then a, b = sin(a * angle), sin(b * angle) end
  return new(a * self[1] + b * other[1], a * self[2] + b * other[2], a * self[3] + b * other[3],
    a * self[4] + b * other[4])
end

--- The rotation that is `degrees` nearer to `other`, and never past it.
---@param other quat
---@param degrees number
---@return quat
function Quat:turn_toward(other, degrees)
  need(is_list(other, 4) and type(degrees) == "number", "quat:turn_toward", "a quat and a number")
  local left = self:angle(other)
  return self:slerp(other, left > math.max(0, degrees) and degrees / left or 1)
end

--- Its angles in degrees, as `e:rotation()` gives them. X is within 90 of 0.
---@return number x, number y, number z
function Quat:euler()
  local x, y, z, w = self[1], self[2], self[3], self[4]
  local right, up, ahead = 2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y)
  local level = sqrt(right * right + ahead * ahead)
  local pitch = deg(atan(0 - up, level))
  -- Facing straight up or down, yaw and roll are one turn: call it yaw.
  if level < 1e-8 then return pitch, deg(atan(2 * (w * y - x * z), 1 - 2 * (y * y + z * z))), 0.0 end
  return pitch, deg(atan(right, ahead)), deg(atan(2 * (x * y + w * z), 1 - 2 * (x * x + z * z)))
end

--- `quat(x, y, z, w)`; `quat(list)` copies, and `quat()` turns nothing.
---@class marrow.quat
---@overload fun(x?: number|quat|number[], y?: number, z?: number, w?: number): quat
local quat = {}

--- The rotation of three angles in degrees, as an entity has them: Z turns first, then X, then Y.
---@param x number|vec3|number[]
---@param y? number
---@param z? number
---@return quat
function quat.euler(x, y, z)
  local angles = type(x) == "table" and x or {x, y, z}
  need(is_list(angles, 3), "quat.euler", "three angles or a vec3")
  local a, b, c = rad(angles[1]) / 2, rad(angles[2]) / 2, rad(angles[3]) / 2
  local sx, cx, sy, cy, sz, cz = sin(a), cos(a), sin(b), cos(b), sin(c), cos(c)
  return new(cy * sx * cz + sy * cx * sz, sy * cx * cz - cy * sx * sz, cy * cx * sz - sy * sx * cz,
    cy * cx * cz + sy * sx * sz)
end

--- A turn about an axis, anticlockwise as seen from its tip. An axis of zero turns nothing.
---@param axis vec3|number[]
---@param degrees number
---@return quat
function quat.axis_angle(axis, degrees)
  need(is_list(axis, 3) and type(degrees) == "number", "quat.axis_angle", "a vec3 and a number")
  local length, half = vec3(axis):length(), rad(degrees) / 2
  if length == 0 then return new(0, 0, 0, 1) end
  local scale = sin(half) / length
  return new(axis[1] * scale, axis[2] * scale, axis[3] * scale, cos(half))
end

--- The rotation of an upright character that faces along `direction`.
---@param direction vec3|number[]
---@return quat
function quat.facing(direction)
  need(is_list(direction, 3), "quat.facing", "a vec3")
  local ahead = vec3(direction)
  return quat.euler(deg(atan(-ahead.y, ahead:flat():length())), ahead:yaw(), 0)
end

--- The shortest turn that takes one direction to another.
---@param from vec3|number[]
---@param to vec3|number[]
---@return quat
function quat.between(from, to)
  need(is_list(from, 3) and is_list(to, 3), "quat.between", "two vec3s")
  local start, goal = vec3(from):normalized(), vec3(to):normalized()
  local axis = start:cross(goal)
  -- Between opposite directions any axis across them will do, and an upright one suits a character.
  if axis:length() < 1e-9 then axis = start:cross(math.abs(start.y) < 0.9 and {0, 1, 0} or {1, 0, 0}):cross(start) end
  return quat.axis_angle(axis, start:angle(goal))
end

local function make(_, x, y, z, w)
  if x == nil then return new(0, 0, 0, 1) end
  local q = type(x) == "table" and x or {x, y, z, w}
  need(is_list(q, 4), "quat", "x, y, z and w; for three angles, use quat.euler")
  need(q[1] ~= 0 or q[2] ~= 0 or q[3] ~= 0 or q[4] ~= 0, "quat", "numbers that are not all 0")
  return new(q[1], q[2], q[3], q[4])
end

setmetatable(quat --[[@as table]], {__call = make})
return quat
