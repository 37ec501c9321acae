-- Drives a walker by a wanted velocity. No clip could know where a stick will send the body, so each step is planned
-- as it is taken, and a planted foot is simply never moved.
local Cycle = require("locomotion.cycle")
local Floor = require("locomotion.floor")
local Foot = require("locomotion.foot")
local Legs = require("locomotion.legs")
local Motion = require("locomotion.motion")
local Move = require("locomotion.move")
local frames = require("locomotion.frames")
local paces = require("locomotion.paces")
local pose = require("locomotion.pose")
local space = require("locomotion.space")
local states = require("locomotion.states")

local abs, min, max, sqrt, wrap = math.abs, math.min, math.max, math.sqrt, space.wrap

---@class locomotion.Steering
---@field walker locomotion.Walker
---@field wish_x number the velocity that the cart wants
---@field wish_z number
---@field floor locomotion.Floor
---@field y? number the entity's, as the last tick left it
---@field mark? locomotion.Mark where the last tick left it on a solid
---@field set? locomotion.Set the one that `legs` were made for
---@field legs? locomotion.Legs
---@field parent? Entity the entity's, as the feet were placed
---@field motion locomotion.Motion
---@field cycle locomotion.Cycle
---@field feet locomotion.Foot[] left, then right
---@field event_layer? Layer what fires the foot events
---@field event_pace? locomotion.Pace whose those are
---@field is_stepping boolean false while it stands on both feet
---@field taken table<string, boolean> the entity's settings that it has turned off for the time being
local Steering = {}
Steering.__index = Steering

local EVENT_LAYER = "locomotion_events"
--- Seconds of fade: for the legs, in and out, and from one pace's clip to another's.
local LEGS_IN, LEGS_OUT, FADE = 0.1, 0.16, 0.22
--- As a part of the easy walk's speed: any slower, it waits between steps.
local CREEP = 0.12
--- In legs: how far from its place a foot is left when the walker creeps, and when it comes to rest.
local CREEP_SLACK, REST_SLACK = 0.15, 0.025
local SLACK_DEG = 12

---@param walker locomotion.Walker
---@return locomotion.Steering
function Steering.new(walker)
  local floor = Floor.new(walker.entity)
  return setmetatable({walker = walker, wish_x = 0, wish_z = 0, floor = floor, taken = {}}, Steering)
end

--- Makes the clips that steering needs.
---@param walker locomotion.Walker
---@return locomotion.Pace[]
function Steering.prepare(walker)
  return paces.of(walker.set, states.easy_speed(walker) / select(3, walker.entity:scale()))
end

function Steering:has_wish() return self.wish_x ~= 0 or self.wish_z ~= 0 end

--- Whether it needs the entity's bones: it has a wish, or its legs still show.
function Steering:is_at_work() return self:has_wish() or self.legs ~= nil and self.legs.weight > 0 end

--- A foot as the entity's pose has it now, and whether it is down.
local function read_foot(self, leg, frame)
  local entity, motion, axes = self.walker.entity, self.motion, leg.axes
  local qx, qy, qz, qw = space.from_angles(entity:bone_rotation(leg.foot.name))
  qx, qy, qz, qw = space.times(qx, qy, qz, qw, -axes[1], -axes[2], -axes[3], axes[4])
  local above = frame and frame.turn or {0, 0, 0, 1}
  qx, qy, qz, qw = space.times(-above[1], -above[2], -above[3], above[4], qx, qy, qz, qw)
  local pitch, yaw = space.to_angles(qx, qy, qz, qw)
  local x, y, z = frames.from_world(frame, entity:bone_position(leg.foot.name))
  local sole = leg.to_sole
  local dx, dy, dz =
    space.rotate(sole[1] * motion.width, sole[2] * motion.tallness, sole[3] * motion.depth, qx, qy, qz, qw)
  x, y, z = x + dx, y + dy - self.set.body.floor * motion.tallness, z + dz
  local is_down = entity:curve(leg.curve) > 0.99 or y < self.floor:at(x, z) + 0.01 * motion.height
  local raised, advance = pose.tiptoe(leg, is_down and 0 or pitch)
  dx, dz = space.turn(yaw, 0, advance * motion.depth)
  return Foot.new(leg, x - dx, y - raised * motion.tallness, z - dz, yaw, is_down and 0 or pitch / leg.ankling), is_down
end

--- Gives the feet their turns, with `foot` at a phase.
local function set_phase(self, foot, phase)
  for _, other in ipairs(self.feet) do other.phase = other == foot and phase or (phase + 0.5) % 1 end
end

