-- An order: the points still to pass, of which the last is the goal, and how to face there.
local space = require("locomotion.space")

---@class locomotion.Route
---@field points {x: number, z: number}[]
---@field goal {x: number, z: number}
---@field yaw? number
---@field beyond number[] from each point to the goal
---@field next integer the point to head for
---@field begun? boolean whether the walker has set out on it
local Route = {}
Route.__index = Route

--- Leaves out each point but the goal that is within `near` of the one before, or of `start`.
---@return locomotion.Route
function Route.new(start, points, yaw, near)
  local kept = {}
  for i, point in ipairs(points) do
    if i == #points or space.distance(kept[#kept] or start, point) > near then kept[#kept + 1] = point end
  end
  local beyond = {[#kept] = 0}
  for i = #kept - 1, 1, -1 do beyond[i] = beyond[i + 1] + space.distance(kept[i], kept[i + 1]) end
  return setmetatable({points = kept, goal = kept[#kept], yaw = yaw, next = 1, beyond = beyond}, Route)
end

function Route:target() return self.points[self.next] end

--- The distance still to go.
---@return number
function Route:left(at) return space.distance(at, self:target()) + self.beyond[self.next] end

--- Moves on from each corner as soon as an arc of `radius` would round it, or it is too near to steer for.
---@param at locomotion.Place
function Route:pass_corners(at, radius)
  while self.next < #self.points do
    local corner = self:target()
    local distance, bearing = space.distance(at, corner), space.bearing(at, corner)
    local bend = math.abs(space.wrap(space.bearing(corner, self.points[self.next + 1]) - bearing))
    local is_rounded = distance < radius * space.clamp(math.tan(math.rad(bend / 2)), 0.3, 1)
    local aside = math.min(90, math.abs(space.wrap(bearing - at.yaw)))
    local is_missed = self.begun and distance < 1.6 * radius * math.sin(math.rad(aside))
    if not (is_rounded or is_missed) then return end
    self.next = self.next + 1
  end
end

--- Whether an entity at this place has carried the order out.
---@param at locomotion.Place
function Route:is_done(at)
  return self:left(at) < 0.002 and math.abs(space.wrap((self.yaw or at.yaw) - at.yaw)) < 0.2
end

return Route
