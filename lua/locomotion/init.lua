-- Moves any biped with `feet`, to a place exactly or by a stick, with no sliding.
local Move = require("locomotion.move")
local Route = require("locomotion.route")
local Steering = require("locomotion.steering")
local clips = require("locomotion.clips")
local pose = require("locomotion.pose")
local states = require("locomotion.states")

local locomotion = {}

---@class locomotion.Walker
---@field entity Entity
---@field state "idle"|"sidestep"|"turn"|"walk"|"run"|"stop"
---@field speed number metres a second; it can be changed at any time
---@field phase string the kind of clip that it plays, or "steer"
---@field set locomotion.Set
---@field route? locomotion.Route
---@field move? locomotion.Move
---@field steering? locomotion.Steering
---@field playing? string the clip that it last started
---@field wait number the seconds until it has faded from a clip of the cart's to standing
---@field gaze number the degrees that its head is turned toward an order
---@field glance? Layer the layer that turns the head, while it is turned
---@field entry_rate number its `anim_speed` as its move began
---@field event? integer which of the walk's foot events it last passed
---@field since_event number how many seconds of the walk ago that was
---@field blocked number the seconds for which a solid has held it back
---@field coasting? {left: number, fade: number, yaw: number} the fade from a stride into a stop of the model's own
---@field left_at locomotion.Place where the last tick left the entity
---@field vx number how fast that tick moved it, unless it was steered
---@field vz number
local Walker = {}
Walker.__index = Walker

--- Farther than this, a step is too small for a position to show.
local FARTHEST = 1e9
--- Metres a second: faster than this is a mistake, and slower than that is a stick at rest.
local FASTEST, SLOWEST = 1000, 1e-4
local FADE_IN = 0.25

local function shown(value)
  if type(value) == "number" then return value ~= value and "NaN" or tostring(value) end
  return type(value) == "string" and ("%q"):format(value) or type(value)
end

local function number(value, what)
  if type(value) == "number" and math.abs(value) <= FARTHEST then return value end
  error(("%s must be a number within a billion of 0, not %s"):format(what, shown(value)), 0)
end

local function check_speed(speed)
  if number(speed, "speed") <= 0 then error(("speed must be above 0, not %s"):format(speed), 0) end
end

local function check_entity(entity)
  local is_entity, is_alive = pcall(function() return type(entity) == "userdata" and entity.alive end)
  if not is_entity or type(entity) ~= "userdata" then error("expected an entity, not " .. shown(entity), 0) end
  if not is_alive then error("the entity has been despawned", 0) end
  if math.min(entity:scale()) <= 0 then error("the entity's scale must be above 0 on every axis", 0) end
end

--- Runs `work`, and reports its error at the line that called the caller.
local function checked(name, work, ...)
  local is_done, fault = pcall(work, ...)
  if not is_done then error(("%s: %s"):format(name, tostring(fault)), 3) end
end

local function check_walker(walker, method)
  if getmetatable(walker) ~= Walker then error(("call it with a colon, as walker:%s(...)"):format(method), 0) end
end

--- Takes up the entity's model, unless it has already.
local function fit(walker)
  local entity = walker.entity
  check_entity(entity)
  local set = clips.of(entity)
  if set == walker.set then return end
  local turned = walker.set and walker.set.body.turned
  -- The new model may lack that bone.
  if turned then pcall(entity.pose, entity, turned.name) end
  walker.set, walker.glance = set, nil
  pose.face_ahead(entity, set.body)
  states.rest(walker, entity.anim and FADE_IN or 0)
end

local function clear_wish(walker)
  local steering = walker.steering
  if steering then steering.wish_x, steering.wish_z = 0, 0 end
end

