
-- Follows a cart's own main.lua, and prints a digest of every bit of each entity's and joint's position.
local bones_of = {}
hud.overlay(function()
  if engine.tick % 20 ~= 0 then return end
  local sum = 0
  local function add(x, y, z)
    local a, b, c = string.unpack("jjj", string.pack("ddd", x, y, z))
    sum = ((sum * 31 + a) * 31 + b) * 31 + c
  end
  for _, entity in ipairs(scene.entities()) do
    add(entity:position())
    local model = entity.model
    if model then
      bones_of[model] = bones_of[model] or mesh.info(model).bones
      for _, bone in ipairs(bones_of[model]) do
        -- A generated model may since have been made again with other bones.
        local has_bone, x, y, z = pcall(entity.bone_position, entity, bone.name, 1, 2, 3)
        if has_bone then add(x, y, z) end
      end
    end
  end
  print(engine.tick, ("0x%016x"):format(sum))
end)
