-- Tallow, the companion, flies on the side of the nearest goal. The moths that were rescued circle the lantern.
local bearer = require("bearer")
local journey = require("journey")
local vec3 = require("vec3")
local walker = require("walker")

local moth = {}

---The nearest dark beacon, or the gate once it is open.
---@return Entity?
function moth.goal()
  local nearest, least = nil, math.huge
  for _, goal in ipairs(scene.tagged("goal")) do
    local distance = walker.bearing(bearer.entity, goal)
    if distance < least then nearest, least = goal, distance end
  end
  return nearest
end

---@param e Entity
local function flit(e, yaw, radius, height)
  local wren, ease = bearer.entity, 4 * engine.dt
  local x, z = walker.ahead(wren, yaw, radius)
  walker.turn(e, select(2, walker.bearing(e, { x = x, z = z })), 400)
  e:move((x - e.x) * ease, (wren.y + height - e.y) * ease, (z - e.z) * ease)
end

---@param fields EntityFields
local function hatch(fields)
  fields.model, fields.anim, fields.anim_time = "moth", "flutter", 0.24 * math.random()
  fields.position = vec3(bearer.entity:position()) + { 0.8, 1.8, 0 }
  scene.spawn(fields)
end

kinds.tallow = {}

---@param e Entity
function kinds.tallow.update(e)
  local goal, time = moth.goal(), engine.time
  local yaw = goal and select(2, walker.bearing(bearer.entity, goal)) or time * 40
  flit(e, yaw + 35 * math.sin(time * 1.7), bearer.entity.anim == "run" and 2.6 or 1.3, 1.9 + 0.2 * math.sin(time * 3))
  if engine.tick % 30 == 0 and e.state.kin < journey.count("moth") then
    e.state.kin = e.state.kin + 1
    hatch { kind = "kin", scale = 0.4, state = { phase = e.state.kin * 137 } }
  end
end

kinds.kin = {}

---@param e Entity
function kinds.kin.update(e)
  local phase = e.state.phase
  flit(e, phase + engine.time * 90, 1.1, 1.7 + 0.4 * math.sin(phase + engine.time))
end

function moth.spawn()
  hatch { name = "tallow", kind = "tallow", scale = 0.85, particles = "glitter", state = { kin = 0 },
    light = { color = "#60e0c8", radius = 2.5, intensity = 0.4 } }
end

return moth
