-- Turns a plan of footsteps into a clip: legs by IK, and hips, chest, arms and head that answer them.
local feet = require("locomotion.feet")
local plans = require("locomotion.plans")
local space = require("locomotion.space")

local sin, sqrt, pi, deg, acos = math.sin, math.sqrt, math.pi, math.deg, math.acos
local clamp, times, rotate = space.clamp, space.times, space.rotate
local from_angles, to_angles, unpack = space.from_angles, space.to_angles, table.unpack

local SIDES = {"l", "r"}
--- The most seconds between keys of the legs in the walk, in the other moves, and at rest.
local WALK_GAP, GAP, IDLE_GAP = 0.025, 0.06, 0.3
--- How straight a leg is when it stands, and at most.
local AT_EASE, STRAIGHT = 0.99, 0.994
--- The degrees that a planted foot can be turned from the hips before it pivots.
local TWIST = 45
--- The seconds by which the head is ahead of a turn.
local LEAD = 0.25

--- Toward which foot the weight has shifted: 1 is over the left, -1 over the right.
local function weight_shift(body, plan, t)
  for _, step in ipairs(plan.steps) do
    if t >= step.begin and t < step.land then
      local swell = sin(pi * (t - step.begin) / (step.land - step.begin))
      return -body.legs[step.side].sign * (step.brisk and swell or 1.4 * swell * swell)
    end
  end
  return 0
end

--- Where a leg's ankle must be, in the frame of `root`, and how the foot lies.
local function foothold(body, plan, side, t, root)
  local leg = body.legs[side]
  local place, height, advance, pitch, airborne = feet.at(plan, side, t, body.leg)
  local sole = space.from(place, leg.x, leg.z + advance, 0)
  local x, z = space.turn(-root.yaw, sole.x - root.x, sole.z - root.z)
  -- A swinging foot goes round the other leg, not through it.
  x = x + leg.sign * airborne * math.max(0, (0.7 * leg.x - x) * leg.sign)
  local yaw = clamp(place.yaw - root.yaw, -TWIST, TWIST)
  local dx, dy, dz = rotate(leg.sole[1], leg.sole[2], leg.sole[3], from_angles(pitch, yaw, 0))
  return {x = x - dx, y = body.floor + height - dy, z = z - dz, pitch = pitch, yaw = yaw, place = place,
    ahead = z - leg.z}
end

--- Keys a leg so that its ankle is at `x`, `y`, `z` from its hip joint. `hips` is the rotation of what carries it.
local function key_leg(key, leg, hold, x, y, z, hips)
  local upper, lower = leg.upper, leg.lower
  local reach = clamp(sqrt(x * x + y * y + z * z), math.abs(upper - lower) + 0.01 * upper, upper + lower)
  local forward = deg(acos(clamp((upper ^ 2 + reach ^ 2 - lower ^ 2) / (2 * upper * reach), -1, 1))) * leg.knee
  local back = deg(acos(clamp((lower ^ 2 + reach ^ 2 - upper ^ 2) / (2 * lower * reach), -1, 1))) * leg.knee
  local ax, ay, az, aw = space.from_down(x, y, z)
  local px, py, pz, pw = -hips[1], -hips[2], -hips[3], hips[4]
  local function bone(name, qx, qy, qz, qw)
    key(name, to_angles(times(px, py, pz, pw, qx, qy, qz, qw)))
    px, py, pz, pw = -qx, -qy, -qz, qw
  end
  local function bent(pitch, hang)
    local qx, qy, qz, qw = times(ax, ay, az, aw, from_angles(pitch, 0.7 * hold.yaw, 0))
    return times(qx, qy, qz, qw, unpack(hang))
  end
  bone(leg.thigh.name, bent(-forward, leg.hang_upper))
  bone(leg.shin.name, bent(back, leg.hang_lower))
  bone(leg.foot.name, from_angles(hold.pitch, hold.yaw, 0))
end

--- Keys both legs, and gives how far the hips rise from rest: less as the feet part, and never out of their reach.
local function key_legs(key, body, holds, sway, hips)
  local joints, rise = {}, math.huge
  local half_spread = math.min(0.6 * body.leg, space.distance(holds.l.place, holds.r.place) / 2)
  for _, side in ipairs(SIDES) do
    local leg, hold, pivot = body.legs[side], holds[side], body.hips or body.legs[side].thigh
    local x, y, z = rotate(leg.thigh.x - pivot.x, leg.thigh.y - pivot.y, leg.thigh.z - pivot.z, unpack(hips))
    x, y, z = hold.x - (pivot.x + x + sway), hold.y - (pivot.y + y), hold.z - (pivot.z + z)
    local length, standing = leg.upper + leg.lower, leg.thigh.y - (body.floor - leg.sole[2])
    local eased = math.min(leg.span, AT_EASE * length)
    rise = math.min(rise, math.min(eased, sqrt(math.max(0, (AT_EASE * length) ^ 2 - half_spread ^ 2))) - standing,
      y + sqrt(math.max(0.3 * length ^ 2, (STRAIGHT * length) ^ 2 - x * x - z * z)))
    joints[side] = {x, y, z}
  end
  for _, side in ipairs(SIDES) do
    local x, y, z = unpack(joints[side])
    key_leg(key, body.legs[side], holds[side], x, y - rise, z, hips)
  end
  return rise
end

