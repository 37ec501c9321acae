-- Beetles amble, rest, keep out of each other's way, and chase the berry while it rolls.
local GLADE_X, GLADE_Z = 3.6, 2.4
local ELBOW_ROOM = 1.6
local TURN_RATE = 150 -- degrees a second

local berry = assert(scene.find("berry"))

kinds.berry = {}

---@param e Entity
function kinds.berry.update(e)
  local x, y = input.dpad()
  e.state.tempts = x ~= 0 or y ~= 0
  e.visible = e.visible or e.state.tempts
  e.x = math.max(-GLADE_X, math.min(GLADE_X, e.x + x * 2 * engine.dt))
  e.z = math.max(-GLADE_Z, math.min(GLADE_Z, e.z - y * 2 * engine.dt))
end

---The way that a beetle would like to go, along x and z.
---@param e Entity
---@return number, number
local function wish(e)
  local goal = berry.state.tempts and berry or e.state.goal
  local x, z = goal.x - e.x, goal.z - e.z
  local length = math.max(0.01, math.sqrt(x * x + z * z))
  x, z = x / length, z / length
  for _, other in ipairs(scene.tagged("beetle")) do
    local away_x, away_z = e.x - other.x, e.z - other.z
    local gap = math.sqrt(away_x * away_x + away_z * away_z)
    if gap > 0 and gap < ELBOW_ROOM then
      local push = 3 * (ELBOW_ROOM - gap) / gap
      x, z = x + away_x * push, z + away_z * push
    end
  end
  return x, z
end

---@param e Entity
local function make_plan(e)
  local state = e.state
  state.goal = { x = GLADE_X * (2 * math.random() - 1), z = GLADE_Z * (2 * math.random() - 1) }
  state.walk_until = engine.time + 2 + 4 * math.random()
  state.rest_until = state.walk_until + 1.5 * math.random()
  state.speed = 0.4 + 0.5 * math.random()
end

kinds.beetle = { init = make_plan }

---@param e Entity
function kinds.beetle.update(e)
  if e.anim == "flutter" then return end
  if engine.time > e.state.rest_until then make_plan(e) end
  if engine.time > e.state.walk_until and not berry.state.tempts then
    e.anim = "rest"
    return
  end
  local _, yaw = e:rotation()
  local turn, most = (math.deg(math.atan(wish(e))) - yaw + 180) % 360 - 180, TURN_RATE * engine.dt
  yaw = yaw + math.max(-most, math.min(most, turn))
  local step = e.state.speed * engine.dt * (math.abs(turn) > 60 and 0.3 or 1)
  e:set_rotation(0, yaw, 0)
  e:move(step * math.sin(math.rad(yaw)), 0, step * math.cos(math.rad(yaw)))
  e.anim = "walk"
end
