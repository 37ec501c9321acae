-- Checks what a cart hands to dialogue.play, so that a slip shows at once and not when its line comes up.
local script = {}

local ENTITY, TEXT = "userdata string", "string"
local SAID = {text = TEXT, portrait = TEXT, sound = TEXT, clip = TEXT, seconds = "number"}
local LINE = {speaker = TEXT, response = TEXT, cue = "any"}
local BEAT = {area = "userdata string table", interact = ENTITY, range = "number", once = "boolean string",
  player = "number", private = "boolean", lines = "table"}
local AREA = {x = "number", z = "number", radius = "number"}
local CHARACTER = {name = TEXT, color = "string number", portrait = TEXT, sound = TEXT, entity = ENTITY,
  companion = "boolean", responses = "table"}
local OPTIONS = {cast = "table", player = "number userdata string", players = "table", on_cue = "function",
  on_done = "function", button = TEXT, prompt = TEXT, wait = "boolean", speed = "number", loop = "boolean",
  urgent = "boolean"}
local STYLE = {fill = true, text = true, name = true, accent = true}

local function fail(path, message, ...)
  error({message = path .. ": " .. message:format(...)})
end

local function names(...)
  local list = {}
  for _, set in ipairs({...}) do
    for name in pairs(set) do list[#list + 1] = tostring(name) end
  end
  table.sort(list)
  return table.concat(list, ", ")
end

local function check_table(value, path)
  if type(value) ~= "table" then fail(path, "expected a table, found %s", type(value)) end
end

local function check_list(list, path)
  check_table(list, path)
  for key in pairs(list) do
    if math.type(key) ~= "integer" or key < 1 or key > #list then
      fail(path, "expected a list, such as {{text = \"Hello\"}}, found the key %q", tostring(key))
    end
  end
end

local function check_type(value, path, types)
  if types ~= "any" and not types:find(type(value), 1, true) then
    fail(path, "expected %s, found %s", types:gsub(" ", " or "):gsub("userdata", "entity"), type(value))
  end
end

local function check_asset(kind, name, path)
  if not name then return end
  local has_it, why = cart.has(kind, name)
  if not has_it then fail(path, "%s", why) end
end

local function check_color(color, path)
  if not pcall(hud.measure, "", {shadow = color}) then
    fail(path, "expected a colour such as \"#f0c674\", found %s", tostring(color))
  end
end

--- Allows the fields of the given shapes, each of the types that its shape names.
local function check_fields(value, path, ...)
  check_table(value, path)
  for key, field in pairs(value) do
    local types
    for _, shape in ipairs({...}) do types = types or shape[key] end
    if not types then fail(path, "unknown field %q; use one of: %s", tostring(key), names(...)) end
    check_type(field, path .. "." .. key, types)
    if type(field) == "number" and field - field ~= 0 then fail(path .. "." .. key, "expected a finite number") end
  end
  if value.text and not utf8.len(value.text) then fail(path .. ".text", "this is not UTF-8") end
  check_asset("texture", value.portrait, path .. ".portrait")
  check_asset("sound", value.sound, path .. ".sound")
  if value.color then check_color(value.color, path .. ".color") end
  for _, key in ipairs({"seconds", "speed", "range", "radius"}) do
    if value[key] and value[key] <= 0 then fail(path .. "." .. key, "expected a number above 0") end
  end
  if type(value.player) == "number" and (value.player % 1 ~= 0 or value.player < 1 or value.player > 4) then
    fail(path .. ".player", "expected a player from 1 to 4")
  end
end

--- A response is a text, a line, or a list of those to take turns. This gives the list of lines.
function script.variants(response)
  local list = type(response) == "table" and response[1] and response or {response}
  local lines = {}
  for i, variant in ipairs(list) do lines[i] = type(variant) == "string" and {text = variant} or variant end
  return lines
end

--- Returns the set of responses that anyone has.
local function check_cast(cast, stock)
  local responses = {}
  for name in pairs(stock) do responses[name] = true end
  for id, character in pairs(cast) do
    local path = "cast." .. tostring(id)
    if type(id) ~= "string" then fail("cast", "name each character, as in {ada = {name = \"Ada\"}}") end
    check_fields(character, path, CHARACTER)
    for name, response in pairs(character.responses or {}) do
      responses[name] = true
      for _, line in ipairs(script.variants(response)) do
        check_fields(line, path .. ".responses." .. tostring(name), SAID)
        if not line.text then fail(path .. ".responses." .. tostring(name), "a response needs a text") end
      end
    end
  end
  return responses
end

local function check_line(line, path, cast, responses)
  if line.speaker and cast and not cast[line.speaker] then
    fail(path .. ".speaker", "%q is not in the cast; use one of: %s", line.speaker, names(cast))
  elseif line.response and not line.text and not responses[line.response] then
    fail(path .. ".response", "nobody has the response %q; use one of: %s", line.response, names(responses))
  end
end

local function read_beat(entry, path, cast, responses)
  check_table(entry, path)
  if entry.lines then check_fields(entry, path, BEAT) else check_fields(entry, path, BEAT, LINE, SAID) end
  if type(entry.area) == "table" then
    check_fields(entry.area, path .. ".area", AREA)
    if not (entry.area.x and entry.area.z and entry.area.radius) then fail(path .. ".area", "give x, z and radius") end
  end
  local lines = entry.lines or {entry}
  check_list(lines, path .. ".lines")
  local words = {}
  for i, line in ipairs(lines) do
    local line_path = entry.lines and ("%s.lines[%d]"):format(path, i) or path
    if entry.lines then check_fields(line, line_path, LINE, SAID) end
    if not (line.text or line.response or line.cue ~= nil or line.clip or line.sound or line.seconds
        or line.area or line.interact) then
      fail(line_path, "a line needs a text or a response")
    end
    check_line(line, line_path, cast, responses)
    words[i] = (line.speaker or "") .. ":" .. tostring(line.text or line.response or line.cue)
  end
  local beat = {lines = lines}
  for key in pairs(BEAT) do beat[key] = beat[key] or entry[key] end
  beat.player = beat.player and math.tointeger(beat.player)
  if beat.once == true then beat.once = table.concat(words, "|") end
  return beat
end

--- What is wrong with a key of `dialogue.style`, if anything.
---@param key any
---@return string?
function script.unknown_style(key)
  return not STYLE[key] and ("unknown field %q; use one of: %s"):format(tostring(key), names(STYLE)) or nil
end

local function check_style(style)
  check_table(style, "dialogue.style")
  for key, color in pairs(style) do
    if not STYLE[key] then fail("dialogue.style", "%s", script.unknown_style(key)) end
    check_color(color, "dialogue.style." .. key)
  end
end

local function read(entries, options, stock, style)
  check_style(style)
  check_fields(options, "options", OPTIONS)
  check_list(options.players or {}, "options.players")
  for i, body in ipairs(options.players or {}) do check_type(body, ("options.players[%d]"):format(i), ENTITY) end
  check_list(entries, "script")
  local responses = check_cast(options.cast or {}, stock)
  local beats = {}
  for i, entry in ipairs(entries) do beats[i] = read_beat(entry, ("script[%d]"):format(i), options.cast, responses) end
  return beats
end

--- The script as a list of beats, each with `lines`; or nil and what is wrong.
function script.read(entries, options, stock, style)
  local ok, result = pcall(read, entries, options, stock, style)
  if ok then return result end
  return nil, type(result) == "table" and result.message or result
end

return script
