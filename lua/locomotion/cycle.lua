-- The rhythm of a steered walker: its gait, stride and cadence for the speed that it has.
local space = require("locomotion.space")

local abs, min, max, mix, clamp = math.abs, math.min, math.max, space.mix, space.clamp

---@class locomotion.Cycle
---@field paces locomotion.Pace[]
---@field pace locomotion.Pace
---@field before locomotion.Pace the one that it is changing from
---@field change number how far that has come, from 0 to 1
---@field rate number cycles a second
---@field duty number the part of a cycle for which a foot is down
---@field lead number the seconds from a foot's landing until the body is over it
---@field track number how far from the middle feet land, as a part of where they stand
---@field stride? number in legs, smoothed
local Cycle = {}
Cycle.__index = Cycle

--- Seconds: to change gait, and for the slowest cycle as a part of the easy walk's.
local CHANGE, SLOWEST = 0.16, 1.3
--- As parts of the easy walk's cadence: that of quick steps in a start, a stop or a pivot, and the most that a foot
--- which is being left behind can raise a cadence by.
local QUICK, HURRY = 1.55, 1.6
--- No tick goes through more of a cycle than this, so that each foot is seen down and up.
local MOST_IN_A_TICK = 0.2

---@param paces locomotion.Pace[]
---@return locomotion.Cycle
function Cycle.new(paces)
  return setmetatable({paces = paces, pace = paces[1], before = paces[1], change = 1, rate = 1, duty = 0.6}, Cycle)
end

local function choose_pace(self, ratio)
  self.change = min(1, self.change + engine.dt / CHANGE)
  local chosen
  for _, pace in ipairs(self.paces) do
    -- A stick that trembles at the edge between two paces must not switch them to and fro.
    if ratio >= pace.from * (pace == self.pace and 0.92 or 1) then chosen = pace end
  end
  if chosen == self.pace or self.change < 1 then return end
  self.before, self.change, self.pace = self.pace, chosen.gait == self.pace.gait and 1 or 0, chosen
end

--- A pace's cadence, duty, lead and stride at a speed.
local function measure(pace, motion, speed, least_rate)
  local gait = pace.gait
  local stride = gait.stride * motion.leg * (speed / (pace.speed * motion.easy)) ^ gait.growth
  local rate = clamp(speed / max(stride, 1e-9), least_rate, max(least_rate, MOST_IN_A_TICK / engine.dt))
  local legs = speed / rate / motion.leg
  local duty = min(gait.duty, gait.reach / max(legs, 1e-9))
  return rate, duty, gait.lead * duty / rate, legs
end

--- Sets the rhythm for the next tick.
---@param motion locomotion.Motion
---@param feet locomotion.Foot[]
---@param tempo number cycles a second in the easy walk
---@param by number how far the feet's phases have yet to go in this tick
function Cycle:update(motion, feet, tempo, by)
  local goal = math.sqrt(motion.goal_x ^ 2 + motion.goal_z ^ 2)
  -- A step is for the speed that it will have as the foot lands.
  local speed = motion.speed + clamp(goal - motion.speed, -0.05 * motion.thrust, 0.1 * motion.thrust)
  choose_pace(self, speed / motion.easy)
  local unsettled = max(motion:gap() / (0.4 * motion.easy), abs(motion.yaw_error) / 50, goal == 0 and 1 or 0)
  local least_rate = tempo * mix(1 / SLOWEST, QUICK, min(1, unsettled))
  local rate, duty, lead, stride = measure(self.pace, motion, speed, least_rate)
  self.stride = space.ease(self.stride or stride, stride, 0.08)
  if self.change < 1 then
    local old_rate, old_duty, old_lead = measure(self.before, motion, speed, least_rate)
    rate, duty = mix(old_rate, rate, self.change), mix(old_duty, duty, self.change)
    lead = mix(old_lead, lead, self.change)
  end
  local needed, behind = rate, speed * (duty / rate - lead)
  for _, foot in ipairs(feet) do
    local seconds = foot.swing and math.huge or max(foot:time_left(motion, behind), 1e-3)
    needed = max(needed, (duty - foot.phase - by) / seconds)
  end
  self.rate = min(space.ease(self.rate, min(needed, HURRY * rate), 0.04), MOST_IN_A_TICK / engine.dt)
  self.duty, self.lead = duty, lead
  self.track = 1 - 0.2 * min(2, goal / motion.easy)
end

--- As a gait's `swing`.
function Cycle:swing(part)
  local gait, old = self.pace.gait, self.before.gait
  local way, height, pitch = gait.swing(part, self.stride / gait.stride)
  if self.change == 1 then return way, height, pitch end
  local old_way, old_height, old_pitch = old.swing(part, self.stride / old.stride)
  return mix(old_way, way, self.change), mix(old_height, height, self.change), mix(old_pitch, pitch, self.change)
end

--- As a gait's `hips`. `vault` is the height that a walk would have them at.
function Cycle:hips(phase, vault)
  local gait, old, part = self.pace.gait, self.before.gait, space.smooth(self.change)
  local x, y, pitch, yaw, roll = gait.hips(phase, self.stride / gait.stride, self.duty)
  y = y + gait.vaults * vault
  if part == 1 then return x, y, pitch, yaw, roll end
  local old_x, old_y, old_pitch, old_yaw, old_roll = old.hips(phase, self.stride / old.stride, self.duty)
  return mix(old_x, x, part), mix(old_y + old.vaults * vault, y, part), mix(old_pitch, pitch, part),
    mix(old_yaw, yaw, part), mix(old_roll, roll, part)
end

return Cycle
