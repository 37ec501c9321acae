-- A miner's body. The functions that take time wait in a task, so a job calls them one after another.
local colony = require("colony")
local task = require("task")
local vec3 = require("vec3")

local miner = {}

local CLIMB_SHARE = 0.8 -- of the walking speed
local TURN_SPEED = 540
local LADDER_FOOT, LADDER_Z = -0.1, -0.58
local HEADWAY = 1.7 -- metres between two miners on one ladder

---Metres a second: 0.54 when frozen and starved, 1.2 when fit, and half as much again with servos.
---@param e Entity
---@return number
function miner.speed(e)
  local state = e.state
  return 1.2 * (0.6 + 0.4 * state.warmth) * (0.75 + 0.25 * state.food) * (state.servos and 1.5 or 1)
end

---@param e Entity
---@param in_hand boolean
function miner.hold_pick(e, in_hand)
  local pick = e.state.pick
  pick.bone = in_hand and "hand_r" or "chest"
  pick:set_position(0, 0, in_hand and 0 or -0.37)
  if in_hand then pick:set_rotation(90, 0, 0) else pick:set_rotation(15, 90, 0) end
end

---@param e Entity
function miner.equip(e)
  e.anim, e.shadow = "idle", 0.36
  e.anim_fade, e.grounded, e.foot_lock = 0.2, true, true
  e.state.pick = scene.spawn { name = e.name .. "'s pick", model = "pick", parent = e, bone = "chest" }
  e.state.grip = scene.spawn { parent = e.state.pick, position = { 0, -0.11, 0 } }
  miner.hold_pick(e, false)
end

---The world position of a boot's sole.
---@param e Entity
---@param side string "l" or "r"
---@return number, number, number
function miner.sole(e, side) return e:bone_position("foot_" .. side, 0, -0.1, 0) end

---Turns by one tick's worth, and returns the degrees that are left.
---@param e Entity
---@param goal number
---@return number
local function turn(e, goal)
  local _, yaw = e:rotation()
  local left, most = (goal - yaw + 180) % 360 - 180, TURN_SPEED * engine.dt
  local step = math.max(-most, math.min(most, left))
  e:set_rotation(0, (yaw + step + 180) % 360 - 180, 0)
  return math.abs(left - step)
end

---@param e Entity
---@param yaw number
function miner.face(e, yaw)
  e.anim = "idle"
  while turn(e, yaw) > 0 do task.wait() end
end

---Nothing here times the legs: `walk` has a stride, and blends from a trudge to a march by speed.
---@param e Entity
---@param x number
---@param z number
function miner.walk(e, x, z)
  while true do
    local way, speed = vec3(x - e.x, 0, z - e.z), miner.speed(e)
    if way:length() < 0.001 then return end
    local unturned = turn(e, way:yaw())
    -- A boot that stayed locked round a corner would end up out of the leg's reach, and leave the floor.
    e.foot_lock = unturned < 1
    if unturned > 60 then
      e.anim = "idle"
    else
      e:move(way:limited(speed * engine.dt))
      e.anim, e.anim_blend = "walk", speed
    end
    task.wait()
  end
end

---Walks along a floor, keeping to the right so that miners pass each other.
---@param e Entity
---@param x number
---@param z number
local function cross(e, x, z)
  if math.abs(x - e.x) > 1.6 then
    local way = x > e.x and 1 or -1
    local lane = 0.22 + 0.24 * way
    miner.walk(e, e.x + 0.7 * way, lane)
    miner.walk(e, x - 0.7 * way, lane)
  end
  miner.walk(e, x, z)
end

---Whether another miner is on the ladder at `x`, between two heights.
---@param e Entity
---@param x number
---@param from number
---@param to number
---@return boolean
local function ladder_taken(e, x, from, to)
  for _, other in ipairs(scene.tagged("miner")) do
    if other ~= e and other.state.ladder == x and (other.y - from) * (other.y - to) < 0 then return true end
  end
  return false
end

---`climb` has a vertical stride of two rungs, so it plays backwards on the way down and holds still in a queue.
---@param e Entity
---@param y number
local function climb(e, y)
  local from, way = e.y, y > e.y and 1 or -1
  local x = way > 0 and colony.LADDERS.up or colony.LADDERS.down
  cross(e, e.x > 0 and 1.3 or -1.3, 0.2)
  while ladder_taken(e, x, from - HEADWAY, from + HEADWAY) do
    e.anim = "idle"
    task.wait()
  end
  e.state.ladder = x
  miner.walk(e, x, LADDER_FOOT)
  miner.face(e, 180)
  e.anim, e.grounded = "climb", false
  while e.y ~= y do
    local step = ladder_taken(e, x, e.y, e.y + way * HEADWAY) and 0 or CLIMB_SHARE * miner.speed(e) * engine.dt
    e.y = math.abs(y - e.y) <= step and y or e.y + way * step
    local mounted = math.min(1, math.abs(e.y - from) / 0.3, math.abs(e.y - y) / 0.3)
    e.z = LADDER_FOOT + (LADDER_Z - LADDER_FOOT) * mounted
    task.wait()
  end
  e.anim, e.grounded, e.state.ladder = "idle", true, nil
  trace(way > 0 and "climbed_up" or "climbed_down")
end

---@param e Entity
---@param place number[]
function miner.go(e, place)
  if e.y ~= place[2] then climb(e, place[2]) end
  cross(e, place[1], place[3])
end

---Stands and breathes, while a layer looks round or reads the display on the forearm.
---@param e Entity
---@param fidget string
function miner.idle(e, fidget)
  miner.face(e, e.x > 0 and -30 or 30)
  task.wait(0.5)
  local layer = e:add_layer("fidget", { anim = fidget, fade = 0.2 })
  trace(fidget)
  task.wait_until(function() return layer.anim_done end)
  e:remove_layer("fidget", 0.4)
  task.wait(0.6)
end

return miner
