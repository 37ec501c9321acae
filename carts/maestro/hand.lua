-- A hand that plays a queue of strikes. One `reach` puts the wrist over the keys, and five more place the fingertips.
-- Every movement is timed in beats, so the hand arrives on time whatever the tempo does.
local keys = require("keys")

local FINGERS, KNUCKLE_GAP = 5, 0.05
local WRIST_Y, WRIST_Z = keys.TOP + 0.125, 0.36
local HOVER_Y, HOVER_Z = keys.TOP + 0.07, 0.59
-- Beats: for a finger to fall or rise, the least and most for the hand to travel.
local STROKE, QUICKEST, SLOWEST = 0.14, 0.32, 0.6

---A strike, fingered.
---@class Grip
---@field strike Strike
---@field x number of the wrist
---@field pitches table<integer, integer> by finger

---@class Hand
---@field robot Entity
---@field side "l"|"r"
---@field x number where the wrist is now
---@field grips Grip[] the last one played, then those to come
local Hand = {}
Hand.__index = Hand

---@param value number
---@param low number
---@param high number
---@return number
local function clamp(value, low, high) return math.max(low, math.min(high, value)) end

---Goes smoothly from 0 at `from` to 1 at `to`.
---@param beat number
---@param from number
---@param to number
---@return number
local function ease(beat, from, to)
  local t = clamp((beat - from) / (to - from), 0, 1)
  return t * t * (3 - 2 * t)
end

---@param robot Entity
---@param side "l"|"r"
---@param home integer the pitch under its middle finger before it plays
---@return Hand
function Hand.new(robot, side, home)
  local x = keys.spot(home)
  local rest = { x = x, pitches = {}, strike = { beat = -9, length = 1, pitches = {} } }
  return setmetatable({ robot = robot, side = side, x = x, grips = { rest } }, Hand)
end

---Queues a strike. The hand centres on a chord, and for one note moves no farther than it must.
---@param strike Strike
function Hand:add(strike)
  local low, high = keys.spot(strike.pitches[1]), keys.spot(strike.pitches[#strike.pitches])
  local span = #strike.pitches == 1 and 2 * keys.WIDTH or 0
  local x = clamp(self.grips[#self.grips].x, (low + high) / 2 - span, (low + high) / 2 + span)
  local grip = { strike = strike, x = x, pitches = {} }
  for _, pitch in ipairs(strike.pitches) do
    grip.pitches[clamp(math.floor((x - keys.spot(pitch)) / keys.WIDTH + 3.5), 1, FINGERS)] = pitch
  end
  table.insert(self.grips, grip)
end

---Where a grip wants a fingertip: on its key, or hovering.
---@param grip Grip
---@param finger integer
---@return number, number, number
local function aim(grip, finger)
  if grip.pitches[finger] then return keys.spot(grip.pitches[finger]) end
  return grip.x + (3 - finger) * KNUCKLE_GAP, HOVER_Y, HOVER_Z
end

---Poses the hand for a beat, and returns the grip that has just fallen due, if one has.
---@param beat number
---@return Grip?
function Hand:move(beat)
  local is_due = self.grips[2] and self.grips[2].strike.beat <= beat
  if is_due then table.remove(self.grips, 1) end
  local last, coming = self.grips[1], self.grips[2] or self.grips[1]
  local due = self.grips[2] and coming.strike.beat or beat + 9
  local leap = clamp(QUICKEST + math.abs(coming.x - last.x), QUICKEST, (due - last.strike.beat) * 0.7)
  local release = math.min(last.strike.beat + last.strike.length, due - leap)
  local travel = ease(beat, math.max(release + STROKE / 3, due - SLOWEST), due - STROKE / 3)
  local held, falling = 1 - ease(beat, release, release + STROKE), ease(beat, due - STROKE, due)

  self.x = last.x + (coming.x - last.x) * travel
  local hop = math.sin(travel * math.pi) * (0.012 + 0.15 * math.abs(coming.x - last.x))
  local wrist_y = WRIST_Y + hop - 0.012 * math.max(held, falling)
  local elbow = { self.side == "l" and 1.2 or -1.2, 0.7, -0.3 }
  self.robot:reach("hand_" .. self.side, self.x, wrist_y, WRIST_Z, { pole = elbow, rotation = { 0, 0, 0 } })
  for finger = 1, FINGERS do
    local x0, y0, z0 = aim(last, finger)
    local x1, y1, z1 = aim(coming, finger)
    local x, z = x0 + (x1 - x0) * travel, z0 + (z1 - z0) * travel
    local y = HOVER_Y + hop + (y0 - HOVER_Y) * held + (y1 - HOVER_Y) * falling
    self.robot:reach("tip_" .. self.side .. finger, x, y, z, { pole = { x, 2, z } })
  end
  return is_due and last or nil
end

---Where IK really put a fingertip.
---@param finger integer
---@return number, number, number
function Hand:tip(finger) return self.robot:bone_position("tip_" .. self.side .. finger) end

---Pushes the keys that the fingers are leaving or falling on.
function Hand:push_keys()
  for i = 1, math.min(2, #self.grips) do
    local grip = self.grips[i]
    for finger, pitch in pairs(grip.pitches) do keys.push(pitch, grip.strike.mood.color, self:tip(finger)) end
  end
end

return Hand
