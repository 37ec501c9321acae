-- Small shapes and lines of text. A `look` is a theme with its sizes worked out; `look.s` is one of its pixels.
local paint = {}

--- A rectangle with its corner pixels left out.
function paint.rounded(look, x, y, w, h, color)
  local s = look.s
  if w < 3 * s then return hud.rect(x, y + s, w, h - 2 * s, color) end
  hud.rect(x + s, y, w - 2 * s, s, color)
  hud.rect(x, y + s, w, h - 2 * s, color)
  hud.rect(x + s, y + h - s, w - 2 * s, s, color)
end

function paint.panel(look, x, y, w, h)
  local s = look.s
  if look.panel then return hud.panel(x, y, w, h, look.panel, {border = look.border, scale = s}) end
  hud.rect(x + s, y + s, w - 2 * s, h - 2 * s, look.fill)
  hud.rect(x + s, y, w - 2 * s, s, look.edge)
  hud.rect(x + s, y + h - s, w - 2 * s, s, look.edge)
  hud.rect(x, y + s, s, h - 2 * s, look.edge)
  hud.rect(x + w - s, y + s, s, h - 2 * s, look.edge)
end

--- A triangle about x, y that points along dx, dy. It is drawn because a cart's font may have none.
function paint.arrow(look, x, y, dx, dy, color)
  local s = look.s
  for i = 0, 2 do
    local along, half = (i - 1) * s, (2 - i) * s
    if dx ~= 0 then hud.rect(x + dx * along, y - half, s, 2 * half + s, color) end
    if dy ~= 0 then hud.rect(x - half, y + dy * along, 2 * half + s, s, color) end
  end
end

function paint.cross(look, x, y, color)
  local s = look.s
  for i = -2 * s, 2 * s, s do
    hud.rect(x + i, y + i, s, s, color)
    if i ~= 0 then hud.rect(x + i, y - i, s, s, color) end
  end
end

function paint.width(look, text)
  return (hud.measure(text, look.left))
end

--- As much of the text as fits, from its start or else from its end.
function paint.fit(look, text, width, keeps_end)
  if paint.width(look, text) <= width then return text end
  local function cut(count)
    if keeps_end then return text:sub(utf8.offset(text, -count) or 1) end
    return text:sub(1, utf8.offset(text, count + 1) - 1) .. ".."
  end
  local low, high = 1, utf8.len(text)
  while low < high do
    local middle = (low + high + 1) // 2
    if paint.width(look, cut(middle)) <= width then low = middle else high = middle - 1 end
  end
  return text == "" and text or cut(low)
end

--- One line, halfway down a box. `align` is "left", "center" or "right". Gives its width.
function paint.text(look, box, text, color, align)
  local x = box.x + (align == "center" and box.w // 2 or align == "right" and box.w or 0)
  return hud.text(x, box.y + (box.h - look.line + 1) // 2, paint.fit(look, text, box.w), color, look[align])
end

function paint.sound(look, name)
  if look[name] then sound.play(look[name]) end
end

return paint
