-- The ground and the air: a map of one-metre tiles, made into a single model.
local colony = { heating = true, LADDERS = { down = -0.5, up = 0.5 } }

-- Capitals are open: Habitat, Mine and Shaft. A `*` is left for a seam, which is an entity.
local MAP = {
  "rrrrrrrrrrrSSrrrrrrrrrrr",
  "rrrrrHHHHHHHHHHHrrbrrrrr",
  "brrbbHHHHHHHHHHHbbbbrrbb",
  "bbibbddddddSSddd*bbbbbbb",
  "biiiiMMMMMMMMMMMMMM*bsbb",
  "iiiiiMMMMMMMMMMMMMMssssb",
  "iiiii*iiiibbbbbssssssbbb",
  "biiiiiiibbbbbbbbbssbbbbb",
  "bbbiibbbbbbbbbbbbbbbbbbb",
}
local LEFT, TOP = -12, 6
local FRONT, BACK = 0.7, -1.2
local GROUND = {
  r = { name = "regolith", color = 0xd08058 },
  b = { name = "basalt", color = 0x77699a },
  i = { name = "ice", color = 0x9fdcf0 },
  s = { name = "sulfur", color = 0xd8b850 },
  d = { name = "deck", color = 0xa8b0c0 },
}
local BACK_WALLS = { H = 0x7c7c88, M = 0x3c3858, S = 0x3c3858, ["*"] = 0x2c2844 }

---@param x number
---@param y number
---@return string
local function tile_at(x, y)
  local column = math.floor(x) - LEFT + 1
  return (MAP[TOP - math.floor(y)] or ""):sub(column, column)
end

---What a boot at this point stands on. The catwalks over the shaft are deck.
---@param x number
---@param y number
---@return {name: string, color: integer}
function colony.floor_at(x, y) return GROUND[tile_at(x, y - 0.5)] or GROUND.d end

---@param e Entity
---@return boolean
function colony.is_freezing(e) return not (colony.heating and tile_at(e.x, e.y + 0.5) == "H") end

---@param on boolean
function colony.set_heating(on)
  local heater = assert(scene.find("heater"))
  colony.heating, heater.glow, heater.light.intensity = on, on and 1 or 0, on and 1 or 0
  sound.play("clank", { pitch = on and 1 or 0.6 })
end

---@param color integer
---@param factor number
---@return string
local function shade(color, factor)
  local function channel(shift) return math.floor((color >> shift & 255) * factor) end
  return ("#%02x%02x%02x"):format(channel(16), channel(8), channel(0))
end

local parts = {}

---@param size number[]
---@param position number[]
---@param material string
---@param bevel? number
local function box(size, position, material, bevel)
  parts[#parts + 1] =
    { shape = "box", size = size, position = position, material = material, bevel = bevel and { width = bevel } }
end

---@param tile string
---@param x number
---@param y number
local function add_tile(tile, x, y)
  local tone = 0.92 + 0.08 * math.random()
  if BACK_WALLS[tile] then return box({ 1, 1, 0.2 }, { x, y, BACK - 0.1 }, shade(BACK_WALLS[tile], tone), 0.03) end
  -- The cut face is darker than the floor on top of it, so that the rooms stand out.
  local color = GROUND[tile].color
  box({ 1, 1, FRONT - BACK }, { x, y, (FRONT + BACK) / 2 }, shade(color, tone))
  box({ 1, 0.98, 0.06 }, { x, y - 0.01, FRONT }, shade(color, tone * 0.58), 0.02)
  if tile == "d" then return box({ 0.5, 0.08, 0.1 }, { x, y + 0.36, FRONT }, "#f5b73d") end
  for _ = 1, 3 do
    local place = { x + 0.7 * math.random() - 0.35, y + 0.7 * math.random() - 0.35, FRONT }
    box({ 0.1 + 0.16 * math.random(), 0.08, 0.1 }, place, shade(color, 0.44 + 0.26 * math.random(0, 1)))
  end
end

for row, tiles in ipairs(MAP) do
  for column = 1, #tiles do
    add_tile(tiles:sub(column, column), LEFT + column - 0.5, TOP - row + 0.5)
  end
end
for _, x in pairs(colony.LADDERS) do
  for rung = 1, 24 do box({ 0.6, 0.05, 0.05 }, { x, rung * 0.3 - 0.025, -0.85 }, "#8791a8") end
  for side = -1, 1, 2 do box({ 0.06, 7.5, 0.08 }, { x + side * 0.33, 3.75, -0.85 }, "#d89a30") end
end
for y = 3, 6, 3 do box({ 2, 0.06, 0.9 }, { 0, y - 0.03, FRONT - 0.45 }, "#a8b0c0") end
box({ 11, 0.12, 0.06 }, { -1.5, 3.85, BACK }, "#c5523f")
for _ = 1, 70 do box({ 0.06, 0.06, 0.06 }, { 40 * math.random() - 20, 4 + 6 * math.random(), -26 }, "lamp") end
mesh.model("colony", { parts = parts })

function colony.build()
  scene.spawn { model = "colony" }
  colony.set_heating(true)
end

return colony
