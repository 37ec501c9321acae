-- The parts of the standard library that are best said in Lua. The rest of the changes to it are in `../vm/`.

---@type table<string, any>, table<string, any>
local natives, offered = ...
local type, error, tostring, xpcall, setmetatable = type, error, tostring, xpcall, setmetatable

local libraries = { _G = _G, coroutine = coroutine, math = math, string = string, table = table, utf8 = utf8 }
libraries["character.native"] = natives.character
local modules, files, loading = {}, {}, {}

---@param name string
---@return any
local function require(name)
  if type(name) ~= "string" then
    error(("bad argument #1 to 'require' (string expected, got %s)"):format(type(name)), 2)
  end
  if modules[name] ~= nil then return modules[name] end
  local file, run = natives.find_module(name, libraries[name] ~= nil)
  if not file then
    modules[name] = libraries[name]
    return modules[name]
  elseif loading[file] then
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

---@param run function
---@param ... any
---@return boolean ok, any problem
function offered.call_keeping_trace(run, ...)
  return xpcall(run, natives.remember_error, ...)
end

-- What `task` and `tween` need of the console, which is no part of the API: to be run on each tick and after a
-- callback of `game`, and a task's stack.
offered.steps = {}
libraries["marrow.runtime"] = { steps = offered.steps, call_keeping_trace = offered.call_keeping_trace }

---@param problem any an error that is not a string
---@return string
function offered.describe_error(problem)
  local has_words = type(problem) == "table" and type(problem.message) == "string"
  return has_words and problem.message or tostring(problem)
end

rawset(_G, "require", require)
rawset(_G, "print", natives.print)

offered.random = math.random
math.randomseed(natives.seed)
