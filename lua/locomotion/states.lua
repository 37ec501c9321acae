-- What a walker does on each tick, and how it chooses its next clip.
local Move = require("locomotion.move")
local clips = require("locomotion.clips")
local plans = require("locomotion.plans")
local space = require("locomotion.space")

local states = {}

local abs, wrap, eighth, clamp = math.abs, space.wrap, space.eighth, space.clamp

--- Metres: anything nearer is a sidestep.
local NEAR = 0.75
--- In legs: the longest and the shortest way for one sidestep clip, the tightest arc of the walk, and the most that
--- a stop is warped.
local LONGEST, SHORTEST, RADIUS, MOST_WARP = 0.93, 0.42, 0.5, 0.27
--- In legs: what a turn leaves of the way, for the foot that is ahead at its end and for the shortest stop.
local STOPPING_ROOM = 0.42
--- A new order that is more degrees than this from the way it is walking makes it stop and turn.
local ABOUT_TURN = 110
--- How much faster it ends a move that a new order is waiting for.
local HURRY = 1.15
--- Seconds of fade: between clips that were made to meet, between others, and to and from standing.
local SEAM, JOIN, REST = 0.08, 0.15, 0.25
--- The seconds for which it walks against a solid before it gives up.
local PATIENCE = 0.4

--- How many of the entity's parent's units one of the model's is.
local function size(walker)
  local _, _, depth = walker.entity:scale()
  return depth
end

local function leg(walker) return walker.set.body.leg * size(walker) end

--- The speed of the walk clip at an `anim_speed` of 1.
local function clip_speed(walker)
  local walk = walker.set.clips.walk
  return walk.distance * size(walker) / walk.length
end

--- Long legs swing more slowly, as pendulums do.
local function easy_rate(walker) return clamp(math.sqrt(0.82 / leg(walker)), 0.6, 1.3) end

--- The speed that suits a walker's legs, or that its own walk was made at.
---@param walker locomotion.Walker
function states.easy_speed(walker)
  return clip_speed(walker) * (walker.set.clips.walk.own and 1 or easy_rate(walker))
end

local function walking_rate(walker) return walker.speed / clip_speed(walker) end

--- Steps on the spot keep near their natural tempo at any speed.
local function standing_rate(walker)
  return math.min(math.max(walking_rate(walker), 0.85 * easy_rate(walker)), 1.05)
end

local function begin(walker, state, clip, goal, fade, time)
  clips.prepare(walker.set, clip)
  walker.phase, walker.move = state, Move.start(walker.entity, clip, goal, fade, time or 0)
  walker.playing, walker.entry_rate = clip.name, walker.entity.anim_speed
end

--- Plays the idle clip, and takes no step until it has faded in.
---@param walker locomotion.Walker
function states.rest(walker, fade)
  local entity = walker.entity
  walker.phase, walker.move, walker.playing = "idle", nil, walker.set.clips.idle.name
  walker.wait = fade
  entity:play(walker.playing, fade)
  entity.anim_speed = 1
end

local function choose_sidestep(walker, at, goal)
  local all, body, facing = walker.set.clips, walker.set.body, eighth(goal.yaw - at.yaw)
  -- The warp turns the whole clip by what its facing lacks, so the direction is counted from there.
  local nearest = all[("sidestep_%d_%d"):format(eighth(space.bearing(at, goal) - (goal.yaw - facing)), facing)]
  if space.distance(at, goal) > SHORTEST * leg(walker) then return nearest end
  local best, least
  local x, z = space.turn(-at.yaw, (goal.x - at.x) / size(walker), (goal.z - at.z) / size(walker))
  for _, side in ipairs({"l", "r"}) do
    local first = space.place(x, z, clamp(wrap(goal.yaw - at.yaw), -90, 90))
    local is_inner = body.legs[side].sign * first.yaw > 0
    local strain = plans.strain(body, side, first, space.place(0, 0, 0)) - (is_inner and 0.1 or 0)
    if not best or strain < least then best, least = all[("shuffle_%s_%d"):format(side, facing)], strain end
  end
  return nearest.own and not best.own and nearest or best
