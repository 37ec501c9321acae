-- What stands in an area's places: beacons, chests, lost moths, jars of oil and the gate.
local bearer = require("bearer")
local foes = require("foes")
local journey = require("journey")
local land = require("land")
local story = require("story")
local view = require("view")
local walker = require("walker")

local TOUCH, TEND, JAR_OIL = 1.4, 2.3, 35
local WALL = { "solid", "wall" }

---`left` becomes true when the bearer walks through the open gate.
local places = { left = false }

---@param e Entity
---@param range number
---@return boolean
local function is_reached(e, range)
  return walker.bearing(e, bearer.entity) < range and bearer.is_free()
end

---@param e Entity
local function grow_thorns(e, scale)
  e.state.thorns = scene.spawn { model = "thorns", parent = e, scale = scale }
end

---@param e Entity
local function wither_thorns(e)
  for y = 0.5, 2, 0.5 do particles.burst("smoke", e.x, e.y + y, e.z) end
  sound.play("pop", { pitch = 0.4 })
  e.state.thorns:despawn()
  e.state.thorns = nil
end

---@param e Entity
local function ignite(e)
  e.state.lit, e.glow = true, 1
  e.light = { color = "#ff9040", radius = 12, offset = { 0, 3.2, 0 } }
  e:remove_tag("goal")
  scene.spawn { parent = e, position = { 0, 1.9, 0 }, particles = "fire" }
  scene.spawn { parent = e, position = { 0, 2.8, 0 }, particles = "embers" }
end

---@param e Entity
local function kindle(e)
  ignite(e)
  particles.burst("flare", e.x, e.y + 2, e.z)
  sound.play("kindle")
  view.jolt(0.15, 0)
  journey.now.place = e.name
  journey.record(e.state.deed)
  story.hush("unchoked")
  story.tell("lit_" .. journey.count("beacon"))
  trace("beacon")
end

---Thorns hold a beacon until its guards have fallen, and then its ambush.
---@param e Entity
local function choke(e)
  local state = e.state
  if state.last and #scene.tagged("goal") == 0 then e:add_tag("goal") end
  for _, guard in ipairs(state.guards) do
    if guard.alive then return end
  end
  if not e:has_tag("goal") then
    if is_reached(e, 4) then story.tell("barred") end
  elseif state.ambush then
    state.guards, state.ambush = foes.spawn(state.place, state.ambush, state.hide), nil
    for _, foe in ipairs(state.guards) do
      foe:play("rest", 0)
      particles.burst("smoke", foe.x, foe.y + 0.5, foe.z)
      particles.burst("shock", foe:position())
    end
    sound.play("thump", { pitch = 0.6 })
    view.jolt(0.25, 0)
    story.tell("ambush")
  else
    wither_thorns(e)
    story.tell("unchoked")
  end
end

kinds.beacon = {}

---@param e Entity
function kinds.beacon.init(e)
  e.glow, e.state.lit = 0, false
  if journey.has(e.state.deed) then return ignite(e) end
  if not e.state.last then e:add_tag("goal") end
  e.light = { color = "#a070ff", radius = 5, intensity = 0.7, offset = { 0, 2.6, 1 } }
  grow_thorns(e, 1)
end

---Once lit, it fills the lantern of whoever stands by it.
---@param e Entity
function kinds.beacon.update(e)
  local state, wren = e.state, bearer.entity
  if state.lit then
    e.light.intensity = 1.15 + 0.1 * math.sin(engine.time * 13) + 0.08 * math.sin(engine.time * 5)
    if bearer.in_control and walker.bearing(e, wren) < TEND + 1.5 then bearer.add_oil(90 * engine.dt) end
  elseif state.thorns then
    choke(e)
  elseif is_reached(e, TEND) then
    wren:set_rotation(0, select(2, walker.bearing(wren, e)), 0)
    wren:play("raise")
  elseif wren.anim == "raise" and wren.anim_time >= 0.6 and walker.bearing(e, wren) < TEND then
    kindle(e)
  end
