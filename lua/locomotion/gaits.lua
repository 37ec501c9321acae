-- How feet and hips move through a cycle of the walk and of the run, and the same read from a model's own clip.
-- A cycle's phase goes from 0, as the left foot lands, to 1; the right lands at 0.5.
local space = require("locomotion.space")

local gaits = {}

local sin, cos, pi, mix, clamp, smooth = math.sin, math.cos, math.pi, space.mix, space.clamp, space.smooth

--- Lengths are in legs.
---@class locomotion.Gait
---@field stride number the length of a cycle at the gait's own speed
---@field growth number the power of the speed that the stride grows by
---@field duty number the part of a cycle for which a foot is down
---@field reach number the farthest that the body goes over a planted foot
---@field lead number the part of that which is ahead of the body as the foot lands
---@field vaults number 1 if the hips dip as the feet part
--- From the part of a swing: the part of its way that the foot has come, its height, and its pitch in degrees.
--- `size` is the stride over the gait's own.
---@field swing fun(part: number, size: number): number, number, number
--- From the phase: the hips' offset to the left and up, and their pitch, yaw and roll.
---@field hips fun(phase: number, size: number, duty: number): number, number, number, number, number

--- A function from 0..1 that passes through evenly spaced values.
local function spline(values)
  local spans = #values - 1
  return function(part)
    local at = clamp(part, 0, 1) * spans
    local i = math.min(math.floor(at), spans - 1) + 1
    local u, b, c = at - (i - 1), values[i], values[i + 1]
    local a, d = values[i - 1] or 2 * b - c, values[i + 2] or 2 * c - b
    return b + 0.5 * u * (c - a + u * (2 * a - 5 * b + 4 * c - d + u * (3 * (b - c) + d - a)))
  end
end

--- Degrees of pitch as a walking foot leaves the floor and meets it.
gaits.PUSH, gaits.STRIKE = 44, 14
--- Degrees that the hips turn for each leg's length by which one foot is ahead of the other.
gaits.SWIVEL = 4.5

local walk_height = spline({0, 0.04, 0.066, 0.066, 0.046, 0.028, 0.016, 0.006, 0})
local walk_pitch = spline({gaits.PUSH, 57, 58, 47, 30, 13, -2, -12, -gaits.STRIKE})

---@type locomotion.Gait
gaits.walk = {
  stride = 1.36, growth = 0.5, duty = 0.6, reach = 1.1, lead = 0.35, vaults = 1,
  swing = function(part, size)
    return smooth(part), walk_height(part) * clamp(size, 0.75, 1), walk_pitch(part) * clamp(size, 0.2, 1)
  end,
  hips = function(phase, size)
    local over_left, amplitude = sin(2 * pi * (phase - 0.03)), math.min(size, 1.3)
    local swivel = -gaits.SWIVEL * 0.68 * amplitude * cos(2 * pi * (phase - 0.05))
    return 0.03 * over_left, 0, 3 * amplitude, swivel, 2.5 * math.min(1, 0.4 + size) * over_left
  end,
}

local run_height = spline({0, 0.14, 0.28, 0.35, 0.32, 0.23, 0.13, 0.055, 0})
local run_pitch = spline({52, 72, 84, 78, 58, 32, 8, -7, -7})

---@type locomotion.Gait
gaits.run = {
  stride = 1.9, growth = 0.8, duty = 0.38, reach = 0.92, lead = 0.36, vaults = 0,
  swing = function(part, size)
    -- A long stride would leave a foot that eases off the floor out of reach, so part of its way is even.
    local even = clamp(0.8 - 0.8 / size, 0, 0.8)
    local effort = clamp(0.62 * size - 0.12, 0.35, 1.25)
    return mix(smooth(part), part, even), run_height(part) * effort, run_pitch(part) * math.min(1, 0.4 + 0.6 * effort)
  end,
  hips = function(phase, size, duty)
    -- The body is lowest over the planted foot, and highest in the flight.
    local over_left, bounce = cos(2 * pi * (phase - duty / 2)), cos(4 * pi * (phase - duty / 2))
    local effort = math.min(size, 2.4)
    local swivel = -3 * effort * cos(2 * pi * (phase + 0.1))
    return 0.012 * over_left, -0.042 - 0.04 * bounce, 2 + 3.5 * effort + bounce, swivel, 2.5 * over_left
  end,
}