--- Takes the feet up from wherever the pose has them.
local function take_feet(self)
  local entity, motion, airborne = self.walker.entity, self.motion, {}
  local frame = frames.of(entity.parent, entity.bone)
  self.feet, self.parent = {}, entity.parent
  for i, side in ipairs(pose.SIDES) do
    local foot, is_down = read_foot(self, self.set.body.legs[side], frame)
    self.feet[i], airborne[#airborne + 1] = foot, not is_down and foot or nil
  end
  self.is_stepping = #airborne > 0
  if not self.is_stepping then return end
  local _, ahead = space.turn(-motion.yaw, airborne[1]:offset(motion))
  set_phase(self, airborne[1], space.clamp(0.78 + 0.4 * ahead / motion.leg, 0.6, 0.86))
  for _, foot in ipairs(airborne) do foot:lift() end
end

local function begin(self)
  local walker = self.walker
  local entity, set = walker.entity, walker.set
  self.cycle, self.legs = Cycle.new(Steering.prepare(walker)), self.legs or Legs.new(entity, set.body)
  self.motion = walker.phase == "idle" and Motion.new(0, 0) or Motion.new(walker.vx, walker.vz)
  self.motion:refresh(entity, set.body.leg, states.easy_speed(walker))
  take_feet(self)
  -- The generated idle is the very pose that steering starts in, so the first step need not wait for a fade.
  if entity.anim == set.clips.idle.name and not set.clips.idle.own and walker.wait <= 0 then self.legs.weight = 1 end
  walker.phase, walker.move, walker.playing = "steer", nil, nil
end

--- How far a foot is from where it should next be, as a part of what can be borne.
local function misplacement(self, foot)
  local motion = self.motion
  local x, z, yaw = foot:aim(motion, self.cycle, self.floor, 0.2)
  local off = sqrt((x - foot.x) ^ 2 + (z - foot.z) ^ 2) / motion.leg
  return max(off / (self:has_wish() and CREEP_SLACK or REST_SLACK), abs(wrap(yaw - foot.yaw)) / SLACK_DEG), off
end

--- With both feet down, decides whether to take a step, and from a standstill with which foot.
local function consider_step(self)
  local motion, left, right = self.motion, self.feet[1], self.feet[2]
  local is_going = motion.goal_x ^ 2 + motion.goal_z ^ 2 > (CREEP * motion.easy) ^ 2
  if is_going and self.is_stepping then return end
  local left_need, left_off = misplacement(self, left)
  local right_need, right_off = misplacement(self, right)
  local was_stepping = self.is_stepping
  self.is_stepping = is_going or max(left_need, right_need) > 1
  if was_stepping or not self.is_stepping then return end
  -- The foot that has farther to go is first, or the one that opens toward a turn.
  local first = left_off - right_off + motion.yaw_error / 500 >= 0 and left or right
  set_phase(self, first, max(self.cycle.duty, 0.55))
  first:lift()
end

--- The events run on a layer with a speed of its own, since `anim_speed` would change the tempo of the cart's layers.
---@param pace? locomotion.Pace
local function play_events(self, pace)
  if pace == self.event_pace then return end
  local entity = self.walker.entity
  self.event_pace, self.event_layer = pace, pace and entity:add_layer(EVENT_LAYER, {anim = pace.events, weight = 0})
  if not pace then entity:remove_layer(EVENT_LAYER) end
end

--- Plays the pace's clip in time with the feet, or the idle while they are still.
local function play(self)
  local walker, pace = self.walker, self.is_stepping and self.cycle.pace or nil
  local entity, name = walker.entity, pace and pace.name or self.set.clips.idle.name
  if name ~= walker.playing and name ~= entity.anim then entity:play(name, FADE) end
  walker.playing, entity.anim_speed = name, 1
  play_events(self, pace)
  if not pace then return end
  local time = (pace.start + self.feet[1].phase * pace.length) % pace.length
  entity.anim_time, self.event_layer.anim_time, self.event_layer.speed = time, time, self.cycle.rate * pace.length
end

local function state_of(self)
  if not self:has_wish() then return "stop" end
  return abs(self.motion.yaw_error) > 45 and self.cycle.pace.state == "walk" and "turn" or self.cycle.pace.state
end

local function drive(self, has_begun)
  local walker, motion, cycle = self.walker, self.motion, self.cycle
  local entity, body, walk = walker.entity, self.set.body, self.set.clips.walk
  motion:refresh(entity, body.leg, states.easy_speed(walker))
  if not has_begun and (entity.parent ~= self.parent or space.distance(walker.left_at, motion) > 0.5 * motion.leg) then
    take_feet(self)
  end
  -- The clock of the foot events has moved on at the last tick's rate.
  local by = self.is_stepping and not has_begun and min(0.3, cycle.rate * engine.dt) or 0
  motion:advance(entity, self.wish_x, self.wish_z)
  self.floor:refresh(motion.height)
  cycle:update(motion, self.feet, motion.easy / (walk.distance * motion.depth), by)
  for _, foot in ipairs(self.feet) do foot:advance(by, motion, cycle, self.floor) end
  if not (self.feet[1].swing or self.feet[2].swing) then consider_step(self) end
  self.legs:solve(self.feet, motion, cycle, self.is_stepping)
  self.legs:show(min(1, self.legs.weight + engine.dt / LEGS_IN))
  play(self)
  walker.state, walker.left_at = state_of(self), space.place(motion.x, motion.z, motion.yaw)
  local wanted = self:has_wish() and wrap(math.deg(math.atan(self.wish_x, self.wish_z)) - motion.yaw) or 0
  states.glance(walker, wanted)
  if self.is_stepping or self:has_wish() or motion.speed > 0 then return end
  walker.phase, walker.wait = "idle", LEGS_OUT / 2
end

--- Goes with the solid under it, and gives whether that has moved. A cart may have carried the entity already.
local function ride(self)
  local walker, to = self.walker, self.floor:carried(self.mark)
  if walker.phase == "steer" then
    for _, foot in ipairs(self.feet) do
      local mark, moved = self.mark, to
      if not foot.swing and foot.solid ~= (mark and mark.solid) then
        mark, moved = foot.mark, self.floor:carried(foot.mark)
      end
      if mark and moved then foot:carry(mark.at, moved) end
    end
  end
  if not to then return false end
  local from, at = self.mark.at, Move.place_of(walker.entity)
  walker.left_at = to
  -- The cart has put it somewhere else altogether.
  if space.distance(at, from) > space.distance(from, to) + self.floor.leg then return false end
  if space.distance(at, from) < space.distance(at, to) then at.x, at.z = at.x + to.x - from.x, at.z + to.z - from.z end
  if abs(wrap(at.yaw - from.yaw)) < abs(wrap(at.yaw - to.yaw)) then at.yaw = at.yaw + to.yaw - from.yaw end
  Move.put(walker.entity, at)
  return true
end

--- Takes the feet along when the cart has the entity jump or fall.
local function follow_height(self)
  local floor = self.floor
  local rise, had_floor = floor.y - (self.y or floor.y), floor.ray.tag
  if rise == 0 and not floor.is_airborne then return end
  floor:check_airborne()
  if self.walker.phase ~= "steer" or had_floor and floor.ray.tag then return end
  for _, foot in ipairs(self.feet) do foot:raise(rise) end
end

--- Notes where it stands, and where a foot does that is on another solid, as in stepping on to a deck.
local function mark_places(self)
  local floor = self.floor
  self.mark = floor:mark(Move.place_of(self.walker.entity))
  if self.walker.phase ~= "steer" then return end
  for _, foot in ipairs(self.feet) do
    local is_apart = not foot.swing and foot.solid ~= (self.mark and self.mark.solid)
    foot.mark = is_apart and floor:mark(space.place(foot.x, foot.z, foot.yaw)) or nil
  end
end

--- Turns a setting of the entity off while it would fight the steered feet, and on again after.
local function suspend(self, setting, is_suspended)
  local entity = self.walker.entity
  if is_suspended and entity[setting] then
    entity[setting], self.taken[setting] = false, true
  elseif self.taken[setting] and not is_suspended then
    entity[setting], self.taken[setting] = self.set.body.has_feet, nil
  end
end

--- Gives whether it has moved the walker in this tick; if not, that is left to its other orders.
---@return boolean
function Steering:update()
  local walker = self.walker
  local entity = walker.entity
  if self.set ~= walker.set then
    if self.legs then self.legs:remove() end
    self.set, self.legs = walker.set, nil
  elseif walker.phase == "steer" and entity.anim ~= walker.playing then
    -- The cart has played a clip of its own, which ends the order.
    walker.phase, self.wish_x, self.wish_z = "idle", 0, 0
  end
  self.floor:refresh(self.set.body.leg * select(2, entity:scale()))
  follow_height(self)
  -- The way to a place is laid out in the parent's frame, whatever the floor does.
  local rides = walker.phase == "steer" or walker.phase == "idle" and not walker.route
  local is_carried = rides and ride(self)
  local has_begun = walker.phase ~= "steer" and self:has_wish()
  if has_begun then begin(self) end
  local is_driving = walker.phase == "steer"
  if is_driving then
    drive(self, has_begun)
  else
    play_events(self, nil)
    if self.legs and self.legs.weight > 0 then self.legs:show(max(0, self.legs.weight - engine.dt / LEGS_OUT)) end
  end
  local has_feet = walker.phase == "steer" and self.legs.weight == 1
  suspend(self, "foot_lock", has_feet or is_carried)
  suspend(self, "grounded", has_feet)
  self.mark, self.y = nil, entity.y
  if rides and self.floor.ray.tag then mark_places(self) end
  return is_driving
end

return Steering
