-- One foot of a steered walker. It stays where it landed until its turn comes, then swings to where the body will be.
local pose = require("locomotion.pose")
local space = require("locomotion.space")

local min, max, sqrt = math.min, math.max, math.sqrt
local clamp, mix, smooth, turn, wrap = space.clamp, space.mix, space.smooth, space.turn, space.wrap

--- Places are in the frame of the entity's parent, and are those of the sole as it would lie flat.
---@class locomotion.Foot
---@field leg locomotion.Leg
---@field phase number from 0, as it lands, to 1
---@field x number
---@field y number
---@field z number
---@field yaw number
---@field level number the height of the ground that it stands for, which changes evenly through a swing
---@field pitch number in degrees, as a person's foot would have it
---@field slope number the pitch of the floor under it
---@field strike number its pitch as it landed
---@field down_for number the seconds since then
---@field part number of its swing
---@field swing? {phase: number, pitch: number, twist?: number, from: table, to: table} while it is in the air
---@field solid? Entity what it last stood on
---@field mark? locomotion.Mark where on that, while the body is over another
---@field hold locomotion.Hold
local Foot = {}
Foot.__index = Foot

--- The degrees that a planted foot can be turned from the hips before it pivots.
local TWIST = 50
--- In legs: how far behind the body a heel starts to rise, and where it is at its highest.
local HEEL_FROM, HEEL_TO = 0.21, 0.6
local HEEL_DEG = 52
--- The seconds in which a landed foot rolls flat.
local FLATTEN = 0.09
--- Metres: the least height of a sole that moves.
local CLEAR = 0.003
--- In legs: how far from its hip a foot can leave and land, and how high over the entity it can swing.
local FARTHEST_LIFT, FARTHEST_LANDING, HIGHEST = 0.9, 0.56, 0.48
--- In legs: how far the body can go from a planted foot, and how much farther ahead of it.
local REACH, BACK_REACH = 0.5, 0.22
--- How fast a change of mind can move a swinging foot, as a part of the easy walk's speed.
local RETARGET_SPEED = 2
--- In legs: the least change of level that is a step.
local RISER = 0.05

---@param leg locomotion.Leg
---@return locomotion.Foot
function Foot.new(leg, x, y, z, yaw, pitch)
  return setmetatable({leg = leg, phase = 0, x = x, y = y, z = z, yaw = yaw, level = y, pitch = pitch, slope = 0,
    strike = min(0, pitch), down_for = 0, part = 0, hold = {}}, Foot)
end

--- From where it would stand at ease under the body, in the parent's units.
---@param motion locomotion.Motion
function Foot:offset(motion)
  local x, z = turn(motion.yaw, self.leg.x * motion.width, self.leg.z * motion.depth)
  return self.x - motion.x - x, self.z - motion.z - z
end

--- How much higher the floor is, `ahead` of a place, than its slope there would make it.
local function riser(floor, x, z, ahead_x, ahead_z)
  local height, rise_x, rise_z = floor:at(x, z)
  return floor:at(x + ahead_x, z + ahead_z) - height - rise_x * ahead_x - rise_z * ahead_z
end

--- Moves a foothold whose toe or heel would be in a step: on to the step if that is near, or else away from it.
local function clear_of_step(self, motion, floor, x, z, yaw)
  if not floor.ray.tag then return x, z end
  for way = 1, -1, -2 do
    local end_x, end_z = turn(yaw, 0, way * self.leg.toe * motion.depth)
    if riser(floor, x, z, end_x, end_z) > RISER * motion.height then
      local shift = riser(floor, x, z, end_x / 2, end_z / 2) > RISER * motion.height and 0.7 or -0.5
      return x + shift * end_x, z + shift * end_z
    end
  end
  return x, z
end

