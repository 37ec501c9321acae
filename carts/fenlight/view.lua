-- The follow camera, and the jolt and the held breath that give a blow its weight.
local land = require("land")
local walker = require("walker")

---How far behind and above the bearer the camera is, and how far above and to the left of her it looks.
local SHOTS = {
  follow = { back = 9.2, up = 5.6, look = 1.1, aside = 0 },
  close = { back = 5.2, up = 2.6, look = 0.8, aside = 0 },
  duel = { back = 10, up = 9, look = 0.6, aside = 0 },
  horizon = { back = 10, up = 4.2, look = 2.6, aside = 2.6 },
  vista = { back = 6.4, up = 1.3, look = 1.75, aside = 1.9 },
}
local ORBIT_SPEED = 130

local view = { yaw = 0, shot = "vista" }

local subject, sky ---@type Entity, Entity
local focus, framing, faded = {}, {}, {}
local shake, held_ticks = 0, 0

---Cuts to an entity, looking north.
---@param e Entity
function view.follow(e)
  subject, sky, faded, view.yaw = e, assert(scene.find("sky")), {}, 0
  focus = { x = e.x, y = e.y, z = e.z }
  for key, value in pairs(SHOTS[view.shot]) do framing[key] = value end
end

---@param metres number how hard the camera shakes
---@param ticks integer how long the game all but stops
function view.jolt(metres, ticks)
  shake, held_ticks = math.max(shake, metres), math.max(held_ticks, ticks)
end

---The time scale that a jolt asks for in this tick.
---@return number
function view.pace()
  held_ticks = math.max(-1, held_ticks - 1)
  return held_ticks >= 0 and 0.1 or 1
end

function view.orbit()
  local keys = (input.down("r") and 1 or 0) - (input.down("l") and 1 or 0)
  view.yaw = view.yaw - (input.stick("right") + keys) * ORBIT_SPEED * engine.dt
end

---Fades whatever is tall and stands between the camera and the bearer.
local function clear_the_way(x, y, z)
  local near_x, near_z = walker.ahead(subject, view.yaw, 2)
  local in_the_way = {}
  for _, e in ipairs(scene.overlap_capsule(x, y, z, near_x, subject.y + 1.5, near_z, 1.3, { tag = "tall" })) do
    in_the_way[e], faded[e] = true, true
  end
  for e in pairs(faded) do
    if e.alive then
      local faintest = e.kind == "foe" and 0.65 or 0.25
      e.opacity = math.max(faintest, e.opacity + (in_the_way[e] and -4 or 4) * engine.dt)
    end
    if not e.alive or e.opacity == 1 then faded[e] = nil end
  end
end

function view.update()
  local shot = SHOTS[view.shot]
  for key, value in pairs(framing) do framing[key] = value + (shot[key] - value) * 2.5 * engine.dt end
  for key, value in pairs(focus) do focus[key] = value + (subject[key] - value) * 6 * engine.dt end
  shake = shake * 0.85

  local target = {}
  target.x, target.z = walker.ahead(focus, view.yaw - 90, framing.aside + shake * math.sin(engine.tick * 2.1))
  local x, z = walker.ahead(target, view.yaw, framing.back)
  local y = math.max(focus.y + framing.up, land.height(x, z) + 0.8)
  local look = focus.y + framing.look + shake * math.sin(engine.tick * 2.9)
  camera.set { position = { x, y, z }, target = { target.x, look, target.z } }
  sky:set_position(x, y, z)
  clear_the_way(x, y, z)
end

return view