local SAMPLES = 24
--- In legs: a planted foot that went farther back would hurry the steps.
local FARTHEST_BEHIND = 0.64
--- In legs: a foot that its clip drags is lifted by this much.
local LEAST_ARC = 0.025

--- Gives a function from a phase to the left foot's and the hips' motion from rest, in the model's space.
local function watch(probe, body, clip, start)
  local leg, hips = body.legs.l, body.hips or body.legs.l.thigh
  local function turn(bone) return space.from_angles(probe:bone_rotation(bone.name)) end
  local function standing(bone)
    local x, y, z, w = table.unpack(bone.standing and bone.standing.turn or {0, 0, 0, 1})
    return {space.times(x, y, z, w, turn(bone))}
  end
  local rest = {[leg.foot] = standing(leg.foot), [hips] = standing(hips)}
  local function turned(bone)
    local x, y, z, w = turn(bone)
    return space.times(x, y, z, w, -rest[bone][1], -rest[bone][2], -rest[bone][3], rest[bone][4])
  end
  probe:play(clip.name, 0)
  return function(phase)
    probe.anim_time = (start + phase * clip.length) % clip.length
    local _, y, z = probe:bone_position(leg.foot.name)
    local _, up, ahead = space.rotate(0, 0, 1, turned(leg.foot))
    local _, dy, dz = space.rotate(leg.to_sole[1], leg.to_sole[2], leg.to_sole[3], turned(leg.foot))
    local pitch, hip_x, hip_y = math.deg(math.atan(-up, ahead)), probe:bone_position(hips.name)
    local raised = math.rad(math.max(0, pitch))
    return {
      planted = probe:curve(leg.curve) > 0.5, pitch = pitch / leg.ankling,
      y = y + dy - leg.toe * sin(raised) - body.floor, z = z + dz - leg.toe * (1 - cos(raised)) - leg.z,
      hips = {(hip_x - hips.x) / body.leg, (hip_y - hips.y) / body.leg, space.to_angles(turned(hips))},
    }
  end
end

--- Reads a gait from one of the model's own loops, so that steering can set its steps down anywhere.
---@param set locomotion.Set
---@param clip locomotion.Clip
---@param start number when its left foot lands
---@param like locomotion.Gait the generated gait that it stands in for
---@return locomotion.Gait
function gaits.read(set, clip, start, like)
  local probe, leg = scene.spawn{model = set.model, visible = false}, set.body.leg
  local at, duty, channels = watch(probe, set.body, clip, start), 0.15, {{}, {}, {}, {}, {}}
  while duty < 0.7 and at(duty).planted do duty = duty + 0.01 end
  local way, height, pitch, lifted, landed = {}, {}, {}, at(duty), at(1)
  local whole = landed.z - lifted.z + (1 - duty) * clip.distance
  for i = 0, SAMPLES do
    local part = i / SAMPLES
    local foot = at(mix(duty, 1, part))
    way[i + 1] = whole > 0.1 * leg and (foot.z - lifted.z + part * (1 - duty) * clip.distance) / whole or part
    height[i + 1] = math.max(LEAST_ARC * sin(pi * part), (foot.y - mix(lifted.y, landed.y, part)) / leg)
    pitch[i + 1] = foot.pitch
    for channel, value in ipairs(at(part).hips) do channels[channel][i + 1] = value end
  end
  probe:despawn()
  local way_at, height_at, pitch_at = spline(way), spline(height), spline(pitch)
  local x, y, lean, swivel, roll =
    spline(channels[1]), spline(channels[2]), spline(channels[3]), spline(channels[4]), spline(channels[5])
  local lead = clamp(landed.z / (duty * clip.distance), 0.2, 0.55)
  return {
    stride = clip.distance / leg, growth = like.growth, duty = duty, lead = lead, vaults = 0,
    reach = math.min(like.reach, FARTHEST_BEHIND / (1 - lead)),
    swing = function(part) return way_at(part), height_at(part), pitch_at(part) end,
    hips = function(phase) return x(phase), y(phase), lean(phase), swivel(phase), roll(phase) end,
  }
end

return gaits
