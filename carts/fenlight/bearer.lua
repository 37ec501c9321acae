-- Wren, the player. Oil is both her time and her health. Her clips' windows say when she hits, chains and is safe.
local journey = require("journey")
local land = require("land")
local story = require("story")
local vec3 = require("vec3")
local view = require("view")
local walker = require("walker")

local SPEED, TURN_RATE = 4.2, 900
local BURN, BURN_UNDER_HAT, LOW_OIL = 1, 0.75, 25
local AIM_RANGE, GRACE, PRESS_MEMORY = 3.5, 1.1, 0.3
local BLOWS = {
  sweep = { damage = 1, girth = 0.35, next = "backhand" },
  backhand = { damage = 1, girth = 0.35, next = "slam" },
  slam = { damage = 2, girth = 0.9, heavy = true },
}
local TRAIL = { color = { "#fff4d0", "#ff9840" }, offset = { 0, 0, 0.7 }, axis = { 0, 0, 1 }, width = 0.9, life = 0.2,
  additive = true }

---`in_control` is false behind a menu.
local bearer = { in_control = false, LOW_OIL = LOW_OIL }

local staff, glow ---@type Entity, Entity

---@param x number
---@param z number
function bearer.spawn(x, z)
  local e = scene.spawn { name = "wren", kind = "bearer", model = "wren", skins = journey.gear(), anim = "idle",
    anim_fade = 0.12, position = land.spot(x, z), rotation = { 0, 180, 0 }, hitbox = walker.post(0.3), shadow = 0.4,
    grounded = true, ground = "ground", tags = { "walker" },
    state = { oil = journey.capacity(), grace = 0, wish_left = 0, struck = {} } }
  staff = scene.spawn { parent = e, bone = "hand_r" }
  glow = scene.spawn { light = { color = "#ff9c48" }, particles = "fireflies" }
  bearer.entity = e
end

---@param amount number below 0 to drain it
function bearer.add_oil(amount)
  local state = bearer.entity.state
  state.oil = math.max(0, math.min(journey.capacity(), state.oil + amount))
end

---Whether she is free to run, or to start something.
---@return boolean
function bearer.is_free()
  local anim = bearer.entity.anim
  return bearer.in_control and (anim == "idle" or anim == "run")
end

---Spills oil, unless she is rolling, tending a beacon or has just been hit.
---@param oil number
---@param from Entity
---@return boolean landed
function bearer.hurt(oil, from)
  local e = bearer.entity
  if not bearer.in_control or e.state.grace > 0 or e:in_event("safe") or e.anim == "raise" then return false end
  bearer.add_oil(-oil * (journey.has("heron_cloak") and 0.6 or 1))
  e.state.grace = GRACE
  e:set_rotation(0, select(2, walker.bearing(e, from)), 0)
  e:play("flinch", 0.03)
  particles.burst("spill", e:bone_position("lantern"))
  sound.play("hurt")
  view.jolt(0.3, 6)
  story.tell("hurt")
  trace("hurt")
  return true
end

---The yaw that the player asks for, relative to the camera, and how hard, up to 1.
---@return number?, number
local function steering()
  local x, y = input.stick("left")
  if x == 0 and y == 0 then x, y = input.dpad() end
  if x == 0 and y == 0 then return nil, 0 end
  return view.yaw + math.deg(math.atan(x, -y)), math.min(1, math.sqrt(x * x + y * y))
end

---Starts a blow at the nearest creature, so that eight directions are enough to aim with.
---@param e Entity
---@param blow string
local function swing(e, blow)
  local nearest, aim = AIM_RANGE, steering() or walker.yaw(e)
  for _, foe in ipairs(scene.tagged("foe")) do
    local distance, yaw = walker.bearing(e, foe)
    if distance - foe.state.breed.radius < nearest then nearest, aim = distance - foe.state.breed.radius, yaw end
  end
  e:set_rotation(0, aim, 0)
  e:play(blow, 0.05)
  e.state.struck = {}
end

