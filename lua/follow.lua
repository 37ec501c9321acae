-- A third-person camera: it orbits its targets, eases after them, shakes, and keeps out of walls.
local follow = {}

---@class follow.Options
---@field distance? number metres from what it looks at (5); with several targets, the least
---@field height? number how far above a target's position it looks; by default three quarters of the way up its box
---@field yaw? number degrees round the target (0, on its +z side)
---@field pitch? number degrees by which it looks down (20)
---@field min_pitch? number (-20)
---@field max_pitch? number (75)
---@field turn? number degrees a second that a stick orbits it (160)
---@field ease? number the seconds by which it lags (0.15)
---@field margin? number metres that it shows round each of several targets (1.5)
---@field within? number[][] `{min, max}`: a box in the world that it looks no farther than
---@field radius? number metres that it keeps from walls (0.2)
---@field against? string|false the tag of those walls ("solid"), or false for none

--- Its options are its fields, and can be changed at any time.
---@class follow.Camera: follow.Options
---@field target Entity|Entity[]
---@field distance number
---@field yaw number
---@field pitch number
---@field min_pitch number
---@field max_pitch number
---@field private focus? number[] the eased point that it looks at
---@field private center? number[] the point that this is easing toward
---@field private lone? Entity the target of the last update, if there was just one
---@field private zoom number the eased distance
---@field private room number the eased part of that which walls leave it
---@field private tremor number the size of the shake, in metres
---@field private tremor_length number in seconds
---@field private tremor_age number
---@field private real_dt number the seconds of a tick, whatever `engine.time_scale`
local Camera = {}
Camera.__index = Camera

---@type table<string, any>
local DEFAULTS = {
  distance = 5, yaw = 0, pitch = 20, min_pitch = -20, max_pitch = 75, turn = 160, ease = 0.15, margin = 1.5,
  radius = 0.2, against = "solid",
}
local FAR = 1e9
--- Each option that is a number, with its least and greatest value.
local RANGES = {
  {"distance", 0.01, FAR}, {"height", -FAR, FAR}, {"yaw", -FAR, FAR}, {"pitch", -90, 90}, {"min_pitch", -89, 89},
  {"max_pitch", -89, 89}, {"turn", -FAR, FAR}, {"ease", 0, FAR}, {"margin", 0, FAR}, {"radius", 0, FAR},
}
--- A lone target that goes more metres than this in a tick has been teleported, and the camera cuts to it.
local CUT = 3
--- The most that it backs away in a second to keep several in view, in times its distance.
local HURRY = 3
--- The seconds in which it backs away again once a wall has passed.
local RECOVERY = 0.3

local sin, cos, rad, abs, min, max = math.sin, math.cos, math.rad, math.abs, math.min, math.max

local function shown(value)
  if type(value) == "number" then return value ~= value and "NaN" or tostring(value) end
  return type(value) == "string" and ("%q"):format(value) or type(value)
end

local function check_number(value, name, least, most)
  if type(value) == "number" and value >= least and value <= most then return end
  error(("%s must be a number from %g to %g, not %s"):format(name, least, most, shown(value)), 0)
end

local function targets_of(eye) return type(eye.target) == "table" and eye.target or {eye.target} end

local function check_fields(eye)
  for _, range in ipairs(RANGES) do
    local name = range[1]
    if name ~= "height" or eye.height ~= nil then check_number(eye[name], name, range[2], range[3]) end
  end
  if eye.against and type(eye.against) ~= "string" then
    error("against must be a tag or false, not " .. shown(eye.against), 0)
  end
  for corner = 1, eye.within and 2 or 0 do
    local point = type(eye.within) == "table" and eye.within[corner]
    if type(point) ~= "table" then error("within must be a box such as {{-9, 0, -9}, {9, 3, 9}}", 0) end
    for axis = 1, 3 do check_number(point[axis], "a corner of within", -FAR, FAR) end
  end
  local targets = targets_of(eye)
  if #targets == 0 and (eye.target == nil or next(targets)) then
    error("the target must be an entity or a list of them, not " .. shown(eye.target), 0)
  end
  for _, target in ipairs(targets) do
    if type(target) ~= "userdata" then error("a target must be an entity, not " .. shown(target), 0) end
  end
end

--- Runs `work`, and reports its error at the line that called the method.
local function checked(eye, method, work, ...)
  if getmetatable(eye) ~= Camera then error(("call it with a colon, as eye:%s(...)"):format(method), 3) end
  local is_done, fault = pcall(work, ...)
  if not is_done then error(("follow.%s: %s"):format(method, tostring(fault)), 3) end
