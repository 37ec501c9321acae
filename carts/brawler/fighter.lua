-- A fighter. Its mind says what it wishes to do, its model's state machine picks the move, and the events of that
-- move's clip say when to lunge, hit and let go.
local character, vec3 = require("character"), require("vec3")
local blows, effects, props = require("blows"), require("effects"), require("props")

local fighter = {ANIMALS = cart.data("animals"), CORNERS = cart.data("corners")}

local CAN_STEER = {idle = true, run = true, skid = true, jump = true, fall = true}

--- `mind(e)` gives a table with `move`, a vec3, and any of `jump`, `punch`, `kick`, `grab` and `dodge`.
function fighter.spawn(seat, animal, mind, at)
  local corner = fighter.CORNERS[seat]
  local e = scene.spawn{name = "p" .. seat, kind = "fighter", tags = {"fighter"}, model = "fighter",
    skins = {animal.skin, corner.skin}, position = at, hitbox = {{-0.45, 0, -0.45}, {0.45, 1.5, 0.45}},
    outline = effects.INK, foot_lock = true}
  e.state = {seat = seat, corner = corner, animal = animal, mind = mind, name = animal.name, aim = vec3(),
    damage = 0, score = 0, combo = 0, hit_time = -9, safe_until = 0, glance = 0, turning = 0,
    hero = character.new(e, {speed = animal.speed, jump = animal.jump, acceleration = 36, friction = 24, turn = 0})}
  e:add_layer("eyelids", {anim = "blink", additive = true}).anim_time = seat * 0.7
  return e
end

local function facing(e) return vec3.from_yaw((select(2, e:rotation()))) end

-- A turn gathers speed, so a flick of the stick is no jerk. Like an actor, it keeps its face a little to the audience.
local function turn_to(e, direction)
  local me, _, yaw = e.state, e:rotation()
  local left = direction:length() > 0 and (direction:yaw() - yaw + 180) % 360 - 180 or 0
  me.turning = me.turning + (math.max(-900, math.min(900, 18 * left)) - me.turning) * 27 * engine.dt
  me.glance = me.glance + (-25 * facing(e).x - me.glance) * 10 * engine.dt
  if not e.ragdolled then e:set_rotation(0, yaw + me.turning * engine.dt, 0) end
  e:pose("head", 0, me.glance, 0)
end

-- A move goes for the nearest rival that is roughly ahead, so that keys and thumbs needn't be exact.
local function take_aim(e, ahead, reach)
  local here, aim = vec3(e:position()), ahead
  for _, rival in ipairs(scene.tagged("fighter")) do
    local to = (vec3(rival:position()) - here):flat()
    if rival ~= e and not rival.ragdolled and to:length() < reach and to:angle(ahead) < (reach > 3 and 40 or 100) then
      aim, reach = to:normalized(), to:length()
    end
  end
  return aim
end

local function begin_move(e, state, move)
  local me, ahead = e.state, move:length() > 0.3 and move:normalized() or facing(e)
  me.aim = state == "roll" and ahead or take_aim(e, ahead, state == "throw" and 9 or 2.4)
  me.spared = {[e] = true}
end

local function on_event(e, event, blow)
  local me = e.state
  if event == "step" then
    effects.sound("step", e)
    particles.burst("dust", e:position())
  elseif event == "swing" and blow then
    me.hero:knock(me.aim * blow.lunge - vec3(0, blow.dive or 0, 0))
    effects.sound("swing", e)
    if blow.bone then effects.streak(e, blow.bone, 0.3) end
  elseif event == "release" and me.held then
    props.throw(me.held, e, me.aim)
    me.held = nil
  end
end

local function land_blow(e, blow)
  local me, at = e.state, vec3(e:bone_position(blow.bone))
  blows.strike(blow, at, e, me.spared, vec3(e:position()))
  local prop = props.nearest(at, blow.reach + 0.4)
  if prop and not prop.state.is_thrown then props.throw(prop, e, me.aim) end
end

-- A trigger waits a moment for a transition that can use it, which is all that a combo needs.
local function obey(e, wish, can_steer)
  local me = e.state
  if me.held then
    if wish.grab or wish.punch or wish.kick then e:trigger("throw") end
  elseif wish.punch then
    e:trigger("punch")
  elseif wish.kick then
    e:trigger("kick")
  elseif wish.grab and can_steer then
    local prop = props.nearest(vec3(e:bone_position("hips")), 1.4)
    if prop and prop.y > e.y then props.grab(prop, e) end
  end
  if wish.dodge then e:trigger("dodge") end
  if wish.jump and can_steer then me.hero:jump() end
end

-- The arms hold a prop up on a layer, over whatever the legs do.
local function raise_arms(e, is_carrying)
  if is_carrying == e.state.is_carrying then return end
  e.state.is_carrying = is_carrying
  if is_carrying then e:add_layer("arms", {anim = "carry", fade = 0.15}) else e:remove_layer("arms", 0.15) end
end

kinds.fighter = {
  update = function(e)
    local me, state = e.state, e.anim_state
    local wish, blow, can_steer = me.mind(e), blows.data[state], CAN_STEER[state]
    if me.held and not me.held.alive then me.held = nil end
    if blow and state ~= me.last_state then begin_move(e, state, wish.move) end
    me.last_state = state
    me.damage = math.max(0, me.damage - (me.animal.heal or 0) * engine.dt)

    obey(e, wish, can_steer)
    for _, event in ipairs(e:anim_events()) do on_event(e, event, blow) end
    if blow and e:in_event("hit") then land_blow(e, blow) end
    raise_arms(e, me.held ~= nil)

    if can_steer then me.aim = wish.move end
    turn_to(e, me.aim)

    -- `character` tells the machine its speed, and whether it is grounded.
    e:set("swerve", can_steer and wish.move:length() > 0 and wish.move:angle(facing(e)) or 0)
    me.hero:update(can_steer and wish.move or vec3())
    if me.hero.jumped then effects.sound("jump", e) end
    if me.hero.landed then on_event(e, "step") end
    if me.hero.landed and not can_steer then me.hero:knock(0, 0, 0) end -- a lunge ends where it lands
  end,
}

return fighter
