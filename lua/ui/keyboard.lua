-- Fills in a text field: by typing, or from a grid of letters that a pad or a pointer can work.
local controls = require("ui.controls")
local paint = require("ui.paint")

local keyboard = {}

local LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-.!?"
local FEWEST_COLUMNS, MOST_COLUMNS = 5, 10

--- The grid's rows of keys. Each key has its first column, and how many it takes.
local function keys_of(field, columns)
  local rows, count = {}, 0
  for letter in (field.letters or LETTERS):gmatch(utf8.charpattern) do
    if count % columns == 0 then rows[#rows + 1] = {} end
    table.insert(rows[#rows], {text = letter, column = count % columns, span = 1})
    count = count + 1
  end
  local commands = field.letters and {{text = "\b"}, {text = "\n"}}
    or {{shifts = true}, {text = " "}, {text = "\b"}, {text = "\n"}}
  for i, key in ipairs(commands) do key.column, key.span = (i - 1) * columns / #commands, columns / #commands end
  rows[#rows + 1] = commands
  return rows
end

--- The grid keeps within a `width` that the menu has, since another player's may be beside it.
function keyboard.open(menu, look, field, player)
  local key_width = paint.width(look, "W") + 3 * look.s
  local room = ((menu.width or math.huge) - 2 * look.pad) / key_width
  local columns = math.floor(math.max(FEWEST_COLUMNS, math.min(MOST_COLUMNS, room)))
  menu.editing = {field = field, player = player, rows = keys_of(field, columns), row = 1, column = 0,
    columns = columns, width = columns * key_width}
  input.typing(true, player)
end

function keyboard.close(menu)
  if menu.editing then input.typing(false, menu.editing.player) end
  menu.editing = nil
end

local function chosen_key(editing)
  local row = editing.rows[editing.row]
  for i = #row, 1, -1 do
    if row[i].column <= editing.column then return row[i], i end
  end
end

local function key_box(grid, editing, row, key)
  local left, right = grid.w * key.column // editing.columns, grid.w * (key.column + key.span) // editing.columns
  local h = grid.h // #editing.rows
  return {x = grid.x + left, y = grid.y + (row - 1) * h, w = right - left, h = h}
end

local function text_of(editing, key)
  return editing.is_lower and key.text:lower() or key.text
end

local function allowed(field, letter)
  if letter:find("^%c") then return nil end
  for _, form in ipairs({letter, letter:upper(), letter:lower()}) do
    if not field.letters or field.letters:find(form, 1, true) then return form end
  end
end

local function enter(menu, look, text)
  local field, player = menu.editing.field, menu.editing.player
  local value, is_done = field:get(), text:find("\n", 1, true)
  for letter in text:match("[^\n]*"):gmatch(utf8.charpattern) do
    if letter == "\b" then
      value = value:sub(1, (utf8.offset(value, -1) or 1) - 1)
    elseif utf8.len(value) < field.length then
      value = value .. (allowed(field, letter) or "")
    end
  end
  if field:set(value, player) then paint.sound(look, "move_sound") end
  if is_done then
    keyboard.close(menu)
    paint.sound(look, "accept_sound")
    if field.on_done then field.on_done(value, player) end
  end
end

--- Moves the choice to the key under the pointer, and says whether there is one.
local function point(editing, grid)
  for row, keys in ipairs(editing.rows) do
    for _, key in ipairs(keys) do
      if controls.points_at(key_box(grid, editing, row, key), editing.player) then
        editing.row, editing.column = row, key.column
        return true
      end
    end
  end
end

function keyboard.update(menu, layout)
  local editing, look = menu.editing, layout.look
  local player = editing.player
  local dx, dy = controls.step(player)
  editing.row = (editing.row - 1 + dy) % #editing.rows + 1
  if dx ~= 0 then
    local row, _, index = editing.rows[editing.row], chosen_key(editing)
    editing.column = row[(index - 1 + dx) % #row + 1].column
  end
  if dx ~= 0 or dy ~= 0 then paint.sound(look, "move_sound") end
  local is_on_key = controls.pointer_acts(player) and point(editing, layout.grid)
  local clicks = input.pressed("click", player)
  local text = input.text(player)
  if input.pressed("a", player) or clicks and is_on_key then
    local key = chosen_key(editing)
    if key.shifts then editing.is_lower = not editing.is_lower else text = text .. text_of(editing, key) end
  elseif input.pressed("b", player) then
    text = text .. (editing.field:get() == "" and "\n" or "\b")
  elseif input.pressed("start", player) or clicks and not controls.points_at(layout.panel, player) then
    text = text .. "\n"
  end
  if text ~= "" then enter(menu, look, text) end
end

function keyboard.draw(editing, look, grid)
  local s, chosen = look.s, chosen_key(editing)
  for row, keys in ipairs(editing.rows) do
    for _, key in ipairs(keys) do
      local box, ink = key_box(grid, editing, row, key), key == chosen and look.chosen or look.text
      local x, y = box.x + box.w // 2, box.y + (box.h - s) // 2
      paint.rounded(look, box.x, box.y, box.w - s, box.h - s, key == chosen and look.accent or look.track)
      if key.text == "\b" then
        paint.arrow(look, x - 3 * s, y - s, -1, 0, ink)
        hud.rect(x - s, y - s, 5 * s, s, ink)
      elseif key.text == " " then
        hud.rect(x - box.w // 4, y + 2 * s, box.w // 2, s, ink)
      else
        local name = key.shifts and "aA" or key.text == "\n" and "OK" or text_of(editing, key)
        hud.text(x, box.y + (box.h - look.line) // 2, name, ink, look.center)
      end
    end
  end
end

return keyboard
