-- The place: solid blocks and stairs, a lift that Lua moves, and a bridge and a sweeper that joints hold.
local toys = require("toys")

local SAND, TILE, CORAL, CREAM, TEAL = "#e9cf9c", "#dfbd85", "#e8836b", "#f7ecd4", "#4aa89c"

local function block(x0, y0, z0, x1, y1, z1, color)
  local size = { x1 - x0, y1 - y0, z1 - z0 }
  local model = "block " .. table.concat(size, " ")
  mesh.model(model, { parts = { { shape = "box", size = size, bevel = { width = 0.04 } } } })
  local position = { (x0 + x1) / 2, (y0 + y1) / 2, (z0 + z1) / 2 }
  scene.spawn { model = model, position = position, material = color, tags = { "solid" } }
end

for x = -7, 5, 2 do
  for z = -3, 3, 2 do block(x, -1.5, z, x + 2, 0, z + 2, (x + z) % 4 == 0 and SAND or TILE) end
end
for _, x in ipairs { -7, 3 } do
  block(x + 0.1, -1.5, -6.9, x + 3.9, 1.75, -3.05, CORAL)
  block(x, 1.75, -7, x + 4, 2, -3, CREAM)
end
for step = 1, 7 do
  block(-6, 0, 0.5 - step / 2, -4, step / 4, 1 - step / 2, step % 2 == 0 and CREAM or TEAL)
end

for row = 0, 3 do
  for i = 0, 3 - row do toys.crate(0.4 + 0.66 * (i + row / 2), 0.3 + 0.6 * row, -1.2) end
end

-- A solid that moves carries characters and bodies.
kinds.lift = {
  update = function(e) e.y = 1.025 + 0.975 * math.max(-1, math.min(1, 1.3 * math.cos(engine.time * 0.8))) end,
}

-- Each plank is hinged to the last, along a curve that leaves the bridge some slack. Nil stands for the world.
local PLANKS = 10
local function knot(i) return -3 + 6 * i / PLANKS, 1.95 - 1.2 * i / PLANKS * (1 - i / PLANKS) end
local last
for i = 1, PLANKS do
  local x0, y0 = knot(i - 1)
  local x1, y1 = knot(i)
  local plank = scene.spawn {
    name = "plank " .. i, model = "plank", hitbox = { { -0.28, -0.05, -0.75 }, { 0.28, 0.05, 0.75 } },
    position = { (x0 + x1) / 2, (y0 + y1) / 2, -5 }, rotation = { 0, 0, math.deg(math.atan(y1 - y0, x1 - x0)) },
    tags = { "solid" }, body = { mass = 15, drag = 1.5, against = "nothing" },
  }
  scene.join(plank, last, { type = "hinge", at = { x0, y0, -5 }, axis = { 0, 0, 1 } })
  last = plank
end
scene.join(last, nil, { type = "hinge", at = { 3, 1.95, -5 }, axis = { 0, 0, 1 } })

-- A motor turns the sweeper, which bowls over whoever fails to jump it.
block(4.35, 0, 2.35, 4.65, 0.3, 2.65, CORAL)
local sweeper = scene.spawn {
  name = "sweeper", model = "sweeper", collider = "capsule", position = { 4.5, 0.5, 2.5 }, tags = { "hazard" },
  body = { mass = 60 },
}
scene.join(sweeper, nil, { type = "hinge", motor = { speed = 100, force = 1500 } })
