-- Builds the vagant out of plain entities: one for each joint, each the child of the one above.
local flame = require("vagant.flame")
local shape = require("vagant.shape")

local rig = {}

---The entities by the names of their joints, with `root` and `flame`.
---@alias Rig table<string, Entity>

---@param a number[]
---@param b number[]
---@return number[]
local function minus(a, b)
  return {a[1] - b[1], a[2] - b[2], a[3] - b[3]}
end

-- An entity turns about its origin, so each joint gets a model of its own parts, moved to put the joint there.
for _, joint in ipairs(shape.joints) do
  local pieces = {}
  for _, part in ipairs(shape.parts) do
    if part.bone == joint.name then
      local piece = {}
      for key, value in pairs(part) do piece[key] = value end
      piece.bone, piece.position = nil, minus(part.position, joint.position)
      pieces[#pieces + 1] = piece
    end
  end
  mesh.model("piece:" .. joint.name, {parts = pieces})
end

---@param name string
---@param coat Color
---@return Rig
function rig.build(name, coat)
  local built = {root = scene.spawn{name = name, shadow = 0.5}}
  local places = {root = {0, 0, 0}}
  for _, joint in ipairs(shape.joints) do
    local parent = joint.parent or "root"
    places[joint.name] = joint.position
    built[joint.name] = scene.spawn{name = name .. " " .. joint.name, model = "piece:" .. joint.name, material = coat,
      parent = built[parent], position = minus(joint.position, places[parent])}
  end
  built.flame = flame.spawn(name .. " flame", built.lantern)
  return built
end

return rig
