-- `pairs`, `next` and `tostring` that give the same results in every run. Lua's own depend on addresses.

---@type table<string, any>, table<string, any>
local natives, offered = ...
local raw_next, raw_pairs, raw_tostring = next, pairs, tostring
local type, error, rawget, setmetatable, select = type, error, rawget, setmetatable, select
local sort, move, unpack, format, max = offered.sort_distinct, table.move, table.unpack, string.format, math.max

---@return table
local function weakly_keyed()
  return setmetatable({}, { __mode = "k" })
end

local serials, last_serial = weakly_keyed(), 0

---A number that stands in for an address.
---@param value any
---@return integer
local function serial_of(value)
  if not serials[value] then
    last_serial = last_serial + 1
    serials[value] = last_serial
  end
  return serials[value]
end

local ranks = setmetatable({}, {
  __mode = "k",
  __index = function(known, key)
    known[key] = type(key) == "userdata" and natives.rank(key) or (1 << 61) + serial_of(key)
    return known[key]
  end,
})

---@param a userdata|thread
---@param b userdata|thread
---@return boolean
local function by_rank(a, b)
  return ranks[a] < ranks[b]
end

---Appends the keys of `t` that are not in `known`: numbers, strings, booleans, entities, then the rest.
---@param t table
---@param keys any[]
---@param known? table
---@return any[] keys
local function append_keys(t, keys, known)
  local numbers, strings, ranked, others
  local in_order, previous = true, nil
  for key in raw_next, t do
    local kind = not (known and known[key]) and type(key)
    if kind == "string" then
      strings = strings or {}
      strings[#strings + 1] = key
    elseif kind == "number" then
      numbers = numbers or {}
      numbers[#numbers + 1] = key
      in_order, previous = in_order and (not previous or previous < key), key
    end
    if kind == "userdata" or kind == "thread" then
      ranked = ranked or {}
      ranked[#ranked + 1] = key
    elseif kind == "table" or kind == "function" then
      others = others or {}
      others[#others + 1] = key
    end
  end
  if numbers then
    if not in_order then sort(numbers) end
    move(numbers, 1, #numbers, #keys + 1, keys)
  end
  if strings then
    sort(strings)
    move(strings, 1, #strings, #keys + 1, keys)
  end
  if rawget(t, false) ~= nil and not (known and known[false]) then keys[#keys + 1] = false end
  if rawget(t, true) ~= nil and not (known and known[true]) then keys[#keys + 1] = true end
  if ranked then
    sort(ranked, by_rank)
    move(ranked, 1, #ranked, #keys + 1, keys)
  end
  return others and move(others, 1, #others, #keys + 1, keys) or keys
end

---The order in which `next` walks one table. Sorting on every call would make a walk quadratic.
---@class Walk
---@field keys any[]
---@field places table<any, integer>
---@field dropped table<any, integer> where to go on from a cleared key that has lost its place
---@field first integer keys before this one have been cleared

---@type table<table, Walk>
local walks = weakly_keyed()

---Takes in the keys that `t` has gained, and drops the cleared ones.
---@param t table
---@param walk Walk
---@return integer? first_new
local function extend(t, walk)
  local gained = append_keys(t, {}, walk.places)
  if #gained == 0 then return nil end
  local keys, places, dropped = {}, {}, {}
  for i = walk.first, #walk.keys do
    local key = walk.keys[i]
    if rawget(t, key) ~= nil then keys[#keys + 1] = key else dropped[key] = #keys + 1 end
  end
  local first_new = #keys + 1
  move(gained, 1, #gained, first_new, keys)
  for i = 1, #keys do places[keys[i]] = i end
  walk.keys, walk.places, walk.dropped, walk.first = keys, places, dropped, 1
  return first_new
end

---@param t table
---@param key any
---@return any key, any value
local function ordered_next(t, key)
  if type(t) ~= "table" then error("bad argument #1 to 'next' (table expected, got " .. type(t) .. ")", 2) end
  local walk = walks[t]
  if not walk then
    if raw_next(t) == nil then return nil end
    walk = { keys = {}, places = {}, dropped = {}, first = 1 }
    walks[t] = walk
  end
  if key ~= nil and not walk.places[key] and rawget(t, key) ~= nil then extend(t, walk) end
  local place = key ~= nil and walk.places[key] ---@type integer|false|nil
  place = place and place + 1 or max(walk.first, walk.dropped[key] or 1)
  while place do
    for i = place, #walk.keys do
      local candidate = walk.keys[i]
      local value = rawget(t, candidate)
      if value ~= nil then return candidate, value end
      if i == walk.first then walk.first, walk.places[candidate] = i + 1, nil end
    end
    place = extend(t, walk)
  end
  walks[t] = raw_next(t) ~= nil and walk or nil
  return nil
end

---@param t table
---@return function, any, any
local function ordered_pairs(t)
  if type(t) ~= "table" then error("bad argument #1 to 'pairs' (table expected, got " .. type(t) .. ")", 2) end
  local iterate, state, start = raw_pairs(t)
  if iterate ~= raw_next then return iterate, state, start end
  local keys, place = append_keys(t, {}), 0
  return function(_, last)
    -- The iterator may be used again from the start, as `next` can be.
    if last == nil then place = 0 end
    while true do
      place = place + 1
      local key = keys[place]
      if key == nil then return nil end
      local value = rawget(t, key)
      if value ~= nil then return key, value end
    end
  end, t, nil
end

local HAS_ADDRESS = { table = true, ["function"] = true, thread = true }

---@param ... any
---@return string
local function steady_tostring(...)
  local value = ...
  if select("#", ...) == 0 then error("bad argument #1 to 'tostring' (value expected)", 2) end
  local text = raw_tostring(value)
  if HAS_ADDRESS[type(value)] then
    local address = format("%p", value)
    if text:sub(-#address) == address then return format("%s0x%08x", text:sub(1, -#address - 1), serial_of(value)) end
  end
  return text
end

---`string.format`, whose %s and %p would show addresses.
---@param pattern string
---@param ... any
---@return string
local function steady_format(pattern, ...)
  local values, count, index = { ... }, select("#", ...), 0
  local is_plain = true
  for i = 1, count do
    is_plain = is_plain and not HAS_ADDRESS[type(values[i])]
  end
  if type(pattern) == "string" and (not is_plain or pattern:find("%%[-%d]*p")) then
    pattern = pattern:gsub("%%([-+ #%d.]*)(.)", function(flags, letter)
      if letter == "%" then return nil end
      index = index + 1
      local value = values[index]
      if letter == "s" and HAS_ADDRESS[type(value)] then
        values[index] = steady_tostring(value)
      elseif letter == "p" and format("%p", value) ~= "(null)" then
        values[index] = format("0x%08x", serial_of(value))
        return "%" .. flags .. "s"
      end
    end)
  end
  return format(pattern, unpack(values, 1, count))
end

offered.serial_of = serial_of
rawset(_G, "next", ordered_next)
rawset(_G, "pairs", ordered_pairs)
rawset(_G, "tostring", steady_tostring)
rawset(string, "format", steady_format)
