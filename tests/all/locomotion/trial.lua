-- Watches walkers from their bones alone, and prints a line of JSON for each trip.
local locomotion = require("locomotion")

local trial, running = {}, {}

local function apart(a, b, flat)
  return math.sqrt((a[1] - b[1]) ^ 2 + (flat and 0 or a[2] - b[2]) ^ 2 + (a[3] - b[3]) ^ 2)
end

trial.apart = apart

local function look(e, ankle)
  return {
    at = {e:position()}, hip = {e:bone_position("thigh_l")},
    knee_l = {e:bone_position("shin_l")}, knee_r = {e:bone_position("shin_r")},
    l = {e:bone_position("foot_l", 0, -ankle, 0)}, r = {e:bone_position("foot_r", 0, -ankle, 0)},
  }
end

local function measure(trip, before, now)
  local function most(name, value) trip[name] = math.max(trip[name], value) end
  trip.way = trip.way + apart(before.at, now.at)
  for _, side in ipairs({"l", "r"}) do
    if math.max(before[side][2], now[side][2]) < 0.002 then
      trip.slid = trip.slid + apart(before[side], now[side], true)
    end
    most("sunk", -now[side][2])
    most("foot", apart(before[side], now[side]) / engine.dt)
    most("knee", apart(before["knee_" .. side], now["knee_" .. side]) / engine.dt)
  end
  most("hip", apart(before.hip, now.hip) / engine.dt)
  most("air", math.min(now.l[2], now.r[2]))
end

--- Plays until the walker rests. `during` is called with each tick of the trip, and may give orders until `busy`.
function trial.trip(walker, x, z, yaw, during, busy)
  local e = walker.entity
  local ankle = e.state.ankle
  local trip = {way = 0, slid = 0, sunk = 0, foot = 0, knee = 0, hip = 0, air = 0}
  local before, states, played, tick = look(e, ankle), {}, {}, 0
  if not during then walker:go(x, z, yaw) end
  repeat
    tick = tick + 1
    if during then during(tick) end
    walker:update()
    coroutine.yield()
    local now = look(e, ankle)
    measure(trip, before, now)
    before = now
    if states[#states] ~= walker.state then states[#states + 1] = walker.state end
    if played[#played] ~= e.anim then played[#played + 1] = e.anim end
    coroutine.yield()
  until walker.state == "idle" and tick > (busy or 0) or tick * engine.dt > 90
  local _, facing = e:rotation()
  trip.miss, trip.turned = apart({x, 0, z}, {e.x, 0, e.z}), math.abs(((yaw or facing) - facing + 180) % 360 - 180)
  trip.stance, trip.seconds = apart(before.l, before.r), tick * engine.dt
  local fields = {}
  for name, value in pairs(trip) do fields[#fields + 1] = ('"%s": %.5f'):format(name, value) end
  print(('{"model": "%s", "states": "%s", "clips": "%s", %s}'):format(
    e.model, table.concat(states, " "), table.concat(played, " "), table.concat(fields, ", ")))
end

--- A random place within `reach` of a walker, and a facing.
function trial.anywhere(walker, reach)
  local distance, angle = reach * math.random(), 2 * math.pi * math.random()
  local e = walker.entity
  return e.x + distance * math.sin(angle), e.z + distance * math.cos(angle), 360 * math.random()
end

--- Spawns a figure whose hips are `height` up, and runs `script` with its walker. The run ends when all scripts have.
function trial.start(fields, height, options, script)
  local walker = locomotion.new(scene.spawn(fields), options)
  walker.entity.state.ankle = 0.08 * height / 0.9
  running[#running + 1] = coroutine.create(function() script(walker) end)
  return walker
end

local function resume()
  local is_busy = false
  for _, script in ipairs(running) do
    if coroutine.status(script) ~= "dead" then
      is_busy = assert(coroutine.resume(script))
    end
  end
  if not is_busy then engine.quit() end
end

function game.update() resume() end

function game.late_update()
  if engine.tick > 0 then resume() end
end

return trial
