-- Scales, chords and voice leading. A degree counts steps of the scale from the tonic, which is 0, and a chord is
-- known by the degree of its root.
local harmony = {}

local MAJOR = { 0, 2, 4, 5, 7, 9, 11 }
local MINOR = { 0, 2, 3, 5, 7, 8, 10 }
local MELODIC_MINOR = { 0, 2, 3, 5, 7, 9, 11 }
local LOWEST_BASS, LOWEST_VOICE, HIGHEST_VOICE = 41, 53, 67
local DOMINANT = 4

---@class Voicing
---@field bass integer
---@field voices integer[] three pitches, rising

---The pitch of a degree. In a minor key the dominant borrows a leading note, which pulls home.
---@param mood Mood
---@param chord integer
---@param degree integer
---@return integer
function harmony.pitch(mood, chord, degree)
  local scale = not mood.is_minor and MAJOR or chord == DOMINANT and MELODIC_MINOR or MINOR
  return mood.tonic + degree // 7 * 12 + scale[degree % 7 + 1]
end

---@param chord integer
---@param degree integer
---@return boolean
function harmony.contains(chord, degree)
  local above = (degree - chord) % 7
  return above == 0 or above == 2 or above == 4
end

---How far the voices move, with a fine for each that goes in parallel fifths or octaves with the bass.
---@param from Voicing
---@param to Voicing
---@return integer
local function effort(from, to)
  local sum = 0
  for i, pitch in ipairs(to.voices) do
    local interval = (pitch - to.bass) % 12
    local is_parallel = to.bass ~= from.bass and interval == (from.voices[i] - from.bass) % 12
    sum = sum + math.abs(pitch - from.voices[i]) + (is_parallel and (interval == 0 or interval == 7) and 6 or 0)
  end
  return sum
end

---The inversion of a chord that follows most smoothly from the last.
---@param mood Mood
---@param chord integer
---@param last Voicing
---@return Voicing
function harmony.lead(mood, chord, last)
  local bass = LOWEST_BASS + (harmony.pitch(mood, chord, chord) - LOWEST_BASS) % 12
  local tones = {}
  for degree = -14, 0 do
    local pitch = harmony.pitch(mood, chord, degree)
    if harmony.contains(chord, degree) and pitch >= LOWEST_VOICE and pitch <= HIGHEST_VOICE then
      tones[#tones + 1] = pitch
    end
  end
  local best
  for i = 1, #tones - 2 do
    local voicing = { bass = bass, voices = { tones[i], tones[i + 1], tones[i + 2] } }
    if not best or effort(last, voicing) < effort(last, best) then best = voicing end
  end
  return best
end

return harmony
