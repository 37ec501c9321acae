-- Makes each call of the API in two spellings, and prints each that differs: `x, y, z` against a vec3, and a field that
-- is assigned against one that `scene.spawn` is given. Also prints each query that takes no `{tag =}`.
local subjects, types, vec3 = require("subjects"), require("types"), require("vec3")
local vectors, fields, queries = 0, 0, 0

local function shown(value)
  if type(value) == "userdata" then return (tostring(value):gsub("%d", "")) end
  if type(value) ~= "table" then return tostring(value) end
  local words = {}
  for key, item in pairs(value) do words[#words + 1] = key .. "=" .. shown(item) end
  return "{" .. table.concat(words, " ") .. "}"
end

local function fresh_world()
  scene.load("main")
  coroutine.yield()
  return subjects.make()
end

-- What the call gives, and how it leaves the entity. The three numbers from parameter `at` on differ from each other.
local function outcome(item, at, respell)
  local world = fresh_world()
  local arguments, e = { n = #item.parameters }, world.Entity
  for i, parameter in ipairs(item.parameters) do arguments[i] = subjects.good(item, parameter, world) end
  if at then arguments[at], arguments[at + 1], arguments[at + 2] = 0.25, 0.5, 0.75 end
  respell(arguments)
  local run = (world[item.owner] or _G[item.owner])[item.key]
  if world[item.owner] then
    table.move(arguments, 1, arguments.n, 2)
    arguments[1], arguments.n = world[item.owner], arguments.n + 1
  end
  local results = { pcall(run, table.unpack(arguments, 1, arguments.n)) }
  if not results[1] then return results[2] end
  coroutine.yield()
  return shown { results, { e:position() }, { e:rotation() }, { e:scale() }, { e:bone_position("foot", 1, 2, 3) } }
end

local function try_vector(item, at)
  local function as_vector(arguments)
    arguments[at] = vec3(table.unpack(arguments, at, at + 2))
    table.move(arguments, at + 3, arguments.n + 2, at + 1)
    arguments.n = arguments.n - 2
  end
  local function report(got) print(("%s.%s, %s: %s"):format(item.owner, item.key, item.parameters[at].name, got)) end
  local want, got = outcome(item, at, function() end), outcome(item, at, as_vector)
  if got ~= want or not got:find("^{") then report(got .. " is not " .. want) end

  local function must_name(position, parameter, spoil)
    local problem = outcome(item, at, function(arguments) as_vector(arguments) spoil(arguments) end)
    local words = ("argument %d (%s)"):format(position, (parameter.name:gsub("%?", "")))
    if not problem:find(words, 1, true) then report("no " .. words .. " in " .. problem) end
  end
  must_name(at, item.parameters[at + 2], function(arguments) arguments[at].z = 0 / 0 end)
  for later = at + 3, #item.parameters do
    must_name(later - 2, item.parameters[later], function(arguments) arguments[later - 2] = print end)
  end
  vectors = vectors + 1
end

-- Whatever can be narrowed to a tag takes `{tag =}`.
local function try_query(item, at)
  local function with(tag) return outcome(item, nil, function(arguments) arguments[at] = { tag = tag } end) end
  local problem = with(3)
  if not with("solid"):find("^{") or not problem:find("tag: expected a string") then
    print(("%s.%s takes no {tag =}: %s"):format(item.owner, item.key, problem))
  end
  queries = queries + 1
end

local function is_filter(parameter)
  for _, field in ipairs(types.fields(parameter.type)) do
    if field.name == "tag?" or field.name == "avoid?" or field.name == "ignore?" then return true end
  end
  return parameter.name == "tag?"
end

local function try_field(item)
  local world = fresh_world()
  local value, e = subjects.good(item, item.parameters[1], world), scene.spawn { model = "figure", anim = "go" }
  if not pcall(function() e[item.key] = value end) then return end
  local is_made, made = pcall(scene.spawn, { model = "figure", anim = "go", [item.key] = value })
  local got, want = is_made and shown(made[item.key]) or made, shown(e[item.key])
  if got ~= want then print(("scene.spawn, %s: %s is not %s"):format(item.key, got, want)) end
  fields = fields + 1
end

game.draw = coroutine.wrap(function()
  for _, item in ipairs(cart.data("api").items) do
    if item.is_field and item.owner == "Entity" then try_field(item) end
    for at = 1, item.is_field and 0 or #item.parameters do
      if types.starts_vector(item.parameters, at) then try_vector(item, at) end
      if is_filter(item.parameters[at]) then try_query(item, at) end
    end
  end
  print(vectors, fields, queries)
  game.draw = nil
end)
