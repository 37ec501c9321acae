-- The keys, an entity each. The robot faces +Z, so the bass is at +X.
local keys = { WIDTH = 0.055, TOP = 0.8, DIP = 0.018, TIP_RADIUS = 0.018 }

local LOWEST, HIGHEST = 41, 88
local NEAR_EDGE, BLACK_RISE = 0.49, 0.022
-- Where each note of an octave lies, in white keys from its C.
local PLACES = { 0, 0.5, 1, 1.5, 2, 3, 3.5, 4, 4.5, 5, 5.5, 6 }
local MIDDLE = 37.5
local SLACK = 0.001

---@type table<integer, Entity>
local by_pitch = {}

for pitch = LOWEST, HIGHEST do
  local place = pitch // 12 * 7 + PLACES[pitch % 12 + 1]
  local is_black = place % 1 ~= 0
  local top, color = keys.TOP + (is_black and BLACK_RISE or 0), is_black and "#302a44" or "#fff"
  by_pitch[pitch] = scene.spawn {
    name = "key" .. pitch, model = is_black and "black_key" or "white_key", color = color,
    position = { (MIDDLE - place) * keys.WIDTH, top, NEAR_EDGE },
    state = { top = top, color = color, touch_z = NEAR_EDGE + (is_black and 0.135 or 0.075) },
  }
end

---Where the middle of a fingertip is when it holds a key down.
---@param pitch integer
---@return number, number, number
function keys.spot(pitch)
  local key = by_pitch[pitch]
  return key.x, key.state.top - keys.DIP + keys.TIP_RADIUS, key.state.touch_z
end

function keys.lift_all()
  for _, key in pairs(by_pitch) do
    if key.y ~= key.state.top then key.y, key.color = key.state.top, key.state.color end
  end
end

---Lets a fingertip push a key, if it is over it. Nothing else moves a key.
---@param pitch integer
---@param color Color what the key turns while it is down
---@param x number
---@param y number
---@param z number
function keys.push(pitch, color, x, y, z)
  local key = by_pitch[pitch]
  local left, _, near, right, _, far = key:bounds()
  local underside = y - keys.TIP_RADIUS
  if x < left or x > right or z < near or z > far or underside > key.state.top - SLACK then return end
  key.y, key.color = math.max(underside, key.state.top - keys.DIP), color
end

---Whether a key is right down, with the fingertip at x, y, z resting on it.
---@param pitch integer
---@param x number
---@param y number
---@param z number
---@return boolean
function keys.is_held(pitch, x, y, z)
  local key = by_pitch[pitch]
  local left, _, near, right, top, far = key:bounds()
  return x > left and x < right and z > near and z < far
    and math.abs(y - keys.TIP_RADIUS - top) < SLACK and key.y < key.state.top - keys.DIP + SLACK
end

return keys
