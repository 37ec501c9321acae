-- Grows a creature's model and clips from dice, so that no two are alike. Its breed fixes only the outline.
local BELLY, HORN = "#e0c8b8", "#e8e0d0"

---Each is about a metre across: the body's three radii, its height, and the least and most pairs of legs.
local PLANS = {
  skitter = { body = { 0.34, 0.22, 0.46 }, height = 0.42, legs = { 3, 4 }, limb = 0.05, eye = 0.065, fangs = true },
  toad = { body = { 0.55, 0.4, 0.55 }, height = 0.45, legs = { 2, 2 }, limb = 0.11, eye = 0.075, belly = true },
  spitter = { body = { 0.33, 0.36, 0.33 }, height = 0.9, legs = { 2, 3 }, limb = 0.04, eye = 0.07, snout = true },
}

local anatomy = {}

---@return number
local function between(least, most)
  return least + (most - least) * math.random()
end

---A tapering limb from one point to another.
---@param from number[]
---@param to number[]
---@return table
local function limb(bone, material, from, to, root, tip)
  local dx, dy, dz = to[1] - from[1], to[2] - from[2], to[3] - from[3]
  local level = math.sqrt(dx * dx + dz * dz)
  local length = math.sqrt(level * level + dy * dy)
  return { bone = bone, material = material, shape = "lathe", segments = 5, position = from,
    profile = { { 0, -root }, { root, 0 }, { tip, length }, { 0, length + 0.01 } },
    rotation = { math.deg(math.atan(level, dy)), math.deg(math.atan(dx, dz)), 0 } }
end

---@return table
local function blob(material, position, radii)
  return { bone = "body", material = material, shape = "sphere", radius = 1, segments = 8, rings = 5,
    position = position, scale = radii }
end

---Legs swing in two sets, each foot out of step with its neighbours.
local function add_legs(model, plan, hide)
  local count, width = math.random(plan.legs[1], plan.legs[2]), plan.body[1]
  local span, knee_height = width + between(0.3, 0.42), plan.height + between(0.05, 0.25)
  for pair = 1, count do
    local along = (pair - 1) / (count - 1) * 2 - 1
    for side = -1, 1, 2 do
      local name = "leg_" .. #model.bones
      local hip = { side * width * 0.7, plan.height - 0.08, along * plan.body[3] * 0.5 }
      local knee = { side * span * 0.85, knee_height, along * 0.5 }
      table.insert(model.bones, { name = name, position = hip })
      table.insert(model.parts, limb(name, hide, hip, knee, plan.limb * 1.3, plan.limb))
      table.insert(model.parts, limb(name, hide, knee, { side * span, -0.08, along * 0.68 }, plan.limb, plan.limb / 2))
      local swing = pair % 2 == 0 and 22 or -22
      local lifts_first = side * swing > 0
      model.animations.walk.tracks[name] = {
        { t = 0, rotation = { 0, swing, 0 } },
        { t = 0.1, rotation = { 0, 0, lifts_first and side * 18 or 0 } },
        { t = 0.2, rotation = { 0, -swing, 0 } },
        { t = 0.3, rotation = { 0, 0, lifts_first and 0 or side * 18 } },
      }
    end
  end
end

local function add_features(parts, plan, hide, crowned)
  local wide, tall, long = table.unpack(plan.body)
  local y = plan.height
  local eyes, horns, horn = math.random(2, 4), crowned and 7 or math.random(2, 5), between(0.2, 0.36)
  for i = 1, eyes do
    local angle = (i - (eyes + 1) / 2) * 1.8 / eyes
    local position = { math.sin(angle) * wide * 0.85, y + tall * 0.55, math.cos(angle) * long * 0.85 }
    table.insert(parts, blob("gloom", position, { plan.eye, plan.eye * 1.2, plan.eye }))
  end
  for i = 1, horns do
    local angle = 2 * math.pi * i / horns
    local x, z = math.sin(angle) * wide * 0.45, (math.cos(angle) * 0.45 - 0.15) * long
    local tip = { x * 1.6, y + tall + horn, z * 1.6 - 0.08 }
    table.insert(parts, limb("body", crowned and "#f0c060" or HORN, { x, y + tall * 0.7, z }, tip, 0.07, 0.005))
  end
  if plan.belly then table.insert(parts, blob(BELLY, { 0, y - 0.12, 0.16 }, { wide * 0.8, tall * 0.7, long * 0.8 })) end
  if plan.snout then table.insert(parts, limb("body", BELLY, { 0, y, 0.2 }, { 0, y, 0.7 }, 0.07, 0.15)) end
  if plan.fangs then
    table.insert(parts, blob(hide, { 0, y + 0.08, -long }, { wide * 0.9, tall * 1.2, between(0.25, 0.4) }))
    for side = -1, 1, 2 do
      table.insert(parts, limb("body", HORN, { side * 0.16, y, 0.36 }, { side * 0.07, y - 0.1, 0.78 }, 0.06, 0.005))
    end
  end
end

---A track for the body, from keys of time, pitch, rise and swelling.
---@return table
local function heave(...)
  local keys = {}
  for i, key in ipairs { ... } do
    keys[i] = { t = key[1], rotation = { key[2], 0, 0 }, position = { 0, key[3], 0 },
      scale = { key[4], 2 - key[4], key[4] }, ease = "smooth" }
  end
  return { body = keys }
end

---The clips are the creature's timetable too: it does each thing for as long as the clip lasts.
---@param breed Breed
local function clips(breed)
  return {
    idle = { loop = true, length = 1.6, tracks = heave({ 0, 0, 0, 1 }, { 0.8, -3, -0.03, 1.06 }) },
    walk = { loop = true, length = 0.4, stride = 0.9, tracks = heave({ 0, 3, 0, 1 }, { 0.2, 0, 0.05, 1 }) },
    warn = { tracks = heave({ 0, 0, 0, 1 }, { 0.25, -24, -0.05, 1.1 }, { breed.warning, -30, -0.1, 1.25 }) },
    attack = { tracks = heave({ 0, -30, -0.1, 1.25 }, { 0.1, 12, 0.08, 0.8 }, { breed.attack_time, 8, 0, 0.95 }) },
    rest = { tracks = heave({ 0, 8, -0.15, 1.3 }, { breed.rest * 0.7, 14, -0.15, 1.1 }, { breed.rest, 0, 0, 1 }) },
    reel = { tracks = heave({ 0, -35, 0.15, 0.75 }, { 0.2, 10, -0.05, 1.2 }, { 0.45, 0, 0, 1 }) },
  }
end

---@param name string the model to make
---@param breed Breed
---@param hide string its colour
function anatomy.grow(name, breed, hide)
  local plan = PLANS[breed.plan]
  local model = { bones = { { name = "body", position = { 0, plan.height, 0 } } }, animations = clips(breed),
    parts = { blob(hide, { 0, plan.height, 0 }, plan.body) } }
  add_legs(model, plan, hide)
  add_features(model.parts, plan, hide, breed.title ~= nil)
  mesh.model(name, model)
end

return anatomy
