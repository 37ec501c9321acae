-- Revellers are children of rings that turn, so Lua moves a hundred rings in place of thousands of walkers.
local parade = {}

local COLORS = { "#e4572e", "#f2b840", "#2a9d9a", "#6a5acd", "#e86a9a", "#4f8fe0" }
local FIRST_RADIUS, RING_GAP, SPACING = 3.6, 1.7, 1.25
local SPEED = 1.4
local CHEER_SPEED, CHEER_SECONDS = 14, 1.8

---@type Entity[]
local rings = {}
local cheer_began = -math.huge

---@param index integer
---@return number
local function radius_of(index)
  return FIRST_RADIUS + (index - 1) * RING_GAP
end

---@param index integer
---@param most integer
---@return Entity
local function make_ring(index, most)
  local radius, way = radius_of(index), index % 2 * 2 - 1
  local size = math.min(most, math.floor(2 * math.pi * radius / SPACING))
  local ring = scene.spawn { name = "ring" .. index, kind = "ring" }
  ring.state = { radius = radius, way = way, members = {}, doing = "walk", change_at = 2 + 10 * math.random() }
  for i = 1, size do
    local angle, out = 2 * math.pi * (i + 0.3 * math.random()) / size, radius + 0.4 * (math.random() - 0.5)
    local reveller = scene.spawn {
      name = i == 1 and "leader" .. index or nil,
      model = "reveller",
      material = COLORS[math.random(8) == 1 and math.random(#COLORS) or index % #COLORS + 1],
      parent = ring,
      position = { out * math.sin(angle), 0, out * math.cos(angle) },
      rotation = { 0, math.deg(angle) + 90 * way, 0 },
      anim = "walk",
      anim_fade = 0.25,
    }
    reveller.anim_time, reveller.anim_speed = math.random(), 0.9 + 0.2 * math.random()
    ring.state.members[i] = reveller
  end
  return ring
end

---@param ring Entity
---@param clip string
local function set_all(ring, clip)
  if ring.state.doing == clip then return end
  ring.state.doing = clip
  for _, reveller in ipairs(ring.state.members) do
    reveller.anim = clip
    reveller.anim_time = 0.4 * math.random()
  end
end

kinds.ring = {}

---@param ring Entity
function kinds.ring.update(ring)
  local state = ring.state
  local cheering_for = engine.time - cheer_began - state.radius / CHEER_SPEED
  if cheering_for >= 0 and cheering_for < CHEER_SECONDS then
    set_all(ring, "cheer")
  elseif state.doing == "cheer" or engine.time > state.change_at then
    set_all(ring, state.doing == "walk" and "wave" or "walk")
    state.change_at = engine.time + (state.doing == "walk" and 10 or 2) * (1 + math.random())
  elseif state.doing == "walk" then
    local _, yaw = ring:rotation()
    ring:set_rotation(0, yaw + state.way * math.deg(SPEED * engine.dt / state.radius), 0)
    -- One walker at a time starts or stops waving, without breaking step.
    local reveller = state.members[math.random(#state.members)]
    local time = reveller.anim_time
    reveller.anim = math.random(3) == 1 and "parade" or "walk"
    reveller.anim_time = time
  end
end

---Replaces the crowd with one of this many.
---@param count integer
function parade.resize(count)
  for _, ring in ipairs(rings) do ring:despawn() end
  rings = {}
  while count > 0 do
    rings[#rings + 1] = make_ring(#rings + 1, count)
    count = count - #rings[#rings].state.members
  end
end

---@return number
function parade.radius()
  return radius_of(#rings)
end

---Sends a cheer outward from the maypole.
function parade.cheer()
  cheer_began = engine.time
  sound.play("cheer")
end

return parade
