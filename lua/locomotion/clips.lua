-- The set of clips that a model walks with: its own where it has them, and the rest generated, once for each model.
local bake = require("locomotion.bake")
local plans = require("locomotion.plans")
local read_body = require("locomotion.body")
local space = require("locomotion.space")

local clips = {}

---@class locomotion.Clip
---@field name string
---@field length number
---@field distance number from its start to its end, in the model's units
---@field own? boolean whether the model brought it
---@field travel? table[] of a generated clip: the entity's places along it, each with its time `t`
---@field plan? locomotion.Plan of a generated clip
---@field joins? string of a turn: the foot event at which the walk takes over
---@field stride? boolean of the walk: whether it follows the entity, where root motion would move it
---@field events? {t: number, name: string}[] of the walk: its foot events, in order

---@class locomotion.Set
---@field model string
---@field scale number of the first entity to walk with it
---@field body locomotion.Body
---@field clips table<string, locomotion.Clip> by name, without the prefix
---@field run? ClipReport the model's own run
---@field paces? locomotion.Pace[] what steering plays, once it has been steered

local PREFIX = "loco_"
--- An additive clip that turns the head from right to left, one degree to a second.
clips.GLANCE, clips.GLANCE_DEG = PREFIX .. "glance", 60
local PROBE = PREFIX .. "probe"

---@type table<string, locomotion.Set>
local sets = {}

--- Calls `visit` with the name of each clip, the function that plans it, and that function's arguments.
local function each_clip(visit)
  visit("idle", plans.idle)
  visit("walk", plans.walk)
  for a = 0, 315, 45 do
    visit("turn_" .. a, plans.turn, a)
    for b = 0, 315, 45 do visit(("sidestep_%d_%d"):format(a, b), plans.sidestep, a, b) end
    for _, side in ipairs({"l", "r"}) do visit(("shuffle_%s_%d"):format(side, a), plans.shuffle, side, a) end
    for _, phase in ipairs(plans.PHASES) do visit(("stop_%s_%d"):format(phase, a), plans.stop, phase, a) end
  end
end

local function has(list, wanted)
  for _, item in ipairs(list) do
    if item == wanted or type(item) == "table" and item.name == wanted then return true end
  end
  return false
end

local function check_own(body, name, report)
  local function need(is_met, what)
    if not is_met then error(("its clip %q needs %s"):format(report.name, what), 0) end
  end
  local found = "; \"footsteps\": true finds them from the motion"
  local left, right = body.legs.l.curve, body.legs.r.curve
  need(has(report.curves, left) and has(report.curves, right), ("the curves %q and %q"):format(left, right) .. found)
  if name == "idle" then return end
  need(report.length > 0, "a length")
  if name == "walk" or name == "run" then
    need(report.loop, "\"loop\": true")
    need(report.stride or report.root_motion, "a \"stride\" or \"root_motion\"")
    local phases = name == "walk" and plans.PHASES or {"contact_l", "contact_r"}
    for _, phase in ipairs(phases) do
      need(has(report.events, phase), "the events " .. table.concat(phases, ", ") .. found)
    end
  else
    need(report.root_motion, "\"root_motion\"")
    need(not report.loop and not report.next, "to end: no \"loop\" and no \"next\"")
  end
end

