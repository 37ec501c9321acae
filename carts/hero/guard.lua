-- The guard is the hero's model in a skin. His head follows the hero, and he returns a wave.
local vec3 = require("vec3")

local hero = assert(scene.find("hero"))

kinds.guard = {}

---@param guard Entity
function kinds.guard.update(guard)
  guard:look_at("head", vec3(hero:bone_position("head")), { max_deg = 80 })

  if hero.anim == "wave" and hero.anim_time > 0.5 and not guard.state.wave then
    -- A layer moves just this arm, so the other keeps hold of the pike.
    guard.state.wave = guard:add_layer("greeting", { anim = "wave", mask = "arm_l", fade = 0.15 })
    trace("greeting")
  elseif guard.state.wave and guard.state.wave.anim_done then
    guard:remove_layer("greeting", 0.3)
    guard.state.wave = nil
  end
end