--- Where it should land in `seconds`, for the body to pass over it.
---@param motion locomotion.Motion
---@param cycle locomotion.Cycle
---@param floor locomotion.Floor
function Foot:aim(motion, cycle, floor, seconds)
  local x, z, yaw = motion:predict(seconds + cycle.lead)
  local aside, ahead = turn(yaw, self.leg.x * motion.width * cycle.track, self.leg.z * motion.depth)
  x, z = clear_of_step(self, motion, floor, x + aside, z + ahead, yaw)
  return x, z, yaw
end

--- The seconds for which it can stay planted before the body leaves it out of reach; below 0 if that has happened.
---@param motion locomotion.Motion
---@param stride number how far behind the body the gait would leave it
function Foot:time_left(motion, stride)
  local x, z = self:offset(motion)
  local distance, speed, facing_x, facing_z = sqrt(x * x + z * z), motion.speed, turn(motion.yaw, 0, 1)
  -- A leg reaches farther back than any other way, since the heel rises.
  local function reach(backward) return motion.leg * (REACH + BACK_REACH * max(0, backward)) end
  if distance > 1.06 * reach(-(x * facing_x + z * facing_z) / max(distance, 1e-9)) then return -1 end
  if speed < 1e-6 then return math.huge end
  local along = (x * motion.vx + z * motion.vz) / speed
  local most = clamp(1.08 * stride, REACH * motion.leg, reach((facing_x * motion.vx + facing_z * motion.vz) / speed))
  return max(0, along + sqrt(max(0, most * most - distance * distance + along * along))) / speed
end

function Foot:lift()
  local function here() return {x = self.x, y = self.y, z = self.z, yaw = self.yaw} end
  self.swing, self.part = {phase = self.phase, pitch = self.pitch, from = here(), to = here(), is_new = true}, 0
end

--- Moves it with a deck that has gone from one place to another.
function Foot:carry(from, to)
  for _, place in ipairs({self, self.swing and self.swing.from, self.swing and self.swing.to}) do
    local moved = space.from(space.place(to.x, to.z, to.yaw - from.yaw), place.x - from.x, place.z - from.z, place.yaw)
    place.x, place.z, place.yaw = moved.x, moved.z, moved.yaw
  end
end

--- Moves its swing up or down with a body that has no floor.
function Foot:raise(by)
  local swing = self.swing
  if swing then swing.from.y, swing.to.y = swing.from.y + by, swing.to.y + by end
end

--- A foot lies along the floor.
local function slope_of(yaw, rise_x, rise_z)
  if rise_x == 0 and rise_z == 0 then return 0 end
  local _, ahead = turn(-yaw, rise_x, rise_z)
  return -math.deg(math.atan(ahead))
end

local function stand(self, motion, floor)
  local height, rise_x, rise_z, solid = floor:at(self.x, self.z)
  self.y, self.level, self.solid, self.down_for = height, height, solid, self.down_for + engine.dt
  self.yaw = motion.yaw + clamp(wrap(self.yaw - motion.yaw), -TWIST, TWIST)
  self.slope = slope_of(self.yaw, rise_x, rise_z)
  local _, ahead = turn(-self.yaw, self:offset(motion))
  local heel = clamp((-ahead / motion.leg - HEEL_FROM) / (HEEL_TO - HEEL_FROM), 0, 1)
  heel = HEEL_DEG * heel * heel
  -- A heel is either down or clear of the floor.
  if pose.tiptoe(self.leg, heel * self.leg.ankling) * motion.tallness < CLEAR then heel = 0 end
  self.pitch = self.strike * (1 - smooth(self.down_for / FLATTEN)) + heel
end

--- Follows a change of mind early in a swing, and less and less as the foot comes down.
local function retarget(self, motion, cycle, floor)
  local swing, to = self.swing, self.swing.to
  local x, z, yaw = self:aim(motion, cycle, floor, (1 - self.phase) / cycle.rate)
  local share = (1 - math.exp(-engine.dt / 0.04)) * min(1, 3 * (1 - self.part))
  local most = RETARGET_SPEED * (motion.easy + 0.3 * motion.speed) * engine.dt / max(smooth(self.part), 0.05)
  share = swing.is_new and 1 or min(share, most / max(sqrt((x - to.x) ^ 2 + (z - to.z) ^ 2), 1e-9))
  to.x, to.z, to.yaw = mix(to.x, x, share), mix(to.z, z, share), yaw
  local height, rise_x, rise_z = floor:at(to.x, to.z)
  to.y = swing.is_new and height or space.ease(to.y, height, 0.03)
  swing.is_new, self.slope = false, space.ease(self.slope, slope_of(to.yaw, rise_x, rise_z), 0.06)
