-- The HUD of a match: a card for each fighter, names and combos over their heads, the controls and the banner.
local effects, match, profile = require("effects"), require("match"), require("profile")

local scoreboard = {}

local INK, CREAM = effects.INK, "#ffeccb"
local HEAT = {"#ffffff", "#ffe9a8", "#ffc22e", "#ff8a2b", "#ff5a6e"} -- a step for each 25% of damage
local CONTROLS = {{"punch", "Punch (x3)"}, {"kick", "Kick"}, {"b", "Grab, throw"}, {"a", "Jump"},
  {"dodge", "Dodge"}}
local CARD = 124

local function centered(x, y, text, color, scale)
  hud.text(x, y, text, color, {scale = scale, align = "center", outline = {color = INK, width = (scale + 1) // 2}})
end

local function draw_card(me, x)
  local is_hurting = engine.time < me.hit_time + 0.15
  hud.rect(x, 6, CARD, 32, is_hurting and me.corner.color or INK .. "e0")
  hud.rect(x, 38, CARD, 3, me.corner.color)
  hud.text(x + 6, 10, me.name, is_hurting and INK or me.corner.color)
  for point = 1, profile.options.goal do
    hud.circle(x + 11 * point - 1, 29, 4, point <= me.score and "#ffc22e" or "#6a5c8c")
  end
  local damage = math.floor(me.damage)
  hud.text(x + CARD - 5, is_hurting and 9 or 12, damage .. "%", HEAT[math.min(#HEAT, damage // 25 + 1)],
    {scale = 2, align = "right"})
end

local function draw_overhead(e)
  local me = e.state
  local x, y = camera.project(e.x, e.y + 2.05, e.z)
  if not x then return end
  if me.combo > 1 and engine.time < me.hit_time + 0.7 then
    centered(x, math.max(y - 32, 46), me.combo .. " hits!", "#ffc22e", 2)
  elseif me.is_player and not me.held and not e.ragdolled then
    local width = hud.measure(me.name) + 5
    hud.rect(x - width / 2, y - 11, width, 11, me.corner.color)
    hud.text(x - width / 2 + 3, y - 10, me.name, INK)
  end
end

-- `input.label` names the key, pad button or touch control that the player has now.
function scoreboard.draw_controls(player)
  if not match.is_on then return end
  local spans = {}
  for _, control in ipairs(CONTROLS) do
    spans[#spans + 1] = {text = "  " .. input.label(control[1], player), color = "#ffc22e"}
    spans[#spans + 1] = " " .. control[2] .. "  "
  end
  hud.rect(0, engine.height - 16, engine.width, 16, INK .. "e0")
  hud.text(engine.width / 2, engine.height - 13, spans, CREAM, {align = "center"})
end

function scoreboard.draw()
  if match.is_on then
    local left = (engine.width - #match.fighters * (CARD + 12) + 12) / 2
    for i, e in ipairs(match.fighters) do
      draw_overhead(e)
      draw_card(e.state, left + (i - 1) * (CARD + 12))
    end
    if not game.view then scoreboard.draw_controls(1) end
  end
  local banner = match.banner
  if banner.text ~= "" and engine.time < banner.ends then
    local scale = math.floor(banner.size + 0.5)
    centered(engine.width / 2, (match.is_on and 90 or 36) - 5 * scale, banner.text, banner.color, scale)
  end
end

return scoreboard
