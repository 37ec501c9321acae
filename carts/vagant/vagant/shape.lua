-- The figure's joints and parts, written once. `rig` makes entities of them, and `twin` a skeleton.
local shape = {THIGH = 0.42, SHIN = 0.38, ANKLE = 0.08}

---Parents come first, and positions are in the standing figure's space, as for a model's bones.
---@type {name: string, parent: string?, position: number[], spring: table?}[]
local joints = {}
---@type table[]
local parts = {}

local IRON, BRASS, LEATHER, SKIN, WOOL = "#34302e", "#c99a45", "#5a3d2b", "#f0c09a", "#e8dcc0"

---Adds a joint, with the parts that it carries. Their positions count from the joint.
---@param name string
---@param parent string?
---@param at number[]
---@param carried table[]
local function joint(name, parent, at, carried)
  joints[#joints + 1] = {name = name, parent = parent, position = at}
  for _, part in ipairs(carried) do
    local offset = part.position or {0, 0, 0}
    part.bone, part.position = name, {at[1] + offset[1], at[2] + offset[2], at[3] + offset[3]}
    parts[#parts + 1] = part
  end
end

---A turned part. With no material it is cloth, which takes the colour of its entity.
local function lathe(profile, material, depth)
  return {shape = "lathe", profile = profile, segments = 10, material = material, scale = {1, 1, depth or 1}}
end

local function box(size, position, material)
  return {shape = "box", size = size, position = position, material = material}
end

local function ball(radius, position, material)
  return {shape = "sphere", radius = radius, position = position, material = material, segments = 10, rings = 6}
end

---A limb that hangs from its joint, round at the top so that a bend shows no gap.
local function limb(top, bottom, length, material)
  return lathe({{0, -length}, {bottom, -length}, {top, 0}, {top * 0.7, top * 0.7}, {0, top}}, material)
end

joint("hips", nil, {0, 0.88, 0}, {
  lathe({{0, 0.06}, {0.2, 0.06}, {0.19, 0.14}, {0, 0.14}}, LEATHER, 0.9),
  box({0.07, 0.07, 0.03}, {0, 0.1, 0.175}, BRASS),
})
joint("skirt", "hips", {0, 0.97, 0}, {lathe({{0, -0.34}, {0.29, -0.32}, {0.18, 0}, {0, 0}})})
joint("hem", "skirt", {0, 0.72, 0}, {
  lathe({{0, -0.28}, {0.36, -0.28}, {0.255, 0}, {0, 0.06}}),
  lathe({{0, -0.26}, {0.378, -0.33}, {0.36, -0.28}}, WOOL),
})
joint("chest", "hips", {0, 0.98, 0}, {
  lathe({{0, -0.03}, {0.175, 0}, {0.21, 0.3}, {0, 0.44}}, nil, 0.85),
  lathe({{0, 0.27}, {0.33, 0.22}, {0.28, 0.38}, {0.1, 0.48}, {0, 0.48}}, nil, 0.75),
  lathe({{0, 0.43}, {0.12, 0.43}, {0.14, 0.48}, {0.1, 0.53}, {0, 0.53}}, WOOL),
  ball(0.02, {0, 0.1, 0.16}, BRASS),
  ball(0.02, {0, 0.18, 0.17}, BRASS),
})
joint("head", "chest", {0, 1.47, 0}, {
  ball(0.135, {0, 0.14, 0.02}, SKIN),
  ball(0.14, {0, 0.17, -0.015}, "#8a5a38"),
  ball(0.03, {0, 0.12, 0.16}, "#e89c80"),
  box({0.028, 0.04, 0.03}, {0.058, 0.16, 0.132}, IRON),
  box({0.028, 0.04, 0.03}, {-0.058, 0.16, 0.132}, IRON),
})
local cowl = lathe({{0, -0.33}, {0.14, -0.16}, {0.2, -0.02}, {0.19, 0.13}, {0.17, 0.13}, {0.15, -0.04}, {0, -0.14}})
cowl.position, cowl.rotation = {0, 0.15, 0.135}, {95, 0, 0}
joint("hood", "head", {0, 1.49, -0.12}, {cowl})

for _, side in ipairs({{"_l", 1}, {"_r", -1}}) do
  local s, x = side[1], side[2]
  joint("arm" .. s, "chest", {0.23 * x, 1.32, 0}, {limb(0.07, 0.06, 0.28)})
  joint("forearm" .. s, "arm" .. s, {0.23 * x, 1.04, 0}, {
    limb(0.06, 0.068, 0.2),
    lathe({{0, -0.24}, {0.075, -0.24}, {0.075, -0.19}, {0, -0.19}}, WOOL),
  })
  joint("hand" .. s, "forearm" .. s, {0.23 * x, 0.76, 0}, {ball(0.052, nil, SKIN)})
  joint("thigh" .. s, "hips", {0.09 * x, 0.88, 0}, {limb(0.07, 0.07, shape.THIGH)})
  joint("shin" .. s, "thigh" .. s, {0.09 * x, shape.SHIN + shape.ANKLE, 0}, {
    limb(0.068, 0.055, 0.16),
    lathe({{0, -shape.SHIN}, {0.052, -shape.SHIN}, {0.068, -0.14}, {0, -0.14}}, LEATHER),
  })
  local boot = box({0.12, 0.11, 0.25}, {0, 0.055 - shape.ANKLE, 0.05}, LEATHER)
  boot.bevel = {width = 0.025}
  joint("foot" .. s, "shin" .. s, {0.09 * x, shape.ANKLE, 0}, {boot})
end

joint("lantern", "hand_r", {-0.23, 0.76, 0}, {
  box({0.015, 0.12, 0.015}, {0, -0.06, 0}, IRON),
  lathe({{0, -0.18}, {0.105, -0.18}, {0.035, -0.12}, {0, -0.1}}, BRASS),
  lathe({{0.07, -0.37}, {0.095, -0.29}, {0.075, -0.18}}, "glass"),
  lathe({{0, -0.41}, {0.095, -0.41}, {0.075, -0.37}, {0, -0.37}}, BRASS),
})

shape.joints, shape.parts = joints, parts
---Where the flame stands, from the lantern's joint.
shape.WICK = {0, -0.36, 0}

return shape
