-- How a steered body moves: its velocity and facing on their way to the wanted ones.
local Move = require("locomotion.move")
local space = require("locomotion.space")

local abs, min, max, sqrt, deg, atan = math.abs, math.min, math.max, math.sqrt, math.deg, math.atan
local clamp, wrap = space.clamp, space.wrap

--- All is in the frame of the entity's parent.
---@class locomotion.Motion: locomotion.Place
---@field vx number
---@field vz number
---@field speed number
---@field goal_x number the velocity that it is heading for
---@field goal_z number
---@field thrust number how fast its velocity can change
---@field ax number its acceleration, smoothed
---@field az number
---@field yaw_error number the degrees from its facing to the one that it wants
---@field spin number degrees a second
---@field width number the entity's scale
---@field tallness number
---@field depth number
---@field leg number a leg's length along the ground
---@field height number and upright
---@field agility number below 1 for a giant, whose steps are too slow for a person's turns
---@field easy number the speed of its easy walk
local Motion = {}
Motion.__index = Motion

--- Its acceleration in metres a second each second, and how much more for each metre a second of speed.
local THRUST, THRUST_BY_SPEED = 3.6, 1.5
--- The most acceleration that it leans for.
local MOST_LEAN = 8.5
local PERSONS_LEG = 0.82
--- Degrees a second, at most.
local SPIN = 430
--- The part of the wanted speed at which it goes while it faces the other way.
local BACKING = 0.25

---@return locomotion.Motion
function Motion.new(vx, vz)
  return setmetatable({vx = vx, vz = vz, speed = sqrt(vx * vx + vz * vz), goal_x = vx, goal_z = vz, thrust = THRUST,
    ax = 0, az = 0, yaw_error = 0, spin = 0}, Motion)
end

--- Takes up the entity's place and scale, which the cart may have changed.
---@param entity Entity
---@param leg number in the model's units
---@param easy number
function Motion:refresh(entity, leg, easy)
  self.x, self.z, self.yaw = entity.x, entity.z, select(2, entity:rotation())
  self.width, self.tallness, self.depth = entity:scale()
  self.leg, self.height, self.easy = leg * self.depth, leg * self.tallness, easy
  self.agility = min(1, sqrt(PERSONS_LEG / self.height))
end

--- A runner faces the way that it is going until it has slowed enough to pivot.
local function turn(self, wish_x, wish_z, wish)
  self.yaw_error = 0
  if wish > 0 then
    local pull = 1.5 * self.easy / wish
    self.yaw_error = wrap(deg(atan(self.vx + wish_x * pull, self.vz + wish_z * pull)) - self.yaw)
    -- Near a half turn, it keeps to the way round that it has begun.
    if abs(self.yaw_error) > 150 and self.yaw_error * self.spin < 0 and abs(self.spin) > 60 then
      self.yaw_error = self.yaw_error - (self.yaw_error > 0 and 360 or -360)
    end
  end
  local wanted = clamp(self.yaw_error / max(0.1, 2 * engine.dt), -SPIN, SPIN) * self.agility
  self.spin = space.ease(self.spin, wanted, 0.035)
  self.yaw = self.yaw + self.spin * engine.dt
end

--- A solid takes the part of the velocity that goes into it, and the feet must not count on that part either.
local function yield_to_solid(self, lost_x, lost_z)
  local lost = sqrt(lost_x * lost_x + lost_z * lost_z)
  if lost < 0.02 * self.speed * engine.dt + 1e-7 then return end
  self.vx, self.vz = self.vx - lost_x / engine.dt, self.vz - lost_z / engine.dt
  local into = max(0, self.goal_x * lost_x + self.goal_z * lost_z) / (lost * lost)
  self.goal_x, self.goal_z = self.goal_x - into * lost_x, self.goal_z - into * lost_z
end

--- Moves the entity through one tick.
---@param entity Entity
function Motion:advance(entity, wish_x, wish_z)
  local dt, wish, old_x, old_z = engine.dt, sqrt(wish_x * wish_x + wish_z * wish_z), self.vx, self.vz
  turn(self, wish_x, wish_z, wish)
  local unturned = space.smooth((abs(wrap(deg(atan(wish_x, wish_z)) - self.yaw)) - 45) / 90)
  local share = wish > 0 and space.mix(1, BACKING * min(1, 2 * self.easy / wish), unturned) or 1
  self.goal_x, self.goal_z = wish_x * share, wish_z * share
  self.thrust = THRUST + THRUST_BY_SPEED * self.agility * max(self.speed, wish)
  local gap = sqrt((self.goal_x - old_x) ^ 2 + (self.goal_z - old_z) ^ 2)
  if gap <= self.thrust * dt then
    self.vx, self.vz = self.goal_x, self.goal_z
  else
    local part = self.thrust * dt / gap
    self.vx, self.vz = space.mix(old_x, self.goal_x, part), space.mix(old_z, self.goal_z, part)
  end
  local x, z = self.x + self.vx * dt, self.z + self.vz * dt
  self.x, self.z = x, z
  Move.put(entity, self)
  self.x, self.z = entity.x, entity.z
  yield_to_solid(self, x - self.x, z - self.z)
  self.speed = sqrt(self.vx * self.vx + self.vz * self.vz)
  self.ax = space.ease(self.ax, clamp((self.vx - old_x) / dt, -MOST_LEAN, MOST_LEAN), 0.1)
  self.az = space.ease(self.az, clamp((self.vz - old_z) / dt, -MOST_LEAN, MOST_LEAN), 0.1)
end

--- How far its velocity is from the one that it is heading for.
function Motion:gap() return sqrt((self.goal_x - self.vx) ^ 2 + (self.goal_z - self.vz) ^ 2) end

--- Where it will be and face in `seconds`, if the wish stays.
---@return number x, number z, number yaw
function Motion:predict(seconds)
  local settled = self:gap() / self.thrust
  local turned = SPIN * self.agility * seconds
  -- For how long it has, in effect, the velocity that it is heading for.
  local changed = seconds < settled and seconds * seconds / (2 * settled) or seconds - settled / 2
  return self.x + self.vx * seconds + (self.goal_x - self.vx) * changed,
    self.z + self.vz * seconds + (self.goal_z - self.vz) * changed,
    self.yaw + clamp(self.yaw_error, -turned, turned)
end

return Motion
