-- A fox gathers gems on an island in the sky. Save any file, and the running game follows.
local character, follow = require("character"), require("follow")

local player, hero, eye
local total = #scene.tagged("gem")

-- Every entity whose `kind` is "player" in main.json behaves like this. The machine in fox.json chooses its clips.
kinds.player = {
  init = function(e)
    player, e.state.gems = e, 0
    hero = character.new(e, {speed = 3, jump = 1.2, gravity = 2})
    eye = follow.new(e, {distance = 8, pitch = 27, min_pitch = 10, ease = 0.4, against = false})
  end,
  update = function(e)
    local x, y = input.stick("left")
    if x == 0 and y == 0 then x, y = input.dpad() end
    if input.pressed("a") then hero:jump() end
    hero:update(eye:relative(x, y))
    if hero.jumped then sound.play("hop") end
    if e.y < -8 then e:teleport(0, 3, 1) end
  end,
}

kinds.gem = {
  init = function(gem)
    gem.state.height = gem.y
  end,
  update = function(gem)
    gem:set_rotation(0, engine.time * 120, 0)
    gem.y = gem.state.height + 0.08 * math.sin(engine.time * 3 + gem.x)
    if #gem:overlapping { tag = "player" } == 0 then return end

    player.state.gems = player.state.gems + 1
    particles.burst("sparkle", gem:position())
    sound.play("chime", {pitch = 1 + player.state.gems / 8})
    trace("gem") -- tests/first-gem.json counts these
    gem:despawn()
    player:set("won", player.state.gems == total)
  end,
}

function game.update()
  if input.pressed("start") then scene.load("main") end
end

-- The camera moves here, after everything else has.
function game.late_update()
  eye:update(input.stick("right"))
end

local function centered(y, text, color, scale)
  hud.text(engine.width / 2, y, text, color, {align = "center", scale = scale, shadow = "#23304d"})
end

function game.draw()
  for i = 1, total do
    hud.circle(2 + 12 * i, 13, 5, "#23304d")
    hud.circle(2 + 12 * i, 13, 3, i <= player.state.gems and "#ffd84d" or "#5d7399")
  end
  if player.state.gems == total then centered(36, "All found!", "#ffd84d", 2) end
  hud.rect(0, engine.height - 16, engine.width, 16, "#23304db0")
  local controls = ("Arrows run    {a} jumps    {start} starts over"):gsub("{(%w+)}", input.label)
  centered(engine.height - 13, controls, "#ffffff", 1)
end
