-- The room: its light, what is under the cursor, and the way round the furniture.
local room = {}

room.switch, room.couch = assert(scene.find("switch")), assert(scene.find("couch"))
local lamp, glow = assert(scene.find("lamp")), assert(scene.find("glow"))

--- How far from the middle the tenant can stand.
local HALF_WIDTH, HALF_DEPTH = 2.9, 1.9

-- The walls are part of one model, so paths get a box for each.
for _, side in ipairs({-1, 1}) do
  scene.spawn{position = {3.3 * side, 0, 0}, hitbox = {{-0.1, 0, -2.4}, {0.1, 2, 2.4}}, tags = {"solid"}}
  scene.spawn{position = {0, 0, 2.3 * side}, hitbox = {{-3.4, 0, -0.1}, {3.4, 2, 0.1}}, tags = {"solid"}}
end

---@param is_on boolean
function room.set_light(is_on)
  room.switch.state.on = is_on
  scene.light.color = is_on and "#74664e" or "#2c3860"
  scene.light.ambient = is_on and "#948c90" or "#3c4268"
  glow.light.intensity = is_on and 0.5 or 0
  lamp.glow = is_on and 1 or 0
end

--- The name of what can be used at a pixel, if anything, and the nearest point of the floor.
---@param x number
---@param y number
---@return string? name, number x, number z
function room.under(x, y)
  local ox, oy, oz, dx, dy, dz = camera.ray(x, y)
  local thing = scene.raycast(ox, oy, oz, dx, dy, dz, {tag = "usable"})
  return thing and thing.name, math.max(-HALF_WIDTH, math.min(HALF_WIDTH, ox - dx * oy / dy)),
    math.max(-HALF_DEPTH, math.min(HALF_DEPTH, oz - dz * oy / dy))
end

--- The way to a point, or to the nearest free one short of it.
---@param from Entity
---@param x number
---@param z number
---@return number[][]?
function room.path(from, x, z)
  for short = 0, 19 do
    local part = short / 20
    local path = nav.path(from.x, from.z, x + (from.x - x) * part, z + (from.z - z) * part, {radius = 0.29})
    if path then return path end
  end
end

return room
