-- Steers walkers, watches them from their bones alone, and prints a line of JSON for each drive.
local trial = require("trial")

local stick = {}

--- Each gives a function from the seconds since the start to a velocity, for a top speed.
stick.HANDS = {}

function stick.HANDS.flicks(top)
  local due, x, z = 0, 0, 0
  return function(t)
    if t >= due then
      local speed, angle = math.random() < 0.2 and 0 or top * math.random(), 2 * math.pi * math.random()
      due, x, z = t + 1.2 * math.random() ^ 2, speed * math.sin(angle), speed * math.cos(angle)
    end
    return x, z
  end
end

function stick.HANDS.noise(top)
  return function() return top * (math.random() - 0.5), top * (math.random() - 0.5) end
end

function stick.HANDS.circles(top)
  return function(t) return top * math.sin(0.3 * t * t), top * math.cos(0.3 * t * t) end
end

function stick.HANDS.reversals(top)
  return function(t) return 0, math.sin(0.35 * t * t) >= 0 and top or -top end
end

function stick.HANDS.nudges(top)
  return function(t) return 0.01 * top * math.sin(t // 2 * 2), 0.01 * top * math.cos(t // 2 * 2) end
end

function stick.HANDS.taps(top)
  return function(t) return t % 0.9 < 0.07 and top or 0, 0 end
end

--- A point of the world in the frame of a deck that is only moved and turned about Y.
local function on(deck, x, y, z)
  if not deck then return {x, y, z} end
  local yaw = math.rad(select(2, deck:rotation()))
  x, y, z = x - deck.x, y - deck.y, z - deck.z
  return {x * math.cos(yaw) - z * math.sin(yaw), y, x * math.sin(yaw) + z * math.cos(yaw)}
end

local function look(e, deck)
  local seen = {at = on(deck, e:world_position()), hip = on(deck, e:bone_position("thigh_l"))}
  for _, side in ipairs({"l", "r"}) do
    local x, y, z = e:bone_position("foot_" .. side, 0, -e.state.ankle, 0)
    local solid, distance = scene.raycast(x, y + 0.5, z, 0, -1, 0, {tag = "solid"})
    seen[side], seen["knee_" .. side] = on(deck, x, y, z), on(deck, e:bone_position("shin_" .. side))
    seen[side].height = solid and distance - 0.5 or seen[side][2]
  end
  return seen
end

--- How far a joint has moved, less what the entity has.
local function jolt(before, now, joint)
  local sum = 0
  for axis = 1, 3 do
    sum = sum + (now[joint][axis] - before[joint][axis] - (axis == 2 and 0 or now.at[axis] - before.at[axis])) ^ 2
  end
  return math.sqrt(sum) / engine.dt
end

local function measure(drive, before, now)
  local function most(name, value) drive[name] = math.max(drive[name], value) end
  drive.way = drive.way + trial.apart(before.at, now.at)
  for _, side in ipairs({"l", "r"}) do
    if math.max(before[side].height, now[side].height) < 0.002 then
      drive.slid = drive.slid + trial.apart(before[side], now[side])
    end
    most("sunk", -now[side].height)
    most("foot", jolt(before, now, side))
    most("knee", jolt(before, now, "knee_" .. side))
  end
  most("hip", jolt(before, now, "hip"))
  local lower = math.min(now.l.height, now.r.height)
  drive.down = drive.down + (lower < 0.002 and engine.dt or 0)
  most("air", lower)
end

--- Steers by `hand` for `seconds`, then lets go until the walker rests. If `hand` gives nothing, it has given an order
--- of its own.
function stick.drive(walker, name, seconds, hand, deck)
  local e, t = walker.entity, 0
  local drive = {way = 0, slid = 0, sunk = 0, air = 0, down = 0, foot = 0, knee = 0, hip = 0, contacts = 0}
  local before, states = nil, {}
  repeat
    local x, z = 0, 0
    if t < seconds then x, z = hand(t) end
    if x then walker:steer(x, z) end
    walker:update()
    coroutine.yield()
    local now = look(e, deck)
    measure(drive, before or now, now)
    for _, event in ipairs(e:anim_events()) do
      if event:find("^contact_") then drive.contacts = drive.contacts + 1 end
    end
    if states[#states] ~= walker.state then states[#states + 1] = walker.state end
    before, t = now, t + engine.dt
    coroutine.yield()
  until t > seconds and not walker:is_busy() or t > seconds + 20
  drive.seconds, drive.stopping, drive.stance = t, t - seconds, trial.apart(before.l, before.r)
  local fields = {}
  for field, value in pairs(drive) do fields[#fields + 1] = ('"%s": %.5f'):format(field, value) end
  print(('{"name": "%s", "states": "%s", %s}'):format(name, table.concat(states, " "), table.concat(fields, ", ")))
end

return stick
