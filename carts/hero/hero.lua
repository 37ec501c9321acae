-- The player: buttons choose a clip, and the clip's events time the sounds and the sword.
local SPEED = 1.8
local YARD_RADIUS = 2.7
local BLADE = 0.74
local TRAIL = { color = { "#fff", "#8fe0e0" }, offset = { 0, 0.45, 0 }, axis = { 0, 1, 0 }, width = 0.55, life = 0.2 }

local sword = assert(scene.find("sword"))

---Where the player wants to go, along the world's x and z, no longer than 1.
---@return number, number
local function steering()
  local x, y = input.stick("left")
  if x == 0 and y == 0 then x, y = input.dpad() end
  local length = math.max(1, math.sqrt(x * x + y * y))
  return x / length, -y / length
end

---@param hero Entity
---@param x number
---@param z number
local function walk(hero, x, z)
  local _, yaw = hero:rotation()
  local turn = (math.deg(math.atan(x, z)) - yaw + 180) % 360 - 180
  hero:set_rotation(0, yaw + turn * 0.25, 0)
  hero:slide(x * SPEED * engine.dt, 0, z * SPEED * engine.dt, "solid")
  local inward = math.min(1, YARD_RADIUS / math.sqrt(hero.x ^ 2 + hero.z ^ 2))
  hero:set_position(hero.x * inward, 0, hero.z * inward)
  -- The clip has a `stride`, so the feet keep up with any speed.
  hero.anim = "walk"
end

---The blade hurts during the clip's `cut` window, once for each swing.
---@param hero Entity
local function cut(hero)
  if hero.state.has_hit then return end
  local ax, ay, az = hero:bone_position("hand_r")
  local bx, by, bz = hero:bone_position("hand_r", 0, 0, BLADE)
  for _, target in ipairs(scene.overlap_capsule(ax, ay, az, bx, by, bz, 0.1, "target")) do
    hero.state.has_hit = true
    target:play("wobble", 0.05)
    particles.burst("straw", target.x, by, target.z)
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
  local x, z = steering()
  if input.pressed("a") then
    hero:play("wave", 0.1)
    sound.play("hello")
  elseif input.pressed("b") then
    hero:play("slash", 0.06)
  elseif x ~= 0 or z ~= 0 then
    walk(hero, x, z)
  elseif hero.anim == "walk" then
    hero.anim = "idle"
  end
end
