-- The lantern's flame, and the pool of light that rises and falls with it.
local shape = require("vagant.shape")

local flame = {}

---Below this much oil the flame starts to gutter.
flame.LOW = 0.35

mesh.model("flame", {parts = {
  {shape = "lathe", profile = {{0, 0}, {0.045, 0.04}, {0.032, 0.1}, {0, 0.17}}, segments = 6, material = "flame"},
}})

---@param name string
---@param parent Entity
---@param bone string?
---@return Entity
function flame.spawn(name, parent, bone)
  return scene.spawn{name = name, model = "flame", parent = parent, bone = bone, position = shape.WICK,
    light = {color = "#ffa850", offset = {0, 0.2, 0}}}
end

---From 0 to about 1. The oil mixes a slow wave with quick ones: changing a wave's rate would make its phase jump.
---@param t number
---@param oil number
---@return number
local function height(t, oil)
  local starved = math.max(0, 1 - oil / flame.LOW)
  local calm = 1 + 0.03 * math.sin(5 * t)
  local ragged = 0.45 + 0.16 * math.sin(19 * t) + 0.1 * math.sin(31 * t + 1) + 0.09 * math.sin(7.3 * t)
  local last_drops = math.min(1, oil / 0.03)
  return (calm + (ragged - calm) * math.min(1, 1.5 * starved)) * last_drops
end

---@param e Entity from `flame.spawn`
---@param t number
---@param oil number
---@param lit boolean
function flame.burn(e, t, oil, lit)
  local tall = lit and height(t, oil) or 0
  local wide = math.sqrt(tall)
  e.visible = tall > 0
  e:set_scale(wide, tall, wide)
  e.light.intensity, e.light.radius = 1.6 * tall, 1.6 + 1.8 * tall
  e.parent.glow = tall
end

return flame
