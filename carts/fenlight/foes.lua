-- A creature's mind. Its clip is its state: idle and walk, then warn, attack and rest, or reel from a blow.
local anatomy = require("anatomy")
local bearer = require("bearer")
local breeds = require("breeds")
local land = require("land")
local story = require("story")
local view = require("view")
local walker = require("walker")

local NOTICE, LEASH, MOST_ATTACKERS, DROP_OIL = 2.5, 7, 2, 3

local foes = {}

---Puts creatures in a ring about the middle of a place.
---@param place Place
---@param names string[]
---@param hides string[]
---@return Entity[]
function foes.spawn(place, names, hides)
  local middle, pack = { x = place.at[1], z = place.at[2] }, {}
  for i, name in ipairs(names) do
    local breed, model = breeds[name], ("foe:%d,%d,%d"):format(middle.x, middle.z, i)
    anatomy.grow(model, breed, hides[math.random(#hides)])
    local x, z = walker.ahead(middle, 40 + 360 * i / #names, place.at[3] * 0.48)
    pack[i] = scene.spawn { name = name, kind = "foe", model = model, anim = "idle", anim_fade = 0.08,
      position = land.spot(x, z), scale = breed.size, hitbox = walker.post(breed.radius / breed.size),
      shadow = breed.radius, tags = { "foe", "target", "solid", "walker" },
      light = { color = "#ff5c9a", radius = 2.4 * breed.size, intensity = 0.35, offset = { 0, 1.2, 0.6 } },
      state = { breed = breed, health = breed.health, lair = middle, reach = place.at[3], home = { x = x, z = z },
        marks = {}, turn = 0, flash = 0 } }
    if breed.title then pack[i]:add_tag("tall") end
  end
  return pack
end

---@param e Entity
local function clear_marks(e)
  for _, mark in ipairs(e.state.marks) do mark:despawn() end
  e.state.marks = {}
end

---Only so many attack at once, so that there is always somewhere to stand.
---@return boolean
local function may_attack()
  local attackers = 0
  for _, foe in ipairs(scene.tagged("foe")) do
    if #foe.state.marks > 0 then attackers = attackers + 1 end
  end
  return attackers < MOST_ATTACKERS
end

---Whether the bearer is on its patch. One that is roused follows her a little farther.
---@param state table
---@return boolean
local function notices(state)
  local from_lair = walker.bearing(state.lair, bearer.entity) - state.reach
  return bearer.in_control and from_lair < (state.roused and LEASH or NOTICE)
end

---@param e Entity
local function prowl(e)
  local state, breed = e.state, e.state.breed
  state.roused = notices(state)
  local distance, yaw = walker.bearing(e, state.roused and bearer.entity or state.home)
  if state.roused then story.tell(assert(e.name)) end
  if distance > (state.roused and breed.range or 0.5) then
    walker.turn(e, yaw, 360)
    walker.walk(e, yaw, breed.speed, "solid")
    e.anim = "walk"
  elseif state.roused and may_attack() then
    state.turn = state.turn % #breed.moves + 1
    e:set_rotation(0, yaw, 0)
    e:play("warn")
    breed.moves[state.turn].mark(e)
    sound.play("croak", { at = e, volume = 1.6, pitch = 1.8 / breed.size })
  else
    e.anim = "idle"
  end
end

kinds.foe = {}

---@param e Entity
function kinds.foe.update(e)
  local state, breed, anim = e.state, e.state.breed, e.anim
  if anim == "idle" and not state.roused and not notices(state) then return end
  state.flash = math.max(0, state.flash - engine.dt)
  e.color = state.flash > 0 and "#ff9070" or nil
  e.light.intensity = state.flash > 0 and 4 or anim == "warn" and 0.5 + 1.5 * e.anim_time or 0.35
  if anim == "warn" then
    for _, mark in ipairs(state.marks) do mark:set_scale(0.5 + e.anim_time / breed.warning) end
    if e.anim_done then e:play("attack", 0) end
  elseif anim == "attack" then
    breed.moves[state.turn].act(e, e.anim_done and 1 or e.anim_time / breed.attack_time)
    if e.anim_done then
      clear_marks(e)
      e:play("rest")
    end
  elseif anim == "reel" and not e.anim_done then
    walker.walk(e, state.shoved, math.max(0, state.shove * (1 - e.anim_time / 0.25)), "solid")
  elseif anim ~= "rest" or e.anim_done then
    prowl(e)
  end
end

---@param e Entity
local function perish(e)
  local breed = e.state.breed
  clear_marks(e)
  for i = 1, breed.health // 4 do
    local x, z = land.confine(walker.ahead(e, i * 137, breed.radius))
    particles.burst("smoke", x, e.y + 0.3 * breed.size, z)
    scene.spawn { kind = "drop", model = "drop", position = land.spot(x, z), scale = 1.4, state = { age = 0 } }
  end
  sound.play("pop", { pitch = 1 / breed.size })
  view.jolt(0.12 * breed.size, math.floor(4 * breed.size))
  trace("felled")
  e:despawn()
end

---@param e Entity
---@param damage number
---@param heavy? boolean
function kinds.foe.struck(e, damage, heavy)
  local state, breed = e.state, e.state.breed
  state.health, state.flash = state.health - damage, 0.08
  particles.burst("sparks", e.x, e.y + 0.6 * breed.size, e.z)
  sound.play("hit", { pitch = heavy and 0.75 or 1 })
  view.jolt(heavy and 0.16 or 0.06, heavy and 5 or 3)
  trace("hit")
  if state.health <= 0 then
    perish(e)
  elseif breed.poise <= (heavy and 1 or 0) and e.anim ~= "attack" then
    clear_marks(e)
    state.shove, state.shoved = heavy and 9 or 3, select(2, walker.bearing(bearer.entity, e))
    e:play("reel", 0)
  end
end

kinds.drop = {}

---Stolen oil hops out of a creature, and then finds its own way to the lantern.
---@param e Entity
function kinds.drop.update(e)
  local age = e.state.age + engine.dt
  local distance, yaw = walker.bearing(e, bearer.entity)
  local x, z = walker.ahead(e, yaw, math.min(distance, math.max(0, age - 0.5) * 14 * engine.dt))
  e.state.age = age
  e:set_position(x, land.height(x, z) + 0.4 + math.abs(math.sin(age * 6)) * 0.7, z)
  if age > 0.5 and distance < 0.4 then
    if bearer.in_control then bearer.add_oil(DROP_OIL) end
    sound.play("blip")
    e:despawn()
  end
end

return foes
