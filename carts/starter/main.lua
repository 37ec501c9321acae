-- A fox gathers gems on an island in the sky. Save any file, and the running game follows.
require("player")

local player = assert(scene.find("player"))
local total = #scene.tagged("gem")

-- Every entity whose `kind` is "gem" in main.json behaves like this.
kinds.gem = {
  init = function(gem)
    gem.state.height = gem.y
  end,
  update = function(gem)
    gem:set_rotation(0, engine.time * 120, 0)
    gem.y = gem.state.height + 0.08 * math.sin(engine.time * 3 + gem.x)
    if #gem:overlapping("player") == 0 then return end

    player.state.gems = player.state.gems + 1
    particles.burst("sparkle", gem:position())
    sound.play("chime", {pitch = 1 + player.state.gems / 8})
    trace("gem") -- tests/first-gem.json counts these
    gem:despawn()
    if player.state.gems == total then player.state.won = true end
  end,
}

function game.update()
  if input.pressed("start") then scene.load("main") end
end

function game.scene_loaded()
  player = assert(scene.find("player"))
end

-- The camera moves here, after everything else has.
function game.late_update()
  local x, z = player.x * 0.6, player.z * 0.6
  camera.set{position = {x, 4.4, z + 7.2}, target = {x, 0.6, z - 0.4}}
end

local function centered(y, text, color, scale)
  hud.text(engine.width / 2, y, text, color, {align = "center", scale = scale, shadow = "#23304d"})
end

function game.draw()
  for i = 1, total do
    hud.circle(2 + 12 * i, 13, 5, "#23304d")
    hud.circle(2 + 12 * i, 13, 3, i <= player.state.gems and "#ffd84d" or "#5d7399")
  end
  if player.state.won then centered(36, "All found!", "#ffd84d", 2) end
  hud.rect(0, engine.height - 16, engine.width, 16, "#23304db0")
  centered(engine.height - 13, "Arrows run    Z jumps    Enter starts over", "#ffffff", 1)
end
