-- Added to a cart, this prints a digest of the bits of every entity's place and pose, twice a second.

local late_update, bones_of = game.late_update, {}

local function mixed(sum, ...)
  for _, number in ipairs { ... } do sum = sum * 1099511628211 ~ string.unpack("j", string.pack("d", number)) end
  return sum
end

function game.late_update()
  if late_update then late_update() end
  if engine.tick % 30 ~= 0 then return end
  local sum = 0
  for _, e in ipairs(scene.entities()) do
    sum = mixed(sum, e.id, e:world_position())
    if e.anim then
      bones_of[e.model] = bones_of[e.model] or mesh.info(e.model).bones
      for _, bone in ipairs(bones_of[e.model]) do sum = mixed(sum, e:bone_position(bone.name, 1, 2, 3)) end
    end
  end
  print(engine.tick, ("%016x"):format(sum))
end
