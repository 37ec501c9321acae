-- Measures the entities as they were posed, for the scenarios and the fuzzer. It knows nothing of the formulas.
local shape = require("vagant.shape")

local gauges = {}

---A joint pops when its step differs from its last by more than this. A step is degrees, centimetres or per cent.
local POP = 5
local MOST_TILT = 18
---The flame's and the lantern's ranges cover this many ticks.
local WINDOW = 60

local state = scene.spawn{name = "gauges", state = {}}.state
local last_values, last_steps, history = {}, {}, {}
local last_stride, last_sway, stride_tick, cycle = 0, 0, nil, nil

---The most that any joint's step has changed since the last tick.
---@param rig Rig
---@return number
local function jolt(rig)
  local most, count = 0, 0
  local function follow(unit, ...)
    for _, value in ipairs({...}) do
      count = count + 1
      local step = unit * (value - (last_values[count] or value))
      most = math.max(most, math.abs(step - (last_steps[count] or 0)))
      last_values[count], last_steps[count] = value, step
    end
  end
  for _, joint in ipairs(shape.joints) do
    follow(1, rig[joint.name]:rotation())
    follow(100, rig[joint.name]:position())
    follow(100, rig[joint.name]:scale())
  end
  return most
end

---Degrees between straight down and the line from a lantern's handle at x, y, z to its flame.
---@param fire Entity
---@return number
local function tilt(fire, x, y, z)
  local fx, fy, fz = fire:world_position()
  return math.deg(math.atan(math.sqrt((fx - x) ^ 2 + (fz - z) ^ 2), y - fy))
end

---Keeps `state[name]` as the value now, with the least and the most of the last ticks.
---@param name string
---@param value number
local function record(name, value)
  local values = history[name] or {}
  history[name], values[engine.tick % WINDOW + 1] = values, value
  local least, most = math.min(table.unpack(values)), math.max(table.unpack(values))
  state[name] = {now = value, least = least, most = most, range = most - least}
end

---Times the skirt's crossing of its middle against that of the hips, which twist with the legs, in cycles.
---@param rig Rig
local function time_coat(rig)
  local _, twist = rig.hips:rotation()
  local stride = -twist
  local _, _, sway = rig.skirt:rotation()
  if last_stride < 0 and stride >= 0 then
    stride_tick, cycle = engine.tick, stride_tick and engine.tick - stride_tick
  end
  if last_sway < 0 and sway >= 0 and cycle then state.coat_lag = (engine.tick - stride_tick) / cycle end
  last_stride, last_sway = stride, sway
  record("coat_sway", sway)
end

---Call it once a tick from tick 0 on, when both figures are posed.
---@param rig Rig
---@param twin Entity
function gauges.read(rig, twin)
  state.jolt = jolt(rig)
  if state.jolt > POP then trace("pop") end
  record("tilt", tilt(rig.flame, rig.lantern:world_position()))
  record("twin_tilt", tilt(twin:children()[1], twin:bone_position("lantern")))
  record("flame", (select(2, rig.flame:scale())))
  record("pool", rig.flame.light.intensity)
  time_coat(rig)
end

---@param is_eased fun(): boolean
function gauges.add_invariants(is_eased)
  invariant("no_pops", function() return state.jolt <= POP or not is_eased() end)
  invariant("lantern_upright", function() return state.tilt.now <= MOST_TILT end)
end

return gauges
