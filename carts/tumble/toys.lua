-- Rigid bodies to knock about. They clatter when they hit something, and sink.
local toys = {}

local WATER = -0.7
local MOST = 200
local COLORS = { "#f4b942", "#ef6f5e", "#58b8a8", "#f7ecd4" }
local KINDS = {
  { model = "crate", collider = "box" },
  { model = "gem", collider = "hull" },
  { model = "crate", collider = "box" },
  { model = "ball", collider = "sphere", scale = 0.6 },
}

--- Splashes if it is well under water.
---@param e Entity
function toys.has_sunk(e)
  if e.y > WATER - 0.8 then return false end
  particles.burst("splash", e.x, WATER, e.z)
  sound.play("plop", { at = { e.x, WATER, e.z }, range = 40 })
  trace("splash")
  return true
end

kinds.toy = {
  update = function(e)
    for _, contact in ipairs(e:contacts()) do
      local loudness = contact.impulse / e.body.mass / 10
      if loudness > 0.15 then
        sound.play("clack", { at = e, range = 40, volume = math.min(1, loudness), pitch = 0.8 + e.id % 5 / 10 })
      end
    end
    if toys.has_sunk(e) then e:despawn() end
  end,
}

function toys.crate(x, y, z)
  local e = scene.spawn { kind = "toy", model = "crate", position = { x, y, z }, tags = { "toy" }, body = { mass = 5 } }
  e.material = COLORS[e.id % 3 + 1]
  return e
end

--- Drops toys of each shape round a place. The oldest make room.
function toys.rain(x, z)
  local all = scene.tagged("toy")
  for i = 1, #all + 20 - MOST do all[i]:despawn() end
  for i = 1, 20 do
    local kind = KINDS[i % #KINDS + 1]
    scene.spawn {
      kind = "toy", model = kind.model, collider = kind.collider, scale = kind.scale, tags = { "toy" },
      material = COLORS[math.random(#COLORS)], body = { mass = 5, drag = 0.2 },
      position = { x + 2 * math.random() - 1, 6 + 0.7 * i, z + 2 * math.random() - 1 },
      rotation = { 360 * math.random(), 360 * math.random(), 0 },
    }
  end
end

return toys
