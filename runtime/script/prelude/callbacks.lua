-- Calls the cart: `game`'s callbacks, and the kinds of its entities. The loop is here, as a call from Rust costs more.

---@type table<string, any>, table<string, any>
local natives, offered = ...
local type, error, rawget, globals, sort = type, error, rawget, _G, table.sort

rawset(globals, "kinds", {})

---@param holder string the name of a table, for the message
---@param name string
---@param value any
---@return function?
local function callback(holder, name, value)
  if value ~= nil and type(value) ~= "function" then
    error(("%s.%s must be a function, but it is a %s"):format(holder, name, type(value)), 0)
  end
  return value
end

---@param name string
---@return table
local function global_table(name)
  local value = rawget(globals, name)
  if type(value) ~= "table" then
    error(("the global `%s` must stay a table, but it is %s"):format(name, tostring(value)), 0)
  end
  return value
end

---@param name string
---@param ... any
function offered.call_game(name, ...)
  local run = callback("game", name, global_table("game")[name])
  if run then run(...) end
  local after = offered.steps[name]
  if after then after() end
end

---@type function[]
local overlays = {}
offered.overlays = overlays

---@return boolean has_view
function offered.draw()
  offered.call_game("draw")
  for i = 1, #overlays do overlays[i]() end
  return type(rawget(global_table("game"), "view")) == "function"
end

---The entities that have a kind, in id order. `kind_of` forgets those that are despawned.
---@type userdata[], table<userdata, string>
local actors, kind_of = {}, {}
local due = 0

---@param entity userdata
---@param kind string
function offered.enlist(entity, kind)
  actors[#actors + 1], kind_of[entity] = entity, kind
end

---A scene's entities are enlisted after those that main.lua spawned, but are older.
function offered.sort_actors()
  local ids = {}
  for i = 1, #actors do ids[actors[i]] = natives.id_of(actors[i]) end
  sort(actors, function(a, b) return ids[a] < ids[b] end)
end

---@param entity userdata
function offered.init(entity)
  local kind = kind_of[entity]
  local run = kind and callback("kinds." .. kind, "init", global_table("kinds")[kind].init)
  if run then run(entity) end
end

---Entities that are made after this call wait for the next tick.
function offered.begin_updates()
  due = #actors
  offered.call_game("update")
end

local steps = offered.steps

---@param is_paused boolean
function offered.update_kinds(is_paused)
  local kinds, kept = global_table("kinds"), 0
  for i = 1, due do
    local entity = actors[i]
    local name = kind_of[entity]
    if name then
      kept = kept + 1
      actors[kept] = entity
      local kind = kinds[name] or error(("kinds.%s has been removed while entities have that kind"):format(name), 0)
      local update = kind.update
      if update and not is_paused then update(entity) end
    end
  end
  if kept < due then table.move(actors, due + 1, #actors + due - kept, kept + 1) end
  if is_paused then return end
  -- Tweens come first, so that a task that waits for one goes on in the tick in which it ends.
  if steps.tweens then steps.tweens() end
  if steps.tasks then steps.tasks() end
end

offered.kind_of = kind_of

-- Kinds read `engine.dt` and the like for every entity, so they are plain fields that Rust keeps current.
local engine_access = getmetatable(global_table("engine"))
offered.engine_fields = setmetatable({}, { __index = engine_access.__index })
engine_access.__index = offered.engine_fields
