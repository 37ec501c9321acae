-- Crates, melons and bombs. Each is a rigid body, except while it is held.
local vec3 = require("vec3")
local arena, blows, effects = require("arena"), require("blows"), require("effects")

local props = {}
local PROPS = cart.data("props")

function props.drop_in(model, at)
  local prop = PROPS[model]
  return scene.spawn{name = model, kind = "prop", model = model, position = at, tags = {"prop"}, outline = effects.INK,
    collider = prop.collider, body = prop.body, rotation = {0, math.random(90), 0}}
end

-- A bomb's fuse is lit by the first fighter to touch it.
local function touch(e, fighter)
  local fuse = PROPS[e.model].fuse
  e.state.owner = fighter
  if not fuse or e.state.bursts_at then return end
  e.state.bursts_at = engine.time + fuse
  scene.spawn{parent = e, position = {0, 0.35, 0}, particles = "fuse"}
end

--- The nearest prop that nobody holds, within `reach` of a point.
function props.nearest(at, reach)
  local nearest
  for _, e in ipairs(scene.tagged("prop")) do
    local distance = at:distance(vec3(e:position()))
    if distance < reach and not e.state.is_held then nearest, reach = e, distance end
  end
  return nearest
end

function props.grab(e, fighter)
  touch(e, fighter)
  e.body, e.state.is_held, e.state.is_thrown, fighter.state.held = nil, true, false, e
  effects.sound("grab", e)
end

function props.throw(e, fighter, direction)
  local prop = PROPS[e.model]
  touch(e, fighter)
  e.body, e.state.is_held, e.state.is_thrown = prop.body, false, true
  e:set_velocity(direction * prop.speed + vec3(0, e.y > fighter.y + 1 and 0.5 or 4, 0))
  e:set_spin(vec3(0, 1, 0):cross(direction) * 500)
  trace("throw")
end

local function burst(e, at)
  particles.burst("bits", at, {color = PROPS[e.model].color})
  if e.state.bursts_at then
    blows.strike(blows.data.bomb, at, e.state.owner, {})
    particles.burst("blast", at)
    effects.star(at, 2)
    effects.sound("boom", at)
    effects.jolt(0.3, 0.1)
  end
  e:despawn()
end

local function carry(e, at, fighter)
  if fighter.state.held == e then
    e:set_position(at:lerp(vec3(fighter:bone_position("head", 0, 0.8, 0.1)), 0.55))
  else
    e.body, e.state.is_held = PROPS[e.model].body, false
  end
end

-- Says whether it has hit hard enough to burst.
local function fly(e, at, thrower)
  local velocity = vec3(e:velocity())
  if e.state.bursts_at then
    local contact = e:contacts()[1]
    return contact and contact.entity ~= thrower
  end
  e.state.is_thrown = velocity:length() > 4
  return blows.strike(blows.data[e.model], at, thrower, {[thrower] = true}, at - velocity)
end

kinds.prop = {
  update = function(e)
    local it, at = e.state, vec3(e:position())
    if at.y < arena.ABYSS then return e:despawn() end
    if it.bursts_at then
      local left = it.bursts_at - engine.time
      e.flash = left % math.max(0.12, left / 5) < 0.06 and "#ff5a3cc0" or nil
      if left <= 0 then return burst(e, at) end
    end
    if it.is_held then
      carry(e, at, it.owner)
    elseif it.is_thrown and fly(e, at, it.owner) then
      burst(e, at)
    end
  end,
}

return props
