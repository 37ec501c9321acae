-- Lays out and draws lines on the HUD. Sizes are for a 320x240 frame, and grow by whole steps with it.
local box = {}

local LINE = select(2, hud.measure("")) -- in the cart's font
local ROW, TAB, MARGIN, PAD, PORTRAIT = LINE + 1, LINE + 3, 6, 6, 36
local TOP = TAB // 2 + 3 -- of the first row, clear of the name
local WIDEST, SHARED_ROWS, PRIVATE_ROWS = 400, 3, 4

local function ui_scale()
  return math.max(1, math.min(engine.width // 320, engine.height // 240))
end

--- A rectangle with its corner pixels left out, which reads as rounded.
local function rounded(x, y, w, h, s, color)
  hud.rect(x + s, y, w - 2 * s, s, color)
  hud.rect(x, y + s, w, h - 2 * s, color)
  hud.rect(x + s, y + h - s, w - 2 * s, s, color)
end

local function panel(x, y, w, h, s, fill, edge)
  hud.rect(x + s, y + s, w - 2 * s, h - 2 * s, fill)
  hud.rect(x + s, y, w - 2 * s, s, edge)
  hud.rect(x + s, y + h - s, w - 2 * s, s, edge)
  hud.rect(x, y + s, s, h - 2 * s, edge)
  hud.rect(x + w - s, y + s, s, h - 2 * s, edge)
end

local function arrow(x, y, s, color)
  for row = 0, 2 do hud.rect(x + (row - 2) * s, y + row * s, (5 - 2 * row) * s, s, color) end
end

local function bob(s)
  return engine.time * 3 // 1 % 2 * s
end

--- Everyone's box lies along the bottom. Each player's has a corner at the top, or the place under it.
local function frame(player, s)
  local rows = player and PRIVATE_ROWS or SHARED_ROWS
  local h = (rows * ROW + PAD + TOP) * s
  if not player then
    local w = math.min(engine.width - 2 * MARGIN * s, WIDEST * s)
    return (engine.width - w) // 2, engine.height - h - MARGIN * s, w, h, rows
  end
  local w = math.min((engine.width - 3 * MARGIN * s) // 2, WIDEST * s // 2)
  local x = player % 2 == 1 and MARGIN * s or engine.width - w - MARGIN * s
  return x, (MARGIN + TAB // 2) * s + (player - 1) // 2 * (h + TAB * s), w, h, rows
end

--- Where a line goes, and its text cut into pages of rows.
function box.lay_out(line)
  local s = ui_scale()
  local x, y, w, h, rows = frame(line.player, s)
  local portrait = line.portrait and w >= 140 * s and PORTRAIT * s
  local indent = PAD * s + (portrait and portrait + PAD * s or 0)
  local pages = {}
  for i, row in ipairs(hud.wrap(line.text, {width = math.max(0, w - indent - (PAD + 4) * s), scale = s})) do
    if (i - 1) % rows == 0 then pages[#pages + 1] = {letters = 0} end
    local page = pages[#pages]
    page[#page + 1], page.letters = row, page.letters + utf8.len(row)
  end
  pages[1] = pages[1] or {letters = 0}
  -- A short line along the bottom gives its spare rows back to the game.
  if not line.player and not portrait then
    local spare = (rows - math.max(1, #pages[1])) * ROW * s
    y, h = y + spare, h - spare
  end
  return {x = x, y = y, w = w, h = h, s = s, portrait = portrait, indent = indent, pages = pages}
end

local function draw_name(line, layout, style)
  local label = line.name
  if line.player then label = (label and label .. " > " or "") .. "P" .. line.player end
  if not label then return end
  local s = layout.s
  local x, y = layout.x + layout.indent - 3 * s, layout.y - (TAB // 2 + 1) * s
  rounded(x, y, hud.measure(label, s) + 7 * s, TAB * s, s, line.color or style.accent)
  hud.text(x + 4 * s, y + 2 * s, label, style.name, s)
end

--- Draws the first `letters` of a page, and an arrow if the player is to go on.
function box.draw(line, layout, page, letters, waits, style)
  local x, y, s, color = layout.x, layout.y, layout.s, line.color or style.accent
  panel(x, y, layout.w, layout.h, s, style.fill, color)
  if layout.portrait then
    local size = layout.portrait
    hud.image(x + PAD * s, y + (layout.h - size) // 2, line.portrait, {width = size, height = size})
  end
  draw_name(line, layout, style)
  -- The width sets right-to-left rows against the far side.
  local row_style = {scale = s, width = math.max(0, layout.w - layout.indent - PAD * s)}
  for i, row in ipairs(page) do
    if letters <= 0 then break end
    local shown = row:sub(1, (utf8.offset(row, letters + 1) or #row + 1) - 1)
    hud.text(x + layout.indent, y + (TOP + (i - 1) * ROW) * s, shown, style.text, row_style)
    letters = letters - utf8.len(row)
  end
  if waits then arrow(x + layout.w - 7 * s, y + layout.h - 8 * s + bob(s), s, color) end
end

--- A bubble with the button to press, over a point of the world.
function box.draw_prompt(wx, wy, wz, label, style)
  local px, py = camera.project(wx, wy, wz)
  if not px or math.abs(px) + math.abs(py) > 1e5 then return end
  local s = ui_scale()
  local w = hud.measure(label, s) + 7 * s
  local x, y = px // 1, py // 1 - (TAB + 7) * s + bob(s)
  rounded(x - w // 2, y, w, TAB * s, s, style.accent)
  arrow(x, y + TAB * s, s, style.accent)
  hud.text(x - w // 2 + 4 * s, y + 2 * s, label, style.name, s)
end

return box
