-- A stable `table.sort`. Lua's own picks its pivots by the clock, so equal items would land differently in each run.

---@type table<string, any>, table<string, any>
local _, offered = ...
local type, error, min = type, error, math.min

local RUN = 6

---@param a any
---@param b any
---@return boolean
local function ascending(a, b)
  return a < b
end

---@param list any[]
---@param first integer
---@param last integer
---@param less fun(a: any, b: any): boolean
local function insertion_sort(list, first, last, less)
  for i = first + 1, last do
    local item, hole = list[i], i
    while hole > first and less(item, list[hole - 1]) do
      list[hole] = list[hole - 1]
      hole = hole - 1
    end
    list[hole] = item
  end
end

---@param from any[]
---@param to any[]
---@param first integer
---@param middle integer where the second run starts
---@param last integer
---@param less fun(a: any, b: any): boolean
local function merge(from, to, first, middle, last, less)
  local left, right = first, middle
  for i = first, last do
    if right <= last and (left >= middle or less(from[right], from[left])) then
      to[i], right = from[right], right + 1
    else
      to[i], left = from[left], left + 1
    end
  end
end

local move = table.move

---@param list any[]
---@param less? fun(a: any, b: any): boolean
local function sort(list, less)
  if type(list) ~= "table" then
    error("bad argument #1 to 'sort' (table expected, got " .. type(list) .. ")", 2)
  elseif less ~= nil and type(less) ~= "function" then
    error("bad argument #2 to 'sort' (function expected, got " .. type(less) .. ")", 2)
  end
  less = less or ascending
  -- Sorting a copy leaves the list whole if `less` fails.
  local count, width = #list, RUN
  local from, to = move(list, 1, count, 1, {}), {}
  for first = 1, count, RUN do
    insertion_sort(from, first, min(first + RUN - 1, count), less)
  end
  while width < count do
    for first = 1, count, 2 * width do
      merge(from, to, first, first + width, min(first + 2 * width - 1, count), less)
    end
    from, to, width = to, from, 2 * width
  end
  move(from, 1, count, 1, list)
end

-- Keys are all different, so any sort puts them in the same order, and Lua's is the quicker.
offered.sort_distinct = table.sort
rawset(table, "sort", sort)
