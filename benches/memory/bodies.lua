-- Drops bodies, ropes them together and fells ragdolls without end, from a task that never returns.
local task = require("task")

local CUBE = { { -0.2, -0.2, -0.2 }, { 0.2, 0.2, 0.2 } }

mesh.model("doll", {
  bones = {
    { name = "hips", position = { 0, 0.5, 0 } },
    { name = "head", parent = "hips", position = { 0, 0.9, 0 } },
  },
  parts = {
    { shape = "box", size = { 0.3, 0.4, 0.2 }, position = { 0, 0.7, 0 }, bone = "hips" },
    { shape = "box", size = { 0.2, 0.3, 0.2 }, position = { 0, 1.05, 0 }, bone = "head" },
  },
})
scene.spawn { hitbox = { { -50, -1, -50 }, { 50, 0, 50 } }, tags = { "solid" } }

task.run(function()
  local living = {}
  for count = 1, math.maxinteger do
    local at = { math.random(), 2, math.random() }
    local e
    if count % 5 == 0 then
      e = scene.spawn { model = "doll", position = at }
      e:ragdoll {}
    else
      local collider = count % 2 == 0 and "sphere" or "box"
      e = scene.spawn { hitbox = CUBE, collider = collider, position = at, body = {} }
      if count % 5 == 3 then scene.join(e, living[(count - 1) % 4], { type = "rope" }) end
    end
    if living[count % 4] then living[count % 4]:despawn() end
    living[count % 4] = e
    task.wait(0.3)
  end
end)
