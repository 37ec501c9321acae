-- A dark print where a foot lands, and red ones wherever it moves while it should be planted.
local footprints = {}

local MOST, SLIDE = 200, 0.01
---@type Entity[]
local prints = {}
--- The last print of each foot that is planted.
---@type table<string, Entity?>
local planted = {}

---@param e Entity
function footprints.follow(e)
  for _, side in ipairs({"l", "r"}) do
    local x, _, z = e:bone_position("foot_" .. side, 0, -0.08, 0)
    local last = planted[side]
    if e:curve("plant_" .. side) < 0.999 then
      planted[side] = nil
    elseif not (last and last.alive) or (last.x - x) ^ 2 + (last.z - z) ^ 2 > SLIDE ^ 2 then
      local _, yaw = e:bone_rotation("foot_" .. side)
      planted[side] = scene.spawn{model = "footprint", position = {x, last and 0.016 or 0.02, z},
        rotation = {0, yaw, 0}, color = last and "#ff2a3c" or "#3a2a36"}
      table.insert(prints, planted[side])
      if #prints > MOST then table.remove(prints, 1):despawn() end
      trace(last and "slide" or "footprint")
    end
  end
end

function footprints.clear()
  for _, mark in ipairs(prints) do mark:despawn() end
  prints, planted = {}, {}
end

return footprints