local function foot_events(events)
  local list = {}
  for _, event in ipairs(events) do
    if has(plans.PHASES, event.name) then list[#list + 1] = event end
  end
  table.sort(list, function(a, b) return a.t < b.t end)
  return list
end

--- Measures one of the model's own clips on an unseen entity.
local function measure(set, report)
  local clip = {name = report.name, length = report.length, own = true, distance = report.stride or 0,
    stride = report.stride ~= nil, events = foot_events(report.events)}
  if not report.root_motion then return clip end
  -- A cut has the tracks without the root motion, so its travel shows in its pose.
  mesh.animation(set.model, PROBE, {from = report.name})
  local probe = scene.spawn{model = set.model, visible = false}
  local function joint(anim, t, bone)
    probe:play(anim, {fade = 0, loop = false})
    probe.anim_time = t
    local x, _, z = probe:bone_position(bone)
    return space.place(x, z, 0)
  end
  clip.distance = space.distance(joint(PROBE, 0, report.root_motion), joint(PROBE, clip.length, report.root_motion))
  local left, right = set.body.legs.l.foot.name, set.body.legs.r.foot.name
  local is_left_ahead = joint(clip.name, clip.length, left).z > joint(clip.name, clip.length, right).z
  clip.joins = is_left_ahead and "contact_l" or "contact_r"
  probe:despawn()
  if report.loop and clip.distance < 0.01 * set.body.leg then
    error(("its clip %q walks on the spot; give it a \"stride\" in place of \"root_motion\""):format(clip.name), 0)
  end
  return clip
end

local function outline(name, plan, joins)
  local distance = space.distance(plans.path(plan, 0), plans.path(plan, plan.length))
  return {name = PREFIX .. name, length = plan.length, distance = distance, plan = plan, joins = joins}
end

--- Gives the model a generated clip's keys, unless it has them. Each waits for its first use, so that a walker costs
--- a cart next to nothing to load.
---@param set locomotion.Set
---@param clip locomotion.Clip
function clips.prepare(set, clip)
  if not clip.plan or clip.travel then return end
  local keyed, travel = bake(set.body, clip.plan, set.scale)
  mesh.animation(set.model, clip.name, keyed)
  clip.travel, clip.stride, clip.events = travel, keyed.stride ~= nil, keyed.events
end

local function glance(head)
  local keys = {{t = 0, rotation = {0, -clips.GLANCE_DEG, 0}}}
  keys[2] = {t = 2 * clips.GLANCE_DEG, rotation = {0, clips.GLANCE_DEG, 0}}
  return {length = keys[2].t, tracks = head and {[head.name] = keys} or {}}
end

local function build(model, scale)
  local report = mesh.info(model)
  local set, own = {model = model, scale = scale, body = read_body(report), clips = {}}, {}
  for _, clip in ipairs(report.animations) do own[clip.name] = clip end
  set.run = own[PREFIX .. "run"]
  -- All that can fail comes first, so that a faulty model is left without half a set.
  each_clip(function(name)
    local clip = own[PREFIX .. name]
    if clip then
      check_own(set.body, name, clip)
      set.clips[name] = measure(set, clip)
    end
  end)
  each_clip(function(name, plan, ...)
    set.clips[name] = set.clips[name] or outline(name, plan(set.body, ...))
  end)
  clips.prepare(set, set.clips.idle)
  clips.prepare(set, set.clips.walk)
  mesh.animation(model, clips.GLANCE, glance(set.body.head))
  return set
end

--- The model's own run, if it has one. Only steering plays it, so only steering minds its faults.
---@param set locomotion.Set
---@return locomotion.Clip?
function clips.own_run(set)
  if not set.run then return nil end
  local is_sound, clip = pcall(function()
    check_own(set.body, "run", set.run)
    return measure(set, set.run)
  end)
  return is_sound and clip or error(("the model %q cannot run: %s"):format(set.model, tostring(clip)), 0)
end

--- The set for an entity's model. It is made anew if the model has been replaced since.
---@param entity Entity
---@return locomotion.Set
function clips.of(entity)
  local model = entity.model or error("the entity has no model", 0)
  -- A replaced model has lost its generated clips, and trying one costs far less than `mesh.info`.
  if sets[model] and pcall(entity.add_layer, entity, PROBE, {anim = clips.GLANCE, weight = 0}) then
    entity:remove_layer(PROBE)
  else
    local is_built, set = pcall(build, model, (entity:scale()))
    if not is_built then error(("the model %q cannot walk: %s"):format(model, tostring(set)), 0) end
    sets[model] = set
  end
  return sets[model]
end

--- Where a generated clip has carried the entity at a time, in the model's units.
---@param clip locomotion.Clip
---@return locomotion.Place
function clips.travel(clip, t)
  local places, i = assert(clip.travel), 2
  while i < #places and places[i].t < t do i = i + 1 end
  local a, b = places[i - 1], places[i]
  return space.between(a, b, space.clamp((t - a.t) / (b.t - a.t), 0, 1))
end

return clips
