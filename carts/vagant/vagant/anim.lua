-- Poses a rig of plain entities. `pose` keeps no state and has no branches on what the figure is doing: each angle is
-- a sum of blends, so numbers that change smoothly give a body that does.
--
-- Angles are degrees in the parent's frame. The figure faces +Z, so about X a hanging limb swings back and the chest
-- bows; about Z a hanging limb swings to the figure's left.
local flame = require("vagant.flame")
local shape = require("vagant.shape")

local anim = {WALK_SPEED = 1.3, RUN_SPEED = 3.2}

---What the figure is doing. A field that is left out is as at rest.
---@class Doing
---@field t? number seconds, for breath, glances and the flame
---@field gait? number radians; one turn is a step with each foot
---@field speed? number metres a second
---@field runT? number from 0, a walk, to 1, a run
---@field wade? number from 0, dry, to 1, knee deep
---@field reach? number 1 holds the lantern up, with the free hand at its wick
---@field hood? number from 0, on the back, to 1, over the head
---@field caught? number 1 is down on the knees
---@field oil? number from 0, empty, to 1, full
---@field lit? boolean

local REST = {t = 0, gait = 0, speed = 0, runT = 0, wade = 0, reach = 0, hood = 0, caught = 0, oil = 1, lit = true}
local BLENDS = {"runT", "wade", "reach", "hood", "caught", "oil"}
---How far each trails the legs, in radians of the gait.
local SKIRT_LAG, HEM_LAG, LANTERN_LAG = 0.4 * math.pi, 0.65 * math.pi, 0.5 * math.pi

local sin, cos, rad = math.sin, math.cos, math.rad

local function mix(a, b, weight)
  return a + (b - a) * weight
end

---`doing` with its gaps filled and its blends kept in range, and with `moving` and `run`, which fade to 0 at a halt.
---@param doing Doing
---@return table
local function complete(doing)
  local d = {}
  for key, value in pairs(REST) do d[key] = value end
  for key, value in pairs(doing) do
    if REST[key] == nil then
      error(("pose has no %q: use t, gait, speed, %s or lit"):format(key, table.concat(BLENDS, ", ")), 3)
    elseif type(value) ~= type(REST[key]) then
      error(("pose needs a %s for %s, not a %s"):format(type(REST[key]), key, type(value)), 3)
    end
    d[key] = value
  end
  for _, key in ipairs(BLENDS) do d[key] = math.max(0, math.min(1, d[key])) end
  d.moving = sin(math.pi / 2 * math.min(1, math.abs(d.speed) / (0.7 * anim.WALK_SPEED)))
  d.run = d.runT * d.moving
  return d
end

---Poses a leg, and returns how far its ankle is below the hips.
---@return number
local function pose_leg(rig, d, side, phase)
  local lift = ((1 + cos(phase + 0.4)) / 2) ^ 3 * d.moving
  local thigh = -mix(23, 34, d.run) * sin(phase) * d.moving - (14 + 24 * d.wade) * lift - 8 * d.run
  local knee = (mix(52, 75, d.run) + 25 * d.wade) * lift + 16 * d.run
  thigh, knee = mix(thigh, -35, d.caught), mix(knee, 125, d.caught)
  rig["thigh" .. side]:set_rotation(thigh, 0, 0)
  rig["shin" .. side]:set_rotation(knee, 0, 0)
  rig["foot" .. side]:set_rotation(mix(25 * lift - thigh - knee, 60, d.caught), 0, 0)
  return shape.THIGH * cos(rad(thigh)) + shape.SHIN * cos(rad(thigh + knee))
end

---The hips stand as high as the straighter leg lets them, and a run throws them up between steps.
local function pose_legs(rig, d)
  local drop = math.max(pose_leg(rig, d, "_l", d.gait), pose_leg(rig, d, "_r", d.gait + math.pi))
  local flight = 0.11 * d.run * sin(d.gait) ^ 2
  rig.hips:set_position(-0.02 * cos(d.gait) * d.moving, shape.ANKLE + drop + flight, 0)
  rig.hips:set_rotation(0, -5 * sin(d.gait) * d.moving, 0)
end

