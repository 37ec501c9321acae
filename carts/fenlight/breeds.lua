-- How each breed attacks. All follow one rule: first it marks the ground that it will hurt, and then it commits.
local bearer = require("bearer")
local land = require("land")
local view = require("view")
local walker = require("walker")

---@class Breed
---@field plan string its outline, in anatomy.lua
---@field title? string shown over its health
---@field size number
---@field radius number
---@field health number
---@field speed number
---@field range number the distance from which it attacks
---@field warning number seconds of marking, of attacking, and of lying open afterwards
---@field attack_time number
---@field rest number
---@field spill? number the oil that its lunge or its leap costs
---@field splash? number the radius that its leap hurts
---@field poise 0|1|2 at 0 any blow interrupts it, at 1 only the slam, at 2 none
---@field moves Move[] taken in turn

---@alias Move {mark: fun(e: Entity), act: fun(e: Entity, progress: number)}

local LUNGE, SPIT_SPEED, SPIT_LIFE, SPIT_SPILL = 4.4, 5.5, 2, 8

---@param e Entity
local function mark(e, x, z)
  table.insert(e.state.marks, scene.spawn { model = "mark", position = land.spot(x, z) })
end

---@param e Entity
local function mark_line(e, yaw, length)
  for distance = e.state.breed.radius + 0.4, length, 0.5 do mark(e, walker.ahead(e, yaw, distance)) end
end

---@type Move
local lunge = {
  mark = function(e) mark_line(e, walker.yaw(e), LUNGE + 0.5) end,
  act = function(e)
    local breed = e.state.breed
    walker.walk(e, walker.yaw(e), LUNGE / breed.attack_time, "wall")
    if walker.bearing(e, bearer.entity) < breed.radius + 0.35 then bearer.hurt(breed.spill, e) end
  end,
}

---@type Move
local leap = {
  mark = function(e)
    local state, splash = e.state, e.state.breed.splash
    state.from, state.to = { x = e.x, z = e.z }, { x = bearer.entity.x, z = bearer.entity.z }
    local count = math.floor(splash * 12)
    for i = 1, count do mark(e, walker.ahead(state.to, 360 * i / count, splash)) end
  end,
  act = function(e, progress)
    local breed, from, to = e.state.breed, e.state.from, e.state.to
    local x, z = land.confine(from.x + (to.x - from.x) * progress, from.z + (to.z - from.z) * progress)
    e:set_position(x, land.height(x, z) + 9 * progress * (1 - progress), z)
    if progress < 1 then return end
    particles.burst("shock", e:position())
    sound.play("thump", { at = e, volume = 1.6 })
    view.jolt(0.1 * breed.size, 0)
    if walker.bearing(e, bearer.entity) < breed.splash then bearer.hurt(breed.spill, e) end
  end,
}

---@param fan number[] the angles at which it spits
---@return Move
local function spit(fan)
  return {
    mark = function(e)
      for _, angle in ipairs(fan) do mark_line(e, walker.yaw(e) + angle, 4.5) end
    end,
    act = function(e, progress)
      if progress < 1 then return end
      sound.play("pop", { at = e, volume = 1.6, pitch = 0.6 })
      for _, angle in ipairs(fan) do
        local yaw = walker.yaw(e) + angle
        scene.spawn { kind = "spit", model = "spit", position = { e.x, e.y + 0.9, e.z }, tags = { "target" },
          hitbox = walker.post(0.4), trail = { color = { "#ff7cb0", "#6a3c98" }, width = 0.35, additive = true },
          light = { color = "#ff5c9a", radius = 2.2 }, state = { yaw = yaw, life = SPIT_LIFE, spitter = e } }
      end
    end,
  }
end

kinds.spit = {}

---@param e Entity
function kinds.spit.update(e)
  local state, spitter = e.state, e.state.spitter
  state.life = state.life - engine.dt
  if state.returned and spitter.alive then
    local distance, yaw = walker.bearing(e, spitter)
    state.yaw = yaw
    if distance < 0.8 then
      kinds.foe.struck(spitter, 4, true)
      state.life = 0
    end
  elseif not state.returned and walker.bearing(e, bearer.entity) < 0.5 and bearer.hurt(SPIT_SPILL, e) then
    state.life = 0
  end
  local x, z = walker.ahead(e, state.yaw, SPIT_SPEED * (state.returned and 2.5 or 1) * engine.dt)
  e:set_position(x, land.height(x, z) + 0.9, z)
  if state.life <= 0 then
    particles.burst("sparks", e.x, e.y, e.z, { color = "#ff5c9a" })
    e:despawn()
  end
end

---The staff bats it back at whoever spat it.
---@param e Entity
function kinds.spit.struck(e)
  e.state.returned, e.state.life, e.model, e.light.color = true, SPIT_LIFE, "drop", "#ffab30"
  e.trail.color = { "#fff4d0", "#ff9840" }
  e:remove_tag("target")
  sound.play("blip", { pitch = 1.5, volume = 2 })
  view.jolt(0.08, 3)
end

---@type table<string, Breed>
return {
  skitter = { plan = "skitter", size = 1, radius = 0.5, health = 4, speed = 2.8, range = 3.2, poise = 0,
    warning = 0.75, attack_time = 0.4, rest = 1, spill = 10, moves = { lunge } },
  toad = { plan = "toad", size = 1.25, radius = 0.7, health = 8, speed = 1.6, range = 5, poise = 1,
    warning = 0.7, attack_time = 0.6, rest = 1.5, spill = 15, splash = 1.7, moves = { leap } },
  spitter = { plan = "spitter", size = 1.1, radius = 0.45, health = 4, speed = 1.4, range = 6.5, poise = 1,
    warning = 0.9, attack_time = 0.15, rest = 1.6, moves = { spit { 0 } } },
  mother = { plan = "toad", title = "The Mire Mother", size = 2.7, radius = 1.4, health = 88, speed = 1.8, range = 7,
    poise = 2, warning = 0.8, attack_time = 0.7, rest = 1.4, spill = 20, splash = 3,
    moves = { leap, spit { -44, -22, 0, 22, 44 }, leap, lunge } },
}
