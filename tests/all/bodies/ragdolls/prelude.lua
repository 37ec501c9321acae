-- What the tests of ragdolls start with.
-- luacheck: ignore 211

-- A person 1.8 m tall, in a T-pose. `change` is given the model's table, and its bones by name.
local function person(name, change)
  local bones, parts, named = {}, {}, {}
  local function bone(own, parent, position, size, middle)
    bones[#bones + 1] = { name = own, parent = parent, position = position }
    named[own] = bones[#bones]
    parts[#parts + 1] = { shape = "box", size = size, position = middle, bone = own }
  end
  bone("hips", nil, { 0, 0.95, 0 }, { 0.34, 0.2, 0.2 }, { 0, 1, 0 })
  bone("chest", "hips", { 0, 1.1, 0 }, { 0.38, 0.42, 0.22 }, { 0, 1.31, 0 })
  bone("head", "chest", { 0, 1.56, 0 }, { 0.18, 0.24, 0.2 }, { 0, 1.68, 0 })
  for _, side in ipairs { "l", "r" } do
    local x = side == "l" and 1 or -1
    bone("arm_" .. side, "chest", { 0.22 * x, 1.46, 0 }, { 0.3, 0.09, 0.09 }, { 0.37 * x, 1.46, 0 })
    bone("forearm_" .. side, "arm_" .. side, { 0.52 * x, 1.46, 0 }, { 0.26, 0.08, 0.08 }, { 0.65 * x, 1.46, 0 })
    bone("hand_" .. side, "forearm_" .. side, { 0.78 * x, 1.46, 0 }, { 0.1, 0.08, 0.08 }, { 0.83 * x, 1.46, 0 })
    bone("thigh_" .. side, "hips", { 0.1 * x, 0.9, 0 }, { 0.13, 0.42, 0.13 }, { 0.1 * x, 0.69, 0 })
    bone("shin_" .. side, "thigh_" .. side, { 0.1 * x, 0.48, 0 }, { 0.1, 0.4, 0.1 }, { 0.1 * x, 0.28, 0 })
    bone("foot_" .. side, "shin_" .. side, { 0.1 * x, 0.08, 0 }, { 0.1, 0.08, 0.24 }, { 0.1 * x, 0.04, 0.05 })
  end
  local function turn(from, to) return { { t = 0, rotation_deg = from }, { t = 1, rotation_deg = to } } end
  local model = { bones = bones, parts = parts, animations = {
    -- The left arm swings forward at 60 degrees a second, and back.
    swing = { loop = true, length = 2, tracks = { arm_l = turn({ 0, 0, 0 }, { 0, -60, 0 }) } },
    march = { loop = true, length = 1, root_motion = "hips",
      tracks = { hips = { { t = 0, position = { 0, 0, 0 } }, { t = 1, position = { 0, 0, 2 } } } } },
    -- Past what a knee can do.
    backward = { loop = true, length = 2, tracks = { shin_l = turn({ -60, 0, 0 }, { -60, 0, 0 }) } },
  } }
  if change then change(model, named) end
  mesh.model(name, model)
end
person("person")

local JOINTS = { "hips", "chest", "head", "hand_l", "hand_r", "forearm_l", "shin_l", "shin_r", "foot_l", "foot_r" }
local function at(e, bone, ...) return { e:bone_position(bone, ...) } end
local function between(a, b) return { b[1] - a[1], b[2] - a[2], b[3] - a[3] } end
local function dot(a, b) return a[1] * b[1] + a[2] * b[2] + a[3] * b[3] end
local function apart(a, b) return math.sqrt(dot(between(a, b), between(a, b))) end
local function pose(e)
  local joints = {}
  for i, bone in ipairs(JOINTS) do joints[i] = at(e, bone) end
  return joints
end
-- How far the joint that differs most is from one pose to the other.
local function gap(a, b)
  local most = 0
  for i in ipairs(a) do most = math.max(most, apart(a[i], b[i])) end
  return most
end
local function extremes(joints)
  local lowest, highest = math.huge, -math.huge
  for _, joint in ipairs(joints) do lowest, highest = math.min(lowest, joint[2]), math.max(highest, joint[2]) end
  return lowest, highest
end
-- The degrees by which a knee is bent, which are negative the wrong way.
local function knee(e, side)
  local shin = between(at(e, "shin_" .. side), at(e, "foot_" .. side))
  local function along(...) return dot(shin, between(at(e, "thigh_" .. side), at(e, "thigh_" .. side, ...))) end
  return math.deg(math.atan(along(0, 0, -1), along(0, -1, 0)))
end
