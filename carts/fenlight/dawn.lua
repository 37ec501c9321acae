-- The ending's sunrise: the night's colours melt into the morning's, and the boats come home.
local bearer = require("bearer")
local view = require("view")
local walker = require("walker")

local SECONDS = 9

local dawn = {}

local began, night = 0, {}

---@param from Color
---@param to string
---@param part number
---@return integer
local function mix(from, to, part)
  local a, b, mixed = tonumber(tostring(from):sub(2, 7), 16), tonumber(to:sub(2), 16), 0
  for shift = 0, 16, 8 do
    mixed = mixed | math.floor((a >> shift & 255) * (1 - part) + (b >> shift & 255) * part) << shift
  end
  return mixed
end

kinds.boat = {}

---@param e Entity
function kinds.boat.update(e)
  e:set_rotation(0, -100, 0)
  e.x = e.x - 0.25 / (1 + (engine.time - began) / 30) ^ 2 * engine.dt
end

function dawn.begin()
  began, night = engine.time, { sky = scene.background, sun = scene.light.color, ambient = scene.light.ambient }
  for i = 1, 6 do
    local x, z = walker.ahead(bearer.entity, 222 - i * 11, 44 + i * 5 % 4 * 6)
    local boat = scene.spawn { kind = "boat", model = "punt", position = { x, 0, z }, scale = 1.3 }
    scene.spawn { model = "sail", parent = boat, color = "#fff0e0" }
    scene.spawn { model = "drop", parent = boat, position = { 0.85, 1.4, 1 }, scale = 3 }
  end
  sound.music("dawn", 3)
end

function dawn.update()
  local part = math.min(1, (engine.time - began) / SECONDS)
  scene.background = mix(night.sky, "#f0a890", part)
  scene.light.color = mix(night.sun, "#ffc088", part)
  scene.light.ambient = mix(night.ambient, "#8878a0", part)
  scene.fog.far = 48 + 110 * part
  view.yaw = view.yaw + ((180 - view.yaw) % 360 - 180) * engine.dt
  local sky = assert(scene.find("sky"))
  -- The moon sinks out of sight, and comes up again as the sun.
  sky:set_rotation(part < 0.4 and -60 * part or -24 + 16 * (part - 0.4), 0, 0)
  sky:set_part("moon", { color = part < 0.4 and "#ffffff" or "#fffad0" })
  sky:set_part("halo", { color = part < 0.4 and "#b8d0ff" or "#fff0a0" })
  assert(scene.find("mere")):set_part("water", { color = mix("#2a4a6a", "#8890c8", part) })
  sky:set_part("stars", { visible = part < 0.4 })
end

return dawn