end

local function check_stick(x, y)
  check_number(x, "x", -FAR, FAR)
  check_number(y, "y", -FAR, FAR)
end

--- Makes a camera that follows an entity, or keeps several in view.
---@param target Entity|Entity[] a list is kept, not copied, so the cart can add to it
---@param options? follow.Options
---@return follow.Camera
function follow.new(target, options)
  local eye = {target = target, zoom = 0, room = 1, tremor = 0, tremor_length = 0, tremor_age = 0, real_dt = 1 / 60}
  for name, value in pairs(DEFAULTS) do eye[name] = value end
  checked(setmetatable(eye, Camera), "new", function()
    if options ~= nil and type(options) ~= "table" then
      error("the options must be a table such as {distance = 5}, not " .. shown(options), 0)
    end
    for name, value in pairs(options or {}) do
      if DEFAULTS[name] == nil and name ~= "height" and name ~= "within" then
        local names = {}
        for i, range in ipairs(RANGES) do names[i] = range[1] end
        local known = table.concat(names, ", ") .. ", within and against"
        error(("unknown option %s; the options are %s"):format(shown(name), known), 0)
      end
      eye[name] = value
    end
    check_fields(eye)
    eye.min_pitch, eye.max_pitch = max(-89, min(eye.min_pitch, eye.pitch)), min(89, max(eye.max_pitch, eye.pitch))
  end)
  return eye
end

--- Turns a stick's right and up into the world's x and z as the camera sees them, no longer than 1.
---@param x number
---@param y number
---@return number x, number z
function Camera:relative(x, y)
  checked(self, "relative", check_stick, x, y)
  local s, c, length = sin(rad(self.yaw)), cos(rad(self.yaw)), max(1, math.sqrt(x * x + y * y))
  return (x * c - y * s) / length, (0 - x * s - y * c) / length
end

--- Shakes the camera, unless it is shaking harder already. A shake goes on through a hit-stop.
---@param metres? number how far, at first (0.15)
---@param seconds? number how long (0.3)
function Camera:shake(metres, seconds)
  metres, seconds = metres or 0.15, seconds or 0.3
  checked(self, "shake", function()
    check_number(metres, "metres", 0, FAR)
    check_number(seconds, "seconds", 0, FAR)
  end)
  if metres >= self:tremor_left() then self.tremor, self.tremor_length, self.tremor_age = metres, seconds, 0 end
end

---@private
function Camera:tremor_left()
  return self.tremor_age < self.tremor_length and self.tremor * (1 - self.tremor_age / self.tremor_length) ^ 2 or 0
end

--- Makes the next update go straight to its targets, with no easing.
function Camera:cut()
  checked(self, "cut", function() self.focus = nil end)
end

