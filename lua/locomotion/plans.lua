-- Where and when the feet land in each generated clip, and the path that the body takes over them.
-- A foot's place is where the body would be if that foot were standing at ease.
local space = require("locomotion.space")

local plans = {}

local place, between = space.place, space.between

---@class locomotion.Step
---@field side string
---@field from locomotion.Place
---@field to locomotion.Place
---@field aimed? locomotion.Place where the foot was bound at time 0, if the walk had already begun this step
---@field begin number when the weight starts to leave the foot
---@field lift number
---@field land number
---@field brisk? boolean whether it is a step of the walk
---@field strikes? boolean whether it lands heel first even so

---@class locomotion.Plan
---@field length number
---@field steps locomotion.Step[]
---@field knots table[] the body's places, each with its time `t` and its `speed`
---@field aimed number when a warp must be over for both feet to end under the body
---@field loop? boolean

--- Seconds for two steps of the walk, and the parts of that at which a toe leaves and the feet pass.
local CYCLE, TOE_OFF, PASSING = 0.95, 0.1, 0.28
--- In legs: a step of the walk, and a sidestep.
local STEP, SIDESTEP = 0.68, 0.78
--- In steps: how far ahead of the body a walking foot lands.
local AHEAD = 0.42
--- In steps: how far past the planted foot a stop ends. They differ so that one of them is always near.
local STOPS = {contact = 0.43, passing = 0.88}
--- Seconds: to shift the weight, for the shortest careful step, on both feet between steps, and to come to rest.
local WIND_UP, SWING, BOTH, SETTLE = 0.14, 0.25, 0.05, 0.14
local BREATH = 3.6

local OTHER, ORIGIN = {l = "r", r = "l"}, place(0, 0, 0)

plans.PHASES = {"contact_l", "passing_l", "contact_r", "passing_r"}

--- Metres a second.
---@param body locomotion.Body
function plans.speed(body) return 2 * STEP * body.leg / CYCLE end

--- Walking feet land nearer the middle than standing ones.
local function on_track(body, side, ahead, yaw)
  local narrowing = 0.1 * (body.legs.l.x - body.legs.r.x) * body.legs[side].sign
  return space.from(place(0, 0, yaw), -narrowing, ahead, 0)
end

--- The step of the walk that lands at a time, so far ahead.
local function walking_step(body, side, land, ahead)
  return {side = side, from = on_track(body, side, ahead - 2 * STEP * body.leg, 0), to = on_track(body, side, ahead, 0),
    begin = land - CYCLE / 2, lift = land - (0.5 - TOE_OFF) * CYCLE, land = land, brisk = true}
end

