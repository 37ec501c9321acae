-- The ending's sunrise: the night's colours melt into the morning's, and the boats come home.
local bearer = require("bearer")
local tween = require("tween")
local view = require("view")
local walker = require("walker")

local SECONDS = 9

local dawn = {}

local began = 0
local morning = { part = 0, water = "" }

kinds.boat = {}

---@param e Entity
function kinds.boat.update(e)
  e.x = e.x - 0.25 / (1 + (engine.time - began) / 30) ^ 2 * engine.dt
end

function dawn.begin()
  began, morning = engine.time, { part = 0, water = "#2a4a6a" }
  tween.to(morning, { part = 1, water = "#8890c8" }, SECONDS)
  tween.to(scene, { background = "#f0a890" }, SECONDS)
  tween.to(scene.light, { color = "#ffc088", ambient = "#8878a0" }, SECONDS)
  tween.to(scene.fog, { far = 158 }, SECONDS)
  for i = 1, 6 do
    local x, z = walker.ahead(bearer.entity, 222 - i * 11, 44 + i * 5 % 4 * 6)
    local boat = scene.spawn { kind = "boat", model = "punt", position = { x, 0, z }, rotation = { 0, -100, 0 },
      scale = 1.3 }
    scene.spawn { model = "sail", parent = boat, color = "#fff0e0" }
    scene.spawn { model = "drop", parent = boat, position = { 0.85, 1.4, 1 }, scale = 3 }
  end
  sound.music("dawn", 3)
end

function dawn.update()
  local part = morning.part
  view.yaw = view.yaw + ((180 - view.yaw) % 360 - 180) * engine.dt
  local sky = assert(scene.find("sky"))
  -- The moon sinks out of sight, and comes up again as the sun.
  sky:set_rotation(part < 0.4 and -60 * part or -24 + 16 * (part - 0.4), 0, 0)
  sky:set_part("moon", { color = part < 0.4 and "#ffffff" or "#fffad0" })
  sky:set_part("halo", { color = part < 0.4 and "#b8d0ff" or "#fff0a0" })
  assert(scene.find("mere")):set_part("water", { color = morning.water })
  sky:set_part("stars", { visible = part < 0.4 })
end

return dawn
