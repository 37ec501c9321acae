-- Poses a body from where its feet are: legs by IK, and a chest, head and arms that answer them. Baked clips and
-- steering share it.
local space = require("locomotion.space")

local pose = {}

local sin, cos, rad, sqrt, deg, acos = math.sin, math.cos, math.rad, math.sqrt, math.deg, math.acos
local clamp, times, rotate, from_angles = space.clamp, space.times, space.rotate, space.from_angles
local unpack = table.unpack

--- What takes a pose. Rotations and offsets are on top of the rest pose, in the model's axes.
---@class locomotion.Writer
---@field turn fun(bone: string, x: number, y: number, z: number, w: number)
---@field move fun(bone: string, x: number, y: number, z: number)

--- Where an ankle is in the model's space, and how its foot lies.
---@alias locomotion.Hold {x: number, y: number, z: number, pitch: number, yaw: number}

--- How far the hips are moved from rest, and their rotation.
---@alias locomotion.Hips {x: number, y: number, z: number, turn: number[]}

pose.SIDES = {"l", "r"}
--- How straight a leg is when it stands, and at most.
local AT_EASE, STRAIGHT = 0.996, 0.998
--- The part of the way from the middle to each foot that the hips dip for. The rolling feet make up the rest.
local VAULT = 0.75
--- In legs: a walker's knee gives under its weight, as if the feet were always this far from the middle.
local GIVE = 0.17

--- Takes poses on top of a T-pose, and writes them on top of the rest pose.
local function from_standing(out, stood)
  return {
    turn = function(bone, x, y, z, w)
      local standing = stood[bone]
      if not standing then return out.turn(bone, x, y, z, w) end
      local ux, uy, uz, uw = unpack(standing.undo)
      out.turn(bone, times(ux, uy, uz, uw, times(x, y, z, w, unpack(standing.turn))))
    end,
    move = function(bone, x, y, z)
      local standing = stood[bone]
      if not standing then return out.move(bone, x, y, z) end
      x, y, z = rotate(x, y, z, unpack(standing.undo))
      out.move(bone, x + standing.offset[1], y + standing.offset[2], z + standing.offset[3])
    end,
  }
end

--- Gives what writes a body's poses to `out`. Under a root that is turned round, the model's X and Z are reversed.
---@param out locomotion.Writer
---@param body locomotion.Body
---@return locomotion.Writer
function pose.writer(out, body)
  if next(body.stood) then out = from_standing(out, body.stood) end
  if not body.turned then return out end
  return {
    turn = function(bone, x, y, z, w) out.turn(bone, -x, y, -z, w) end,
    move = function(bone, x, y, z) out.move(bone, -x, y, -z) end,
  }
end

--- Writes a bone as it stands.
---@param out locomotion.Writer
---@param bone string
function pose.stand(out, bone)
  out.turn(bone, 0, 0, 0, 1)
  out.move(bone, 0, 0, 0)
end

--- Makes an entity that plays no clip stand, if its model rests in mid-motion.
---@param entity Entity
---@param body locomotion.Body
function pose.stand_entity(entity, body)
  local out = from_standing({
    turn = function(bone, ...) entity:pose(bone, space.to_angles(...)) end,
    move = function(...) entity:pose_offset(...) end,
  }, body.stood)
  for name in pairs(body.stood) do pose.stand(out, name) end
end

--- Makes an entity of this body face +Z.
---@param entity Entity
---@param body locomotion.Body
function pose.face_ahead(entity, body)
  if body.turned then entity:pose(body.turned.name, 0, 180, 0) end
end

--- How far a sole rises and advances as its foot tips by `pitch` degrees over the toe.
---@param leg locomotion.Leg
---@return number height, number advance
function pose.tiptoe(leg, pitch)
  if pitch <= 0 then return 0, 0 end
  return leg.toe * sin(rad(pitch)), leg.toe * (1 - cos(rad(pitch)))
end

--- Fills `hold` for a sole at `x`, `y`, `z`.
---@param leg locomotion.Leg
---@return locomotion.Hold
function pose.hold(hold, leg, x, y, z, pitch, yaw)
  local sole = leg.sole
  local dx, dy, dz = rotate(sole[1], sole[2], sole[3], from_angles(pitch, yaw, 0))
  hold.x, hold.y, hold.z, hold.pitch, hold.yaw = x - dx, y - dy, z - dz, pitch, yaw
  return hold
