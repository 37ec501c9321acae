-- A knife from the audience. In the air it is an entity; in the leg it is a skin, which follows every clip.
local outfit = require("outfit")
local vec3 = require("vec3")

local FROM = { 2.6, 0.9, 3.6 }
local SPEED = 9
local SPIN = 1500

local knife = {}

---Throws a knife at a player's leg, or pulls out the one that is there.
---@param actor Entity
function knife.throw_or_pull(actor)
  if outfit.wears(actor, "knife") then
    actor:remove_skin("knife")
    sound.play("pop")
  else
    scene.spawn { name = "knife", kind = "knife", model = "thrown_knife", position = FROM, state = { target = actor } }
    sound.play("swish", { pitch = 1.5 })
  end
end

kinds.knife = {}

---@param thrown Entity
function kinds.knife.update(thrown)
  local actor = thrown.state.target ---@type Entity
  local leg = vec3(actor:bone_position("thigh_l", 0, -0.14, 0))
  local at = vec3(thrown:position()):move_toward(leg, SPEED * engine.dt)
  thrown:set_position(at)
  thrown:set_rotation(0, 0, engine.time * SPIN % 360)
  if at ~= leg then return end
  thrown:despawn()
  actor:add_skin("knife")
  actor:play("ouch", 0.05)
  sound.play("thud")
  sound.play("shout", { pitch = 1.5 * actor.state.voice, delay = 0.1 })
end

return knife