--- `stride` is how far the left foot is ahead of the right, in legs.
local function key_arms(key, body, stride, pace, breath)
  for _, side in ipairs(SIDES) do
    local arm, sign = body.arms[side], body.legs[side].sign
    if arm then
      local back = 30 * stride * sign
      local x, y, z, w = from_angles(back + 2, 0, sign * (2 + breath))
      key(arm.upper.name, to_angles(times(x, y, z, w, unpack(arm.hang))))
      if arm.lower then
        -- The elbow's hinge is across the arm as it hangs, wherever the arm points at rest.
        local hx, hy, hz, hw = unpack(arm.hang)
        x, y, z, w = times(-hx, -hy, -hz, hw, from_angles(-10 - 12 * pace + 0.5 * back, 0, 0))
        key(arm.lower.name, to_angles(times(x, y, z, w, hx, hy, hz, hw)))
      end
    end
  end
end

--- The bone whose travel is the clip's root motion: one that is no part of a leg, if there is any.
local function carrier(body)
  if body.hips then return body.hips end
  for _, bone in ipairs(body.loose) do
    if bone ~= body.legs.l.thigh and bone ~= body.legs.r.thigh then return bone end
  end
end

--- Keys every bone at one time, and gives where the entity is then. A loop stays in place.
local function key_pose(key, body, plan, t, has_upper_body)
  local root, shift = plans.path(plan, t), weight_shift(body, plan, t)
  local sway = shift * 0.12 * (body.legs.l.x - body.legs.r.x)
  if not plan.loop then
    root, sway = space.from(root, sway * space.smooth(t / 0.1), 0, 0), 0
  end
  local early, late = math.max(0, t - 0.01), math.min(plan.length, t + 0.01)
  local before, after = plans.path(plan, early), plans.path(plan, late)
  local _, ahead = space.turn(-root.yaw, after.x - before.x, after.z - before.z)
  local pace = clamp(ahead / (late - early) / plans.speed(body), -1, 1)
  local breath = #plan.steps == 0 and sin(pi * t / plan.length) ^ 2 or 0
  -- Under a chest the free hip drops; a body in one piece leans over the planted foot.
  local lean, roll = 3 * pace, shift * (body.chest and 2.5 or -1.5)
  if not body.hips then lean, roll = 0, 0 end

  local holds = {l = foothold(body, plan, "l", t, root), r = foothold(body, plan, "r", t, root)}
  local rise = key_legs(key, body, holds, sway, {from_angles(lean, 0, roll)})
  local mover = carrier(body)
  for _, bone in ipairs(body.loose) do
    if bone ~= mover then key(bone.name, nil, {sway, rise, 0}) end
  end
  if mover then
    local at = space.from(plan.loop and space.place(sway, 0, 0) or root, mover.x, mover.z, 0)
    key(mover.name, {lean, at.yaw, roll}, {at.x - mover.x, rise, at.z - mover.z})
  end

  if has_upper_body then
    local stride = clamp((holds.l.ahead - holds.r.ahead) / body.leg, -0.8, 0.8)
    local lead = clamp(plans.path(plan, t + LEAD).yaw - root.yaw, -55, 55) * space.smooth(t / 0.15)
    local twist = 0
    if body.chest and body.chest ~= mover then
      twist = 9 * stride + 0.35 * lead
      key(body.chest.name, {pace - 1.5 * breath, twist, -1.4 * roll})
    end
    if body.head and body.head ~= mover then key(body.head.name, {breath - 2.5 * pace, lead - twist, 0}) end
    key_arms(key, body, stride, math.abs(pace), breath)
  end
  return root
end

local function events(plan, is_walk)
  local list = {}
  for _, phase in ipairs(is_walk and plans.PHASES or {}) do
    list[#list + 1] = {t = plans.phase_time(phase), name = phase}
  end
  for _, step in ipairs(is_walk and {} or plan.steps) do
    if step.land > 0 and step.land < plan.length then
      list[#list + 1] = {t = step.land, name = "contact_" .. step.side}
    end
  end
  return list
end

--- Gives a clip for `mesh.animation`, and the entity's places along it, each with its time `t`.
---@param body locomotion.Body
---@param plan locomotion.Plan
---@param scale number of the entities that will play it
---@return table clip, table[] travel
return function(body, plan, scale)
  local is_walk = plan.loop and #plan.steps > 0
  local tracks, travel, now = {}, {}, 0
  local function key(bone, rotation, position)
    local keys = tracks[bone] or {}
    tracks[bone] = keys
    -- A thigh that is a root is keyed twice at each time: to turn, then to move.
    local own = keys[#keys]
    if own and own.t == now then
      own.rotation_deg, own.position = rotation or own.rotation_deg, position or own.position
    else
      keys[#keys + 1] = {t = now, rotation_deg = rotation, position = position}
    end
  end
  local all, upper_at = feet.times(plan, is_walk and WALK_GAP or plan.loop and IDLE_GAP or GAP), -1
  for i, t in ipairs(all) do
    local has_upper_body = plan.loop or i == #all or t - upper_at > GAP
    now, upper_at = t, has_upper_body and t or upper_at
    travel[i] = key_pose(key, body, plan, t, has_upper_body)
    travel[i].t = t
  end
  local mover, curves = not plan.loop and carrier(body), {}
  for side, leg in pairs(body.legs) do curves[leg.curve] = feet.curve(plan, side, body.leg * scale) end
  return {
    length = plan.length, loop = plan.loop, tracks = tracks, curves = curves, events = events(plan, is_walk),
    stride = is_walk and plans.speed(body) * plan.length or nil, root_motion = mover and mover.name or nil,
  }, travel
end
