-- The HUD: the mood, the tempo, and the chords of the period with the one that is playing.
local panel = {}

local INK, DIM = "#f3e8d2", "#a08cb0"
local MAJOR_CHORDS = { "I", "ii", "iii", "IV", "V", "vi", "vii" }
local MINOR_CHORDS = { "i", "ii", "III", "iv", "V", "VI", "VII" }

---@param mood Mood the one chosen, which the bar may not have reached yet
---@param tempo integer
---@param bar Bar
function panel.draw(mood, tempo, bar)
  local right = engine.width - 10
  hud.text(10, 8, mood.name, mood.color, { scale = 2, shadow = "#1a1228" })
  hud.text(10, 29, ("%s  %d/4"):format(mood.key, mood.beats), INK, { shadow = "#1a1228" })
  hud.text(right, 8, tempo .. " bpm", INK, { scale = 2, align = "right", shadow = "#1a1228" })
  local names = bar.mood.is_minor and MINOR_CHORDS or MAJOR_CHORDS
  for i, chord in ipairs(bar.chords) do
    local x, y = right - 74 + (i - 1) % 4 * 22, 29 + (i - 1) // 4 * 12
    if i == bar.number then hud.rect(x - 10, y - 1, 21, 11, bar.mood.color) end
    hud.text(x + 1, y, names[chord + 1], i == bar.number and "#1a1228" or DIM, { align = "center" })
  end
  hud.rect(0, engine.height - 17, engine.width, 17, "#1a1228c0")
  local controls = "Left, right: mood    Up, down: tempo    " .. input.label("a") .. ": watch the hands"
  hud.text(engine.width / 2, engine.height - 14, controls, INK, { align = "center" })
end

return panel
