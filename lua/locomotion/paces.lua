-- The clips that steering plays. Some move the upper body and some fire the foot events; the legs are posed directly.
local clips = require("locomotion.clips")
local gaits = require("locomotion.gaits")
local keys = require("locomotion.keys")
local plans = require("locomotion.plans")
local pose = require("locomotion.pose")
local space = require("locomotion.space")

local paces = {}

--- Speeds are parts of the easy walk's.
---@class locomotion.Pace
---@field name string its clip's
---@field events string the name of a clip as long, with its events and windows
---@field length number
---@field start number when the left foot lands in it
---@field from number the least speed that it is for
---@field speed number the speed at which its gait has its own stride
---@field gait locomotion.Gait
---@field state "walk"|"run"

--- A clip that holds the hips and legs at rest. Its time sets the feet's curves.
paces.LEGS = "loco_steer_legs"
local SLOT = 100
--- The speed at which people break into a run, as a part of their easy walk's.
local BREAK = 1.7
local KEYS = 16

--- The time in `LEGS` at which the curves say that these feet are down.
function paces.legs_time(is_left_down, is_right_down)
  return SLOT * (0.5 + (is_left_down and 0 or 1) + (is_right_down and 0 or 2))
end

local function legs_clip(body)
  local tracks, curves = {}, {[body.legs.l.curve] = {}, [body.legs.r.curve] = {}}
  for _, bone in ipairs(body.lower) do tracks[bone.name] = {{t = 0, rotation = {0, 0, 0}, position = {0, 0, 0}}} end
  for side, leg in pairs(body.legs) do
    for slot = 0, 3 do
      local is_down = slot & (side == "l" and 1 or 2) == 0
      curves[leg.curve][slot + 1] = {t = SLOT * slot, value = is_down and 1 or 0, ease = "step"}
    end
  end
  return {length = 4 * SLOT, tracks = tracks, curves = curves}
end

local function swinging_arms(body, gait, size, run)
  local out = keys()
  local writer = pose.writer(out, body)
  for name in pairs(body.stood) do pose.stand(writer, name) end
  for i = 0, KEYS - 1 do
    out.t = i / KEYS
    local _, _, _, swivel, roll = gait.hips(out.t, size, gait.duty)
    local stride = 0.68 * math.min(size, 1.2) * math.cos(2 * math.pi * (out.t + 0.1 * run - 0.02))
    pose.upper_body(writer, body, {stride = stride, pace = math.min(1, size), run = run, roll = roll,
      swivel = swivel, twist = 0, lead = 0, breath = 0}, body.hips)
  end
  return {length = 1, tracks = out.tracks}
end

local function foot_events(gait)
  local events = {}
  for i, name in ipairs(plans.PHASES) do
    events[i] = {t = (i - 1) // 2 / 2 + (i % 2 == 0 and gait.lead * gait.duty or 0), name = name}
  end
  return {length = 1, events = events}
end

local function add(set, name, from, speed, gait, clip, events)
  local pace = {name = "loco_steer_" .. name, length = 1, start = 0, from = from, speed = speed, gait = gait,
    state = name == "run" and "run" or "walk"}
  events = events or foot_events(gait)
  pace.events, events.loop, clip.loop, clip.curves = pace.name .. "_events", true, true, {}
  -- Until the legs' layer has faded in, locks must go on holding a planted foot.
  for _, leg in pairs(set.body.legs) do clip.curves[leg.curve] = {{t = 0, value = 1}} end
  mesh.animation(set.model, pace.name, clip)
  mesh.animation(set.model, pace.events, events)
  table.insert(set.paces, pace)
  return pace
end

--- A cut of a loop has neither its stride nor its root motion, so steering alone moves its clock and the entity.
--- Only a cut with a `speed` keeps the events.
local function add_own(set, name, from, speed, own)
  local start = 0
  for _, event in ipairs(own.events) do
    if event.name == "contact_l" then start = event.t end
  end
  local gait = gaits.read(set, own, start, gaits[name])
  local pace = add(set, name, from, speed, gait, {from = own.name}, {from = own.name, speed = 1})
  pace.start, pace.length = start, own.length
end

--- Notes how each foot's own axes lie when it stands, so that its pitch and yaw can be read from any pose.
local function note_axes(set)
  local probe = scene.spawn{model = set.model, visible = false}
  probe:play(nil, 0)
  pose.face_ahead(probe, set.body)
  pose.stand_entity(probe, set.body)
  for _, leg in pairs(set.body.legs) do leg.axes = {space.from_angles(probe:bone_rotation(leg.foot.name))} end
  probe:despawn()
end

--- Gives a model's paces, slowest first, and makes their clips at the first call.
---@param set locomotion.Set
---@param easy number the speed of its easy walk, in the model's units
---@return locomotion.Pace[]
function paces.of(set, easy)
  if set.paces then return set.paces end
  local body, walk, run = set.body, set.clips.walk, clips.own_run(set)
  set.paces = {}
  note_axes(set)
  mesh.animation(set.model, paces.LEGS, legs_clip(body))
  add(set, "step", 0, 1, gaits.walk, swinging_arms(body, gaits.walk, 0.3, 0))
  add(set, "stroll", 0.25, 1, gaits.walk, swinging_arms(body, gaits.walk, 0.7, 0))
  if walk.own then
    add_own(set, "walk", 0.5, 1, walk)
  else
    add(set, "walk", 0.75, 1, gaits.walk, swinging_arms(body, gaits.walk, 1, 0))
  end
  if run then
    local speed = run.distance / run.length / easy
    add_own(set, "run", space.clamp((1 + speed) / 2, 1.2, BREAK), speed, run)
  else
    add(set, "run", BREAK, BREAK, gaits.run, swinging_arms(body, gaits.run, 1.5, 1))
  end
  return set.paces
end

return paces
