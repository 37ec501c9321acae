-- The yard: a stick steers one miner over a turntable and up some steps. None of the model's own clips plays here;
-- require("locomotion") makes every step, from a stroll to a run, out of the skeleton.
local locomotion = require("locomotion")
local miner = require("miner")
local quat = require("quat")
local vec3 = require("vec3")

local yard = {}

local WALK, RUN = 1.2, 3.6 -- metres a second, with the stick all the way over
local SPIN = 25 -- of the turntable, in degrees a second
local HALF_WIDTH, HALF_DEPTH = 6, 2.4
local TOUCHING = 0.002 -- a sole this near the floor, in two ticks running, is planted

mesh.model("slab", { parts = { { shape = "box", size = { 1, 1, 1 }, position = { 0, -0.5, 0 } } } })

---@param position number[] the middle of its top
---@param scale number[]
---@param color? string without one it is unseen
local function slab(position, scale, color)
  scene.spawn { model = "slab", material = color, visible = color ~= nil, position = position, scale = scale,
    tags = { "solid" } }
end

kinds.turntable = {}

---@param e Entity
function kinds.turntable.update(e) e:set_rotation(0, SPIN * engine.time, 0) end

---Adds up how far planted boots move over whatever they stand on.
---@param e Entity
local function measure(e)
  local state = e.state
  for _, side in ipairs { "l", "r" } do
    local sole = vec3(miner.sole(e, side))
    local floor = scene.raycast(sole + { 0, 0.1, 0 }, { 0, -1, 0 }, { tag = "solid", max = 0.1 + TOUCHING })
    local before, now = state[side], nil
    if floor then
      now = { floor = floor, at = quat.euler(floor:rotation()):inverse() * (sole - { floor:position() }):flat() }
      if before and before.floor == floor then state.slid = state.slid + now.at:distance(before.at) end
    end
    state[side] = now
  end
end

---@type locomotion.Walker
local walker

kinds.runner = {}

---@param e Entity
function kinds.runner.init(e)
  slab({ 0, 0, 0 }, { 2 * HALF_WIDTH, 0.4, 2 * HALF_DEPTH }, "#d08058")
  for i = 1, 4 do
    slab({ 3.9 + 0.25 * i, 0.14 * i, -1.2 }, { 4.2 - 0.5 * i, 0.14, 2.4 }, i % 2 == 0 and "#77699a" or "#a8b0c0")
  end
  for side = -1, 1, 2 do
    slab({ side * (HALF_WIDTH + 0.5), 3, 0 }, { 1, 3, 2 * HALF_DEPTH })
    slab({ 0, 3, side * (HALF_DEPTH + 0.5) }, { 2 * HALF_WIDTH, 3, 1 })
  end
  miner.equip(e)
  e.collides, e.ground, e.state.slid = "solid", "solid", 0
  walker = locomotion.new(e)
end

---@param e Entity
function kinds.runner.update(e)
  local x, y = input.stick("left")
  if x == 0 and y == 0 then x, y = input.dpad() end
  walker:steer(vec3(x, 0, -y):limited(1) * (input.down("a") and RUN or WALK))
  walker:update()
  e.state.doing = walker.state
  measure(e)
  for _, event in ipairs(e:anim_events()) do
    if event:find("^contact_") then sound.play("step", { at = e, range = 200 }) end
  end
end

function yard.draw()
  local state = assert(scene.find("runner")).state
  hud.text(6, 2, ("%s\nboots have slid %.1f cm"):format(state.doing or "idle", 100 * state.slid), "#eef0f2")
end

return yard
