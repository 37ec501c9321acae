-- The player: buttons choose a clip, and the clip's events time the sounds and the sword.
local quat = require("quat")
local vec3 = require("vec3")

local SPEED = 1.8
local YARD_RADIUS = 2.7
local BLADE = 0.74
local TRAIL = { color = { "#fff", "#8fe0e0" }, offset = { 0, 0.45, 0 }, axis = { 0, 1, 0 }, width = 0.55, life = 0.2 }

local sword = assert(scene.find("sword"))

---Where the player wants to go in the world, no longer than 1.
---@return vec3
local function steering()
  local x, y = input.stick("left")
  if x == 0 and y == 0 then x, y = input.dpad() end
  return vec3(x, 0, -y):limited(1)
end

---@param hero Entity
---@param way vec3
local function walk(hero, way)
  hero:set_rotation(quat.euler(hero:rotation()):slerp(quat.facing(way), 0.25))
  hero:slide(way * SPEED * engine.dt, { tag = "solid" })
  hero:set_position(vec3(hero:position()):flat():limited(YARD_RADIUS))
  -- The clip has a `stride`, so the feet keep up with any speed.
  hero.anim = "walk"
end

---The blade hurts during the clip's `cut` window, once for each swing.
---@param hero Entity
local function cut(hero)
  if hero.state.has_hit then return end
  local hilt, tip = vec3(hero:bone_position("hand_r")), vec3(hero:bone_position("hand_r", 0, 0, BLADE))
  for _, target in ipairs(scene.overlap_capsule(hilt, tip, 0.1, { tag = "target" })) do
    hero.state.has_hit = true
    target:play("wobble", 0.05)
    particles.burst("straw", target.x, tip.y, target.z)
    sound.play("thud")
    trace("hit")
  end
end

kinds.hero = {}

---@param hero Entity
function kinds.hero.update(hero)
  for _, event in ipairs(hero:anim_events()) do
    if event == "step" then
      sound.play("step", { pitch = 0.9 + 0.2 * math.random() })
      particles.burst("dust", hero:position())
    elseif event == "cut" then
      hero.state.has_hit = false
      sword.trail = TRAIL
      sound.play("swish")
    end
  end
  if hero:in_event("cut") then cut(hero) else sword.trail = nil end
  if hero.anim == "slash" then return end

  -- `wave` and `slash` go back to `idle` by themselves, through their `next`.
  local way = steering()
  if input.pressed("a") then
    hero:play("wave", 0.1)
    sound.play("hello")
  elseif input.pressed("b") then
    hero:play("slash", 0.06)
  elseif way:length() > 0 then
    walk(hero, way)
  elseif hero.anim == "walk" then
    hero.anim = "idle"
  end
end
