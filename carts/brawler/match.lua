-- The rules. A match is a task, so it reads from top to bottom.
local task, tween, vec3 = require("task"), require("tween"), require("vec3")
local arena, effects, fighter = require("arena"), require("effects"), require("fighter")
local minds, profile, props, view = require("minds"), require("profile"), require("props"), require("view")

local match = {fighters = {}, banner = {text = "", size = 0}, is_on = false}

-- Tasks that are run on this entity end with it, and so with the match.
local referee = scene.spawn{}
local by_seat = {}

function match.clear()
  for _, tag in ipairs{"fighter", "prop"} do
    for _, e in ipairs(scene.tagged(tag)) do e:despawn() end
  end
  referee:despawn()
  referee, match.fighters, match.is_on, match.banner.text = scene.spawn{}, {}, false, ""
  engine.time_scale = 1
end

function match.announce(text, color, seconds)
  match.banner = {text = text, color = color, size = 2, ends = engine.time + seconds}
  tween.to(match.banner, {size = 5}, 0.2, "out_back")
end

local function bring_back(e, at)
  local me = e.state
  if me.falling then me.falling:cancel() end
  e:ragdoll(false, 0)
  e:teleport(at)
  e:play("fall", 0)
  e:set_rotation(0, 0, 0)
  e.anim_state, e.trail, me.held, me.attacker, me.damage, me.aim = "fall", nil, nil, nil, 0, vec3()
end

-- The point goes to whoever hit it last.
local function ring_out(e)
  local me, at = e.state, vec3(e:position())
  if me.attacker then me.attacker.state.score = me.attacker.state.score + 1 end
  particles.burst("fountain", at, {color = me.corner.color})
  effects.sound("out", at)
  effects.jolt(0.2, 0)
  bring_back(e, vec3(me.corner.start) + vec3(0, 9, 0))
  me.safe_until = engine.time + 2.5
  e.opacity = 0.4
  tween.to(e, {opacity = 1}, 2.5, "in_quart")
  trace("ring_out")
end

local function supply_props()
  props.drop_in("crate", vec3(-3.4, 0.4, 1.4))
  props.drop_in("melon", vec3(3.4, 0.4, 1.4))
  while true do
    task.wait(4)
    local model = ({"crate", "melon", "bomb"})[math.random(3)]
    local raft = arena.rafts[math.random(model == "bomb" and 4 or 8)] -- or none, for the ring
    local at = raft and vec3(raft:position()) + vec3(0, 1, 0) or vec3.from_yaw(math.random(360)) * 3 + vec3(0, 7, 0)
    if #scene.tagged("prop") < 5 then props.drop_in(model, at) end
  end
end

-- Waits until someone has `goal` points, and gives that fighter.
local function play_to(goal)
  local supply = task.run(referee, supply_props)
  local winner = task.wait_until(function()
    for _, e in ipairs(match.fighters) do
      if e.y < arena.ABYSS then ring_out(e) end
      if e.state.score >= goal then return e end
    end
  end)
  supply:cancel()
  return winner
end

local function enter(seat, animal, mind)
  local start = vec3(fighter.CORNERS[seat].start)
  local e = fighter.spawn(seat, fighter.ANIMALS[animal], mind, start)
  e:set_rotation(0, start.x < 0 and 90 or -90, 0)
  match.fighters[#match.fighters + 1], by_seat[seat] = e, e
  return e
end

local function celebrate(winner)
  local me = winner.state
  if me.is_player then
    profile.wins[me.name] = (profile.wins[me.name] or 0) + 1
    profile.save()
  end
  for _, e in ipairs(match.fighters) do e.state.mind, e.state.safe_until = minds.still, math.huge end
  sound.music(nil, 0.5)
  match.announce("K.O.!", "#fff", 0.5)
  engine.time_scale = 0.35
  task.wait(0.5)
  engine.time_scale, match.is_on = 1, false
  local places = {-1.6, 1.6, 2.9}
  for _, e in ipairs(scene.tagged("prop")) do e:despawn() end
  for _, e in ipairs(match.fighters) do
    tween.to(e, {opacity = 1}, 0)
    bring_back(e, e == winner and vec3(0, 0, 1) or vec3(table.remove(places, 1), 0, -0.8))
    e.anim_state = e == winner and "cheer" or "sulk"
  end
  view.show("winner", winner)
  sound.play("fanfare")
  match.announce(me.name .. " wins!", me.corner.color, math.huge)
  particles.burst("fountain", vec3(0, -1, -1), {color = me.corner.color})
  task.wait(1.5)
end

--- Gives a player's fighter to the computer.
function match.hand_over(seat)
  local me = match.is_on and by_seat[seat] and by_seat[seat].alive and by_seat[seat].state
  if not me then return end
  me.is_player = false
  if me.mind == minds.player then me.mind = minds.computer(minds.SKILLS[profile.options.skill]) end
end

--- Four of the computer's fighters, for ever, behind the title.
function match.show_off()
  match.clear()
  for seat, animal in ipairs{1, 5, 4, 2} do enter(seat, animal, minds.computer(minds.SKILLS[3])) end
  task.run(referee, play_to, math.huge)
end

--- `joined` is true for each seat that has a player. The computer takes others, and `on_end` is called after the cheer.
function match.start(joined, on_end)
  match.clear()
  local options, rivals = profile.options, profile.options.rivals
  if not (joined[2] or joined[3] or joined[4]) then rivals = math.max(1, rivals) end
  for seat, player in ipairs(profile.players) do
    if joined[seat] then
      local me = enter(seat, player.animal, minds.still).state
      me.name, me.is_player = player.name ~= "" and player.name or me.name, true
    elseif rivals > 0 then
      rivals = rivals - 1
      enter(seat, player.animal, minds.still)
    end
  end
  match.is_on = true
  view.show("fight", match.fighters)
  task.run(referee, function()
    sound.music(nil, 0.5)
    match.announce("Knock them off!", "#fff", 1)
    task.wait(1)
    match.announce("FIGHT!", "#ffc22e", 0.6)
    sound.play("gong")
    sound.music("fight")
    for _, e in ipairs(match.fighters) do
      e.state.mind = e.state.is_player and minds.player or minds.computer(minds.SKILLS[options.skill])
    end
    celebrate(play_to(options.goal))
    on_end()
  end)
end

return match
