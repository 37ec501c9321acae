-- Beetles amble, rest, keep out of each other's way, and chase the berry while it rolls.
local vec3 = require("vec3")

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

---The way that a beetle would like to go.
---@param e Entity
---@return vec3
local function wish(e)
  local at = vec3(e:position())
  local way = ((berry.state.tempts and vec3(berry:position()) or e.state.goal) - at):flat():normalized()
  for _, other in ipairs(scene.tagged("beetle")) do
    local away = at - { other:position() }
    if away:length() < ELBOW_ROOM then way = way + away:normalized() * 3 * (ELBOW_ROOM - away:length()) end
  end
  return way
end

---@param e Entity
local function make_plan(e)
  local state = e.state
  state.goal = vec3(GLADE_X * (2 * math.random() - 1), 0, GLADE_Z * (2 * math.random() - 1))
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
  local turn, most = (wish(e):yaw() - yaw + 180) % 360 - 180, TURN_RATE * engine.dt
  yaw = yaw + math.max(-most, math.min(most, turn))
  local step = e.state.speed * engine.dt * (math.abs(turn) > 60 and 0.3 or 1)
  e:set_rotation(0, yaw, 0)
  e:move(vec3.from_yaw(yaw) * step)
  e.anim = "walk"
end
