-- What the hero and the imps share: they shove, are knocked into ragdolls, get up, and come back from the water.
local character, vec3 = require("character"), require("vec3")
local toys = require("toys")

local people = {}

local MASS = 30
local HARD_HIT = 45 -- newton-seconds

---@param e Entity
---@param options character.Options
function people.init(e, options)
  e.state.legs, e.state.home, e.state.down = character.new(e, options), vec3(e:position()), 0
end

--- Physics takes over its skeleton, at the speed that it has.
---@param e Entity
function people.topple(e)
  if not e.ragdolled then trace("topple") end
  e:ragdoll { mass = MASS }
  e.state.down = 0
end

local function get_up(e)
  e.anim_state = "rise_" .. e:ragdoll(false, 0.3) -- "front" or "back"
  trace("rise")
end

--- Call this on every tick. It is false while the entity lies on the ground or is getting up.
---@param e Entity
function people.is_up(e)
  if toys.has_sunk(e) then
    e:ragdoll(false, 0)
    e:teleport(e.state.home + { 0, 4, 0 })
  end
  if e.ragdolled then
    e.state.down = e.state.down + engine.dt
    if e.state.down > 1.5 and vec3(e:velocity()):length() < 0.3 or e.state.down > 5 then get_up(e) end
    return false
  end
  for _, contact in ipairs(e:contacts()) do
    if contact.entity:has_tag("hazard") or contact.impulse > HARD_HIT and not contact.entity:has_tag("solid") then
      people.topple(e)
      e:impulse(vec3(contact.normal) * HARD_HIT, contact.point)
      return false
    end
  end
  if not e.anim_state:find("^rise") then return true end
  e.state.legs:update(0, 0)
  return false
end

--- At full strength a ragdoll stays on its feet, and only flinches.
local function stagger(e, way)
  if e.ragdolled then return end
  e:ragdoll { mass = MASS, strength = 1 }
  e.state.legs:knock(way * 4)
  trace("stagger")
end

--- As its clip passes the event "push", it strikes all that is in front of it. Says whether that was anything.
---@param e Entity
---@param is_hard boolean whether it knocks people down
function people.shove(e, is_hard)
  if e:anim_events()[1] ~= "push" then return false end
  local ahead = vec3.from_yaw((select(2, e:rotation())))
  local hands, way = ahead * 0.6 + { e.x, e.y + 0.75, e.z }, ahead + { 0, 0.4, 0 }
  local has_hit = false
  for _, other in ipairs(scene.overlap_capsule(hands, hands - { 0, 0.3, 0 }, 0.55)) do
    if other.body then
      other:impulse(way * 6 * math.min(other.body.mass, 10), hands)
      has_hit = true
    elseif other:has_tag("character") and other.kind ~= e.kind then
      if is_hard then people.topple(other) else stagger(other, ahead) end
      other:impulse(way * (is_hard and 130 or 25), hands)
      has_hit = true
    end
  end
  sound.play(has_hit and "thump" or "swish")
  if has_hit then particles.burst("puff", hands) end
  return has_hit
end

return people