end

--- Moves a swinging foot's `x` so that it goes round the other leg, not through it.
---@param leg locomotion.Leg
---@param airborne number from 0 to 1
function pose.round_other_leg(leg, x, airborne)
  return x + leg.sign * airborne * math.max(0, (0.7 * leg.x - x) * leg.sign)
end

--- How far the hips rise from rest over feet that are `spread` apart. `pace` is 1 in the walk.
---@param body locomotion.Body
function pose.vault(body, spread, pace)
  local rise, half = math.huge, VAULT * math.min(0.6 * body.leg, spread / 2)
  half = (half ^ 4 + pace * pace * (GIVE * body.leg) ^ 4) ^ 0.25
  for _, leg in pairs(body.legs) do
    local height = math.min(leg.span, sqrt(math.max(0, (AT_EASE * (leg.upper + leg.lower)) ^ 2 - half ^ 2)))
    rise = math.min(rise, height - (leg.thigh.y - (body.floor - leg.sole[2])))
  end
  return rise
end

--- How far a turn of the hips lowers the tops of the legs, which may be well away from the hips' own joint.
---@param body locomotion.Body
---@param turn number[]
function pose.sag(body, turn)
  if not body.hips then return 0 end
  local y, z = body.legs.l.thigh.y - body.hips.y, body.legs.l.thigh.z - body.hips.z
  return y - select(2, rotate(0, y, z, unpack(turn)))
end

--- From a point that the hips carry, given at rest, to an ankle.
local function toward(body, point, hold, hips)
  local pivot = body.hips or point
  local x, y, z = rotate(point.x - pivot.x, point.y - pivot.y, point.z - pivot.z, unpack(hips.turn))
  return hold.x - (pivot.x + x + hips.x), hold.y - (pivot.y + y + hips.y), hold.z - (pivot.z + z + hips.z)
end

--- How far the hips could still rise with this leg at its hold; below 0 if it is out of reach.
---@param body locomotion.Body
---@param leg locomotion.Leg
---@param hold locomotion.Hold
---@param hips locomotion.Hips
function pose.slack(body, leg, hold, hips)
  local x, y, z = toward(body, leg.thigh, hold, hips)
  local length = leg.upper + leg.lower
  return y + sqrt(math.max(0.2 * length ^ 2, (STRAIGHT * length) ^ 2 - x * x - z * z))
end

--- A foot that is no child of its shin is put at the ankle.
local function place_loose_foot(out, body, leg, hold, hips)
  local foot, x, y, z, w = leg.foot, from_angles(hold.pitch, hold.yaw, 0)
  if leg.hangs_on == "hips" then
    local hx, hy, hz, hw = unpack(hips.turn)
    local dx, dy, dz = toward(body, foot, hold, hips)
    out.move(foot.name, rotate(dx, dy, dz, -hx, -hy, -hz, hw))
    out.turn(foot.name, times(-hx, -hy, -hz, hw, x, y, z, w))
  else
    out.move(foot.name, hold.x - foot.x, hold.y - foot.y, hold.z - foot.z)
    out.turn(foot.name, x, y, z, w)
  end
end

--- A leg with no knee slides as well as swings to its hold, since a wide one that only swung would dig into the floor.
local function place_peg(out, leg, x, y, z, hips)
  local hx, hy, hz, hw = unpack(hips.turn)
  local qx, qy, qz, qw = space.from_down(0.5 * x, math.min(y, -leg.upper), 0.5 * z)
  local end_x, end_y, end_z = rotate(0, -leg.span, 0, qx, qy, qz, qw)
  out.turn(leg.thigh.name, times(-hx, -hy, -hz, hw, qx, qy, qz, qw))
  out.move(leg.thigh.name, rotate(x - end_x, y - end_y, z - end_z, -hx, -hy, -hz, hw))
end

