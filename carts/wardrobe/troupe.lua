-- The players: where each stands, and what their clips' events set off.
local bolt = require("bolt")

local MARKS = { { -3, 0 }, { -2.15, -0.7 }, { -1.05, -0.4 }, { 0, 1.7 }, { 1.1, -0.4 }, { 2.1, -0.6 }, { 3, 0 } }
local SPOTLIGHT = 4
local LEAP_SECONDS = 0.5

local troupe = {}

---@type Entity[] From left to right.
troupe.actors = {}

---The player in the spotlight.
---@return Entity
function troupe.star()
  return troupe.actors[SPOTLIGHT]
end

---Sends everyone to the next mark, which brings a neighbour into the spotlight.
---@param step integer 1 for the neighbour on the right, or -1
function troupe.rotate(step)
  local before = table.move(troupe.actors, 1, #MARKS, 1, {})
  for place, mark in ipairs(MARKS) do
    local actor = before[(place + step - 1) % #MARKS + 1]
    troupe.actors[place] = actor
    actor.state.leap = { from = { actor.x, actor.z }, to = mark, part = 0 }
    actor:play("leap")
  end
  sound.play("swish", { pitch = 0.6 })
end

---Carries a leaping player over the floor. The clip supplies the height.
---@param actor Entity
local function travel(actor)
  local leap = actor.state.leap
  leap.part = math.min(1, leap.part + engine.dt / LEAP_SECONDS)
  actor.x = leap.from[1] + (leap.to[1] - leap.from[1]) * leap.part
  actor.z = leap.from[2] + (leap.to[2] - leap.from[2]) * leap.part
  if leap.part == 1 then actor.state.leap = nil end
end

kinds.actor = {}

---@param actor Entity
function kinds.actor.update(actor)
  if actor.state.leap then travel(actor) end
  for _, event in ipairs(actor:anim_events()) do
    if event == "swing" or event == "fire" then sound.play("shout", { pitch = actor.state.voice }) end
    if event == "swing" then sound.play("swish") end
    if event == "fire" then bolt.fire(actor) end
    if event == "land" then sound.play("thud", { volume = 0.3 }) end
  end
end

for place, role in ipairs(cart.data("troupe")) do
  local x, z = table.unpack(MARKS[place])
  troupe.actors[place] = scene.spawn {
    name = role.name, kind = "actor", model = "figure", skins = role.skins, anim = "idle", anim_fade = 0.1,
    position = { x, 0, z }, outline = "#241a34", state = { voice = role.voice, costume = role.skins },
  }
end

return troupe