end

kinds.chest = {}

---@param e Entity
function kinds.chest.update(e)
  local gear = e.state.gear
  if journey.has(gear) then
    if e.light then e.anim, e.particles, e.light = "open", nil, nil end
  elseif is_reached(e, TOUCH + 0.3) then
    journey.record(gear)
    bearer.entity:add_skin(gear)
    bearer.entity:set_rotation(0, view.yaw, 0)
    bearer.entity:play("raise")
    particles.burst("flare", e.x, e.y + 0.6, e.z)
    sound.play("found")
    story.tell(gear)
  end
end

kinds.stray = {}

---@param e Entity
function kinds.stray.update(e)
  walker.turn(e, walker.yaw(e) + 90, 80)
  e.y = e.state.hover + 0.15 * math.sin(engine.time * 2.5)
  if not is_reached(e, TOUCH) then return end
  journey.record(e.state.deed)
  bearer.add_oil(20)
  particles.burst("flare", e.x, e.y, e.z, { color = "#8fffff" })
  sound.play("found", { pitch = 1.5 })
  story.tell("moth_" .. journey.count("moth"))
  trace("moth")
  e:despawn()
end

kinds.jar = {}

---@param e Entity
function kinds.jar.update(e)
  if not is_reached(e, TOUCH) then return end
  bearer.add_oil(JAR_OIL)
  particles.burst("spill", e.x, e.y + 0.5, e.z)
  sound.play("found", { pitch = 0.75 })
  story.tell("jar")
  e:despawn()
end

kinds.gate = {}

---@param e Entity
function kinds.gate.init(e)
  e.glow = 0
  grow_thorns(e, { 1.7, 1.3, 0.6 })
end

---@param e Entity
function kinds.gate.update(e)
  if not e.state.thorns then
    places.left = is_reached(e, 2)
  elseif #scene.tagged("goal") == 0 then
    wither_thorns(e)
    e:add_tag("goal")
    e.glow, e.hitbox, e.light = 1, nil, { color = "#ffc070", radius = 6, offset = { 0, 2.4, 0.8 } }
    for _, tag in ipairs(WALL) do e:remove_tag(tag) end
  elseif is_reached(e, 4) then
    story.tell("barred")
  end
end

---Fills an area's places, but for what the journey has already done.
---@param name string
---@param area Area
function places.fill(name, area)
  places.left = false
  for key, place in pairs(area.places) do
    local deed, at = name .. "/" .. key, land.spot(place.at[1], place.at[2])
    local done = journey.has(deed)
    local guards = done and {} or foes.spawn(place, place.foes or {}, area.hide)
    local function put(kind, fields)
      fields.name, fields.kind, fields.model, fields.position = key, kind, fields.model or kind, at
      scene.spawn(fields)
    end
    if place.beacon then
      put("beacon", { tags = WALL, hitbox = walker.post(0.7),
        state = { deed = deed, place = place, last = place.last, guards = guards, ambush = place.ambush,
          hide = area.hide } })
    elseif place.gear then
      put("chest", { tags = WALL, hitbox = walker.post(0.4), state = { gear = place.gear }, particles = "embers",
        light = { color = "#ffc060", radius = 3.5, offset = { 0, 1.2, 0.6 } } })
    elseif place.moth and not done then
      put("stray", { model = "moth", anim = "flutter", particles = "glitter", scale = 1.2,
        light = { color = "#60e0c8", radius = 4.5 }, state = { deed = deed, hover = at[2] + 1.2 } })
    elseif place.jar then
      put("jar", { scale = 1.3, light = { color = "#ffab30", radius = 2.5, offset = { 0, 0.8, 0.4 } } })
    elseif key == "gate" then
      put("gate", { model = "arch", tags = WALL, hitbox = { { -2, -2, -0.5 }, { 2, 3, 0.5 } } })
    end
  end
end

return places
