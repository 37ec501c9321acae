-- Who a blow hits, and what it does to them: a stagger, or a fall as a ragdoll and getting up again.
local task, vec3 = require("task"), require("vec3")
local effects = require("effects")

local blows = {data = cart.data("blows")}

local function is_safe(e) return e.ragdolled or e:in_event("safe") or engine.time < e.state.safe_until end

local function lies_still(e)
  local ground = scene.raycast(vec3(e:bone_position("hips")), vec3(0, -1, 0), {tag = "solid", max = 1})
  return ground and vec3(e:velocity()):length() < 1.8
end

local function fall_and_rise(e, attacker)
  local bowled, since = {[e] = true, [attacker] = true}, engine.time
  repeat
    task.wait()
    local is_flying = vec3(e:velocity()):length() > 5
    e.trail = is_flying and {color = {"#ffffffc0", e.state.corner.color}, width = 0.3, offset = {0, 0.6, 0}} or nil
    if is_flying then blows.strike(blows.data.fighter, vec3(e:bone_position("chest")), attacker, bowled) end
  until engine.time > since + 0.9 and lies_still(e) or engine.time > since + 4
  task.wait(0.25)

  -- The ragdoll says which side it lay on, and blends into the clip that gets up from there.
  e.anim_state = e:ragdoll(false, 0.25) == "front" and "rise_front" or "rise_back"
  e.trail = nil
  trace("got_up")
end

local function knock_down(e, blow, away, attacker)
  local me = e.state
  local force = (0.5 + me.damage / 50) / me.animal.weight
  e.anim_state, me.aim = "sprawl", vec3()
  e:ragdoll{strength = 0.3, mass = 40} -- a little muscle spreads the limbs as the clip has them
  e:impulse(away * 8 * blow.lift, e:bone_position("head", 0, 0.25, 0)) -- head over heels
  e:impulse(away * -8 * blow.lift, e:bone_position("hips"))
  e:set_velocity(away * blow.push * force + vec3(0, blow.lift, 0))
  me.falling = task.run(e, fall_and_rise, e, attacker)
  trace("knock_down")
end

local function hit(e, blow, at, from, attacker)
  local me, chest = e.state, vec3(e:bone_position("chest"))
  local away = (chest - from):flat():normalized()
  me.damage = math.min(999, me.damage + blow.damage * attacker.state.animal.power)
  me.combo = engine.time < me.hit_time + 0.7 and me.combo + 1 or 1
  me.hit_time, me.held = engine.time, nil
  if attacker ~= e then me.attacker = attacker end
  if not blow.lift and (e:in_event("exposed") or not me.hero.grounded) then blow = blows.data.counter end
  effects.hit(e, chest:move_toward(at, 0.45) + vec3(0, 0.2, 0.3), blow.lift ~= nil)
  if blow.lift then return knock_down(e, blow, away, attacker) end
  me.aim = -away
  me.hero:knock(away * blow.push)
  e:trigger("struck")
end

--- Hits each fighter within the blow's reach of `at`, and notes it in `spared`, so that one swing hits it once.
--- They are thrown away from `from`, or else from `at`. Says whether there was any.
function blows.strike(blow, at, attacker, spared, from)
  local has_hit = false
  for _, e in ipairs(scene.overlap_capsule(at, at, blow.reach, {tag = "fighter"})) do
    if not spared[e] and not is_safe(e) then
      spared[e], has_hit = true, true
      hit(e, blow, at, from or at, attacker)
    end
  end
  return has_hit
end

return blows
