-- A toadstool tells you about her week, with a face made of morphs and a body run by a state machine.
-- This file only says what is happening. `face` shows it, and the `machine` in models/button.json picks her clips.
local dialogue = require("dialogue")
local face = require("face")

local SPEED, EDGE = 1.1, 1.3
local CAST = { button = { name = "Button", color = "#ffb3a0" } }
local VOICE = { smile = 76, laugh = 81, sad = 67, cross = 64, gasp = 86 }

local button = assert(scene.find("button"))
button:add_skin("face")
button.outline = "#5a3438"

-- Each line's cue is a mood, which is a clip of the face.
local mood = "smile"
face.feel(button, mood)
local story = dialogue.play(require("story"), {
  cast = CAST, speed = 18, loop = true,
  on_cue = function(cue)
    mood = cue
    if cue == "laugh" then button:trigger("joy") end
  end,
})
---@type Talk?
local outcry

local function boop()
  button:trigger("boop")
  particles.burst({ count = 40, speed = { 2, 3.5 }, drag = 2.5, gravity = 0.6, size = { 0.06, 0 }, color = "#fff3c4" },
    button.x, 1.3, 0)
  if outcry then outcry:stop() end
  outcry = dialogue.play({ { speaker = "button", text = "Ooh! My spores!", seconds = 1.3 } },
    { cast = CAST, speed = 18, urgent = true, on_done = function() outcry = nil end })
end

local function walk()
  local way = input.dpad()
  local x = math.max(-EDGE, math.min(EDGE, button.x + way * SPEED * engine.dt))
  button:set("speed", math.abs(x - button.x) / engine.dt)
  button.x = x
  local _, yaw = button:rotation()
  button:set_rotation(0, yaw + (way * 35 - yaw) * 0.15, 0)
end

local last_letter

function game.update()
  if input.pressed("a") and not outcry then story:skip() end
  if input.pressed("b") then boop() end
  walk()

  local shown, letter = outcry and "gasp" or mood, (outcry or story):letter()
  face.feel(button, shown)
  face.speak(button, letter)
  button:set("talking", letter ~= nil)
  button:set("sad", shown == "sad")
  button:set("cross", shown == "cross")

  if letter ~= last_letter and letter and letter:find("[aeiouAEIOU]") then
    sound.note(VOICE[shown] + letter:byte() % 5, 0.06, { wave = "sine", volume = 0.25 })
  end
  last_letter = letter
end

function game.late_update()
  local x = button.x * 0.55
  camera.set { position = { x, 0.9, 3.9 }, target = { x, 0.66, 0 }, fov = 30 }
end

function game.draw()
  hud.rect(0, 0, engine.width, 15, "#1d2b2a90")
  local controls = ("←→ waddle   {a} go on   {b} boop"):gsub("{(%w+)}", input.label)
  hud.text(6, 3, controls, "#fff8e8")
  hud.text(engine.width - 6, 3, "body: " .. button.anim_state .. "   face: " .. button.state.mood, "#ffe2a8",
    { align = "right" })
end
