-- Sends a character along a route. The planning and the steering are the console's.
---@type table<string, function>
local native = require("character.native")
local go, steer = native.go, native.steer

local route = {}

---@param hero character.Character
---@param x? number|number[]
---@param y? number
---@param z? number
---@return boolean arrived
function route.go(hero, x, y, z)
  if type(x) == "table" then x, y, z = x[1], x[2], x[3] end
  hero.has_goal, hero.arrived, hero.stranded = go(hero.entity, x, y, z)
  return hero.arrived
end

--- The direction that it wants on this tick.
---@param hero character.Character
---@return number x, number z
function route.direction(hero)
  local x, z
  x, z, hero.arrived, hero.stranded = steer(hero.entity)
  return x, z
end

return route
