-- Plays fenlight with the keyboard's buttons alone, and prints each change of them. record.py adds it to a copy of
-- the cart. It only reads the game, so the same buttons play the same game without it.
local areas = require("areas")
local bearer = require("bearer")
local journey = require("journey")
local screens = require("screens")
local walker = require("walker")

local BUTTONS = { "up", "down", "left", "right", "a", "b", "start" }
local RETHINK_TICKS, LOOK_AHEAD, DODGE_LEAD = 12, 3.5, 0.25

local route, leg, area = {}, 1, nil
local held, before, heading = {}, {}, nil

local function point(place) return { x = place.at[1], z = place.at[2] } end

---The yaw to a goal, bent round any beacon or chest that is in the way.
local function course(goal)
  local wren = bearer.entity
  local distance, yaw = walker.bearing(wren, goal)
  for _, wall in ipairs(scene.tagged("wall")) do
    local gap, toward = walker.bearing(wren, wall)
    local off = (yaw - toward + 180) % 360 - 180
    if gap < 2.6 and gap < distance - 0.5 and math.abs(off) < 45 then return toward + (off < 0 and -60 or 60) end
  end
  return yaw
end

local function is_done(key, place)
  if place.beacon or place.moth then return journey.has(area .. "/" .. key) end
  if place.gear then return journey.has(place.gear) end
  return key ~= "gate" and not (place.jar and scene.find(key))
end

---Keeps to the causeway from the last place of the route to the next.
local function travel()
  local key, wren = route[leg + 1], bearer.entity
  local place = areas[area].places[key]
  local from, to = point(areas[area].places[route[leg]]), point(place)
  local left = walker.bearing(wren, to)
  if left < place.at[3] * 0.7 and is_done(key, place) and route[leg + 2] then leg = leg + 1 end
  if left < place.at[3] then return course(to) end
  local x, z = walker.ahead(to, select(2, walker.bearing(to, from)), math.max(0, left - LOOK_AHEAD))
  return course { x = x, z = z }
end

local function is_about_to_hurt(foe)
  local breed = foe.state.breed
  local flight = foe.anim == "attack" and breed.attack_time - foe.anim_time
  return flight and breed.splash and flight < DODGE_LEAD and walker.bearing(foe, bearer.entity) < breed.splash + 2
end

---Where to run, and which button to tap.
local function fight_or_travel()
  local wren, place = bearer.entity, areas[area].places[route[leg + 1]]
  local target, least = nil, math.huge
  for _, foe in ipairs(scene.tagged("foe")) do
    local distance = walker.bearing(wren, foe) - foe.state.breed.radius
    if is_about_to_hurt(foe) then return heading, wren.anim ~= "roll" and "b" end
    local guards = walker.bearing(foe.state.lair, point(place)) < 1 and walker.bearing(wren, point(place)) < place.at[3]
    if (guards or distance < 2) and distance < least then target, least = foe, distance end
  end
  if not target then return travel() end
  if least > 1.5 then return course(target) end
  return heading, (bearer.is_free() or wren:in_event("chain")) and "a"
end

local function choose()
  if screens.current == "title" then return { start = engine.tick == 30 } end
  if screens.current ~= "play" then return {} end
  if area ~= journey.now.area then
    area, leg = journey.now.area, 1
    route = cart.data("route")[area]
  end
  local yaw, tap = fight_or_travel()
  if yaw and engine.tick % RETHINK_TICKS == 0 then heading = (yaw + 22.5) // 45 * 45 end
  local x, z = walker.ahead({ x = 0, z = 0 }, heading or 180, 1)
  return { up = z < -0.5, down = z > 0.5, left = x < -0.5, right = x > 0.5, a = tap == "a", b = tap == "b" }
end

local function axis(less, more) return (held[more] and 1 or 0) - (held[less] and 1 or 0) end

-- luacheck: globals input
function input.pressed(button) return held[button] and not before[button] or false end
function input.dpad() return axis("left", "right"), axis("down", "up") end

local function report(what, name) print(engine.tick, what, name) end

local update, beacons, screen = game.update, 0, screens.current
function game.update()
  before, held = held, choose()
  for _, button in ipairs(BUTTONS) do
    if (not held[button]) ~= (not before[button]) then report(held[button] and "press" or "release", button) end
  end
  update()
  if journey.count("beacon") > beacons then
    beacons = beacons + 1
    report("beacon", journey.now.area)
  end
  if screens.current ~= screen then report("screen", screens.current) end
  screen = screens.current
  if screen == "ending" or screen == "lost" then engine.quit() end
end
