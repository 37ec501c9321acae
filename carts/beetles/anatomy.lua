-- Invents a beetle: a table for `mesh.model`, written just like a model file.
local anatomy = {}

local DARK = "#2b2433"
local SWING = 24 -- degrees that a leg sweeps to either side
local SIDES = { l = 1, r = -1 }

---@class Beetle
---@field width number half of its body's
---@field length number half of its body's
---@field height number of its hips
---@field bones table[]
---@field parts table[]
---@field walk table<string, table[]> tracks, by bone
---@field flutter table<string, table[]>

---@param low number
---@param high number
---@return number
local function between(low, high)
  return low + (high - low) * math.random()
end

---@param hue number from 0 to 1, round the colour wheel
---@param lightness number from 0 to 1
---@return integer
local function color(hue, lightness)
  local rgb = 0
  for channel = 0, 2 do
    local wave = 0.58 + 0.42 * math.cos(2 * math.pi * (hue - channel / 3))
    rgb = rgb << 8 | math.floor(255 * lightness * wave)
  end
  return rgb
end

---@param t number
---@param x number
---@param y number
---@param z number
---@return table
local function turn(t, x, y, z)
  return { t = t, rotation = { x, y, z }, ease = "smooth" }
end

---@param beetle Beetle
---@param bone string
---@param position number[]
---@param radii number[]
---@param material Color
local function add_blob(beetle, bone, position, radii, material)
  table.insert(beetle.parts, {
    shape = "sphere", radius = 1, segments = 8, rings = 5, scale = radii,
    position = position, material = material, bone = bone,
  })
end

---A thin cone from `position`, which points up until `angles` turn it.
---@param beetle Beetle
---@param bone string
---@param position number[]
---@param angles number[]
---@param size number[] its radius at the base, its radius at the tip, and its length
local function add_spike(beetle, bone, position, angles, size)
  table.insert(beetle.parts, {
    shape = "lathe", profile = { { size[1], 0 }, { size[2], size[3] }, { 0, size[3] + 0.01 } }, segments = 4,
    position = position, rotation = angles, material = DARK, bone = bone,
  })
end

---Two wing cases, which lift to let the wings beat.
---@param beetle Beetle
---@param hue number
local function add_shell(beetle, hue)
  local width, length, y = beetle.width, beetle.length, beetle.height + 0.06
  local dome, spots = width * between(0.7, 1), math.random(0, 3)
  local spot_color = math.random(2) == 1 and DARK or "#fff1c9"
  for side, sign in pairs(SIDES) do
    local case, wing, x = "case_" .. side, "wing_" .. side, sign * width * 0.36
    table.insert(beetle.bones, { name = case, parent = "body", position = { x / 2, y + dome / 2, length * 0.7 } })
    table.insert(beetle.bones, { name = wing, parent = "body", position = { x / 2, y, length * 0.5 } })
    add_blob(beetle, case, { x, y, 0 }, { width * 0.7, dome, length }, color(hue, 1))
    add_blob(beetle, wing, { x, y, -length * 0.1 }, { width * 0.4, 0.01, length * 0.7 }, "#e8f4ff")
    for spot = 1, spots do
      local along = (spot - 0.5) / spots * 1.3 - 0.65
      local up = 0.8 * math.sqrt(1 - along * along)
      add_blob(beetle, case, { x * 1.6, y + dome * up, along * length }, { 0.055, 0.035, 0.055 }, spot_color)
    end
    local open, beats = { 50, -35 * sign, 20 * sign }, { turn(0, 0, 0, 0) }
    beetle.flutter[case] = {
      turn(0, 0, 0, 0), turn(0.2, table.unpack(open)), turn(1, table.unpack(open)), turn(1.2, 0, 0, 0),
    }
    for beat = 3, 15 do
      table.insert(beats, turn(beat / 15, beat % 2 * 45, -75 * sign, 0))
    end
    table.insert(beats, turn(1.2, 0, 0, 0))
    beetle.flutter[wing] = beats
  end
end

