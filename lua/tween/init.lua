-- Moves fields to new values over game time, by itself. See docs/tasks.md.
local runtime = require("marrow.runtime")
local blend, eases, tracks = require("tween.blend"), require("tween.eases"), require("tween.tracks")
local engine = engine

--- Seconds that sums of `dt` may fall short by.
local INSTANT = 1e-9

---@class Tween
---@field done boolean Whether it has arrived, been cancelled, or lost its entity.
---@field package [integer] fun(u: number): boolean? Its tracks.
---@field package keys any[] The field of each track.
---@field package writers table<any, Tween> The tween that moves each field of its target.
---@field package entity? Entity
---@field package start number
---@field package seconds number
---@field package ease fun(t: number): number
---@field package has_arrived? boolean
local Tween = {}
Tween.__index = Tween

local tween = {
  --- The functions behind the eases' names, from 0..1 to 0..1.
  eases = eases,
}

---@type Tween[]
local tweens = {} -- oldest first
local writers_of = setmetatable({}, {__mode = "k"})

local function finish(own)
  own.done, runtime.has_any_ended = true, true
  for _, key in ipairs(own.keys) do own.writers[key] = nil end
end

local function arrive(own)
  for i = 1, #own do own[i](1) end
  own.has_arrived = true
  finish(own)
end

function runtime.steps.tweens()
  local now, count, kept = engine.time, #tweens, 0
  for i = 1, count do
    local own = tweens[i]
    if not own.done then
      local entity, passed, seconds = own.entity, now - own.start, own.seconds
      if entity and not entity.alive then
        finish(own)
      elseif passed >= seconds - INSTANT then
        arrive(own)
      else
        kept = kept + 1
        tweens[kept] = own
        local u = own.ease(passed / seconds)
        for track = 1, passed > 0 and #own or 0 do
          if own[track](u) then finish(own) break end
        end
      end
    end
  end
  if kept < count then table.move(tweens, count + 1, #tweens + count - kept, kept + 1) end
end

--- Takes a field from the tween that moves it, which ends if that was its last.
local function release(writers, key)
  local older = writers[key]
  for i, own_key in ipairs(older and older.keys or {}) do
    if own_key == key then
      table.remove(older, i)
      table.remove(older.keys, i)
      writers[key] = nil
      if #older == 0 then finish(older) end
      return
    end
  end
end

local function check_seconds(name, seconds)
  if blend.is_number(seconds) and seconds >= 0 then return end
  error(("%s: the seconds must be a number of 0 or more, not %s"):format(name, blend.shown(seconds)), 3)
end

local EASES = "linear, smooth, step, or in_, out_ or in_out_ before quad, cubic, quart, quint, sine, expo, circ, " ..
  "back, elastic or bounce"

local function read_ease(name, ease, origin)
  if type(ease) ~= "function" then
    return eases[ease or "linear"] or error(("%s: unknown ease %s; use %s"):format(name, blend.shown(ease), EASES), 3)
  end
  return function(t)
    local u = ease(t)
    if blend.is_number(u) then return u end
    error(("%s%s: the ease must return a number, but returned %s"):format(origin, name, blend.shown(u)), 0)
  end
end

local function add_track(own, key, make, ...)
  local is_made, track = pcall(make, ...)
  -- The console has put the cart's line before an error of its own.
  if not is_made then error(("tween.to: %s: %s"):format(key, (tostring(track):gsub("^[^\n]-:%d+: ", ""))), 3) end
  own[#own + 1], own.keys[#own + 1] = track, key
end

local function read_alive(target) return target.alive end

--- Starts moving fields of a target from where they are to new values. It takes them over from any older tween.
---@param target any an entity, `camera`, an object such as `e.light`, or any table
---@param fields table numbers, vectors and colours; on an entity also `position`, `rotation`, `scale` and `morphs`
---@param seconds number
---@param ease? string|fun(t: number): number "linear" by default, or such as "smooth", "out_back" and "in_out_sine"
---@return Tween
function tween.to(target, fields, seconds, ease)
  if type(target) ~= "table" and type(target) ~= "userdata" then
    error("tween.to: the target must be an entity or a table, not " .. blend.shown(target), 2)
  elseif type(fields) ~= "table" then
    error("tween.to: the fields must be a table such as {x = 3}, not " .. blend.shown(fields), 2)
  end
  check_seconds("tween.to", seconds)
  local _, origin = pcall(error, "", 3)
  local is_entity = type(target) == "userdata" and pcall(read_alive, target)
  if is_entity and not target.alive then error(("tween.to: %s has been despawned"):format(target), 2) end
  local writers = writers_of[target] or {}
  local own = setmetatable({done = false, keys = {}, writers = writers, entity = is_entity and target or nil,
    start = engine.time, seconds = seconds, ease = read_ease("tween.to", ease, origin)}, Tween)
  for key, goal in pairs(fields) do
    if is_entity and key == "morphs" and type(goal) == "table" then
      for name, weight in pairs(goal) do add_track(own, "morphs." .. name, tracks.morph, target, name, weight) end
    else
      add_track(own, key, tracks.new, target, key, goal, is_entity, origin)
    end
  end
  for _, key in ipairs(own.keys) do
    for axis in (is_entity and key == "position" and "xyz" or ""):gmatch(".") do release(writers, axis) end
    release(writers, key)
  end
  for _, key in ipairs(own.keys) do writers[key] = own end
  writers_of[target] = writers
  if seconds == 0 then arrive(own) else tweens[#tweens + 1] = own end
  return own
end

--- For a `for` loop inside a task: waits a tick, gives the value for that time, and so on up to `to`.
---@generic T
---@param from T a number, a vector, a quat or a colour
---@param to T
---@param seconds number
---@param ease? string|fun(t: number): number
---@return fun(): T
function tween.values(from, to, seconds, ease)
  check_seconds("tween.values", seconds)
  local _, origin = pcall(error, "", 3)
  local share, start, has_arrived = read_ease("tween.values", ease, origin), engine.time, false
  local is_made, value = pcall(blend.between, from, to)
  if not is_made then error("tween.values: " .. tostring(value), 2) end
  require("task")
  return function()
    if has_arrived then return nil end
    runtime.next_tick("a loop over tween.values")
    local passed = engine.time - start
    has_arrived = passed >= seconds - INSTANT
    return value(has_arrived and 1 or share(passed / seconds))
  end
end

local function check_self(own, method)
  if getmetatable(own) ~= Tween then error(("call it with a colon, as move:%s()"):format(method), 3) end
end

--- Waits, inside a task, until it is done. If its entity is despawned first, the task ends.
---@return boolean has_arrived false if it was cancelled, or a newer tween took its fields
function Tween:wait()
  check_self(self, "wait")
  require("task")
  runtime.await("a tween's wait", self, not self.has_arrived and self.entity or nil)
  return self.has_arrived or false
end

--- Stops it where it is. It is harmless on one that is done.
function Tween:cancel()
  check_self(self, "cancel")
  if not self.done then finish(self) end
end

return tween
