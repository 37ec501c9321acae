-- All that is only looked at: water, sky, and the plants that are scattered by how wet the ground is.
local land = require("land")
local walker = require("walker")

local SPACING = 1.6

local scenery = {}

---A point of the sky, by its angle east of north and its height in degrees.
---@return number[]
local function skyward(east, up, distance)
  local level = math.cos(math.rad(up)) * distance
  return { math.sin(math.rad(east)) * level, math.sin(math.rad(up)) * distance, -math.cos(math.rad(east)) * level }
end

local function sky_model()
  local parts = { { name = "moon", shape = "sphere", radius = 5.5, position = skyward(15, 16, 150), material = "sky" } }
  for ring = 1, 3 do
    table.insert(parts, { name = "halo", shape = "sphere", radius = 5 + 2.4 * ring, position = parts[1].position,
      material = "halo" })
  end
  for star = 1, 260 do
    local position = skyward(360 * land.hash(star, 1), 4 + 40 * land.hash(star, 2), 170)
    local radius = 0.2 + 0.22 * land.hash(star, 3)
    table.insert(parts, { name = "stars", shape = "sphere", radius = radius, segments = 4, rings = 2,
      position = position, material = "sky" })
  end
  return { parts = parts }
end

mesh.model("sky", sky_model())
mesh.model("mere", { parts = {
  { name = "water", shape = "plane", size = { 400, 400 }, material = "water" },
  { shape = "plane", size = { 400, 400 }, position = { 0, -0.7, 0 }, material = "#141c2c" },
} })

---What grows at a point, if anything.
---@param area Area
---@param roll number from 0 to 1
---@return string?
local function plant(area, x, z, roll)
  local height, outside, off_path = land.survey(x, z)
  if outside > 11 then return nil end
  if outside > 1.2 and outside < 8 and roll > 1 - area.density * SPACING ^ 2 * 0.6 then
    return area.trees[math.floor(roll * 1000) % #area.trees + 1]
  elseif height < -0.45 then
    return roll < 0.07 and "lily" or roll < 0.17 and "ripple" or roll < 0.22 and "reeds" or nil
  elseif outside > 0.2 then
    return roll < 0.1 and "rock" or roll < 0.2 and area.flower or roll < 0.7 and (height < 0.5 and "reeds" or "tuft")
      or nil
  elseif off_path > 1 then
    return roll < 0.1 and area.flower or roll < 0.55 and "tuft" or nil
  end
end

---@param area Area
local function scatter(area)
  local west, north, east, south = land.extent(area)
  for row = 0, math.floor((south - north) / SPACING) do
    for column = 0, math.floor((east - west) / SPACING) do
      local function roll(salt) return land.hash(row + 1000 * salt, column + 1000 * area.seed) end
      local x, z = west + (column + roll(1)) * SPACING, north + (row + roll(2)) * SPACING
      local model = plant(area, x, z, roll(3))
      if model then
        local e = scene.spawn { model = model, position = land.spot(x, z), scale = 0.75 + 0.5 * roll(4) }
        if model ~= "ripple" then e:set_rotation(0, 360 * roll(5), 0) end
        if model == "willow" or model == "snag" then e:add_tag("tall") end
        if model == "lily" and roll(6) < 0.5 then e.particles = "mist" end
      end
    end
  end
end

---@param place Place
local function furnish(place)
  local middle, prop = { x = place.at[1], z = place.at[2] }, place.prop
  if prop then
    scene.spawn { model = prop.model, position = { middle.x + prop.x, 0, middle.z + prop.z },
      rotation = { 0, prop.yaw, 0 }, light = { color = "#ffb060", intensity = 0.6, offset = { 0, 1.6, 2.2 } } }
  end
  for i = 1, place.stones or 0 do
    local yaw = 360 * i / place.stones
    local x, z = walker.ahead(middle, yaw, place.at[3] + 0.7)
    if select(2, land.survey(x, z)) > 0.5 then
      scene.spawn { model = "menhir", position = land.spot(x, z), rotation = { 0, yaw, 0 }, tags = { "tall" } }
    end
  end
end

---@param area Area
function scenery.build(area)
  scene.spawn { name = "mere", model = "mere", position = { 0, 0, -50 }, layer = -1 }
  scene.spawn { name = "sky", model = "sky", layer = -2 }:set_part("halo", { color = "#b8d0ff" })
  scatter(area)
  for _, place in pairs(area.places) do furnish(place) end
end

return scenery
