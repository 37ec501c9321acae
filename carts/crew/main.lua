-- Suited miners dig, build and keep warm in a cutaway colony that runs by itself.
-- Start with miner.lua: it moves a body, and the stride, the boots and the aim follow from where the body goes.
local colony = require("colony")
local jobs = require("jobs")
local panel = require("panel")
local track = require("track")
local yard = require("yard")
require("drone")
require("invariants")
require("seam")

local WIDE = { x = 0, y = 3.85, distance = 26 }
local view = { x = WIDE.x, y = WIDE.y, distance = WIDE.distance }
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
  local goal = zoomed and { x = miner.x, y = miner.y + 0.85, distance = 10 } or WIDE
  for _, key in ipairs { "x", "y", "distance" } do
    view[key] = view[key] + (goal[key] - view[key]) * 0.1
  end
  camera.set { position = { view.x, view.y + view.distance * 0.15, view.distance }, target = { view.x, view.y, 0 } }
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
