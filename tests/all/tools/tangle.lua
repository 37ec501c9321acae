-- All that a snapshot could lose: coroutines, the collector's progress, handles, caught errors and late modules.
local weak, finalized, seen, last_checked = setmetatable({}, {__mode = "v"}), 0, {}, -1
local e = scene.spawn{name = "e", model = "arm", anim = "rest", state = {total = 0}}
local count = coroutine.wrap(function()
  local n = 0
  while true do
    n = n + math.random(9)
    coroutine.yield(n)
  end
end)

kinds.nest = {init = function(one) if one.state.depth > 0 then
  scene.spawn{kind = "nest", state = {depth = one.state.depth - 1}}:despawn()
end end}

function game.update()
  local tick = engine.tick
  seen[{tick = tick}] = scene.spawn{name = "n" .. tick, position = {count(), 0, 0}}
  for key, other in pairs(seen) do
    if key.tick < tick - 5 then
      other:despawn()
      seen[key] = nil
      print(other.name, other.alive, pcall(other.position, other))
    end
  end
  for i = 1, 50 do
    weak[tick * 50 + i] = setmetatable({("x"):rep(i * 20)}, {__gc = function() finalized = finalized + 1 end})
  end
  if tick % 7 == 0 then
    e:play(e.anim == "up" and "rest" or "up", 0.2)
    trace("switch")
    save.write("slot", {tick = tick})
    scene.spawn{kind = "nest", state = {depth = tick // 7}}:despawn()
  end
  if tick == 30 then print(require("late")) end
  if tick == 40 then rawset(hud, "circle", nil) end
  if tick == 90 then collectgarbage("generational") end
  e.state.total = e.state.total + 1
  local held = 0
  for _ in pairs(weak) do held = held + 1 end
  print(count(), held, finalized, collectgarbage("count"), {}, sound.note(60, 0.1), e:bone_position("arm", 0, -1, 0))
  print(save.read("slot") and save.read("slot").tick)
end

invariant("each_tick_once", function()
  last_checked = last_checked + 1
  print("checked")
  return last_checked == engine.tick
end)
