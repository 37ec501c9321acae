-- What the composer and the stage need to know of each mood. Lengths are in beats, and pitches are MIDI numbers.

---@class Mood
---@field name string
---@field key string for the HUD
---@field tonic integer
---@field is_minor boolean
---@field beats integer in a bar
---@field rhythms number[][] bars of note lengths, for the tune
---@field comping {[1]: number, [2]: "bass"|"chord"|integer}[] the left hand's bar: a length, and what or which voice
---@field legato number how much of its length a note sounds for
---@field color string
---@field face string a variant of the robot's eyes and mouth
---@field sway number degrees

---@type Mood[]
return {
  {
    name = "sunny", key = "C major", tonic = 72, is_minor = false, beats = 4, legato = 0.7,
    rhythms = { { 1, 0.5, 0.5, 1, 1 }, { 0.5, 0.5, 0.5, 0.5, 1, 1 }, { 1.5, 0.5, 0.5, 0.5, 1 } },
    comping = { { 1, "bass" }, { 1, "chord" }, { 1, "bass" }, { 1, "chord" } },
    color = "#ffd36a", face = "glad", sway = 5,
  },
  {
    name = "tender", key = "Eb major", tonic = 75, is_minor = false, beats = 3, legato = 1,
    rhythms = { { 1.5, 0.5, 1 }, { 1, 0.5, 0.5, 1 }, { 2, 0.5, 0.5 } },
    comping = { { 1, "bass" }, { 1, "chord" }, { 1, "chord" } },
    color = "#ff9cc0", face = "shut", sway = 8,
  },
  {
    name = "wistful", key = "D minor", tonic = 74, is_minor = true, beats = 4, legato = 1,
    rhythms = { { 1.5, 0.5, 2 }, { 2, 0.5, 0.5, 1 }, { 1, 0.5, 0.5, 2 } },
    comping = { { 1, "bass" }, { 0.5, 1 }, { 0.5, 2 }, { 0.5, 3 }, { 0.5, 2 }, { 1, 1 } },
    color = "#7cc4ff", face = "sad", sway = 6,
  },
  {
    name = "stormy", key = "C minor", tonic = 72, is_minor = true, beats = 4, legato = 0.6,
    rhythms = { { 0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 1 }, { 1.5, 0.5, 0.5, 0.5, 0.5, 0.5 }, { 1, 0.5, 0.5, 1, 0.5, 0.5 } },
    comping = { { 1, "bass" }, { 0.5, "chord" }, { 0.5, "chord" }, { 1, "bass" }, { 1, "chord" } },
    color = "#ff6a50", face = "fierce", sway = 3,
  },
}
