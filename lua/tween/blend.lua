-- The values between two others: numbers, colours, quats, and lists of those.
local type, getmetatable, setmetatable = type, getmetatable, setmetatable

local blend = {}

function blend.is_number(value) return type(value) == "number" and value > -3e38 and value < 3e38 end

function blend.is_quat(value)
  local meta = getmetatable(value)
  return type(meta) == "table" and meta.__name == "quat"
end

local function shown(value)
  if type(value) == "table" then return #value > 0 and "a list of " .. #value or "a table that is no list" end
  return type(value) == "string" and ("%q"):format(value) or tostring(value)
end
blend.shown = shown

--- A colour as 0xrrggbbaa, or nil.
local function packed(color)
  if type(color) == "number" then
    color = math.tointeger(color)
    return color and color >= 0 and color <= 0xffffff and color << 8 | 0xff or nil
  end
  local digits = type(color) == "string" and color:match("^#(%x+)$") or ""
  if #digits == 3 then digits = digits:gsub(".", "%0%0") end
  return #digits == 6 and tonumber(digits .. "ff", 16) or #digits == 8 and tonumber(digits, 16) or nil
end

local function colors(from, to, goal, may_be_number)
  local r, g, b, a = to >> 24, to >> 16 & 255, to >> 8 & 255, to & 255
  local dr, dg, db, da = (from >> 24) - r, (from >> 16 & 255) - g, (from >> 8 & 255) - b, (from & 255) - a
  local is_opaque = a == 255 and da == 0
  return function(u)
    if u == 1 then return goal end
    local left = u < 0 and 1 or u > 1 and 0 or 1 - u
    local rgb = (r + dr * left + 0.5) // 1 << 16 | (g + dg * left + 0.5) // 1 << 8 | (b + db * left + 0.5) // 1
    if not is_opaque then return ("#%08x"):format(rgb << 8 | (a + da * left + 0.5) // 1) end
    return may_be_number and rgb or ("#%06x"):format(rgb)
  end
end

local function lists(from, to)
  local count, items, meta = #to, {}, getmetatable(from) or getmetatable(to)
  for i = 1, count do items[i] = blend.between(from[i], to[i]) end
  return function(u)
    local list = {}
    for i = 1, count do list[i] = items[i](u) end
    return setmetatable(list, meta)
  end
end

--- A function that gives `from` at 0 and `to` at 1. Two values that have nothing between them are an error.
---@param from any
---@param to any
---@param takes_numbers? boolean whether a colour may be given as 0xrrggbb, which is quicker
---@return fun(u: number): any
function blend.between(from, to, takes_numbers)
  if blend.is_number(from) and blend.is_number(to) then
    local back = from - to
    return function(u) return u == 1 and to or to + back * (1 - u) end
  elseif blend.is_quat(from) and blend.is_quat(to) then
    return function(u) return u == 1 and to or from:slerp(to, u) end
  elseif type(from) == "table" and type(to) == "table" and #from == #to and #to > 0 then
    return lists(from, to)
  end
  local start, goal = packed(from), packed(to)
  if start and goal then return colors(start, goal, to, takes_numbers) end
  error(("there is no way from %s to %s; give two numbers, vectors, quats or colours"):format(shown(from),
    shown(to)), 0)
end

--- The same colour with no alpha.
function blend.clear(color)
  local rgba = packed(color)
  return rgba and ("#%06x00"):format(rgba >> 8)
end

return blend
