-- What a walker costs in a tick: time `console run benches/walkers --headless --ticks 200 --scene NAME`.
local locomotion = require("locomotion")

local COUNT = 100

local bones = {{name = "hips", position = {0, 0.9, 0}}, {name = "chest", parent = "hips", position = {0, 1.05, 0}},
  {name = "head", parent = "chest", position = {0, 1.5, 0}}}
local feet = {}
for side, x in pairs({l = 0.1, r = -0.1}) do
  for _, bone in ipairs({{"thigh", "hips", x, 0.9}, {"shin", "thigh_" .. side, x, 0.48},
    {"foot", "shin_" .. side, x, 0.08}, {"arm", "chest", 2 * x, 1.4}, {"forearm", "arm_" .. side, 2 * x, 1.1}}) do
    bones[#bones + 1] = {name = bone[1] .. "_" .. side, parent = bone[2], position = {bone[3], bone[4], 0}}
  end
  feet[#feet + 1] = {bone = "foot_" .. side, sole = {0, -0.08, 0}, curve = "plant_" .. side}
end
mesh.model("figure", {bones = bones, feet = feet,
  parts = {{shape = "box", size = {0.4, 1.7, 0.4}, position = {0, 0.85, 0}, bone = "hips"}}})
scene.spawn{hitbox = {{-999, -1, -999}, {999, 0, 999}}, tags = {"solid"}}

local case, walkers = scene.name(), {}
for i = 1, COUNT do
  local e = scene.spawn{model = "figure", position = {i, 0, 0}}
  walkers[i] = locomotion.new(e)
  if case == "go" then walkers[i]:go(i, 900) end
  if case == "solids" then e.collides = "solid" end
end

function game.update()
  for i, walker in ipairs(walkers) do
    local speed, angle = 0.5 + 4 * i / COUNT, engine.time + i
    if case == "steer" or case == "solids" then walker:steer(speed * math.sin(angle), speed * math.cos(angle)) end
    walker:update()
  end
end
