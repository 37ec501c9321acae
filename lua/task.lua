-- Functions that can wait, and that the console resumes on game time. See docs/tasks.md.
local runtime = require("marrow.runtime")
local engine, type = engine, type

--- Seconds that sums of `dt` may fall short by.
local INSTANT = 1e-9

---@class Task
---@field done boolean Whether it has returned, been cancelled, or lost its entity.
---@field package thread thread
---@field package owner? Entity
---@field package has_returned? boolean
---@field package tick integer The last on which it ran, or was asked whether it would.
---@field package wake_time? number
---@field package is_ready? fun(): any
---@field package awaited? {done: boolean} The task or tween that it waits for.
---@field package subject? Entity The entity that it waits on.
---@field package heard? {entity: Entity, events: string[], index: integer, tick: integer} The event that last woke it.
local Task = {}
Task.__index = Task

local task = {}

---@type Task[]
local tasks = {} -- oldest first
---@type Task?
local running

local function shown(value) return type(value) == "string" and ("%q"):format(value) or tostring(value) end

local function is_entity(value)
  return type(value) == "userdata" and pcall(function() return value.alive end)
end

--- Ends a task. One that is in the middle of running is closed when it next waits.
local function finish(own)
  own.done, runtime.has_any_ended = true, true
  if coroutine.status(own.thread) ~= "suspended" then return end
  local is_closed, problem = coroutine.close(own.thread)
  if not is_closed then error(problem, 0) end
end

local function resume(own, ...)
  local outer = running
  running, own.tick = own, engine.tick
  own.wake_time, own.is_ready, own.awaited, own.subject = nil, nil, nil, nil
  local is_resumed, is_well, problem = coroutine.resume(own.thread, ...)
  running = outer
  if coroutine.status(own.thread) == "suspended" and is_resumed then
    if own.done then finish(own) end
    return
  end
  own.has_returned = is_resumed and is_well and not own.done
  finish(own)
  if not is_resumed then error(is_well, 0) end
  if not is_well then error(problem, 0) end
end

--- A task runs once on a tick, but goes on at once after whatever it has waited for.
local function is_due(own, tick, now)
  if own.awaited then return own.awaited.done end
  if own.tick == tick then return false end
  own.tick = tick
  if own.is_ready then return own.is_ready() end
  return not own.wake_time or now >= own.wake_time
end

function runtime.steps.tasks()
  if #tasks == 0 then return end
  local tick, now = engine.tick, engine.time + INSTANT
  repeat
    runtime.has_any_ended = false
    for i = 1, #tasks do
      local own = tasks[i]
      if not own.done then
        if own.owner and not own.owner.alive or own.subject and not own.subject.alive then
          finish(own)
        elseif is_due(own, tick, now) and not own.done then
          resume(own)
        end
      end
    end
  until not runtime.has_any_ended
  local count, kept = #tasks, 0
  for i = 1, count do
    local own = tasks[i]
    tasks[i] = nil
    if not own.done then kept = kept + 1; tasks[kept] = own end
  end
end

--- The task that the caller is in. Outside one, the line that called the caller is at fault.
---@return Task
local function current(name, level)
  if running and running.thread == coroutine.running() then return running end
  error(name .. " can be called only inside a task; put this code in task.run(function() … end)", level or 3)
end

