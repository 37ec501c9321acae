-- Turning and walking, for the bearer and the creatures alike.
local land = require("land")

local walker = {}

---A hitbox that reaches well above and below the feet, so that a slope never lets anything pass over it.
---@param radius number
---@return number[][]
function walker.post(radius)
  return { { -radius, -2, -radius }, { radius, 3, radius } }
end

---The distance over the ground, and the yaw that leads there.
---@param from {x: number, z: number}|Entity
---@param to {x: number, z: number}|Entity
---@return number, number
function walker.bearing(from, to)
  local dx, dz = to.x - from.x, to.z - from.z
  return math.sqrt(dx * dx + dz * dz), math.deg(math.atan(dx, dz))
end

---@param e Entity
---@return number
function walker.yaw(e)
  return (select(2, e:rotation()))
end

---@param e Entity
---@param yaw number
---@param rate number degrees a second
function walker.turn(e, yaw, rate)
  local now, most = walker.yaw(e), rate * engine.dt
  e:set_rotation(0, now + math.max(-most, math.min(most, (yaw - now + 180) % 360 - 180)), 0)
end

---@param from {x: number, z: number}|Entity
---@param yaw number
---@param distance number
---@return number, number
function walker.ahead(from, yaw, distance)
  return from.x + math.sin(math.rad(yaw)) * distance, from.z + math.cos(math.rad(yaw)) * distance
end

---Moves for one tick, round the solids with a tag, and stays on the banks.
---@param e Entity
---@param yaw number
---@param speed number
---@param tag "solid"|"wall" creatures are `solid`, but no `wall`
function walker.walk(e, yaw, speed, tag)
  local x, z = walker.ahead(e, yaw, speed * engine.dt)
  e:slide(x - e.x, 0, z - e.z, { tag = tag })
  x, z = land.confine(e.x, e.z)
  e:set_position(x, land.height(x, z), z)
end

return walker
