-- Places on the floor, angles in degrees, and rotations as four numbers: x, y, z, w.
local space = {}

local sin, cos, rad, deg, atan, sqrt = math.sin, math.cos, math.rad, math.deg, math.atan, math.sqrt

---@class locomotion.Place
---@field x number
---@field z number
---@field yaw number

---@return number
function space.clamp(value, low, high) return value < low and low or value > high and high or value end

---@return number
function space.mix(a, b, part) return a + (b - a) * part end

--- From 0 to 1, easing in and out.
---@return number
function space.smooth(part)
  return part <= 0 and 0 or part >= 1 and 1 or part * part * (3 - 2 * part)
end

--- Moves a value through one tick toward another, most of the way in `seconds`.
---@return number
function space.ease(value, wanted, seconds) return wanted + (value - wanted) * math.exp(-engine.dt / seconds) end

--- The same angle, from -180 to 180.
---@return number
function space.wrap(angle) return 180 - (180 - angle) % 360 end

--- The nearest of 0, 45, ... 315.
---@return integer
function space.eighth(angle) return math.floor(angle % 360 / 45 + 0.5) % 8 * 45 end

---@return number x, number z
function space.turn(yaw, x, z)
  local s, c = sin(rad(yaw)), cos(rad(yaw))
  return x * c + z * s, z * c - x * s
end

---@return locomotion.Place
function space.place(x, z, yaw) return {x = x, z = z, yaw = yaw} end

--- The place at `x`, `z` and `yaw` in the frame of another.
---@return locomotion.Place
function space.from(place, x, z, yaw)
  x, z = space.turn(place.yaw, x, z)
  return {x = place.x + x, z = place.z + z, yaw = place.yaw + yaw}
end

---@return locomotion.Place
function space.between(a, b, part)
  return {x = a.x + (b.x - a.x) * part, z = a.z + (b.z - a.z) * part, yaw = a.yaw + (b.yaw - a.yaw) * part}
end

---@return number
function space.distance(a, b) return sqrt((b.x - a.x) ^ 2 + (b.z - a.z) ^ 2) end

--- The yaw that faces from one point to another.
---@return number
function space.bearing(a, b) return deg(atan(b.x - a.x, b.z - a.z)) end

--- The second rotation, then the first.
function space.times(ax, ay, az, aw, bx, by, bz, bw)
  return aw * bx + ax * bw + ay * bz - az * by, aw * by - ax * bz + ay * bw + az * bx,
    aw * bz + ax * by - ay * bx + az * bw, aw * bw - ax * bx - ay * by - az * bz
end

--- The vector `x`, `y`, `z`, rotated.
function space.rotate(x, y, z, qx, qy, qz, qw)
  local tx, ty, tz = 2 * (qy * z - qz * y), 2 * (qz * x - qx * z), 2 * (qx * y - qy * x)
  return x + qw * tx + qy * tz - qz * ty, y + qw * ty + qz * tx - qx * tz, z + qw * tz + qx * ty - qy * tx
end

function space.from_angles(x, y, z)
  x, y, z = rad(x) / 2, rad(y) / 2, rad(z) / 2
  local sx, cx, sy, cy = sin(x), cos(x), sin(y), cos(y)
  if z == 0 then return cy * sx, sy * cx, -sy * sx, cy * cx end
  return space.times(cy * sx, sy * cx, -sy * sx, cy * cx, 0, 0, sin(z), cos(z))
end

--- As a key's `rotation`.
---@return number, number, number
function space.to_angles(x, y, z, w)
  return deg(math.asin(space.clamp(2 * (w * x - y * z), -1, 1))),
    deg(atan(2 * (x * z + w * y), 1 - 2 * (x * x + y * y))),
    deg(atan(2 * (x * y + w * z), 1 - 2 * (x * x + z * z)))
end

--- The shortest rotation that points a bone that hangs straight down along a vector.
function space.from_down(x, y, z)
  local w = sqrt(x * x + y * y + z * z) - y
  local size = sqrt(z * z + x * x + w * w)
  if size == 0 then return 1, 0, 0, 0 end
  return -z / size, 0, x / size, w / size
end

return space
