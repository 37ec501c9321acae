-- Checks what a cart hands to `ui`, so that a slip shows at its line. Each check gives what is wrong, if anything.
local check = {}

check.ANCHORS = {center = {0.5, 0.5}, top = {0.5, 0}, bottom = {0.5, 1}, left = {0, 0.5}, right = {1, 0.5},
  top_left = {0, 0}, top_right = {1, 0}, bottom_left = {0, 1}, bottom_right = {1, 1}}

local THEME = {fill = "color", edge = "color", text = "color", dim = "color", accent = "color", chosen = "color",
  track = "color", shadow = "color", font = "font", size = "size", title_font = "font", title_scale = "size",
  scale = "count", panel = "texture", border = "count", move_sound = "sound", accept_sound = "sound",
  back_sound = "sound"}
local PANEL = {title = "string", anchor = "anchor", x = "number", y = "number", width = "size", theme = "table",
  hidden = "boolean"}
local MENU = {player = "player", back = "boolean or function", pause = "boolean", focus = "table"}

local function names(...)
  local list = {}
  for _, set in ipairs({...}) do
    for name in pairs(set) do list[#list + 1] = name end
  end
  table.sort(list)
  return table.concat(list, ", ")
end

local function is_number(value)
  return type(value) == "number" and value - value == 0
end

local function is_count(value)
  return is_number(value) and value >= 1 and value % 1 == 0
end

local function is_text(value)
  return type(value) == "string" and utf8.len(value) ~= nil
end

local function is_anchor(value)
  return check.ANCHORS[value] or type(value) == "table" and is_number(value[1]) and is_number(value[2])
end

--- The types that Lua lacks: a test, and what to ask for.
local TYPES = {
  any = {function() return true end},
  number = {is_number, "a number"},
  string = {is_text, "a string of UTF-8"},
  count = {is_count, "a whole number from 1"},
  size = {function(value) return is_number(value) and value > 0 end, "a number above 0"},
  player = {function(value) return is_count(value) and value <= 4 end, "a player from 1 to 4"},
  color = {function(value) return pcall(hud.measure, "", {shadow = value}) end, 'a colour such as "#f0c674"'},
  anchor = {is_anchor, "{across, down}, each from 0 to 1, or one of: " .. names(check.ANCHORS)},
  align = {function(value) return value == "left" or value == "center" or value == "right" end,
    '"left", "center" or "right"'},
  bind = {function(value) return type(value) == "table" and type(value[1]) == "table" and value[2] ~= nil end,
    'a table and a key, such as {settings, "music"}'},
}

---@param value any
---@param expected string A key of TYPES, a kind of asset, or Lua's types with " or " between them.
---@param what string
---@return string?
function check.value(value, expected, what)
  if expected == "font" and value == "built-in" then return nil end
  if expected == "font" or expected == "texture" or expected == "sound" then
    if type(value) ~= "string" then return check.value(value, "string", what) end
    local has_it, why = cart.has(expected, value)
    return not has_it and what .. ": " .. why or nil
  end
  local rule = TYPES[expected]
  if rule and rule[1](value) or not rule and expected:find(type(value), 1, true) then return nil end
  local found = type(value) == "string" and ("%q"):format(value) or type(value) == "number" and value or type(value)
  return ("%s: expected %s, found %s"):format(what, rule and rule[2] or "a " .. expected, found)
end

--- Allows the fields of two shapes, and a list if `is_listed` passes its entries.
---@return string?
function check.fields(options, shape, more, is_listed)
  if type(options) ~= "table" then return "expected a table, found " .. type(options) end
  for key, value in pairs(options) do
    local expected = shape[key] or more[key]
    local fault
    if is_listed and math.type(key) == "integer" then
      fault = not is_listed(value) and ('item %d: expected an item, such as ui.button("Play", play)'):format(key)
        or key ~= 1 and options[key - 1] == nil and ("item %d is nil; use `hidden` to leave one out"):format(key - 1)
    elseif expected then
      fault = check.value(value, expected, key)
    else
      fault = ("unknown field %q; use one of: %s"):format(tostring(key), names(shape, more))
    end
    if fault then return fault end
  end
end

---@return string?
function check.theme(theme, what)
  local fault = check.fields(theme, THEME, {})
  return fault and what and what .. ": " .. fault or fault
end

---@return string?
function check.menu(options, takes_input, is_item)
  return check.fields(options, PANEL, takes_input and MENU or {}, is_item) or check.theme(options.theme or {}, "theme")
end

--- `level` is as for `error`, from the caller.
function check.raise(name, fault, level)
  if fault then error(name .. ": " .. fault, level + 1) end
end

return check
