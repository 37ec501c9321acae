-- Turns a plan of footsteps into a clip.
local feet = require("locomotion.feet")
local gaits = require("locomotion.gaits")
local keys = require("locomotion.keys")
local plans = require("locomotion.plans")
local pose = require("locomotion.pose")
local space = require("locomotion.space")

local sin, pi, clamp, from_angles = math.sin, math.pi, space.clamp, space.from_angles

--- The most seconds between keys of the legs in the walk, in the other moves, and at rest.
local WALK_GAP, GAP, IDLE_GAP = 0.025, 0.06, 0.3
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
  local place, height, pitch, airborne = feet.at(plan, side, t)
  local raised, advance = pose.tiptoe(leg, pitch * leg.ankling)
  local sole = space.from(place, leg.x, leg.z + advance, 0)
  local x, z = space.turn(-root.yaw, sole.x - root.x, sole.z - root.z)
  local y, yaw = body.floor + height * body.leg + raised, clamp(place.yaw - root.yaw, -TWIST, TWIST)
  local hold = {place = place, ahead = z - leg.z}
  pose.hold(hold, leg, pose.round_other_leg(leg, x, airborne), y, z, pitch * leg.ankling, yaw)
  return hold
end

--- The bone whose travel is the clip's root motion: one that is no part of a leg, if there is any.
local function carrier(body)
  if body.hips then return body.hips end
  for _, bone in ipairs(body.loose) do
    if bone ~= body.legs.l.thigh and bone ~= body.legs.r.thigh then return bone end
  end
end

--- Root motion counts from the rest pose, and knows nothing of a turned root or a T-pose. A move has no need of it.
local function has_root_motion(body) return not (body.turned or next(body.stood)) end

--- Keys every bone at one time, and gives where the entity is then. A loop stays in place.
local function key_pose(out, body, plan, t, has_upper_body)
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
  local stride = clamp((holds.l.ahead - holds.r.ahead) / body.leg, -0.8, 0.8)
  -- In a clip with root motion a turn of the hips would turn the entity, so there only the chest takes its share.
  local swivel, unturned = body.hips and body.chest and -gaits.SWIVEL * stride or 0, 0
  if not plan.loop then swivel, unturned = 0, swivel end
  local rise = pose.vault(body, space.distance(holds.l.place, holds.r.place), pace)
  local hips = {x = sway, y = rise, z = 0, turn = {from_angles(lean, swivel, roll)}}
  hips.y = hips.y + pose.sag(body, hips.turn)
  for side, leg in pairs(body.legs) do hips.y = hips.y + math.min(0, pose.slack(body, leg, holds[side], hips)) end
  for side, leg in pairs(body.legs) do pose.leg(out, body, leg, holds[side], hips) end
  local mover = carrier(body)
  for _, bone in ipairs(body.loose) do
    if bone ~= mover then out.move(bone.name, sway, hips.y, 0) end
  end
  if mover and not has_root_motion(body) then
    out.turn(mover.name, table.unpack(hips.turn))
    out.move(mover.name, sway, hips.y, 0)
  elseif mover then
    local at = space.from(plan.loop and space.place(sway, 0, 0) or root, mover.x, mover.z, 0)
    out.angles(mover.name, lean, at.yaw + swivel, roll)
    out.move(mover.name, at.x - mover.x, hips.y, at.z - mover.z)
  end

  if has_upper_body then
    local lead = clamp(plans.path(plan, t + LEAD).yaw - root.yaw, -55, 55) * space.smooth(t / 0.15)
    pose.upper_body(out, body, {stride = stride, pace = pace, run = 0, roll = roll, swivel = swivel, twist = unturned,
      lead = lead, breath = breath}, mover)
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
  local out, travel = keys(), {}
  local writer = pose.writer(out, body)
  for name in pairs(body.stood) do pose.stand(writer, name) end
  local all, upper_at = feet.times(plan, is_walk and WALK_GAP or plan.loop and IDLE_GAP or GAP), -1
  for i, t in ipairs(all) do
    local has_upper_body = plan.loop or i == #all or t - upper_at > GAP
    out.t, upper_at = t, has_upper_body and t or upper_at
    travel[i] = key_pose(writer, body, plan, t, has_upper_body)
    travel[i].t = t
  end
  local mover, curves = not plan.loop and has_root_motion(body) and carrier(body), {}
  for side, leg in pairs(body.legs) do curves[leg.curve] = feet.curve(plan, side, body.leg * scale) end
  return {
    length = plan.length, loop = plan.loop, tracks = out.tracks, curves = curves, events = events(plan, is_walk),
    stride = is_walk and plans.speed(body) * plan.length or nil, root_motion = mover and mover.name or nil,
  }, travel
end
