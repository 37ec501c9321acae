-- What tells a fighter what to do. A player and the computer give the same wishes, so they play by the same rules.
local vec3 = require("vec3")
local arena, props = require("arena"), require("props")

local minds = {
  -- `pause` is the seconds between attacks, and `wits` the chance of a whole combo, or of dodging one.
  SKILLS = {{name = "Dummy"}, {name = "Gentle", pause = 1.5, wits = 0.3}, {name = "Keen", pause = 0.7, wits = 0.6},
    {name = "Savage", pause = 0.25, wits = 0.95}},
}

function minds.still() return {move = vec3()} end

function minds.player(e)
  local seat = e.state.seat
  local x, y = input.stick("left", seat)
  if x == 0 and y == 0 then x, y = input.dpad(seat) end
  return {move = vec3(x, 0, -y):limited(1), jump = input.pressed("a", seat), grab = input.pressed("b", seat),
    punch = input.pressed("punch", seat), kick = input.pressed("kick", seat), dodge = input.pressed("dodge", seat)}
end

-- The nearest rival, give or take, so that they don't all pick on one.
local function choose_rival(e, here)
  local choice, least = nil, math.huge
  for _, rival in ipairs(scene.tagged("fighter")) do
    local cost = here:distance(vec3(rival:position())) + 3 * math.random() + (rival.ragdolled and 6 or 0)
    if rival ~= e and cost < least then choice, least = rival, cost end
  end
  return choice
end

local function make_plan(e, here, skill)
  local roll = math.random()
  return {rival = choose_rival(e, here), prop_range = math.random() < 0.4 and 3 or 1.15,
    attack = roll < 0.2 and "kick" or roll < 0.32 and "leap" or "punch", side = math.random(2) * 2 - 3,
    is_sharp = math.random() < skill.wits, starts = engine.time + skill.pause * (0.5 + math.random())}
end

local function follow_plan(e, here, plan)
  local to = (vec3(plan.rival:position()) - here):flat()
  local distance, ahead = to:length(), to:normalized()
  local prop = not e.state.held and props.nearest(here, plan.prop_range)
  if prop and prop.y > e.y then
    local to_prop = vec3(prop:position()) - here
    return {move = to_prop:flat():normalized(), grab = to_prop:length() < 1.15}
  elseif plan.is_sharp and distance < 1.8 and plan.rival.anim_state == "spin" then
    return {move = -here:flat():normalized(), dodge = true}
  elseif engine.time < plan.starts or plan.rival.ragdolled then -- circle it, at a safe distance
    return {move = (ahead * (distance - 2.8) + vec3(ahead.z, 0, -ahead.x) * plan.side - here:flat() / 3):limited(0.55)}
  end
  local is_near = distance < (e.state.held and 6 or plan.attack == "leap" and 2.8 or 1.45)
  if is_near then plan.ends = plan.ends or engine.time + (plan.is_sharp and 0.75 or 0.35) end
  if plan.attack == "leap" then return {move = ahead, jump = is_near, kick = e.anim_state == "jump"} end
  local beside = to - vec3(to.x > 0 and 1.1 or -1.1, 0, 0) -- coming from the side hides nobody from the camera
  return {move = is_near and ahead or beside:normalized(), [plan.attack] = is_near}
end

--- Makes a computer's mind, with one of the SKILLS.
function minds.computer(skill)
  if not skill.pause then return minds.still end
  local plan
  return function(e)
    local here = vec3(e:position())
    if not plan or engine.time > (plan.ends or plan.starts + 3) then plan = make_plan(e, here, skill) end
    local wish = follow_plan(e, here, plan)
    if (here + wish.move * 0.5):flat():length() > arena.SAFE_RADIUS then -- slide along the edge, or come back from it
      wish.move = (wish.move - here:flat():normalized() * (here:flat():length() > 4.9 and 3 or 0.9)):limited(1)
      wish.jump = here:flat():length() > 5.2
    end
    return wish
  end
end

return minds