end

--- Legs too short for the whole way take it in equal parts.
local function sidestep(walker, at, route)
  local goal = space.place(route.goal.x, route.goal.z, route.yaw or at.yaw)
  local parts = math.ceil(space.distance(at, goal) / (LONGEST * leg(walker)))
  route.next = #route.points
  if parts > 1 then
    goal.yaw = at.yaw + wrap(goal.yaw - at.yaw)
    goal = space.between(at, goal, 1 / parts)
  end
  begin(walker, "sidestep", choose_sidestep(walker, at, goal), goal, SEAM / standing_rate(walker))
end

local function turn(walker, at, route)
  route:pass_corners(at, RADIUS * leg(walker))
  local bearing = space.bearing(at, route:target())
  local clip = walker.set.clips["turn_" .. eighth(bearing - at.yaw)]
  local distance = math.min(clip.distance * size(walker), route:left(at) - STOPPING_ROOM * leg(walker))
  local goal = space.from(space.place(at.x, at.z, bearing), 0, distance, 0)
  begin(walker, "turn", clip, goal, SEAM / standing_rate(walker))
end

local function is_near(walker, at) return walker.route:left(at) < math.max(NEAR, 0.5 * leg(walker)) end

--- Starts on the order from a standstill, or rests if it has none left to carry out.
local function set_out(walker)
  local route, at = walker.route, Move.place_of(walker.entity)
  if not route or route:is_done(at) then
    walker.route = nil
    if walker.phase ~= "idle" then
      states.rest(walker, REST)
      walker.wait = 0
    end
    return
  end
  route.begun = false
  if is_near(walker, at) then sidestep(walker, at, route) else turn(walker, at, route) end
  route.begun = true
end

local function stop_clip(walker, phase, turning)
  return walker.set.clips[("stop_%s_%d"):format(phase, eighth(turning))]
end

