-- Suited miners dig, build and keep warm in a cutaway colony that runs by itself.
-- Start with miner.lua: it moves a body, and the stride, the boots and the aim follow from where the body goes.
local colony = require("colony")
local jobs = require("jobs")
local panel = require("panel")
local track = require("track")
local vec3 = require("vec3")
local yard = require("yard")
require("drone")
require("invariants")
require("seam")

local WIDE = vec3(0, 3.85, 26) -- where the camera looks, and from how far
local view = WIDE
local chosen, zoomed = 1, false

---@return Entity
local function chosen_miner() return scene.tagged("miner")[chosen] end

function game.scene_loaded(name)
  if name == "main" then
    colony.build()
    jobs.begin()
  end
end

function game.init()
  game.scene_loaded(assert(scene.name()))
  sound.music("air", 2)
end

function game.update()
  if input.pressed("start") then scene.load(scene.name() == "main" and "track" or "main") end
  if scene.name() == "track" and input.pressed("a") then scene.load("yard") end
  if scene.name() ~= "main" then return end

  local step = (input.pressed("right") and 1 or 0) - (input.pressed("left") and 1 or 0)
  chosen = (chosen - 1 + step) % #scene.tagged("miner") + 1
  if input.pressed("a") then zoomed = not zoomed end
  if input.pressed("b") then
    local state = chosen_miner().state
    state.servos = not state.servos
    sound.play("beep")
  end
  if input.pressed("down") then colony.set_heating(not colony.heating) end
end

function game.late_update()
  if scene.name() ~= "main" then return end
  local miner = chosen_miner()
  view = view:lerp(zoomed and { miner.x, miner.y + 0.85, 10 } or WIDE, 0.1)
  camera.set { position = view + { 0, view.z * 0.15, 0 }, target = view * { 1, 1, 0 } }
end

function game.draw()
  if scene.name() == "main" then
    panel.miner(chosen_miner())
    panel.controls("←→: miner   {a}: zoom   {b}: servos   ↓: heater   {start}: test track")
  elseif scene.name() == "track" then
    track.draw()
    panel.controls("How far planted boots slide   {a}: steer a miner   {start}: colony")
  else
    yard.draw()
    panel.controls("Stick or arrows: steer   Hold {a}: run   {start}: colony")
  end
end
