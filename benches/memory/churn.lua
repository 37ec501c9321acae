-- Spawns, despawns, reskins, replaces models and loads scenes without end, and prints each tenth of the way.
local TICKS = cart.data("ticks")[1]
local living = {}

local function make_model(name)
  local swing = { { t = 0, rotation_deg = { 20, 0, 0 } }, { t = 0.5, rotation_deg = { -20, 0, 0 } } }
  mesh.model(name, {
    bones = {
      { name = "hips", position = { 0, 1, 0 } },
      { name = "tail", parent = "hips", position = { 0, 1, -0.2 }, spring = { tip = { 0, -0.3, 0 } } },
    },
    parts = { { shape = "sphere", radius = 0.2 + math.random(), segments = math.random(3, 9), bone = "hips" } },
    animations = {
      a = { loop = true, length = 1, tracks = { hips = swing }, events = { { t = 0.1, name = "step" } } },
      b = { next = "a", tracks = { tail = swing } },
    },
  })
end

local function make_skin(index)
  local hat = { shape = "box", size = { 1, 0.1 + math.random(), 1 }, bone = "hips", material = math.random(0xffffff) }
  mesh.skin("skin" .. index, { slot = "slot" .. index % 3, parts = { hat } })
end

kinds.critter = {
  update = function(e)
    e:slide(0.01, 0, 0, "solid")
    if math.random(20) == 1 then e:random_skins() end
    if math.random(20) == 1 then e:play("b", 0.2) end
  end,
}

for i = 1, 4 do make_model("model" .. i) end
for i = 1, 9 do make_skin(i) end

function game.update()
  local tick = engine.tick
  local old = living[tick % 8]
  if old and old.alive then old:despawn() end
  local e = scene.spawn {
    name = "critter" .. tick, kind = "critter", model = "model" .. math.random(4), anim = "a", state = { born = tick },
    tags = { "solid", "born" .. tick }, position = { math.random(-9, 9), 0, -math.random(9) }, trail = {}, shadow = 1,
  }
  scene.spawn { model = "model1", parent = e, bone = "tail", material = math.random(0xffffff), light = {} }
  e:add_layer("layer" .. tick, { anim = "b" })
  living[tick % 8] = e
  if tick % 10 == 0 then particles.burst({ count = 3, color = math.random(0xffffff) }, e:position()) end
  if tick % 30 == 0 then sound.note(60, 0.1) end
  if tick % 40 == 0 then make_skin(math.random(9)) end
  if tick % 50 == 0 then make_model("model" .. math.random(4)) end
  if tick % 70 == 0 then
    make_model("passing" .. tick)
    e.model = "passing" .. tick
    if tick > 70 then mesh.remove("passing" .. tick - 70) end
  end
  if tick % 500 == 0 then scene.load("main") end
  if tick % (TICKS // 10) == 0 then print(tick) end
end