--- Whether a later foot event than the one at `index` would leave its stop less to warp. `left` is counted from it.
local function is_better_later(walker, index, left, turning)
  local walk, least = walker.set.clips.walk, nil
  for i = index, index + 3 do
    local event = walk.events[(i - 1) % #walk.events + 1]
    local walked = (event.t - walk.events[index].t) % walk.length * clip_speed(walker)
    local miss = abs(left - walked - stop_clip(walker, event.name, turning).distance * size(walker))
    if least and miss < least then return true end
    least = least or miss
  end
  return false
end

--- The stop to make at a foot event that passed `since` seconds of the walk ago, and where it ends; nil to walk on.
local function choose_stop(walker, at, index, since)
  local route, phase = walker.route, walker.set.clips.walk.events[index].name
  local passed = since * clip_speed(walker)
  local function natural(yaw)
    local clip = stop_clip(walker, phase, yaw - at.yaw)
    return clip, space.from(at, 0, clip.distance * size(walker) - passed, wrap(yaw - at.yaw))
  end
  if not route then return natural(at.yaw) end
  local bearing, left = space.bearing(at, route:target()), route:left(at)
  local is_behind = abs(wrap(bearing - at.yaw)) > ABOUT_TURN and not route.begun
  route.begun = true
  local yaw = route.yaw or at.yaw
  if not is_behind and is_better_later(walker, index, left + passed, yaw - at.yaw) then return nil end
  local clip, ending = natural(yaw)
  local goal, miss = space.place(route.goal.x, route.goal.z, yaw), space.distance(ending, route.goal)
  -- A walk with long strides has its events farther apart, so its stops have more to make up.
  local most = math.max(MOST_WARP * leg(walker), 0.2 * walker.set.clips.walk.distance * size(walker))
  if miss <= most and left < 2 * leg(walker) + clip.distance * size(walker) then return clip, goal end
  -- It cannot end there. It stops as near as it can, facing the way that it will go on.
  if route:left(ending) >= NEAR then return natural(space.bearing(ending, route:target())) end
  ending = space.between(ending, goal, 0.6 * most / math.max(miss, most))
  return clip, space.place(ending.x, ending.z, yaw)
end

--- The last foot event that the walk has passed since it was last asked, and how long ago.
local function passed_event(walker)
  local walk, now = walker.set.clips.walk, walker.entity.anim_time
  local last, since = nil, math.huge
  for index, event in ipairs(walk.events) do
    local ago = (now - event.t + 1e-6) % walk.length
    if ago < since then last, since = index, ago end
  end
  local is_new = last ~= walker.event or since < walker.since_event - 1e-4
  walker.event, walker.since_event = last, since
  return is_new and last or nil, since
end

local function walk_on(walker, at)
  local entity, route, radius = walker.entity, walker.route, RADIUS * leg(walker)
  local astray = 0
  if route then
    route:pass_corners(at, radius)
    astray = wrap(space.bearing(at, route:target()) - at.yaw)
    -- It holds its line while it waits for the foot event to stop on.
    if abs(astray) > ABOUT_TURN and not route.begun then astray = 0 end
  end
  local wanted = walking_rate(walker) * space.mix(1, 0.65, space.smooth(abs(astray) / 50))
  entity.anim_speed = space.ease(entity.anim_speed, wanted, 0.12)
  local distance = entity.anim_speed * clip_speed(walker) * engine.dt
  local most = math.deg(distance / radius)
  at.yaw = at.yaw + clamp(astray * (1 - math.exp(-distance / (0.3 * radius))), -most, most)
  Move.put(entity, space.from(at, 0, walker.set.clips.walk.stride and distance or 0, 0))
  local is_blocked = space.distance(walker.left_at, Move.place_of(entity)) < 0.25 * distance
  walker.blocked = is_blocked and entity.collides and walker.blocked + engine.dt or 0
  if walker.blocked > PATIENCE then
    walker.route, walker.blocked = nil, 0
    states.rest(walker, REST)
  end
end

local function walk(walker)
  local entity, loop = walker.entity, walker.set.clips.walk
  local at, index, since = Move.place_of(entity), passed_event(walker)
  local clip, goal
  if index then clip, goal = choose_stop(walker, at, index, since) end
  if not clip then return walk_on(walker, at) end
  local fade = ((clip.own or loop.own) and JOIN or SEAM) / entity.anim_speed
  begin(walker, "stop", clip, goal, fade, math.min(since, clip.length / 4))
  -- A stride's clock has yet to move in this tick, so the stop moves for it.
  if loop.stride and not clip.own then
    walker.move:advance(engine.dt * entity.anim_speed)
    entity.anim_time = math.min(walker.move.time, clip.length)
  end
  walker.coasting = loop.stride and clip.own and {left = fade, fade = fade, yaw = at.yaw} or nil
end

--- A walk with a stride has no root motion to fade out, so its share of the fade is made up here.
local function coast(walker)
  local coasting, at = walker.coasting, Move.place_of(walker.entity)
  local speed = walker.entry_rate * clip_speed(walker) * coasting.left / coasting.fade
  local x, z = space.turn(coasting.yaw, 0, speed * engine.dt)
  Move.put(walker.entity, space.place(at.x + x, at.z + z, at.yaw))
  coasting.left = coasting.left - engine.dt
  if coasting.left <= 0 then walker.coasting = nil end
end

local function join_walk(walker)
  local entity, move, loop = walker.entity, walker.move, walker.set.clips.walk
  local over, start = move.time - move.clip.length, 0
  for _, event in ipairs(loop.events) do
    if event.name == move.clip.joins then start = event.t end
  end
  Move.put(entity, space.from(Move.place_of(entity), 0, over * clip_speed(walker), 0))
  -- A stride goes on to count all the way that the entity has come in this tick.
  local counted = loop.stride and space.distance(walker.left_at, Move.place_of(entity)) / clip_speed(walker) or 0
  entity:play(loop.name, (loop.own or move.clip.own) and JOIN / entity.anim_speed or 0)
  entity.anim_time = (start + over - counted) % loop.length
  walker.phase, walker.move, walker.playing, walker.event = "walk", nil, loop.name, nil
end

--- Sets the rate for the next tick of a move: a turn speeds up into the walk, and a stop slows from it.
local function pace(walker)
  local move, route = walker.move, walker.route
  local rate = standing_rate(walker) * (route and not route.begun and HURRY or 1)
  local part = space.smooth(move.time / move.clip.length)
  if walker.phase == "turn" then rate = space.mix(rate, walking_rate(walker), part * part) end
  if walker.phase == "stop" then rate = space.mix(walker.entry_rate, rate, space.smooth(1.5 * part)) end
  walker.entity.anim_speed = rate
end

--- The degrees from its facing to where its order leads.
local function way_ahead(walker)
  local route = walker.route
  if not route or walker.phase ~= "walk" and route.begun then return 0 end
  local at = Move.place_of(walker.entity)
  return route:left(at) > NEAR and wrap(space.bearing(at, route:target()) - at.yaw) or 0
end

--- Turns the head to where it is going, which answers an order at once even when the feet cannot.
---@param walker locomotion.Walker
---@param degrees number
function states.glance(walker, degrees)
  local entity = walker.entity
  walker.gaze = space.ease(walker.gaze, clamp(degrees, -50, 50), 0.12)
  if abs(walker.gaze) > 0.1 then
    walker.glance = walker.glance or entity:add_layer("locomotion", {anim = clips.GLANCE, additive = true})
    walker.glance.anim_time = clips.GLANCE_DEG + walker.gaze
  elseif walker.glance then
    entity:remove_layer("locomotion")
    walker.glance = nil
  end
end

local function stand(walker)
  if walker.route and walker.entity.anim ~= walker.playing then states.rest(walker, REST) end
  walker.wait = walker.wait - engine.dt
  if walker.route and walker.wait < 0 then set_out(walker) end
end

local function carry_on(walker)
  local move = walker.move
  move:advance(engine.dt * walker.entity.anim_speed)
  if not move:is_over() then return end
  if walker.phase == "turn" then return join_walk(walker) end
  -- Only a solid keeps a move from its end, and another try would fare no better.
  if space.distance(Move.place_of(walker.entity), move.goal) > 0.002 and walker.route and walker.route.begun then
    walker.route = nil
  end
  set_out(walker)
end

--- Whether the cart has put the entity somewhere else since the last tick.
local function has_jumped(walker)
  local most = 0.5 * leg(walker) + 3 * walker.entity.anim_speed * clip_speed(walker) * engine.dt
  return space.distance(walker.left_at, Move.place_of(walker.entity)) > most
end

---@param walker locomotion.Walker
function states.update(walker)
  local entity = walker.entity
  if walker.phase ~= "idle" and entity.anim ~= walker.playing then
    -- The cart has played a clip of its own, which ends the order.
    walker.phase, walker.move, walker.route, entity.anim_speed = "idle", nil, nil, 1
  elseif walker.phase ~= "idle" and has_jumped(walker) then
    states.rest(walker, 0)
  end
  if walker.phase == "idle" then stand(walker) elseif walker.phase == "walk" then walk(walker) else carry_on(walker) end
  if walker.phase == "stop" and walker.coasting then coast(walker) end
  if walker.move then pace(walker) end
  states.glance(walker, way_ahead(walker))
  local at = Move.place_of(entity)
  local before = walker.left_at or at
  walker.vx, walker.vz = (at.x - before.x) / engine.dt, (at.z - before.z) / engine.dt
  walker.left_at, walker.state = at, walker.phase
  -- "idle" always means that it has arrived, so getting ready for a move counts as that move.
  if walker.phase == "idle" and walker.route then
    walker.state = is_near(walker, walker.left_at) and "sidestep" or "turn"
  end
end

return states
