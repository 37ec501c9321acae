-- Lays a menu out in the frame, and draws it.
local check = require("ui.check")
local keyboard = require("ui.keyboard")
local paint = require("ui.paint")

local view = {}

local MARGIN, PAD, INSET, GAP, NARROWEST, WIDEST_TEXT, STRIP = 6, 4, 5, 10, 96, 220, 9

local function look_of(menu, theme)
  local look = {}
  for _, layer in ipairs({theme, menu.theme}) do
    for key, value in pairs(layer) do look[key] = value end
  end
  local s = look.scale or math.max(1, math.min(engine.width // 320, engine.height // 180))
  for _, align in ipairs({"left", "center", "right"}) do
    look[align] = {font = look.font, size = look.size, scale = s, align = align}
  end
  local title_scale = look.title_scale or (menu.player or menu.back == nil) and 1 or 2
  look.title = {font = look.title_font or look.font, size = look.size, scale = s * title_scale, align = "center",
    shadow = look.shadow, outline = look.shadow, width = engine.width - 2 * MARGIN * s}
  look.s, look.line = s, select(2, hud.measure("", look.left))
  look.row, look.pad = look.line + 5 * s, math.max(PAD, look.panel and look.border or 0) * s
  return look
end

--- The width that the rows would like, and that of their controls.
local function widths(rows, look)
  local s, whole, labels, controls = look.s, 0, 0, 0
  for _, row in ipairs(rows) do
    local width = paint.width(look, row.words)
    if not row.item.control_width then
      whole = math.max(whole, row.item.wraps and math.min(width, WIDEST_TEXT * s) or width)
    elseif row.words == "" then
      whole = math.max(whole, row.item:control_width(look))
    else
      labels, controls = math.max(labels, width + GAP * s), math.max(controls, row.item:control_width(look))
    end
  end
  return math.max(whole, labels + controls), labels, controls
end

--- The first and last rows that fit the room, and the first at the furthest scroll.
local function scrolled(menu, rows, room)
  local function first_before(last)
    local height = rows[last].h
    while last > 1 and height + rows[last - 1].h <= room do last, height = last - 1, height + rows[last - 1].h end
    return last
  end
  local last_first = first_before(#rows)
  local first = math.min(menu.first or 1, last_first)
  -- The wheel may scroll the focus out of sight, until it next moves.
  for i, row in ipairs(rows) do
    if row.item == menu.focus and menu.revealed ~= row.item then
      first = math.max(math.min(first, i), first_before(i))
    end
  end
  local last, height = first, rows[first].h
  while rows[last + 1] and height + rows[last + 1].h <= room do last, height = last + 1, height + rows[last + 1].h end
  menu.first, menu.revealed = first, menu.focus
  return first, last, last_first
end

--- A label has a row for each of its lines, so that a long one scrolls.
local function with_heights(listed, look, width)
  local rows, height = {}, 0
  local style = {font = look.font, size = look.size, scale = look.s, width = width}
  for _, row in ipairs(listed) do
    local item = row.item
    local lines = item.wraps and hud.wrap(row.words, style)
    for i, words in ipairs(lines or {row.words}) do
      local h = item.height or lines and i > 1 and look.line + look.s or look.row
      rows[#rows + 1], height = {item = item, words = words, h = h}, height + h
    end
  end
  return rows, height
end

--- Boxes of x, y, w and h: `panel`, each of `rows` and its `control`, and if shown, `close`, `above`, `below`, `grid`.
function view.lay_out(menu, theme)
  local look, editing, listed = look_of(menu, theme), menu.editing, {}
  local s, pad, margin = look.s, look.pad, MARGIN * look.s
  for _, item in ipairs(menu) do
    if not item.hidden then listed[#listed + 1] = {item = item, words = item:words()} end
  end
  local wanted, labels, controls = widths(listed, look)
  local sides = 2 * (pad + INSET * s)
  local w = menu.width or math.max(wanted + sides, menu.back ~= nil and NARROWEST * s or 0)
  if editing then
    w = math.max(w, editing.width + 2 * pad)
    listed = {{item = editing.field, words = editing.field:words()}}
  end
  w = math.floor(math.min(w, engine.width - 2 * margin))
  local inner = math.max(1, w - sides)
  controls = math.max(math.min(controls, inner // 2), inner - labels)
  local rows, height = with_heights(listed, look, inner)

  local title_w, title_h = 0, 0
  if menu.title then
    title_w, title_h = hud.measure(menu.title, look.title)
    title_h = title_h + 3 * s
  end
  local head = menu.back and not editing and STRIP * s or 0
  local foot = editing and #editing.rows * (look.line + 3 * s) + 2 * s or 0
  local room = engine.height - 2 * margin - title_h - 2 * pad
  local layout, last = {look = look, rows = {}, first = 1, last_first = 1}, #rows
  if rows[1] and not editing and head + height > room then
    head, foot = STRIP * s, STRIP * s
    height = math.max(look.row, (room - head - foot) // look.row * look.row)
    layout.first, last, layout.last_first = scrolled(menu, rows, height)
  end

  local anchor = check.ANCHORS[menu.anchor or "center"] or menu.anchor
  local h, span = height + head + foot + 2 * pad, math.max(w, title_w)
  local x = math.floor(margin + (engine.width - 2 * margin - span) * anchor[1] + (menu.x or 0)) + (span - w) // 2
  local y = math.floor(margin + (engine.height - 2 * margin - h - title_h) * anchor[2] + (menu.y or 0)) + title_h
  layout.panel, layout.title_y = {x = x, y = y, w = w, h = h}, y - title_h
  local function strip(top, tall) return {x = x + pad, y = top, w = w - 2 * pad, h = tall} end
  if menu.back and not editing then
    layout.close = {x = x + w - pad - 12 * s, y = y, w = pad + 12 * s, h = pad + head}
  end
  layout.above = layout.first > 1 and strip(y + pad, head) or nil
  layout.below = last < #rows and strip(y + h - pad - foot, foot) or nil
  layout.grid = editing and strip(y + h - pad - foot + 2 * s, foot - 2 * s)
  y = y + pad + head
  for i = layout.first, last do
    local row = rows[i]
    local taken = not row.item.control_width and 0 or row.words == "" and inner or controls
    row.x, row.y, row.w = x + pad, y, w - 2 * pad
    row.text = {x = x + sides // 2, y = y, w = inner - taken, h = row.h}
    row.control = {x = row.text.x + row.text.w, y = y, w = taken, h = row.h}
    layout.rows[#layout.rows + 1], y = row, y + row.h
  end
  return layout
end

local function draw_row(menu, look, row)
  local item = row.item
  local is_chosen = item == menu.focus and not menu.editing
  if is_chosen then paint.rounded(look, row.x, row.y, row.w, row.h, look.accent) end
  local ink = is_chosen and look.chosen or item.disabled and look.dim or item.wraps and item.color or look.text
  if item.draw then item.draw(row.text.x, row.y, row.text.w, row.h) end
  if row.words ~= "" then
    paint.text(look, row.text, row.words, ink, item.control_width and "left" or item.align or "center")
  end
  if item.draw_control then
    local filled = (is_chosen or item.disabled) and ink or look.accent
    item:draw_control(look, row.control, ink, filled, is_chosen, menu.editing)
  end
end

function view.draw(menu, layout)
  local look, panel, close = layout.look, layout.panel, layout.close
  if menu.title then
    hud.text(panel.x + panel.w // 2 - look.title.width // 2, layout.title_y, menu.title, look.accent, look.title)
  end
  if not layout.rows[1] then return end
  paint.panel(look, panel.x, panel.y, panel.w, panel.h)
  for _, row in ipairs(layout.rows) do draw_row(menu, look, row) end
  if layout.grid then keyboard.draw(menu.editing, look, layout.grid) end
  if close then paint.cross(look, close.x + 7 * look.s, close.y + look.pad + 3 * look.s, look.dim) end
  for step, box in pairs({[-1] = layout.above, [1] = layout.below}) do
    paint.arrow(look, box.x + box.w // 2, box.y + box.h // 2, 0, step, look.accent)
  end
end

return view
