-- The HUD: the chosen miner's gauges, and the line of controls.
local miner = require("miner")

local panel = {}

local INK, PAPER = "#eef0f2", "#14122ae8"

---@param x number
---@param label string
---@param value number
---@param color Color
local function gauge(x, label, value, color)
  local left = x + hud.text(x, 2, label, color) + 3
  hud.rect(left, 5, 30, 4, "#3c3858")
  hud.rect(left, 5, 30 * value, 4, color)
end

---@param e Entity
function panel.miner(e)
  hud.rect(0, 0, engine.width, 15, PAPER)
  hud.text(6, 2, ("%s: %s"):format(e.name, e.anim), INK)
  gauge(90, "warmth", e.state.warmth, "#58f5e0")
  gauge(170, "food", e.state.food, "#8fe06a")
  hud.text(238, 2, ("%.2f m/s%s"):format(miner.speed(e), e.state.servos and ", servos" or ""), INK)
  local x, y, z = e:bone_position("head")
  local left, top = camera.project(x, y + 0.55, z)
  if left then
    for row = 0, 2 do hud.rect(left - row, top - row, 2 * row + 1, 1, "#8fe06a") end
  end
end

---@param text string in which `{a}` stands for the player's key for that button
function panel.controls(text)
  text = text:gsub("{(%w+)}", input.label)
  hud.rect(0, engine.height - 15, engine.width, 15, PAPER)
  hud.text(engine.width / 2, engine.height - 13, text, INK, { align = "center" })
end

return panel
