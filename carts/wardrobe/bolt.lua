-- The staff's shot: it leaves the tip along the shaft, and ends as a firework.
local SPEED = 3.5
local SECONDS = 0.3
local TRAIL = { color = { "#fff", "#50e0e8", "#b080ff" }, width = 0.16, life = 0.3, additive = true }

local bolt = {}

---@param actor Entity One who holds the staff, whose skin brings the bone `staff_tip`.
function bolt.fire(actor)
  local x, y, z = actor:bone_position("staff_tip")
  local ax, ay, az = actor:bone_position("staff_tip", 0, 0, SPEED)
  scene.spawn {
    name = "bolt", kind = "bolt", position = { x, y, z }, particles = "sparkle", particle_rate = 5, trail = TRAIL,
    light = { color = "#50e0e8", radius = 2, intensity = 0.6 },
    state = { velocity = { ax - x, ay - y, az - z }, left = SECONDS },
  }
  sound.play("zap")
end

kinds.bolt = {}

---@param shot Entity
function kinds.bolt.update(shot)
  local velocity = shot.state.velocity
  shot:move(velocity[1] * engine.dt, velocity[2] * engine.dt, velocity[3] * engine.dt)
  shot.state.left = shot.state.left - engine.dt
  if shot.state.left > 0 then return end
  particles.burst("firework", shot:position())
  sound.play("thud", { pitch = 2 })
  trace("firework")
  shot:despawn()
end

return bolt