--- Bends a leg so that its ankle is at its hold.
---@param out locomotion.Writer
---@param body locomotion.Body
---@param leg locomotion.Leg
---@param hold locomotion.Hold
---@param hips locomotion.Hips
function pose.leg(out, body, leg, hold, hips)
  local x, y, z = toward(body, leg.thigh, hold, hips)
  if leg.is_peg then return place_peg(out, leg, x, y, z, hips) end
  local upper, lower, turn = leg.upper, leg.lower, hips.turn
  local reach = clamp(sqrt(x * x + y * y + z * z), math.abs(upper - lower) + 0.01 * upper, upper + lower)
  local forward = deg(acos(clamp((upper ^ 2 + reach ^ 2 - lower ^ 2) / (2 * upper * reach), -1, 1))) * leg.knee
  local back = deg(acos(clamp((lower ^ 2 + reach ^ 2 - upper ^ 2) / (2 * lower * reach), -1, 1))) * leg.knee
  local ax, ay, az, aw = space.from_down(x, y, z)

  local tx, ty, tz, tw = times(ax, ay, az, aw, from_angles(-forward, 0.7 * hold.yaw, 0))
  tx, ty, tz, tw = times(tx, ty, tz, tw, unpack(leg.hang_upper))
  out.turn(leg.thigh.name, times(-turn[1], -turn[2], -turn[3], turn[4], tx, ty, tz, tw))
  local sx, sy, sz, sw = times(ax, ay, az, aw, from_angles(back, 0.7 * hold.yaw, 0))
  sx, sy, sz, sw = times(sx, sy, sz, sw, unpack(leg.hang_lower))
  out.turn(leg.shin.name, times(-tx, -ty, -tz, tw, sx, sy, sz, sw))
  if not leg.hangs_on then return end
  if leg.hangs_on == "shin" then
    return out.turn(leg.foot.name, times(-sx, -sy, -sz, sw, from_angles(hold.pitch, hold.yaw, 0)))
  end
  local short = math.max(0, 1 - reach / math.max(sqrt(x * x + y * y + z * z), 1e-9))
  hold = {x = hold.x - x * short, y = hold.y - y * short, z = hold.z - z * short, pitch = hold.pitch, yaw = hold.yaw}
  place_loose_foot(out, body, leg, hold, hips)
end

--- In degrees: `back` swings the arm, `bend` its elbow, and `spread` lifts it from the body.
local function pose_arm(out, arm, back, bend, spread)
  local hx, hy, hz, hw = unpack(arm.hang)
  local x, y, z, w = from_angles(back, 0, spread)
  out.turn(arm.upper.name, times(x, y, z, w, hx, hy, hz, hw))
  if not arm.lower then return end
  -- The elbow's hinge is across the arm as it hangs, wherever the arm points at rest.
  x, y, z, w = times(-hx, -hy, -hz, hw, from_angles(arm.bent - bend, 0, 0))
  out.turn(arm.lower.name, times(x, y, z, w, hx, hy, hz, hw))
end

--- What the upper body answers. All are 0 at rest.
---@class locomotion.Carriage
---@field stride number how far the left foot is ahead of the right, in legs
---@field pace number 1 in the walk, and -1 going backwards
---@field run number 1 in the run
---@field roll number the hips', in degrees
---@field swivel number the hips' yaw
---@field twist number more yaw for the chest
---@field lead number the degrees by which the head is ahead of a turn
---@field breath number from 0 to 1

--- Poses the chest, head and arms, but for `skipped`.
---@param out locomotion.Writer
---@param body locomotion.Body
---@param how locomotion.Carriage
---@param skipped? locomotion.Bone
function pose.upper_body(out, body, how, skipped)
  local stride, pace, run, breath, twist = how.stride, how.pace, how.run, how.breath, 0
  if body.chest and body.chest ~= skipped then
    twist = (7 + 16 * run) * stride + 0.35 * how.lead + how.twist
    out.turn(body.chest.name, from_angles(pace + 3 * run - 1.5 * breath, twist, -1.4 * how.roll))
  end
  if body.head and body.head ~= skipped then
    out.turn(body.head.name, from_angles(breath - 2.5 * pace - 6 * run, how.lead - twist - how.swivel, 0))
  end
  for _, side in ipairs(pose.SIDES) do
    local arm, sign = body.arms[side], body.legs[side].sign
    if arm then
      local back = (22 + 26 * run) * stride * sign
      local bend = 10 + 13 * math.abs(pace) + 66 * run - (0.55 - 0.25 * run) * back
      -- A runner's bent arm swings about a line behind the body.
      pose_arm(out, arm, back + 2 + (arm.lower and 14 * run or 0), bend, sign * (2 + breath + 5 * run))
    end
  end
end

return pose
