-- Turns a tick's buttons and pointer into what a menu does.
local controls = require("ui.controls")
local keyboard = require("ui.keyboard")
local paint = require("ui.paint")

local drive = {}

local function can_choose(item)
  return item ~= nil and item.takes_focus and not (item.hidden or item.disabled)
end

local function index_of(menu, item)
  for i = 1, #menu do
    if menu[i] == item then return i end
  end
end

--- The next item that can be chosen, from the one at `index`.
local function next_choice(menu, index, step, wraps)
  for i = index + step, index + step * #menu, step do
    local item = menu[wraps and (i - 1) % #menu + 1 or i]
    if can_choose(item) then return item end
  end
end

--- Moves the focus off an item that the cart has hidden, disabled or taken away.
function drive.settle_focus(menu)
  local index = index_of(menu, menu.focus)
  if not (index and can_choose(menu.focus)) then menu.focus = next_choice(menu, index or 0, 1, true) end
  if menu.editing and menu.editing.field ~= menu.focus then keyboard.close(menu) end
end

function drive.back(menu, player)
  menu:close()
  if type(menu.back) == "function" then menu.back(player) end
end

local function leave(menu, look, player)
  paint.sound(look, "back_sound")
  drive.back(menu, player)
end

local function choose(menu, look, item, player)
  if not can_choose(item) or item == menu.focus then return end
  menu.focus = item
  paint.sound(look, "move_sound")
  if item.on_focus then item.on_focus(player) end
end

--- `box` is the item's control, if it was clicked.
local function press(menu, look, item, player, box)
  if not (item.press or item.is_typed) then return end
  paint.sound(look, "accept_sound")
  if item.is_typed then keyboard.open(menu, look, item, player) else item:press(player, box) end
end

local function scroll(menu, layout, rows)
  menu.first = math.max(1, math.min(layout.last_first, layout.first + rows))
end

--- Says whether the player did something that may have changed the menus.
local function use_buttons(menu, layout, player)
  local look, item = layout.look, menu.focus
  local dx, dy, repeats = controls.step(player)
  if item and (input.pressed("a", player) or input.pressed("start", player)) then
    press(menu, look, item, player)
  elseif menu.back and input.pressed("b", player) then
    leave(menu, look, player)
  elseif dy ~= 0 then
    local following = item and next_choice(menu, index_of(menu, item), dy, false)
    -- Text beyond the last choice is scrolled to before the focus goes round.
    if not following and (dy > 0 and layout.below or dy < 0 and layout.above) then
      scroll(menu, layout, dy)
    elseif item then
      choose(menu, look, following or next_choice(menu, index_of(menu, item), dy, not repeats), player)
      menu.revealed = nil
    end
  elseif dx ~= 0 and item and item.nudge then
    if item:nudge(dx, player) then paint.sound(look, "move_sound") end
  else
    return false
  end
  return true
end

--- A click counts when it is let go where it began, so that a finger can also drag the list.
local function use_pointer(menu, layout, player)
  local look, over = layout.look, nil
  local x, y = input.pointer(player)
  for _, row in ipairs(layout.rows) do over = controls.points_at(row, player) and row or over end
  if input.pressed("click", player) then
    local item = over and can_choose(over.item) and over.item
    local slides = over and item and item.drag and x >= over.control.x - 4 * look.s
    ---@type table?
    menu.grip = controls.points_at(layout.panel, player)
      and {player = player, item = item, y = y, track = slides and over.control} or nil
    if controls.points_at(layout.close, player) then return leave(menu, look, player) end
    if controls.points_at(layout.above, player) then scroll(menu, layout, -1) end
    if controls.points_at(layout.below, player) then scroll(menu, layout, 1) end
  elseif menu.back and input.pressed("click2", player) then
    return leave(menu, look, player)
  end
  local grip = menu.grip
  if over and controls.pointer_acts(player) and (not grip or grip.item == over.item) then
    choose(menu, look, over.item, player)
  end
  if input.wheel(player) ~= 0 then scroll(menu, layout, input.wheel(player) > 0 and -1 or 1) end
  if not grip then return end
  if grip.track then
    if grip.item:drag(look, grip.track, x) then paint.sound(look, "move_sound") end
  elseif math.abs(y - grip.y) >= look.row and layout.last_first > 1 then
    scroll(menu, layout, y > grip.y and -1 or 1)
    grip.y, grip.item = y, nil
  end
  if input.released("click", player) or not input.down("click", player) then
    menu.grip = nil
    if input.released("click", player) and over and over.item == grip.item and can_choose(grip.item) then
      press(menu, look, grip.item, player, over.control)
    end
  end
end

function drive.update(menu, layout)
  drive.settle_focus(menu)
  -- What a player has left behind online would stay for ever.
  if menu.player and not input.connected(menu.player) then return menu:close() end
  if menu.editing and not input.connected(menu.editing.player) then keyboard.close(menu) end
  if menu.editing then return keyboard.update(menu, layout) end
  for player = menu.player or 1, menu.player or 4 do
    if use_buttons(menu, layout, player) then return end
  end
  use_pointer(menu, layout, menu.player or menu.grip and menu.grip.player or controls.busiest_pointer())
end

return drive
