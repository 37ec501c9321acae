-- Reads types in the Lua Language Server's notation.
local aliases = cart.data("api").aliases
local types = {}

local function split(text, separator)
  local pieces, depth, start = {}, 0, 1
  for at, letter in (text .. separator):gmatch("()(.)") do
    depth = depth + (letter:find("[({<]") and 1 or letter:find("[)}>]") and -1 or 0)
    if letter == separator and depth == 0 then
      pieces[#pieces + 1], start = text:sub(start, at - 1):match("^%s*(.-)%s*$"), at + 1
    end
  end
  return pieces
end

-- The members of a union, with aliases written out.
function types.members(text, members)
  members = members or {}
  for _, member in ipairs(split(text, "|")) do
    local bare = member:match("^(.*)%?$")
    if bare then
      types.members(bare .. "|nil", members)
    elseif aliases[member] then
      types.members(aliases[member], members)
    else
      members[#members + 1] = member
    end
  end
  return members
end

-- The fields of the record among a type's members, as {name, type} like parameters.
function types.fields(text)
  local fields = {}
  for _, member in ipairs(types.members(text)) do
    for _, field in ipairs(split(member:match("^{(.*)}$") or "", ",")) do
      local name, kind = field:match("^([%w_]+%??): (.*)")
      fields[#fields + 1] = name and { name = name, type = kind }
    end
  end
  return fields
end

local LUA_TYPES = {
  { "%[%]$", "table" }, { "^{", "table" }, { '^"', "string" }, { "^integer", "number" }, { "^fun", "function" },
  { "^%u", "userdata" }, { "", nil },
}

-- Whether a function's parameter is the first of an `x, y, z`, for which a vec3 can stand.
function types.starts_vector(parameters, i)
  local function name(at) return parameters[at] and (parameters[at].name:gsub("%?", "")) end
  local x = name(i)
  return x:find("x") and name(i + 1) == x:gsub("x", "y") and name(i + 2) == x:gsub("x", "z") or false
end

-- Whether a value of this Lua type could be right for the parameter.
function types.admits(parameter, lua_type)
  for _, member in ipairs(types.members(parameter.type)) do
    for _, rule in ipairs(LUA_TYPES) do
      if member:find(rule[1]) then
        if (rule[2] or member) == lua_type then return true end
        break
      end
    end
  end
  return lua_type == "nil" and parameter.name:find("?", 1, true) ~= nil
end

return types
