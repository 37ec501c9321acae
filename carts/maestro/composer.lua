-- Writes music a bar at a time, in periods of eight: four bars that ask, ending on the dominant, and four that
-- begin alike and answer, ending on the tonic.
local harmony = require("harmony")

local composer = {}

local LOWEST, HIGHEST = -1, 7
-- The degree near which the tune starts each bar: it climbs to the sixth bar, and comes home.
local ARCH = { 2, 3, 4, 2, 2, 6, 3, 0 }
local SWELL = { 0.8, 0.85, 0.95, 0.75, 0.85, 1, 0.9, 0.7 }

---One fall of a hand.
---@class Strike
---@field beat number
---@field length number
---@field pitches integer[]
---@field volume number
---@field mood Mood

---@class Bar
---@field mood Mood
---@field number integer 1 to 8
---@field chords integer[] of the whole period
---@field start number its first beat
---@field left Strike[]
---@field right Strike[]

---@class Motif
---@field rhythm number[]
---@field turn integer the note at which the line turns round
---@field direction integer 1 if it starts by rising, else -1

---@generic T
---@param list T[]
---@return T
local function any(list) return list[math.random(#list)] end

---@param mood Mood
---@return {mood: Mood, chords: integer[], motifs: Motif[]}
local function plan_period(mood)
  local function motif(rhythm) return { rhythm = rhythm, turn = math.random(3, 5), direction = any { 1, -1 } } end
  local theme, contrast, close = motif(any(mood.rhythms)), motif(any(mood.rhythms)), motif { mood.beats - 1 }
  local descent = { rhythm = contrast.rhythm, turn = 4, direction = -1 }
  local away = any(mood.is_minor and { { 5, 3 }, { 2, 3 }, { 6, 5 } } or { { 5, 3 }, { 5, 1 }, { 3, 1 }, { 2, 3 } })
  return {
    mood = mood,
    chords = { 0, away[1], away[2], 4, 0, any(mood.is_minor and { 3, 5 } or { 3, 1 }), 4, 0 },
    motifs = { theme, theme, contrast, close, theme, theme, descent, close },
  }
end

---The note of a chord that is nearest to a degree, within the tune's range.
---@param chord integer
---@param wanted number
---@return integer
local function nearest(chord, wanted)
  local best
  for degree = LOWEST, HIGHEST do
    if harmony.contains(chord, degree) and (not best or math.abs(degree - wanted) < math.abs(best - wanted)) then
      best = degree
    end
  end
  return best
end

---The tune's next degree. Only a passing note may lie outside the chord, and it comes and goes by a step.
---@param chord integer
---@param degree integer
---@param direction integer
---@param may_pass boolean
---@return integer
local function follow(chord, degree, direction, may_pass)
  if not harmony.contains(chord, degree) then return nearest(chord, degree + direction * 0.1) end
  if degree + 2 * direction > HIGHEST or degree + 2 * direction < LOWEST then direction = -direction end
  return may_pass and degree + direction or nearest(chord, degree + 2 * direction)
end

local period, number, next_start, degree = nil, 0, 0, 2
local voicing = { bass = 48, voices = { 55, 60, 64 } }

---@param bar Bar
---@param motif Motif
local function write_tune(bar, motif)
  local chord, beat = bar.chords[bar.number], 0
  for i, length in ipairs(motif.rhythm) do
    if i > 1 then
      local may_pass = length < 1 and beat % 2 ~= 0 and i < #motif.rhythm
      degree = follow(chord, degree, i < motif.turn and motif.direction or -motif.direction, may_pass)
    elseif bar.number % 4 == 1 or bar.number == 8 then
      degree = ARCH[bar.number]
    else
      degree = nearest(chord, (degree + ARCH[bar.number]) / 2)
    end
    local pitches = { harmony.pitch(bar.mood, chord, degree) }
    local volume = SWELL[bar.number] * (beat == 0 and 1.15 or 1)
    bar.right[i] = { beat = bar.start + beat, length = length, pitches = pitches, volume = volume, mood = bar.mood }
    beat = beat + length
  end
end

---@param bar Bar
local function write_comping(bar)
  voicing = harmony.lead(bar.mood, bar.chords[bar.number], voicing)
  local beat = bar.start
  for i, step in ipairs(bar.number == 8 and { { 1, "bass" }, { bar.mood.beats - 2, "chord" } } or bar.mood.comping) do
    local length, what = step[1], step[2]
    local pitches = what == "chord" and voicing.voices or { what == "bass" and voicing.bass or voicing.voices[what] }
    local volume = SWELL[bar.number] * (what == "bass" and 0.9 or what == "chord" and 0.4 or 0.55)
    bar.left[i] = { beat = beat, length = length, pitches = pitches, volume = volume, mood = bar.mood }
    beat = beat + length
  end
end

---The bar after the last one. A change of mood starts a new period.
---@param mood Mood
---@return Bar
function composer.next_bar(mood)
  if not period or period.mood ~= mood or number == 8 then period, number = plan_period(mood), 0 end
  number = number + 1
  local bar = { mood = mood, number = number, chords = period.chords, start = next_start, left = {}, right = {} }
  write_tune(bar, period.motifs[number])
  write_comping(bar)
  next_start = next_start + mood.beats
  return bar
end

return composer
