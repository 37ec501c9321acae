-- Two lantern bearers cross a fen by night: one posed by a function, one by clips and springs.
-- Start at vagant/anim.lua, then see in vagant/twin.lua how little the same figure takes as a skeleton.
local anim = require("vagant.anim")
local controls = require("controls")
local fen = require("fen")
local flame = require("vagant.flame")
local gauges = require("gauges")
local Walker = require("walker")

local INK, GOLD, RED = "#b4c0d8", "#ffc860", "#ff7050"
local METERS = {"runT", "wade", "reach", "hood", "caught", "oil"}

local rig = require("vagant.rig").build("vagant", "#c8583c")
local twin, pose_twin = require("vagant.twin").build("twin", "#4f9c9c")
local leader, follower = Walker.new(rig.root, 0.95, 0), Walker.new(twin, -0.95, -0.2)
anim.rest(rig)

---A jump is still seen two ticks later, so easing is only judged after that.
local eased_from = 0
gauges.add_invariants(function() return leader.eased and engine.tick >= eased_from end)

function game.update()
  if input.pressed("r") then
    leader.eased, follower.eased, eased_from = not leader.eased, not leader.eased, engine.tick + 2
  end
  local wish, was_lit = controls.read(), leader.doing.lit
  -- Water that slows one slows both, so they stay side by side.
  local drag = math.max(0, leader.doing.wade, follower.doing.wade)
  leader:update(wish, drag)
  follower:update(wish, drag)
  anim.pose(rig, leader.doing)
  pose_twin(follower.doing)
  if leader.doing.lit and not was_lit then
    sound.play("strike")
    particles.burst("sparks", rig.flame:world_position())
    trace("relit")
  end
end

function game.late_update()
  local x, z = (rig.root.x + twin.x) / 2, (rig.root.z + twin.z) / 2
  camera.set{position = {x + 1.2, 1.9, z + 6}, target = {x + 0.25, 0.85, z}}
  fen.centre(x)
  gauges.read(rig, twin)
end

---@param e Entity
---@param text string
local function label(e, text)
  local x, y = camera.project(e.x, e.y + 2, e.z)
  if x then hud.text(x, y - 6, text, INK, {align = "center", shadow = "#101828"}) end
end

function game.draw()
  label(rig.root, "entities")
  label(twin, "skeleton")
  for i, name in ipairs(METERS) do
    local value, y = leader.doing[name], 11 * i - 4
    hud.text(engine.width - 48, y, name, INK, {align = "right"})
    hud.rect(engine.width - 44, y + 3, 36, 4, "#10182890")
    hud.rect(engine.width - 44, y + 3, 36 * value, 4, name == "oil" and value < flame.LOW and RED or GOLD)
  end
  if not leader.eased then hud.text(8, 7, "Easing is off: blends jump, and joints pop", RED) end
  local help = controls.HELP:gsub("{(%w+)}", input.label)
  hud.text(engine.width / 2, engine.height - 13, help, INK, {align = "center", shadow = "#101828"})
end