local function order(walker, points, yaw)
  if yaw ~= nil then number(yaw, "yaw") end
  fit(walker)
  clear_wish(walker)
  local old, goal = walker.route, points[#points]
  local is_repeat = old and #points == 1 and old.next == #old.points and old.yaw == yaw
  if is_repeat and old.goal.x == goal.x and old.goal.z == goal.z then return end
  walker.route = Route.new(Move.place_of(walker.entity), points, yaw, 0.01)
end

local function read_path(path)
  if type(path) ~= "table" or #path == 0 then
    local hint = path == nil and "; nav.path gives nil when there is no way" or ""
    local found = type(path) == "table" and "an empty one" or shown(path)
    error(("the path must be a list of {x, z} pairs, not %s%s"):format(found, hint), 0)
  end
  local points = {}
  for i = 1, #path do
    local point, name = path[i], ("path[%d]"):format(i)
    local last = type(point) == "table" and #point
    if last ~= 2 and last ~= 3 then error(name .. " must be a pair {x, z}, or a vec3", 0) end
    points[i] = {x = number(point[1], name .. "[1]"), z = number(point[last], ("%s[%d]"):format(name, last))}
  end
  return points
end

--- Makes an entity a walker: it stands, with its feet locked, until it is sent somewhere.
---@param entity Entity a biped whose model has two `feet`
---@param options? {speed?: number} `speed` is in metres a second; the default suits the length of its legs
---@return locomotion.Walker
function locomotion.new(entity, options)
  local walker = setmetatable({entity = entity, state = "idle", gaze = 0, blocked = 0}, Walker)
  checked("locomotion.new", function()
    if options ~= nil and type(options) ~= "table" then
      error("the options must be a table such as {speed = 1.2}, not " .. shown(options), 0)
    end
    for name, value in pairs(options or {}) do
      if name ~= "speed" then error(("unknown option %s; the only one is \"speed\""):format(shown(name)), 0) end
      check_speed(value)
    end
    fit(walker)
  end)
  walker.speed = options and options.speed or states.easy_speed(walker)
  entity.carried = true
  if walker.set.body.has_feet then entity.foot_lock = true end
  return walker
end

--- Generates all of a walker's clips at once. Otherwise each is made when it is first played.
function Walker:prepare()
  checked("walker:prepare", function()
    check_walker(self, "prepare")
    fit(self)
    for _, clip in pairs(self.set.clips) do clips.prepare(self.set, clip) end
    -- A run of the model's own may be unfit to steer with, which is no fault in a cart that never steers.
    if not self.set.run then Steering.prepare(self) end
  end)
end

local function is_vector(value) return type(value) == "table" and #value == 3 end

--- Sends it straight to a place, in place of any order that it had.
---@param x number|number[] a vec3 stands for `x, z`
---@param z? number
---@param yaw? number how it faces there; without one, as it happens to arrive
function Walker:go(x, z, yaw)
  if is_vector(x) then x, z, yaw = x[1], x[3], z end
  checked("walker:go", function()
    check_walker(self, "go")
    order(self, {{x = number(x, "x"), z = number(z, "z")}}, yaw)
  end)
end

--- Sends it along a path, rounding the corners without a stop.
---@param path number[][] `{x, z}` pairs, as `nav.path` gives them, or vec3s
---@param yaw? number how it faces at the end
function Walker:follow(path, yaw)
  checked("walker:follow", function()
    check_walker(self, "follow")
    order(self, read_path(path), yaw)
  end)
end

local function check_velocity(value, what)
  if type(value) == "number" and math.abs(value) <= FASTEST then return end
  error(("%s must be a number of metres a second within %d of 0, not %s"):format(what, FASTEST, shown(value)), 0)
end

local function steer(walker, vx, vz)
  check_walker(walker, "steer")
  check_velocity(vx, "vx")
  check_velocity(vz, "vz")
  local is_at_rest = math.abs(vx) + math.abs(vz) < SLOWEST
  if is_at_rest or walker.phase == "steer" then
    check_entity(walker.entity)
  else
    fit(walker)
    Steering.prepare(walker)
  end
  walker.steering = walker.steering or Steering.new(walker)
  if is_at_rest then return clear_wish(walker) end
  walker.route, walker.steering.wish_x, walker.steering.wish_z = nil, vx, vz
end

--- Makes it go at a velocity until its next order. At 0, 0 it stops, unless it is on its way to a place.
---@param vx number|number[] metres a second; a vec3 stands for `vx, vz`
---@param vz? number
function Walker:steer(vx, vz)
  if is_vector(vx) then vx, vz = vx[1], vx[3] end
  checked("walker:steer", steer, self, vx, vz)
end

--- Drops its order. It comes to rest as soon as its feet allow.
function Walker:stop()
  checked("walker:stop", check_walker, self, "stop")
  self.route = nil
  clear_wish(self)
end

--- Whether it is moving, or has an order that it is about to start on.
---@return boolean
function Walker:is_busy()
  checked("walker:is_busy", check_walker, self, "is_busy")
  return self.state ~= "idle" or self.route ~= nil or self.steering ~= nil and self.steering:has_wish()
end

local function check_update(walker)
  check_walker(walker, "update")
  check_speed(walker.speed)
  local entity = walker.entity
  local is_steered = walker.steering and walker.steering:is_at_work()
  if not entity.alive or walker.phase == "idle" and not walker.route and not is_steered then return end
  -- A new model has none of the clips, so the one that was playing is gone.
  if entity.model ~= walker.set.model or not entity.anim then fit(walker) else check_entity(entity) end
end

--- Moves it on. Call this once on every tick.
function Walker:update()
  checked("walker:update", check_update, self)
  if not self.entity.alive then
    self.state, self.phase, self.route, self.move, self.steering = "idle", "idle", nil, nil, nil
  elseif engine.dt > 0 and not (self.steering and self.steering:update()) then
    states.update(self)
  end
end

return locomotion
