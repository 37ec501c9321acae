-- Put before the script of each test that has characters, which may define `each_tick`.
-- luacheck: globals people person apart each_tick

people = {}

function person(x, y, z, options)
  local entity = scene.spawn { hitbox = { { -0.3, 0, -0.3 }, { 0.3, 1.8, 0.3 } }, position = { x, y, z } }
  people[#people + 1] = require("character").new(entity, options)
  return people[#people]
end

function apart(a, b) return math.sqrt((a.entity.x - b.entity.x) ^ 2 + (a.entity.z - b.entity.z) ^ 2) end

function game.update()
  if each_tick then each_tick(engine.tick) end
  for _, one in ipairs(people) do one:update() end
end
