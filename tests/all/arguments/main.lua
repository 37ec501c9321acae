-- Makes every call of the API with one value spoiled, and prints each that goes wrong in the wrong way.
local subjects, types = require("subjects"), require("types")

local NAN = 0 / 0
local cycle, dead = {}, scene.spawn {}
cycle[1] = cycle
dead:despawn()

-- `never` is right for no parameter. The others must be refused where their type is wrong, and may be anywhere.
local VALUES = {
  { "nil" }, { "true", true }, { "a function", math.random }, { "a coroutine", coroutine.create(print) },
  { "NaN", NAN, never = true }, { "infinity", math.huge, never = true }, { "-infinity", -math.huge, never = true },
  { "a despawned entity", dead, never = true }, { "NaNs", { NAN, NAN, NAN }, never = true },
  { "0", 0 }, { "-1", -1 }, { "1e-40", 1e-40 }, { "1e9", 1e9 },
  { "-3e38", -3e38, vast = true }, { "3e38", 3e38, vast = true }, { "1e300", 1e300, vast = true },
  { "the greatest integer", math.maxinteger, vast = true }, { "the least integer", math.mininteger, vast = true },
  { "no text", "" }, { "bytes", "\0\255\n../é" }, { "a long text", ("é "):rep(5000) },
  { "an empty table", {} }, { "a cycle", cycle }, { "zeros", { 0, 0, 0 } },
  { "huge numbers", { 3e38, -3e38, 3e38 }, vast = true },
}
local calls, world = 0, nil

local function invoke(item, target, arguments)
  calls = calls + 1
  if item.is_field then
    target[item.key] = arguments[1]
  elseif item.owner:find("^%u") then
    world[item.owner][item.key](target, table.unpack(arguments, 1, #item.parameters))
  else
    target[item.key](table.unpack(arguments, 1, #item.parameters))
  end
end

local function start_afresh()
  engine.time_scale = 1
  sound.pause(false)
  scene.load("main")
  coroutine.yield()
  world = subjects.make()
end

-- What was accepted has to last a tick, and answer queries after it.
local function live_with_it(label, is_vast)
  coroutine.yield()
  local e = world.Entity
  if e.alive then
    local ok, x, y, z = pcall(e.bone_position, e, "foot")
    if ok and not is_vast and x + y + z ~= x + y + z then print(label .. ": it gives NaN") end
    pcall(e.overlapping, e)
    pcall(e.slide, e, 1, -1, 0, "solid")
  end
  pcall(scene.raycast, 0, 5, 0, 0, -1, 0)
  pcall(nav.path, -5, 0, 5, 1)
  start_afresh()
end

-- Makes the good call after `spoil` has changed it, and returns whether it was accepted.
local function try(item, label, spoil, must_fail, is_vast)
  local call = { target = world[item.owner] or _G[item.owner] }
  for i, parameter in ipairs(item.parameters) do call[i] = subjects.good(item, parameter, world) end
  spoil(call)
  label = ("%s.%s with %s"):format(item.owner, item.key, label)
  local ok, problem = pcall(invoke, item, call.target, call)
  if ok and must_fail then print(label .. ": accepted") end
  if not ok and not problem:find("^main.lua:%d+:") then print(label .. ": no line in " .. problem:sub(1, 200)) end
  if ok then live_with_it(label, is_vast) end
  return ok, problem
end

local function try_values(item, parameter, put, takes_vector)
  for _, case in ipairs(VALUES) do
    local label, value = case[1], case[2]
    -- `state` is the cart's own, nil sets a field back to its default, and a bullet may ignore its dead shooter.
    local is_excused = parameter.name:find("^state") and type(value) == "table"
      or item.is_field and value == nil or parameter.name == "ignore?" and value == dead
      or takes_vector and type(value) == "table" and #value == 3 and not case.never
    local must_fail = not is_excused and (case.never or not types.admits(parameter, type(value)))
    try(item, label .. " for " .. parameter.name, function(call) put(call, value) end, must_fail, case.vast)
  end
end

local function try_item(item)
  local ok, problem = try(item, "good values", function() end)
  if not ok and not problem:find("is read only") then print("subjects.lua needs a good value: " .. problem) end
  for i, parameter in ipairs(ok and item.parameters or {}) do
    try_values(item, parameter, function(call, value) call[i] = value end, types.starts_vector(item.parameters, i))
    -- `look_at` and `reach` read options in place of `y` only after an entity, and the good call gives a point.
    local is_coordinate = item.owner == "Entity" and parameter.name == "y?"
    for _, field in ipairs(is_coordinate and {} or types.fields(parameter.type)) do
      try_values(item, field, function(call, value)
        local fields = {}
        for key, good in pairs(type(call[i]) == "table" and call[i] or {}) do fields[key] = good end
        fields[field.name:gsub("%?", "")], call[i] = value, fields
      end)
    end
  end
  if item.owner:find("^%u") then
    local outlives = item.owner ~= "Entity" or item.key == "state"
    try(item, "its entity despawned", function() world.Entity:despawn() end, not outlives)
    if not world.Entity.alive then start_afresh() end
    for _, case in ipairs(item.is_field and {} or VALUES) do
      try(item, case[1] .. " for self", function(call) call.target = case[2] end, true)
    end
  end
end

-- The HUD can be used in `game.draw` alone, and all else there too.
game.draw = coroutine.wrap(function()
  start_afresh()
  for _, item in ipairs(cart.data("api").items) do
    if item.key ~= "quit" then try_item(item) end
  end
  print(calls .. " calls")
  game.draw = nil
end)
