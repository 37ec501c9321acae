-- What makes a blow felt: a sound, a star, sparks, a flash, a shake and a hit-stop.
local task, tween = require("task"), require("tween")
local profile, view = require("profile"), require("view")

local effects = {
  INK = "#2a1b3d",
  is_quiet = false, -- true behind the title, where a fight must not disturb the menu
}

function effects.sound(name, at)
  if not effects.is_quiet then sound.play(name, {at = at, range = 120, pitch = 0.92 + 0.16 * math.random()}) end
end

function effects.jolt(metres, seconds)
  if effects.is_quiet then return end
  if profile.options.shake then view.eye:shake(metres) end
  engine.freeze(seconds)
end

function effects.star(at, size)
  local star = scene.spawn{model = "pow", position = at, scale = size, outline = effects.INK,
    rotation = {0, 0, math.random(360)}}
  task.run(star, function()
    tween.to(star, {scale = 0.01}, 0.2, "in_back"):wait()
    star:despawn()
  end)
end

-- Tweens and tasks keep game time, so the flash and the wince last through the hit-stop.
function effects.hit(victim, at, is_heavy)
  effects.sound(is_heavy and "wallop" or "smack", at)
  effects.star(at, is_heavy and 0.62 or 0.42)
  effects.jolt(is_heavy and 0.14 or 0.04, is_heavy and 0.1 or 0.05)
  particles.burst("sparks", at)
  victim.flash = "#ffffff80"
  tween.to(victim, {flash = "#ffffff00"}, 0.12)
  victim:swap("eyes", "wince")
  task.run(victim, function()
    task.wait(0.1)
    victim:swap("eyes")
  end)
end

-- A ribbon that follows a fist or a foot for a moment.
function effects.streak(e, bone, seconds)
  local ribbon = scene.spawn{parent = e, bone = bone, position = {0, -0.1, 0},
    trail = {color = {"#ffffff", e.state.corner.color}, width = 0.4, life = 0.18}}
  task.run(ribbon, function()
    task.wait(seconds)
    ribbon:despawn()
  end)
end

return effects
