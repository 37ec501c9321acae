-- What a foot does during a step: the heel peels, the toe leaves, it swings, the heel strikes and it rolls flat.
local gaits = require("locomotion.gaits")
local space = require("locomotion.space")

local feet = {}

local sin, smooth = math.sin, space.smooth

--- `peel` and `fade` are seconds; `push` and `strike` are degrees of pitch; `arc` is in legs. The lock holds for
--- `held` of the peel, so that the sole is clear of the floor before a warp can move it.
local BRISK = {peel = 0.27, held = 0.43, fade = 0.11, push = gaits.PUSH, strike = gaits.STRIKE}
local CAREFUL = {peel = 0.1, held = 0.9, fade = 0.25, push = 15, strike = 3, arc = 0.06}
--- In legs: the least height of a swinging sole.
local CLEARANCE = 0.008
--- The seconds in which a landed foot rolls flat, and in which it crosses the clearance.
local FLATTEN, TOUCH = 0.1, 0.0002

--- Eases in and out like `smooth`, but holds a lower top speed in between.
local function glide(u)
  if u > 0.5 then return 1 - glide(1 - u) end
  return u < 0.25 and u * u * 8 / 3 or (u - 0.125) * 4 / 3
end

local function style(step) return step.brisk and BRISK or CAREFUL end

local function strike(step) return step.strikes and BRISK.strike or style(step).strike end

local function release(step) return step.lift - style(step).peel * (1 - style(step).held) end

--- A foot's place, its height over that in legs, its pitch, and how far it is into the air, from 0 to 1.
---@param plan locomotion.Plan
---@return locomotion.Place place, number height, number pitch, number airborne
function feet.at(plan, side, t)
  local landed, step
  for _, own in ipairs(plan.steps) do
    if own.side == side then
      if own.land > t + 1e-9 then
        step = own
        break
      end
      landed = own
    end
  end
  local place = step and step.from or landed and landed.to or space.place(0, 0, 0)
  local pitch, height, airborne = landed and -strike(landed) * (1 - smooth((t - landed.land) / FLATTEN)) or 0, 0, 0
  if step and t > step.lift then
    local u, how = (t - step.lift) / (step.land - step.lift), style(step)
    local to = step.aimed and space.between(step.aimed, step.to, smooth(t / step.land)) or step.to
    place, airborne = space.between(place, to, glide(u)), sin(math.pi * u)
    if step.brisk then
      local _
      _, height, pitch = gaits.walk.swing(u, 1)
    else
      pitch = space.mix(how.push, -strike(step), smooth(u)) + 0.25 * how.push * sin(math.pi * math.min(1, 2 * u)) ^ 2
      height = how.arc * airborne
    end
    height = height + CLEARANCE * u
  elseif step then
    pitch = pitch + style(step).push * math.max(0, 1 - (step.lift - t) / style(step).peel) ^ 2
  end
  return place, height, pitch, airborne
end

--- The keys of a foot's plant curve.
---@param plan locomotion.Plan
---@param metres number a leg's length in the world
---@return table[]
function feet.curve(plan, side, metres)
  -- A lock first gives way at once, by enough to lift the sole some 3 mm.
  local loose = space.clamp(1 - 0.11 / metres, 0.65, 0.87)
  local keys = {{t = 0, value = 1}}
  local function add(t, value, ease)
    if t <= 1e-9 then
      keys[1].value = value
    elseif t <= plan.length + 1e-9 then
      keys[#keys + 1] = {t = math.min(t, plan.length), value = value, ease = ease}
    end
  end
  for _, step in ipairs(plan.steps) do
    if step.side == side then
      local from, fade = release(step), style(step).fade
      add(from, loose, "step")
      -- A clip may begin or end in mid-fade.
      for _, edge in ipairs({0, plan.length}) do
        if from < edge - 1e-9 and edge < from + fade - 1e-9 then add(edge, loose * (1 - (edge - from) / fade)) end
      end
      add(from + fade, 0)
      add(step.land, 1, "step")
    end
  end
  return keys
end

--- The times at which legs need keys: wherever a foot leaves or lands, and at most `gap` seconds apart.
---@param plan locomotion.Plan
---@return number[]
function feet.times(plan, gap)
  local marks, times = {plan.length}, {0}
  for _, step in ipairs(plan.steps) do
    for _, t in ipairs({step.lift, step.land - TOUCH, step.land}) do
      if t > 1e-6 and t < plan.length - 1e-6 then marks[#marks + 1] = t end
    end
  end
  table.sort(marks)
  for _, mark in ipairs(marks) do
    local from = times[#times]
    local parts = math.ceil((mark - from) / gap - 1e-6)
    for part = 1, parts do times[#times + 1] = part == parts and mark or space.mix(from, mark, part / parts) end
  end
  return times
end

return feet
