-- One cursor for the mouse, the stick and the arrow keys.
local cursor = {x = engine.width / 2, y = engine.height * 0.7}

local PIXELS_A_SECOND = 180
local pointer_x, pointer_y = input.pointer()

function cursor.update()
  local x, y = input.pointer()
  if x ~= pointer_x or y ~= pointer_y or input.pressed("click") then cursor.x, cursor.y = x, y end
  pointer_x, pointer_y = x, y

  local across, up = input.stick("left")
  if across == 0 and up == 0 then across, up = input.dpad() end
  cursor.x = math.max(0, math.min(engine.width - 1, cursor.x + across * PIXELS_A_SECOND * engine.dt))
  cursor.y = math.max(0, math.min(engine.height - 1, cursor.y - up * PIXELS_A_SECOND * engine.dt))
end

---@return boolean
function cursor.is_clicked()
  return input.pressed("click") or input.pressed("a")
end

---@param label? string what a click would do
function cursor.draw(label)
  hud.circle(cursor.x, cursor.y, 3, "#1b1a2b")
  hud.circle(cursor.x, cursor.y, 2, label and "#f2c230" or "#ffffff")
  if label then hud.text(cursor.x + 8, cursor.y - 4, label, "#ffffff", {shadow = "#1b1a2b"}) end
end

return cursor
