-- The fen: one stretch of peat with a flooded cut across it, repeated without end along X.
local fen = {}

local LENGTH, CUT, WATER, DEPTH = 20, 7, -0.08, 0.46

---The ground's height. It is level but for the cut, which winds, and the mere behind the path.
---@param x number
---@param z number
---@return number
function fen.height(x, z)
  local from_cut = math.abs((x - CUT + 0.5 * math.sin(0.8 * z) + LENGTH / 2) % LENGTH - LENGTH / 2)
  local shore = -4.2 + 0.7 * math.sin(6 * math.pi * x / LENGTH)
  local sunk = math.max(0, math.min(1, math.max(2.6 - from_cut, math.min(shore - z, z - shore + 6)) / 1.3))
  return -DEPTH * sunk * sunk * (3 - 2 * sunk)
end

---From 0 on dry ground to 1 at the bottom of the cut.
---@param x number
---@param z number
---@return number
function fen.wetness(x, z)
  return math.max(0, (WATER - fen.height(x, z)) / (WATER + DEPTH))
end

---A footfall.
---@param x number
---@param z number
function fen.tread(x, z)
  local wet = fen.wetness(x, z) > 0
  sound.play(wet and "splash" or "step")
  if wet then particles.burst("splash", x, WATER, z) end
end

---From 0 to 1, and the same for the same numbers, so the fen looks alike whatever the run's seed.
local function scatter(i, salt)
  return (i * i * 0.7548777 * salt + i * 0.5698403) % 1
end

local function ground()
  local columns, rows = 2 * LENGTH, 36
  local vertices, faces = {}, {}
  for row = 0, rows do
    for column = 0, columns do
      local x, z = column / 2, row == 0 and -30 or row / 2 - 12
      vertices[#vertices + 1] = {x, fen.height(x, z), z}
      local corner = #vertices - 1
      if row > 0 and column > 0 then
        faces[#faces + 1] = {corner, corner - columns - 1, corner - 1}
        faces[#faces + 1] = {corner - 1, corner - columns - 1, corner - columns - 2}
      end
    end
  end
  return {shape = "mesh", vertices = vertices, faces = faces, material = "#6f7c52"}
end

---A thin cone that leans from its foot: a blade, a stem or a bough.
local function spike(at, radius, length, lean, turn, material)
  return {shape = "lathe", profile = {{radius, 0}, {0, length}}, segments = 4, position = at,
    rotation = {lean, turn, 0}, material = material}
end

local function add_tuft(parts, i)
  local x, z = LENGTH * scatter(i, 1), 11 * scatter(i, 2) - 7
  local at, wetness = {x, fen.height(x, z), z}, fen.wetness(x, z)
  local behind = z < -2.2
  if wetness > 0.95 or (wetness > 0 and not behind) then return end
  for blade = 1, 4 do
    local length = (behind and 0.9 or 0.15) * (0.6 + scatter(i + blade, 3))
    local lean = (behind and 4 or 9) * blade
    parts[#parts + 1] = spike(at, 0.025, length, lean, 137 * (i + blade), behind and "#8c9460" or "#8fa25c")
  end
  if behind and i % 2 == 0 then
    parts[#parts + 1] = spike(at, 0.018, 1.5, 0, 0, "#8c9460")
    parts[#parts + 1] = {shape = "cylinder", radius = 0.03, height = 0.2, segments = 5, material = "#6b4630",
      position = {x, at[2] + 1.2, z}}
  end
end

---A pollard willow: a stump with a head of rods.
local function add_willow(parts, x, z, size)
  local top = 1.3 * size
  parts[#parts + 1] = {shape = "lathe", segments = 6, position = {x, -DEPTH, z}, material = "#4a4038",
    profile = {{0.34, 0}, {0.17, 0.7}, {0.17, top}, {0.3, top + 0.35}, {0, top + 0.6}}}
  for rod = 1, 13 do
    parts[#parts + 1] = spike({x, top - 0.1, z}, 0.05, size * (1 + scatter(rod, x)), 5 * rod, 137 * rod, "#4a4038")
  end
end

local parts = {ground(),
  {shape = "plane", size = {LENGTH, 20}, position = {LENGTH / 2, WATER, -3}, material = "water"}}
for i = 1, 240 do add_tuft(parts, i) end
for _, tree in ipairs({{1.3, -3.6, 1.1}, {4.2, -11, 1.2}, {10.6, -4, 1}, {13.3, -11.5, 1.4}, {17.4, -9.8, 1}}) do
  add_willow(parts, table.unpack(tree))
end
mesh.model("fen", {parts = parts})
mesh.model("moon", {parts = {{shape = "sphere", radius = 1.1, material = "moon"}}})

local land = scene.spawn{}
for stretch = -1, 1 do scene.spawn{model = "fen", parent = land, position = {stretch * LENGTH, 0, 0}} end
local air = scene.spawn{particles = "fireflies"}
scene.spawn{model = "moon", parent = air, position = {-26, 4.5, -48}}

---Keeps the land and the sky round a place on the path.
---@param x number
function fen.centre(x)
  local start = x // LENGTH * LENGTH
  if land.x ~= start then land:teleport(start, 0, 0) end
  air:set_position(x, 0, -2)
end

return fen