end

local function advance_swing(self, motion, cycle, floor)
  local swing = self.swing
  local from, to, part = swing.from, swing.to, min(1, (self.phase - swing.phase) / (1 - swing.phase))
  self.part = part
  if part < 1 then retarget(self, motion, cycle, floor) end
  local way, height, pitch = cycle:swing(part)
  self.x, self.z = mix(from.x, to.x, way), mix(from.z, to.z, way)
  swing.twist = swing.twist or wrap(from.yaw - motion.yaw)
  swing.twist = space.ease(swing.twist, clamp(to.yaw - motion.yaw, -TWIST / 2, TWIST / 2), 0.06)
  self.yaw = motion.yaw + swing.twist
  local x, z = self:offset(motion)
  local excess = 1 - motion.leg * mix(FARTHEST_LIFT, FARTHEST_LANDING, part) / max(sqrt(x * x + z * z), 1e-9)
  if excess > 0 then self.x, self.z = self.x - x * excess, self.z - z * excess end
  self.pitch = mix(swing.pitch, pitch, smooth(4 * part))
  self.level = floor.ray.tag and mix(from.y, to.y, part) or floor.y
  -- It rises early to a higher floor and sinks late to a lower one, to clear the edge of a step.
  local over = mix(from.y, to.y, smooth(to.y > from.y and 2 * part or 1.7 * part - 0.7))
  over = min(over, self.level + HIGHEST / 2 * motion.height) + min(height, RISER) * motion.height
  local y = min(max(over, self.level + height * motion.height), floor.y + HIGHEST * motion.height)
  self.y = max(y, floor:at(self.x, self.z) + CLEAR)
end

--- Goes on by a part of the cycle.
---@param motion locomotion.Motion
---@param cycle locomotion.Cycle
---@param floor locomotion.Floor
function Foot:advance(by, motion, cycle, floor)
  local phase = self.phase + by
  if not self.swing and by > 0 and (phase >= cycle.duty or self:time_left(motion, 0) < 0) then self:lift() end
  self.phase = phase
  if self.swing then advance_swing(self, motion, cycle, floor) end
  if phase >= 1 then self.phase, self.swing, self.strike, self.down_for = phase - 1, nil, min(0, self.pitch), 0 end
  if not self.swing then stand(self, motion, floor) end
end

--- How much the hips must keep it within reach: fully on the ground, and not at all in mid-swing.
function Foot:support()
  return self.swing and max(1 - smooth(self.part / 0.25), smooth((self.part - 0.55) / 0.45)) or 1
end

--- Works out its `hold`, in the model's space.
---@param body locomotion.Body
---@param motion locomotion.Motion
---@return locomotion.Hold
function Foot:place(body, motion, entity_y)
  local leg, yaw = self.leg, wrap(self.yaw - motion.yaw)
  local pitch, x, z = self.pitch * leg.ankling, turn(-motion.yaw, self.x - motion.x, self.z - motion.z)
  local raised, advance = pose.tiptoe(leg, pitch)
  if self.slope ~= 0 then raised, advance = turn(-self.slope, raised, advance) end
  local aside, ahead = turn(yaw, 0, advance)
  x, z = x / motion.width + aside, z / motion.depth + ahead
  if self.swing then x = pose.round_other_leg(leg, x, math.sin(math.pi * self.part) ^ 2) end
  local y = body.floor + (self.y - entity_y) / motion.tallness + raised
  return pose.hold(self.hold, leg, x, y, z, pitch + self.slope, yaw)
end

return Foot
