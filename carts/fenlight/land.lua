-- The ground of an area: its mesh, its height, and the banks that walkers must keep to.
local CAUSEWAY, SHORE_SLOPE, BED = 1.7, 0.55, -0.7
local CELL, MARGIN = 1.25, 12

local land = {}

---Each is a causeway between two places, or one place from and to itself.
---@type {a: number[], b: number[], radius: number, length: number}[]
local banks = {}

---A repeatable number from 0 to 1, so that a map is the same whatever the run's seed.
---@param a integer
---@param b integer
---@return number
function land.hash(a, b)
  local n = (a * 374761393 + b * 668265263) & 0xffffffff
  n = ((n ~ n >> 13) * 1274126177) & 0xffffffff
  return ((n ~ n >> 16) & 0xffff) / 0x10000
end

---How far a point is from a bank's middle line, and how far along that line it is, from 0 to 1.
---@return number, number
local function measure(bank, x, z)
  local a, b = bank.a, bank.b
  local dx, dz, px, pz = b[1] - a[1], b[2] - a[2], x - a[1], z - a[2]
  local along = (px * dx + pz * dz) / (bank.length * bank.length)
  along = along < 0 and 0 or along > 1 and 1 or along
  px, pz = px - dx * along, pz - dz * along
  return math.sqrt(px * px + pz * pz), along
end

---The height that the map asks for, how far outside the banks the point is, and how far from a path's middle.
---@param x number
---@param z number
---@return number, number, number
function land.survey(x, z)
  local height, outside, off_path = -9, math.huge, math.huge
  for i = 1, #banks do
    local bank = banks[i]
    local distance, along = measure(bank, x, z)
    local out = distance - bank.radius
    if out < MARGIN then
      local a, b = bank.a, bank.b
      -- A causeway climbs between the rims of its places, not between their middles.
      local climb = a == b and 0 or (along * bank.length - a[3]) / (bank.length - a[3] - b[3])
      local top = a[4] + (b[4] - a[4]) * math.max(0, math.min(1, climb))
      height = math.max(height, top - out * (out > 0 and SHORE_SLOPE or 0.09))
      outside = math.min(outside, out)
      if a ~= b then off_path = math.min(off_path, distance) end
    end
  end
  local hummocks = math.sin(x * 0.8 + math.sin(z * 0.5) * 1.5) * math.sin(z * 0.7 + x * 0.2)
  return math.max(BED, height + 0.3 * hummocks), outside, off_path
end

---@param area Area
---@return number, number, number, number
function land.extent(area)
  local west, north, east, south = 0, 0, 0, 0
  for _, place in pairs(area.places) do
    local x, z, reach = place.at[1], place.at[2], place.at[3] + MARGIN
    west, east = math.min(west, x - reach), math.max(east, x + reach)
    north, south = math.min(north, z - reach), math.max(south, z + reach)
  end
  return west, north, east, south
end

---A shaken grid of triangles, in one part for each colour of turf. The flat bed between the banks is left out.
---@param area Area
---@return table
local function ground_model(area)
  local west, north, east, south = land.extent(area)
  local parts, rows = {}, {}
  for i, color in ipairs(area.turf) do parts[i] = { shape = "mesh", material = color, vertices = {}, faces = {} } end

  local function triangle(a, b, c, speckle)
    local height = (a.at[2] + b.at[2] + c.at[2]) / 3
    if height < BED + 0.01 then return end
    local on_path = a.off_path + b.off_path + c.off_path < 2.3 + speckle
    local part = parts[height < 0.12 and 1 or on_path and 2 or speckle < 0.5 and 3 or 4]
    local first = #part.vertices
    table.move({ a.at, b.at, c.at }, 1, 3, first + 1, part.vertices)
    table.insert(part.faces, { first, first + 1, first + 2 })
  end

  for row = 0, math.floor((south - north) / CELL) do
    local here, above = {}, rows[row - 1]
    rows[row] = here
    for column = 0, math.floor((east - west) / CELL) do
      local x = west + (column + 0.5 * land.hash(row, column)) * CELL
      local z = north + (row + 0.5 * land.hash(column, row + 500)) * CELL
      local height, _, off_path = land.survey(x, z)
      here[column] = { at = { x, height, z }, off_path = off_path }
      if above and column > 0 then
        triangle(above[column - 1], here[column - 1], here[column], land.hash(row + 900, column))
        triangle(above[column - 1], here[column], above[column], land.hash(row, column + 900))
      end
    end
  end
  return { smooth_angle_deg = 0, parts = parts }
end

---@param area Area
function land.build(area)
  banks = {}
  for _, place in pairs(area.places) do
    local a = place.at
    table.insert(banks, { a = a, b = a, radius = a[3], length = 1 })
    for _, neighbour in ipairs { place.from, place.also } do
      local b = area.places[neighbour].at
      local length = math.sqrt((a[1] - b[1]) ^ 2 + (a[2] - b[2]) ^ 2)
      table.insert(banks, { a = a, b = b, radius = CAUSEWAY, length = length })
    end
  end
  mesh.model("ground", ground_model(area))
  scene.spawn { model = "ground", collider = "mesh", tags = { "ground" } }
end

local GROUND = { tag = "ground" }

---The height of the ground as it is drawn, or of the water over it.
---@param x number
---@param z number
---@return number
function land.height(x, z)
  local hit, distance = scene.raycast(x, 20, z, 0, -1, 0, GROUND)
  return hit and math.max(0, 20 - distance) or 0
end

---The nearest point that can be walked on.
---@param x number
---@param z number
---@return number, number
function land.confine(x, z)
  local least, best_x, best_z = math.huge, x, z
  for i = 1, #banks do
    local bank = banks[i]
    local distance, along = measure(bank, x, z)
    local out = distance - bank.radius
    if out <= 0 then return x, z end
    if out < least then
      local a, b, part = bank.a, bank.b, out / distance
      least = out
      best_x = x + (a[1] + (b[1] - a[1]) * along - x) * part
      best_z = z + (a[2] + (b[2] - a[2]) * along - z) * part
    end
  end
  return best_x, best_z
end

---@param x number
---@param z number
---@return boolean
function land.is_bank(x, z)
  for _, bank in ipairs(banks) do
    if measure(bank, x, z) < bank.radius + 0.001 then return true end
  end
  return false
end

---A position on the ground, for `scene.spawn`.
---@param x number
---@param z number
---@return number[]
function land.spot(x, z)
  return { x, land.height(x, z), z }
end

return land
