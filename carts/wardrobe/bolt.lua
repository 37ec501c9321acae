-- The staff's shot: it leaves the tip along the shaft, and ends as a firework.
local task = require("task")
local tween = require("tween")

local SPEED = 3.5
local SECONDS = 0.3
local TRAIL = { color = { "#fff", "#50e0e8", "#b080ff" }, width = 0.16, life = 0.3, additive = true }

local bolt = {}

---@param actor Entity One who holds the staff, whose skin brings the bone `staff_tip`.
function bolt.fire(actor)
  local shot = scene.spawn {
    name = "bolt", position = { actor:bone_position("staff_tip") }, particles = "sparkle", particle_rate = 5,
    trail = TRAIL, light = { color = "#50e0e8", radius = 2, intensity = 0.6 },
  }
  sound.play("zap")
  task.run(function()
    tween.to(shot, { position = { actor:bone_position("staff_tip", 0, 0, SPEED * SECONDS) } }, SECONDS):wait()
    particles.burst("firework", shot:position())
    sound.play("thud", { pitch = 2 })
    trace("firework")
    shot:despawn()
  end)
end

return bolt
