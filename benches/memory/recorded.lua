-- Changes a clip on every tick. Twice it dawdles for long enough that its recording is written, and prints the tick.
local hold = { length = 1, tracks = {} }
mesh.model("ball", {
  bones = { { name = "root" } },
  parts = { { shape = "sphere", radius = 1 } },
  animations = { a = hold, b = hold },
})
local e = scene.spawn { name = "hero", model = "ball" }

function game.update()
  e.anim = engine.tick % 2 == 0 and "a" or "b"
  local past = engine.tick % 80000 - 10000
  if math.abs(past) < 60 then
    for _ = 1, 1e7 do
      past = past + 0
    end
  end
  if past == 0 then print(engine.tick) end
end
