-- All that is only for the eye: the robot's sway and face, the lamps, and notes that float away.
local show = {}

local NOTE_SECONDS = 1.3

local sway, gaze = 0, 0

---The body moves freely: the wrists' IK keeps the hands on the keys.
---@param robot Entity
---@param mood Mood
---@param beat number
---@param left Hand
---@param right Hand
function show.groove(robot, mood, beat, left, right)
  sway = sway + (mood.sway - sway) * 0.03
  gaze = gaze + (right.x * 0.7 + left.x * 0.3 - gaze) * 0.06
  local swing, pulse = math.sin(beat * math.pi / 2), math.cos(beat * math.pi * 2)
  robot:pose("chest", 5 + pulse, gaze * 15, swing * sway * 0.7)
  robot:pose("head", -3 + pulse * (9 - sway), gaze * 45, -swing * sway * 1.5)
  robot:pose("foot_r", 9 * (pulse - 1), 0, 0)
  robot:swap("eyes", beat % 8 < 6 and mood.face or nil)
  robot:swap("mouth", mood.face)
  robot:set_part("bulb", { color = mood.color })
  for _, globe in ipairs(scene.tagged("globe")) do
    globe.light.color, globe.light.intensity = mood.color, 0.85 + 0.08 * pulse
  end
end

---Sends a note up from a fingertip, and outward, clear of the face.
---@param color Color
---@param x number
---@param y number
---@param z number
function show.note(color, x, y, z)
  local state = { age = 0, drift = (x > 0 and 1 or -1) * (0.35 + 0.25 * math.sin(engine.tick)) }
  scene.spawn {
    kind = "note", model = "quaver", color = color, position = { x, y, z + 0.1 }, scale = 0.1, state = state,
  }
end

kinds.note = {}

---@param note Entity
function kinds.note.update(note)
  local age = note.state.age + engine.dt / NOTE_SECONDS
  if age >= 1 then return note:despawn() end
  note.state.age = age
  note:move(note.state.drift * engine.dt, 0.6 * engine.dt, 0)
  note:set_rotation(0, 0, 15 * math.sin(age * 9))
  note:set_scale(math.min(1, age * 8, (1 - age) * 4))
end

return show
