-- The same figure as one entity with a skeleton. Compare it with rig.lua and anim.lua: the console keeps the stride,
-- stands it on the ground and mixes the poses in twin.json, and three springs move the coat and the lantern.
local flame = require("vagant.flame")
local shape = require("vagant.shape")

local twin = {}

local motion = cart.data("twin")
local bones = {}
for i, joint in ipairs(shape.joints) do
  bones[i] = {name = joint.name, parent = joint.parent, position = joint.position, spring = motion.springs[joint.name]}
end
mesh.model("twin", {bones = bones, parts = shape.parts, feet = motion.feet, animations = motion.animations})

---Returns the entity, and the function that poses it.
---@param name string
---@param coat Color
---@return Entity, fun(doing: Doing)
function twin.build(name, coat)
  local e = scene.spawn{name = name, model = "twin", material = coat, anim = "travel", shadow = 0.5}
  e.grounded = true
  local fire = flame.spawn(name .. " flame", e, "lantern")
  local layers = {}
  for _, blend in ipairs({"wade", "reach", "hood", "caught"}) do
    layers[blend] = e:add_layer(blend, {anim = blend, weight = 0})
  end
  return e, function(doing)
    e.anim_blend = doing.speed
    for blend, layer in pairs(layers) do layer.weight = doing[blend] end
    flame.burn(fire, doing.t, doing.oil, doing.lit)
  end
end

return twin
