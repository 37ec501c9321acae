-- A robot makes up music as it plays, and presses every note with a fingertip.
-- `composer` writes the bars, each `Hand` fingers them through IK, and this file keeps time and sounds them.
local Hand = require("hand")
local composer = require("composer")
local keys = require("keys")
local moods = require("moods")
local panel = require("panel")
local show = require("show")

local SLOWEST, FASTEST, TEMPO_STEP = 60, 180, 20
local TICKS_A_MINUTE = 3600

local robot = assert(scene.find("robot"))
local left, right = Hand.new(robot, "l", 59), Hand.new(robot, "r", 74)
local choice, tempo, beat = 1, 120, -1
-- The beat in whole 3,600ths. A sum of fractions would drift, and put a note on the wrong side of a tick.
local clock = beat * TICKS_A_MINUTE
local misses, closeness, is_close = 0, 0, false

---@return Bar
local function write_bar()
  local bar = composer.next_bar(moods[choice])
  for _, strike in ipairs(bar.left) do left:add(strike) end
  for _, strike in ipairs(bar.right) do right:add(strike) end
  return bar
end

local written = write_bar()
local playing = written

local function steer()
  if input.pressed("right") then choice = choice % #moods + 1 end
  if input.pressed("left") then choice = (choice - 2) % #moods + 1 end
  if input.pressed("up") then tempo = math.min(FASTEST, tempo + TEMPO_STEP) end
  if input.pressed("down") then tempo = math.max(SLOWEST, tempo - TEMPO_STEP) end
  if input.pressed("a") then is_close = not is_close end
end

---Sounds a grip's notes, and checks each against where its finger and its key really are.
---@param hand Hand
---@param grip Grip
local function strike_keys(hand, grip)
  local strike, seconds = grip.strike, 60 / tempo
  -- A beat seldom falls on a tick, so `delay` places it within this one.
  local delay = math.max(0, engine.dt - (beat - strike.beat) * seconds)
  for finger, pitch in pairs(grip.pitches) do
    local options = { sound = "piano", volume = strike.volume, pan = (64 - pitch) / 60, delay = delay }
    sound.note(pitch, strike.length * strike.mood.legato * seconds, options)
    if not is_close then show.note(strike.mood.color, hand:tip(finger)) end
    if keys.is_held(pitch, hand:tip(finger)) then
      trace("pressed")
      trace(("pressed %s %d"):format(strike.mood.name, tempo))
    else
      misses = misses + 1
      trace("missed")
    end
  end
end

---@return Grip?, Grip?
local function pose()
  show.groove(robot, playing.mood, beat, left, right)
  return left:move(beat), right:move(beat)
end

function game.init() pose() end

function game.update()
  steer()
  clock = clock + tempo
  beat = clock / TICKS_A_MINUTE
  -- A beat's notice is enough for the hands, and lets a new mood in at the next bar line.
  if beat + 1 >= written.start + written.mood.beats then written = write_bar() end
  if beat >= written.start then playing = written end

  local left_grip, right_grip = pose()
  keys.lift_all()
  left:push_keys()
  right:push_keys()
  if left_grip then strike_keys(left, left_grip) end
  if right_grip then strike_keys(right, right_grip) end
end

function game.late_update()
  closeness = closeness + ((is_close and 1 or 0) - closeness) * 0.08
  local angle, distance = -0.3 + 0.12 * math.sin(engine.time * 0.25), 3.1 - 1.7 * closeness
  camera.set {
    position = { math.sin(angle) * distance, 2.15, 0.3 + math.cos(angle) * distance },
    target = { 0, 1.12 - 0.27 * closeness, 0.3 + 0.2 * closeness },
    fov = 30,
  }
end

function game.draw() panel.draw(moods[choice], tempo, playing) end

invariant("every_note_pressed", function() return misses == 0 end)
