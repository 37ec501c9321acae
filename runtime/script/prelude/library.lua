-- The rest of the standard library, as a cart has it: no files, no bytecode, and nothing that hides from the watchdog.

---@type table<string, any>, table<string, any>
local natives, offered = ...
local type, error, select, tostring, concat = type, error, select, tostring, table.concat
local raw_pcall, raw_xpcall, raw_load, random, raw_seed = pcall, xpcall, load, math.random, math.randomseed
local create, resume, close, status = coroutine.create, coroutine.resume, coroutine.close, coroutine.status
local running, is_yieldable, yield = coroutine.running, coroutine.isyieldable, coroutine.yield

---The console's errors are objects on their way through Lua; a cart sees them as strings.
---@param problem any
---@return any
local function plain(problem)
  return type(problem) == "userdata" and natives.message_of(problem) or problem
end

---@param ok boolean
---@param ... any
---@return boolean ok, any ...
local function with_plain_error(ok, ...)
  if ok then return true, ... end
  return false, plain((...))
end

---@param name string
---@param position integer
---@param value any
---@param wanted string
local function expect(name, position, value, wanted)
  if type(value) ~= wanted then
    error(("bad argument #%d to '%s' (%s expected, got %s)"):format(position, name, wanted, type(value)), 3)
  end
end

local globals, coroutines = {}, {}

function globals.pcall(...)
  return with_plain_error(raw_pcall(...))
end

function globals.xpcall(run, handler, ...)
  expect("xpcall", 2, handler, "function")
  return raw_xpcall(run, function(problem)
    -- The watchdog cannot interrupt a handler of its own error.
    if natives.has_overrun() then return problem end
    return handler(plain(problem))
  end, ...)
end

function globals.load(chunk, name, _, ...)
  return raw_load(chunk, name, "t", ...)
end

function globals.print(...)
  local words = { ... }
  for i = 1, select("#", ...) do
    words[i] = tostring(words[i])
  end
  natives.write_line(concat(words, "\t"))
end

local raw_rep, RUN = string.rep, 1024

-- Lua copies once for each repeat. That is slow enough for a cart that runs out of memory to be told of the time limit.
rawset(string, "rep", function(text, count, separator)
  local is_long = type(count) == "number" and count > RUN and count < 2 ^ 63 and count % 1 == 0
  if not (is_long and type(text) == "string" and #text < 16 and separator == nil) then
    return raw_rep(text, count, separator)
  end
  return text == "" and text or raw_rep(raw_rep(text, RUN), count // RUN) .. raw_rep(text, count % RUN)
end)

local modules, files, loading = {}, {}, {}

function globals.require(name)
  expect("require", 1, name, "string")
  if modules[name] ~= nil then return modules[name] end
  local file, run = natives.find_module(name)
  if loading[file] then
    error(("require: %s is needed while it is still loading; move what both need to a third module"):format(file), 2)
  elseif files[file] == nil then
    loading[file] = true
    local _ <close> = setmetatable({}, { __close = function() loading[file] = nil end })
    local value = run(name, file)
    files[file] = value == nil or value
  end
  modules[name] = files[file]
  return modules[name]
end

function coroutines.create(run)
  expect("create", 1, run, "function")
  local thread = create(run)
  offered.serial_of(thread)
  return thread
end

function coroutines.resume(thread, ...)
  expect("resume", 1, thread, "thread")
  return with_plain_error(natives.watched(resume, thread, ...))
end

function coroutines.close(thread)
  expect("close", 1, thread, "thread")
  return with_plain_error(natives.watched(close, thread))
end

---@param thread thread
---@param ok boolean
---@param ... any
---@return any ...
local function unwrap(thread, ok, ...)
  if ok then return ... end
  local problem = ...
  if status(thread) == "dead" then
    local closed, later = coroutines.close(thread)
    if not closed then problem = later end
  end
  error(problem, 0)
end

function coroutines.wrap(run)
  expect("wrap", 1, run, "function")
  local thread = coroutines.create(run)
  return function(...)
    return unwrap(thread, coroutines.resume(thread, ...))
  end
end

-- Callbacks run in a coroutine, which keeps its stack after an error. To the cart it is the main thread.
function coroutines.running()
  local thread = running()
  return thread, thread == offered.runner
end

function coroutines.isyieldable(thread)
  thread = thread or running()
  return thread ~= offered.runner and is_yieldable(thread)
end

function coroutines.yield(...)
  if running() == offered.runner then error("attempt to yield from outside a coroutine", 2) end
  return yield(...)
end

offered.resume, offered.yield = resume, yield

---@param run function
---@param ... any
---@return boolean ok, any problem
function offered.call_keeping_trace(run, ...)
  return raw_xpcall(run, natives.remember_error, ...)
end

---@param problem any an error that is not a string
---@return string
function offered.describe_error(problem)
  local has_words = type(problem) == "table" and type(problem.message) == "string"
  return has_words and problem.message or tostring(problem)
end

for name, replacement in pairs(globals) do rawset(_G, name, replacement) end
for name, replacement in pairs(coroutines) do rawset(coroutine, name, replacement) end
rawset(_G, "dofile", nil)
rawset(_G, "loadfile", nil)
rawset(string, "dump", nil)

offered.random = random
raw_seed(natives.seed)
rawset(math, "randomseed", function(...)
  if select("#", ...) == 0 then return raw_seed(random(0)) end
  return raw_seed(...)
end)