--- The point of each living target that the camera looks at, and the middle of them all.
local function anchors_of(eye)
  local anchors, low, high = {}, {FAR, FAR, FAR}, {-FAR, -FAR, -FAR}
  for _, target in ipairs(targets_of(eye)) do
    if target.alive then
      local x, y, z = target:world_position()
      local _, bottom, _, _, top = target:bounds()
      local anchor = {x, eye.height and y + eye.height or bottom + 0.75 * (top - bottom), z, entity = target}
      for axis = 1, 3 do
        if eye.within then anchor[axis] = max(eye.within[1][axis], min(eye.within[2][axis], anchor[axis])) end
        low[axis], high[axis] = min(low[axis], anchor[axis]), max(high[axis], anchor[axis])
      end
      anchors[#anchors + 1] = anchor
    end
  end
  return anchors, {(low[1] + high[1]) / 2, (low[2] + high[2]) / 2, (low[3] + high[3]) / 2}
end

local function difference(a, b) return a[1] - b[1], a[2] - b[2], a[3] - b[3] end
local function along(axis, x, y, z) return axis[1] * x + axis[2] * y + axis[3] * z end
local function length_of(x, y, z) return math.sqrt(x * x + y * y + z * z) end

--- The part of the way that something which lags by `seconds` makes up in `dt`.
local function catch_up(seconds, dt) return seconds > 0 and 1 - math.exp(-dt / seconds) or 1 end

--- How far back from `focus` all the anchors are in view, with `margin` round each.
local function distance_to_frame(anchors, focus, axes, margin)
  local upward = math.tan(rad(camera.get().fov) / 2)
  local sideways, distance = upward * engine.width / engine.height, 0
  for _, anchor in ipairs(anchors) do
    local x, y, z = difference(anchor, focus)
    local wide, tall = abs(along(axes.right, x, y, z)) + margin, abs(along(axes.up, x, y, z)) + margin
    distance = max(distance, along(axes.back, x, y, z) + max(wide / sideways, tall / upward))
  end
  return distance
end

--- The part of the way from an anchor to `position` that no wall is in. Characters and targets are no walls.
local function clear_part(eye, anchor, position, ignored)
  local dx, dy, dz = difference(position, anchor)
  local options = {tag = eye.against, max = length_of(dx, dy, dz), ignore = ignored}
  while true do
    local wall, distance = scene.sweep(anchor[1], anchor[2], anchor[3], dx, dy, dz, eye.radius, options)
    if not wall then return 1 end
    if not wall:has_tag("character") then return distance / options.max end
    ignored[#ignored + 1] = wall
  end
end

--- The anchor that has the clearest view of `position`, and the part of the way from it that is clear.
local function clearest(eye, anchors, position)
  local best, room, ignored = anchors[1], eye.against and 0 or 1, {}
  for i, anchor in ipairs(anchors) do ignored[i] = anchor.entity end
  for _, anchor in ipairs(anchors) do
    local part = room < 1 and clear_part(eye, anchor, position, ignored) or 0
    if part > room then best, room = anchor, part end
  end
  return best, room
end

--- Orbits by a stick, if one is given, and sets the camera. Call this once on every tick, in `game.late_update`.
---@param x? number right turns the view to the right
---@param y? number up turns it up
function Camera:update(x, y)
  x, y = x or 0, y or 0
  checked(self, "update", check_stick, x, y)
  checked(self, "update", check_fields, self)
  -- Easing keeps game time. The stick and the shake keep real time, and stop only in a pause.
  local dt, time_scale = engine.dt, engine.time_scale
  if dt > 0 then self.real_dt = dt / time_scale end
  local real_dt = time_scale > 0 and self.real_dt or 0
  self.yaw = self.yaw - x * self.turn * real_dt
  self.pitch = max(self.min_pitch, min(self.max_pitch, self.pitch - y * self.turn * real_dt))

  local anchors, center = anchors_of(self)
  if #anchors == 0 and not self.center then return end
  center = #anchors == 0 and self.center or center
  local lone = #anchors == 1 and anchors[1].entity or nil
  local is_cut = not self.focus or lone and lone == self.lone and length_of(difference(center, self.center)) > CUT
  local part, focus = is_cut and 1 or catch_up(self.ease, dt), self.focus or {0, 0, 0}
  for axis = 1, 3 do focus[axis] = center[axis] + (focus[axis] - center[axis]) * (1 - part) end
  self.focus, self.center, self.lone = focus, center, lone

  local s, c, rise, run = sin(rad(self.yaw)), cos(rad(self.yaw)), sin(rad(self.pitch)), cos(rad(self.pitch))
  local axes = {right = {c, 0, -s}, up = {-s * rise, run, -c * rise}, back = {s * run, rise, c * run}}
  local wanted, least = self.distance, 0
  if #anchors > 1 then
    wanted = max(wanted, distance_to_frame(anchors, focus, axes, self.margin))
    -- It hurries so as not to lose anyone, but doesn't leap when a far target joins.
    least = min(distance_to_frame(anchors, focus, axes, self.margin / 2), self.zoom * (1 + HURRY * dt))
  end
  self.zoom = max(least, self.zoom + (wanted - self.zoom) * (is_cut and 1 or catch_up(2 * self.ease, dt)))

  self.tremor_age = self.tremor_age + real_dt
  local tremor = self:tremor_left()
  local sway, bob = tremor * sin(67 * self.tremor_age), tremor * cos(89 * self.tremor_age)
  local position = {}
  for i = 1, 3 do position[i] = focus[i] + axes.back[i] * self.zoom + axes.right[i] * sway + axes.up[i] * bob end

  -- A wall brings it in at once, along the line to what it watches, and it backs away slowly.
  local anchor, room = clearest(self, #anchors > 0 and anchors or {center}, position)
  self.room = is_cut and room or min(room, self.room + (room - self.room) * catch_up(RECOVERY, real_dt))
  local target = {}
  for i = 1, 3 do
    position[i] = anchor[i] + (position[i] - anchor[i]) * self.room
    target[i] = position[i] - axes.back[i] * max(0.1, self.zoom * self.room)
  end
  camera.set{position = position, target = target}
end

return follow