--- Starts a function as a task, and runs it up to its first wait. With an entity first, it ends when that does.
---@param owner Entity|function
---@param ... any the function, if an entity came first, and then its arguments
---@return Task
function task.run(owner, ...)
  local run = ...
  local has_owner = type(owner) ~= "function"
  if has_owner and not (type(run) == "function" and is_entity(owner)) then
    local found = shown(owner) .. (run == nil and "" or " and " .. shown(run))
    error("task.run: expected a function, or an entity and a function, found " .. found, 2)
  end
  local own = setmetatable({done = false, tick = 0, thread = coroutine.create(runtime.call_keeping_trace)}, Task)
  tasks[#tasks + 1] = own
  if not has_owner then
    resume(own, owner, ...)
  elseif owner.alive then
    own.owner = owner --[[@as Entity]]
    resume(own, ...)
  else
    finish(own)
  end
  return own
end

--- Waits for seconds of game time, or with none for the next tick.
---@param seconds? number
function task.wait(seconds)
  local own = current("task.wait")
  if seconds ~= nil and (type(seconds) ~= "number" or seconds ~= seconds) then
    error("task.wait: expected a number of seconds, found " .. shown(seconds), 2)
  end
  own.wake_time = engine.time + (seconds or 0)
  coroutine.yield()
end

--- Waits until a function gives a true value, and returns that. It is asked at once, and then on each tick.
---@generic T
---@param condition fun(): T?
---@return T
function task.wait_until(condition)
  current("task.wait_until")
  if type(condition) ~= "function" then error("task.wait_until: expected a function, found " .. shown(condition), 2) end
  while true do
    local value = condition()
    if value then return value end
    coroutine.yield()
  end
end

--- What tasks wait for that wait for a scene. Each load ends it, and starts another.
local next_scene = {done = false}

-- They go on at once, so that no frame shows the scene without what they add to it.
function runtime.steps.scene_loaded()
  local loaded = next_scene
  loaded.done, next_scene = true, {done = false}
  if engine.dt == 0 then return end
  for i = 1, #tasks do
    local own = tasks[i]
    if own.awaited == loaded and not own.done and not own.owner then resume(own) end
  end
end

--- Waits until the next scene has been loaded, as after `scene.load`.
function task.wait_for_scene()
  current("task.wait_for_scene").awaited = next_scene
  coroutine.yield()
end

local function hears(own, entity, event, events, from)
  for index = from, #events do
    if events[index] == event then
      own.heard = {entity = entity, events = events, index = index, tick = engine.tick}
      return true
    end
  end
  return false
end

--- Waits for an event of an entity's clips, such as "end". If the entity is despawned first, the task ends.
---@param entity Entity
---@param event string
function task.wait_for(entity, event)
  local own = current("task.wait_for")
  if not is_entity(entity) or type(event) ~= "string" then
    error(("task.wait_for: expected an entity and an event's name, found %s and %s"):format(shown(entity),
      shown(event)), 2)
  end
  if entity.alive then
    -- Of this tick's events, those count that come after the one that woke the task.
    local heard = own.heard
    local is_fresh = heard and heard.entity == entity and heard.tick == engine.tick
    if heard and is_fresh and hears(own, entity, event, heard.events, heard.index + 1) then return end
    if event == "end" and entity.anim_done then return end
  end
  own.subject = entity
  own.is_ready = function() return hears(own, entity, event, entity:anim_events(), 1) end
  coroutine.yield()
end

--- For the `wait` of tasks, tweens and talks: waits until `job.done`, and ends the task if `entity` goes first.
---@param name string
---@param job {done: boolean}
---@param entity? Entity
function runtime.await(name, job, entity)
  local own = current(name, 4)
  if job == own then error(name .. ": a task can't wait for itself", 3) end
  if job.done and (not entity or entity.alive) then return end
  own.awaited, own.subject = job, entity
  coroutine.yield()
end

--- `task.wait()` for a built-in module, which has its own name for the error.
---@param name string
function runtime.next_tick(name)
  current(name, 4)
  coroutine.yield()
end

local function check_self(own, method)
  if getmetatable(own) ~= Task then error(("call it with a colon, as job:%s()"):format(method), 3) end
end

--- Waits, inside another task, until this one is done.
---@return boolean has_returned false if it was cancelled, or its entity despawned
function Task:wait()
  check_self(self, "wait")
  runtime.await("job:wait", self)
  return self.has_returned or false
end

--- Ends it where it waits, and closes its `<close>` variables. It is harmless on one that is done.
function Task:cancel()
  check_self(self, "cancel")
  if not self.done then finish(self) end
end

return task
