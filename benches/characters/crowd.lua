-- Characters, one to each 9 m², who wander over a "floor", "hills" or "crates", or press together in a "huddle".
local character = require("character")
local count, ground = ...
local side = math.ceil(math.sqrt(count))
local reach = side * 1.5 + 12

scene.spawn{hitbox = {{-reach, -1, -reach}, {reach, 0, reach}}, tags = {"solid"}}
if ground == "hills" then
  mesh.model("hill", {parts = {{shape = "lathe", segments = 12, profile = {{0, 0}, {4, 0}, {2, 0.7}, {0, 0.9}}}}})
end

local heroes = {}
for i = 0, count - 1 do
  local x, z = (i % side - side / 2) * 3, (i // side - side / 2) * 3
  if ground == "hills" and i % 3 == 0 and i // side % 3 == 0 then
    scene.spawn{model = "hill", collider = "mesh", position = {x, 0, z}, tags = {"solid"}}
  elseif ground == "crates" then
    scene.spawn{hitbox = {{-0.5, 0, -0.5}, {0.5, 1, 0.5}}, position = {x + 1.5, 0, z + 1.5},
      rotation_deg = {0, i * 37, 0}, tags = {"solid"}}
  end
  heroes[i + 1] = character.new(scene.spawn{hitbox = {{-0.3, 0, -0.3}, {0.3, 1.8, 0.3}}, position = {x, 1, z}})
end

function game.update()
  local time = engine.time
  for i, hero in ipairs(heroes) do
    if ground == "huddle" then
      hero:update(-hero.entity.x, -hero.entity.z)
    else
      hero:update(math.sin(time + i), math.cos(time + i))
    end
  end
end