---A press is remembered for a moment, so that one made early in a blow still chains.
---@param e Entity
local function obey_buttons(e)
  local state, blow = e.state, BLOWS[e.anim]
  state.wish_left = state.wish_left - engine.dt
  for _, button in ipairs { "a", "b" } do
    if input.pressed(button) then state.wish, state.wish_left = button, PRESS_MEMORY end
  end
  if state.wish_left <= 0 then return end
  if state.wish == "b" and (bearer.is_free() or blow and not e:in_event("hit")) then
    e:set_rotation(0, steering() or walker.yaw(e), 0)
    e:play("roll", 0.04)
    sound.play("swish", { pitch = 0.5 })
  elseif state.wish == "a" and (bearer.is_free() or e:in_event("chain")) then
    swing(e, blow and blow.next or "sweep")
  else
    return
  end
  state.wish_left = 0
end

---Hurts all that the staff touches, once for each blow.
---@param e Entity
---@param blow table
local function strike(e, blow)
  local chest, tip = vec3(e:bone_position("chest")), vec3(e:bone_position("hand_r", 0, 0, 1.1))
  local damage = blow.damage * (journey.has("ember_crook") and 1.5 or 1)
  for _, target in ipairs(scene.overlap_capsule(chest, tip, blow.girth, { tag = "target" })) do
    if not e.state.struck[target.id] then
      e.state.struck[target.id] = true
      kinds[target.kind].struck(target, damage, blow.heavy)
    end
  end
end

---@param e Entity
local function follow_events(e)
  for _, event in ipairs(e:anim_events()) do
    if event == "step" then
      sound.play("step", { pitch = 0.85 + 0.3 * math.random() })
      particles.burst("dust", e:position())
    elseif event == "hit" then
      sound.play("swish", { pitch = e.anim == "backhand" and 1.2 or 1 })
      staff.trail = TRAIL
      if e.anim == "slam" then
        local x, z = walker.ahead(e, walker.yaw(e), 1.4)
        particles.burst("shock", x, land.height(x, z), z)
        sound.play("thump", { volume = 0.6, delay = 0.05 })
      end
    end
  end
  if e:in_event("hit") then strike(e, BLOWS[e.anim]) else staff.trail = nil end
end

---@param e Entity
local function move(e)
  local yaw, tilt = steering()
  if not bearer.is_free() then
    local push = e:curve("push")
    if push ~= 0 then walker.walk(e, walker.yaw(e), push, e.anim == "roll" and "wall" or "solid") end
    if e.anim == "run" then e.anim = "idle" end
  elseif yaw then
    walker.turn(e, yaw, TURN_RATE)
    walker.walk(e, yaw, SPEED * tilt, "solid")
    e.anim = "run"
  else
    e.anim = "idle"
  end
  e.grounded = e.anim ~= "roll"
end

---@param e Entity
local function burn(e)
  bearer.add_oil(-(journey.has("reed_hat") and BURN_UNDER_HAT or BURN) * engine.dt)
  if e.state.oil > LOW_OIL then return end
  story.tell("low_oil")
  if engine.tick % 75 == 0 then sound.play("gutter") end
end

---The pool of light shrinks with the oil. It hangs on the camera's side of her, so that she is never a silhouette.
---@param e Entity
local function shine(e)
  local flame = math.min(1, e.state.oil / 60) ^ 0.5
  local portrait = view.shot == "vista"
  local x, z = walker.ahead(e, view.yaw, portrait and 1.4 or 0.7)
  glow:set_position(x, e.y + (portrait and 1.4 or 2.2), z)
  glow.light.radius = 3 + 4.5 * flame
  glow.light.intensity = flame * (1.05 + 0.04 * math.sin(engine.time * 17) + 0.04 * math.sin(engine.time * 6.3))
  e.glow = flame
  e.color = e.state.grace * 10 % 2 > 1 and "#ff7070" or nil
end

kinds.bearer = {}

---@param e Entity
function kinds.bearer.update(e)
  e.state.grace = math.max(0, e.state.grace - engine.dt)
  follow_events(e)
  if bearer.in_control then
    obey_buttons(e)
    burn(e)
  end
  move(e)
  shine(e)
end

return bearer
