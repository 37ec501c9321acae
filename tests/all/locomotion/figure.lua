-- Makes a box biped whose hips are `height` above the floor. `without` is a set of "arms", "head" and "hips",
-- and of "ankles", without which its feet hang on nothing.
return function(name, height, without, animations)
  without = without or {}
  local k, bones, parts, feet = height / 0.9, {}, {}, {}
  local function bone(id, parent, x, y, size, centre)
    if parent == "hips" and without.hips then parent = nil end
    bones[#bones + 1] = {name = id, parent = parent, position = {x * k, y * k, 0}}
    parts[#parts + 1] = {shape = "box", bone = id, size = {size[1] * k, size[2] * k, size[3] * k},
      position = {x * k, (y + centre[1]) * k, centre[2] * k}}
  end
  if not without.hips then bone("hips", nil, 0, 0.9, {0.34, 0.16, 0.2}, {0.04, 0}) end
  if not without.head then
    bone("chest", "hips", 0, 1.05, {0.38, 0.42, 0.22}, {0.2, 0})
    bone("head", "chest", 0, 1.5, {0.2, 0.24, 0.22}, {0.12, 0.02})
  end
  for _, side in ipairs({"l", "r"}) do
    local sign = side == "l" and 1 or -1
    bone("thigh_" .. side, "hips", 0.11 * sign, 0.9, {0.13, 0.42, 0.14}, {-0.21, 0})
    bone("shin_" .. side, "thigh_" .. side, 0.11 * sign, 0.48, {0.1, 0.4, 0.11}, {-0.2, 0})
    local above = not without.ankles and "shin_" .. side or nil
    bone("foot_" .. side, above, 0.11 * sign, 0.08, {0.1, 0.08, 0.24}, {-0.04, 0.05})
    feet[#feet + 1] = {bone = "foot_" .. side, sole = {0, -0.08 * k, 0}, curve = "plant_" .. side}
    if not (without.arms or without.head) then
      bone("arm_" .. side, "chest", 0.24 * sign, 1.42, {0.08, 0.3, 0.09}, {-0.14, 0})
      bone("forearm_" .. side, "arm_" .. side, 0.24 * sign, 1.13, {0.07, 0.32, 0.08}, {-0.16, 0})
    end
  end
  mesh.model(name, {bones = bones, parts = parts, feet = feet, animations = animations})
end