local function add_step(steps, side, from, to, swing)
  local last = steps[#steps]
  local begin, lift = last and last.land or 0, last and last.land + BOTH or WIND_UP
  steps[#steps + 1] = {side = side, from = from, to = to, begin = begin, lift = lift, land = lift + swing}
  return steps[#steps]
end

local function swing_time(body, from, to)
  return SWING + 0.14 * space.distance(from, to) / body.leg + math.abs(to.yaw - from.yaw) / 1800
end

local function knot(t, at, speed) return {t = t, x = at.x, z = at.z, yaw = at.yaw, speed = speed} end

--- Gives the inner knots speeds that never carry the body past the next.
local function join(knots)
  for i = 2, #knots - 1 do
    local before, here, after = knots[i - 1], knots[i], knots[i + 1]
    here.speed = {}
    for _, axis in ipairs({"x", "z", "yaw"}) do
      local a, b = (here[axis] - before[axis]) / (here.t - before.t), (after[axis] - here[axis]) / (after.t - here.t)
      here.speed[axis] = a * b > 0 and 2 * a * b / (a + b) or 0
    end
  end
  return knots
end

--- Where the body is at a time.
---@param plan locomotion.Plan
---@return locomotion.Place
function plans.path(plan, t)
  local knots, i = plan.knots, 2
  while i < #knots and knots[i].t < t do i = i + 1 end
  local a, b = knots[i - 1], knots[i]
  local seconds = b.t - a.t
  local u = space.clamp((t - a.t) / seconds, 0, 1)
  local at, leave, arrive = between(a, b, space.smooth(u)), seconds * u * (1 - u) ^ 2, seconds * u * u * (u - 1)
  at.x = at.x + a.speed.x * leave + b.speed.x * arrive
  at.z = at.z + a.speed.z * leave + b.speed.z * arrive
  at.yaw = at.yaw + a.speed.yaw * leave + b.speed.yaw * arrive
  return at
end

--- How badly the legs cross or twist with one foot at each place.
---@param body locomotion.Body
---@return number
function plans.strain(body, side, here, there)
  local width = body.legs.l.x - body.legs.r.x
  local sign = body.legs[side].sign
  local a, b = space.from(here, sign * width / 2, 0, 0), space.from(there, -sign * width / 2, 0, 0)
  local apart = sign * space.turn(-(here.yaw + there.yaw) / 2, a.x - b.x, a.z - b.z)
  return math.max(0, 0.6 * width - apart) / (0.2 * body.leg) + math.max(0, math.abs(here.yaw - there.yaw) - 90) / 30
end

--- The easiest way to bring both feet to a goal, in two steps or three, when one of `sides` moves first.
local function footwork(body, sides, standing, goal)
  local best = {cost = math.huge}
  local function consider(side, cost, ...)
    if cost < best.cost - 1e-6 then best = {cost = cost, side = side, ...} end
  end
  for _, yaw in ipairs(goal.yaw == 180 and {180, -180} or {goal.yaw}) do
    local last = place(goal.x, goal.z, yaw)
    for _, side in ipairs(sides) do
      consider(side, plans.strain(body, side, last, standing), last, last)
      for _, part in ipairs({0.5, 0.25}) do
        local halfway = between(standing, last, 0.6)
        halfway.yaw = yaw * part
        local strain = plans.strain(body, side, halfway, standing) + plans.strain(body, OTHER[side], last, halfway)
        consider(side, strain + 0.8, halfway, last, last)
      end
    end
  end
  return best
end

--- Adds the steps after the first, which `steps` ends with, and comes to rest.
local function come_to_rest(body, steps, work, standing, speed)
  local knots = {knot(0, ORIGIN, place(0, speed, 0))}
  for i = 2, #work do
    local last = steps[#steps]
    knots[i] = knot(last.land, between(standing, last.to, last.brisk and 0.5 or 0.44))
    add_step(steps, OTHER[last.side], standing, work[i], swing_time(body, standing, work[i]))
    standing = last.to
  end
  local land = steps[#steps].land
  knots[#knots + 1] = knot(land + SETTLE / 2, work[#work], ORIGIN)
  return {length = land + SETTLE, steps = steps, knots = join(knots), aimed = steps[#steps - 1].land + BOTH}
end

local function step_aside(body, sides, goal)
  local steps, work = {}, footwork(body, sides, ORIGIN, goal)
  add_step(steps, work.side, ORIGIN, work[1], swing_time(body, ORIGIN, work[1]))
  return come_to_rest(body, steps, work, ORIGIN, 0)
end

---@return locomotion.Plan
function plans.sidestep(body, direction, facing)
  local x, z = space.turn(direction, 0, SIDESTEP * body.leg)
  local yaw = space.wrap(facing)
  return step_aside(body, yaw < 0 and {"r", "l"} or {"l", "r"}, place(x, z, yaw))
end

--- A sidestep that goes nowhere until it is warped.
---@return locomotion.Plan
function plans.shuffle(body, side, facing) return step_aside(body, {side}, place(0, 0, space.wrap(facing))) end

---@return locomotion.Plan
function plans.idle()
  local knots = {knot(0, ORIGIN, ORIGIN), knot(BREATH, ORIGIN, ORIGIN)}
  return {length = BREATH, loop = true, steps = {}, knots = knots, aimed = 0}
end

---@return locomotion.Plan
function plans.walk(body)
  local steps, step, speed = {}, STEP * body.leg, place(0, plans.speed(body), 0)
  for i = 0, 3 do steps[i + 1] = walking_step(body, i % 2 == 0 and "l" or "r", i * CYCLE / 2, (i + AHEAD) * step) end
  local knots = {knot(0, ORIGIN, speed), knot(CYCLE, place(0, 2 * step, 0), speed)}
  return {length = CYCLE, loop = true, steps = steps, knots = knots, aimed = 0}
end

--- When a foot event comes in the walk.
---@param phase string
function plans.phase_time(phase)
  return ((phase:find("passing") and PASSING or 0) + (phase:find("_r$") and 0.5 or 0)) * CYCLE
end

--- Opens the inner foot toward the way to go, and ends as the outer one lands in the walk.
---@return locomotion.Plan, string phase
function plans.turn(body, direction)
  local yaw, step = space.wrap(direction), STEP * body.leg
  local inner, opening = yaw > 0 and "l" or "r", math.abs(yaw) / 180 * 0.25 * body.leg
  local steps, knots, planted = {}, {knot(0, ORIGIN, ORIGIN)}, ORIGIN
  if yaw ~= 0 then
    planted = on_track(body, inner, opening, yaw)
    local land = add_step(steps, inner, ORIGIN, planted, 0.2 + math.abs(yaw) / 1000).land
    knots[2] = knot(land, place(planted.x * 0.3, planted.z * 0.3, yaw * 0.6))
  end
  local stride = add_step(steps, OTHER[inner], ORIGIN, on_track(body, OTHER[inner], opening + step, yaw), 0.42)
  local next_step = walking_step(body, inner, stride.land + CYCLE / 2, 0)
  stride.strikes, next_step.from, next_step.to = true, planted, on_track(body, inner, opening + 2 * step, yaw)
  steps[#steps + 1] = next_step
  local speed_x, speed_z = space.turn(yaw, 0, plans.speed(body))
  local ending = space.from(place(0, 0, yaw), 0, opening + (1 - AHEAD) * step, 0)
  knots[#knots + 1] = knot(stride.land, ending, place(speed_x, speed_z, 0))
  return {length = stride.land, steps = steps, knots = join(knots), aimed = stride.land}, "contact_" .. stride.side
end

--- Starts as the walk is at a foot event.
---@return locomotion.Plan
function plans.stop(body, phase, facing)
  local kind, side = phase:match("(%a+)_(%a)")
  local since, step = plans.phase_time(kind), STEP * body.leg
  local ahead = AHEAD * step - since * plans.speed(body)
  local planted = walking_step(body, side, -since, ahead)
  local swinging = walking_step(body, OTHER[side], CYCLE / 2 - since, ahead + step)
  local work = footwork(body, {swinging.side}, planted.to, place(0, ahead + STOPS[kind] * step, space.wrap(facing)))
  swinging.aimed, swinging.to = swinging.to, work[1]
  return come_to_rest(body, {planted, swinging}, work, planted.to, plans.speed(body))
end

return plans