---The skirt follows the legs late and the hem later still, so a wave runs down the coat. Water or a fall spreads it.
local function pose_coat(rig, d)
  local swing = (3 * d.moving + 1.6 * math.abs(d.speed)) * (1 - 0.6 * d.wade)
  local trail = 2 * math.abs(d.speed)
  local skirt, hem = d.gait - SKIRT_LAG, d.gait - HEM_LAG
  local spread = 0.25 * math.max(d.wade, d.caught)
  rig.skirt:set_rotation(trail + 0.4 * swing * cos(2 * skirt), -2 * swing * sin(skirt), swing * sin(skirt))
  rig.hem:set_rotation(0.7 * trail + 0.6 * swing * cos(2 * hem) + sin(1.3 * d.t), 0, swing * sin(hem))
  rig.hem:set_scale(1 + spread, 1 - 1.4 * spread, 1 + spread)
end

---Returns how far the chest bows.
---@return number
local function pose_trunk(rig, d)
  local bow = 3 * d.moving + 12 * d.run + 6 * d.wade + 6 * d.hood + sin(1.9 * d.t)
  bow = mix(bow, 34, d.caught)
  rig.chest:set_rotation(bow, mix(8, 13, d.run) * sin(d.gait) * d.moving, 0)

  local glance = 22 * sin(0.6 * d.t) ^ 3 * (1 - d.moving)
  local nod = mix(-0.6 * bow + 10 * d.hood + 10 * d.reach, 25, d.caught)
  rig.head:set_rotation(nod, mix(glance, -12, d.reach) * (1 - d.caught), 0)

  local size = mix(0.7, 1, d.hood)
  rig.hood:set_rotation(mix(-135, 0, d.hood), 0, 0)
  rig.hood:set_scale(size)
  return bow
end

local function pose_free_arm(rig, d)
  local pitch = mix(18, 42, d.run) * sin(d.gait) * d.moving * (1 - 0.6 * d.wade)
  local out, elbow = 14 + 35 * d.wade, -12 - 60 * d.run - 25 * d.wade
  pitch, out, elbow = mix(pitch, -62, d.reach), mix(out, -32, d.reach), mix(elbow, -10, d.reach)
  rig.arm_l:set_rotation(mix(pitch, -50, d.caught), 0, mix(out, 15, d.caught))
  rig.forearm_l:set_rotation(mix(elbow, -15, d.caught), 0, 0)
end

---The arm holds the lantern clear of the coat, where the camera can see it.
---@param bow number
local function pose_lantern(rig, d, bow)
  local pitch = -56 - 6 * sin(d.gait) * d.moving - 14 * d.run - 22 * d.wade
  local out, elbow = -20, -34
  pitch, out, elbow = mix(pitch, -92, d.reach), mix(out, 4, d.reach), mix(elbow, -32, d.reach)
  pitch, out, elbow = mix(pitch, -92, d.caught), mix(out, -25, d.caught), mix(elbow, -20, d.caught)
  rig.arm_r:set_rotation(pitch, 0, out)
  rig.forearm_r:set_rotation(elbow, 0, 0)

  -- Turns are undone last first: the hand takes back the elbow and `out`, and the lantern both pitches above them.
  -- That leaves it plumb, because nothing above the arm rolls. Its swing goes on top.
  local swing, late = mix(8, 15, d.run) * d.moving, d.gait - LANTERN_LAG
  rig.hand_r:set_rotation(-elbow, 0, -out)
  rig.lantern:set_rotation(-pitch - bow + swing * sin(late) + sin(2.4 * d.t), 0, 0.3 * swing * cos(late))
end

---Writes every joint of the rig, and its flame. Where the figure stands is up to the caller: move `rig.root`.
---@param rig Rig
---@param doing Doing
function anim.pose(rig, doing)
  local d = complete(doing)
  pose_legs(rig, d)
  pose_coat(rig, d)
  pose_free_arm(rig, d)
  pose_lantern(rig, d, pose_trunk(rig, d))
  flame.burn(rig.flame, d.t, d.oil, d.lit)
end

---Stands the rig still, with a full lantern.
---@param rig Rig
function anim.rest(rig)
  anim.pose(rig, REST)
end

---The metres that one turn of `gait` covers, which suit the legs' swing.
---@param runT number
---@return number
function anim.stride(runT)
  return mix(1.3, 2.2, runT)
end

return anim