---Feelers on springs, and for some a horn or jaws.
---@param beetle Beetle
---@param hue number
local function add_head(beetle, hue)
  local size, y = beetle.width * between(0.45, 0.6), beetle.height + 0.04
  local z, feeler, weapon = beetle.length + size * 1.1, between(0.15, 0.4), math.random(3)
  add_blob(beetle, "body", { 0, y, beetle.length * 0.9 }, { beetle.width * 0.75, size, size }, color(hue + 0.08, 0.6))
  add_blob(beetle, "body", { 0, y, z }, { size, size * 0.8, size * 0.9 }, DARK)
  if weapon == 1 then add_spike(beetle, "body", { 0, y, z }, { 35, 0, 0 }, { 0.07, 0.015, between(0.3, 0.45) }) end
  for side, sign in pairs(SIDES) do
    local bone, root = "feeler_" .. side, { sign * size * 0.4, y + size * 0.5, z + size * 0.4 }
    local spring = { tip = { 0, feeler, feeler }, frequency = 3, damping = 6, max_deg = 35 }
    table.insert(beetle.bones, { name = bone, parent = "body", position = root, spring = spring })
    add_spike(beetle, bone, root, { 55, 35 * sign, 0 }, { 0.014, 0.012, feeler })
    add_blob(beetle, "body", { sign * size * 0.65, y + size * 0.3, z + size * 0.5 }, { 0.04, 0.04, 0.04 }, "#fff")
    if weapon == 2 then
      add_spike(beetle, "body", { sign * size * 0.8, y, z }, { 88, -12 * sign, 0 }, { 0.05, 0.01, size + 0.2 })
    end
  end
end

---Neighbours step in turn, so that a tripod is always on the ground.
---@param beetle Beetle
---@param rows integer
---@return number stride the metres that one cycle covers
local function add_legs(beetle, rows)
  local thigh, y = beetle.width * between(0.8, 1.1), beetle.height
  for row = 1, rows do
    for side, sign in pairs(SIDES) do
      local along = (row - 1) / (rows - 1) * 2 - 1
      local bone, splay = "leg_" .. side .. row, math.rad(sign * (90 - along * 30))
      local hip = { sign * beetle.width * 0.6, y, along * beetle.length * 0.55 }
      local knee = { hip[1] + thigh * math.sin(splay), y, hip[3] + thigh * math.cos(splay) }
      table.insert(beetle.bones, { name = bone, parent = "body", position = hip })
      add_spike(beetle, bone, hip, { 90, math.deg(splay), 0 }, { 0.03, 0.03, thigh })
      add_spike(beetle, bone, knee, { 155, math.deg(splay), 0 }, { 0.032, 0.012, y / math.cos(math.rad(25)) })
      local cycle = { { 0, -SWING * sign, 0 }, { 0, 0, 0 }, { 0, SWING * sign, 0 }, { 0, 0, 18 * sign } }
      local first, keys = (row + (sign + 1) // 2) % 2 * 2, {}
      for key = 0, 3 do
        keys[key + 1] = { t = key / 4, rotation = cycle[(key + first) % 4 + 1] }
      end
      beetle.walk[bone] = keys
    end
  end
  return 4 * (thigh + y * math.tan(math.rad(25))) * math.sin(math.rad(SWING))
end

---@param hue number
---@return table model
function anatomy.invent(hue)
  local width, height = between(0.17, 0.3), between(0.14, 0.24)
  ---@type Beetle
  local beetle = {
    width = width, length = width * between(1.05, 1.7), height = height,
    bones = { { name = "body", position = { 0, height, 0 } } }, parts = {}, walk = {}, flutter = {},
  }
  hue = hue + between(0, 0.3)
  add_blob(beetle, "body", { 0, height, 0 }, { width * 0.85, width * 0.4, beetle.length * 0.9 }, DARK)
  add_shell(beetle, hue)
  add_head(beetle, hue)
  local stride = add_legs(beetle, math.random(4) == 1 and 4 or 3)
  beetle.flutter.body = {
    { t = 0.15, position = { 0, 0, 0 } },
    { t = 0.6, position = { 0, between(0.4, 0.9), 0 }, ease = "smooth" },
    { t = 1.1, position = { 0, 0, 0 }, ease = "smooth" },
  }
  return {
    bones = beetle.bones,
    parts = beetle.parts,
    animations = {
      rest = { loop = true, length = 2, tracks = { body = { turn(0, 0, -4, 0), turn(1, -5, 4, 0) } } },
      walk = { loop = true, length = 1, stride = stride, tracks = beetle.walk },
      flutter = { next = "rest", tracks = beetle.flutter },
    },
  }
end

return anatomy
