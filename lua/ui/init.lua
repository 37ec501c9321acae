-- Menus and panels that run and draw by themselves. See docs/hud.md.
local check = require("ui.check")
local drive = require("ui.drive")
local items = require("ui.items")
local keyboard = require("ui.keyboard")
local view = require("ui.view")

---@class UiTheme
---@field fill? Color Behind the items.
---@field edge? Color
---@field text? Color
---@field dim? Color What is disabled.
---@field accent? Color The title, the chosen row and what is filled.
---@field chosen? Color Text on the chosen row.
---@field track? Color What is empty, in a slider, toggle, field or bar.
---@field shadow? Color Around the title.
---@field font? string
---@field size? number
---@field title_font? string
---@field title_scale? number
---@field scale? integer
---@field panel? string A texture, drawn as a nine-slice in place of `fill` and `edge`.
---@field border? integer The panel's border, in texels.
---@field move_sound? string
---@field accept_sound? string
---@field back_sound? string

---@class UiPanelOptions
---@field [integer] UiItem
---@field title? string
---@field anchor? "center"|"top"|"bottom"|"left"|"right"|"top_left"|"top_right"|"bottom_left"|"bottom_right"|number[]
---@field x? number Pixels to the right of the anchor.
---@field y? number Pixels below it.
---@field width? number
---@field theme? UiTheme
---@field hidden? boolean

---@class UiMenuOptions: UiPanelOptions
---@field player? integer Only this player drives it.
---@field back? boolean|fun(player: integer) Whether `b` closes it; a function is then called.
---@field pause? boolean Stops game time while it is open.
---@field focus? UiItem The chosen item.

local ui = {
  button = items.button, toggle = items.toggle, slider = items.slider, choice = items.choice, field = items.field,
  bar = items.bar, label = items.label, custom = items.custom,
  ---@type UiTheme
  theme = {fill = "#12141fe6", edge = "#4a5070", text = "#f2eee3", dim = "#7c8098", accent = "#f0c674",
    chosen = "#12141f", track = "#5a608060", shadow = "#12141f"},
}

setmetatable(ui.theme, {__newindex = function(theme, key, value)
  check.raise("ui.theme", check.theme({[key] = value}), 2)
  rawset(theme, key, value)
end})

local panels, menus = {}, {} -- oldest first
local speed_before_pause

---@class UiMenu: UiMenuOptions
---@field open boolean False once it has been closed.
---@field package opened integer The tick.
local Menu = {}
Menu.__index = Menu

local function share_a_player(a, b)
  return not a or not b or a == b
end

--- The newest menu that this player drives, or with no player given, that anyone does.
local function top(player)
  for i = #menus, 1, -1 do
    if not menus[i].hidden and share_a_player(menus[i].player, player) then return menus[i] end
  end
end

local function uncovered()
  local list = {}
  for _, menu in ipairs(menus) do list[#list + 1] = top(menu.player) == menu and menu or nil end
  return list
end

local function settle_pause()
  local pauses = false
  for _, menu in ipairs(menus) do pauses = pauses or menu.pause end
  if pauses and not speed_before_pause then
    speed_before_pause, engine.time_scale = engine.time_scale, 0
  elseif speed_before_pause and not pauses then
    if engine.time_scale == 0 then engine.time_scale = speed_before_pause end
    speed_before_pause = nil
  end
end

--- Takes it off the screen. What it covered comes back.
function Menu:close()
  self.open = false
  keyboard.close(self)
  for _, list in ipairs({menus, panels}) do
    for i = #list, 1, -1 do
      if list[i] == self then table.remove(list, i) end
    end
  end
  settle_pause()
end

local function open(name, options, list)
  check.raise(name, check.menu(options, list == menus, items.is_item) or check.theme(ui.theme, "ui.theme"), 3)
  local menu = setmetatable({open = true, opened = engine.tick}, Menu)
  for key, value in pairs(options) do menu[key] = value end
  if list == menus and menu.back == nil then menu.back = menu.pause or top(menu.player) ~= nil end
  list[#list + 1] = menu
  settle_pause()
  return menu
end

--- Opens a menu over those of the same players.
---@param options UiMenuOptions
---@return UiMenu
function ui.menu(options)
  return (open("ui.menu", options, menus))
end

--- Shows items that take no input, under any menu, until it is closed.
---@param options UiPanelOptions
---@return UiMenu
function ui.panel(options)
  return (open("ui.panel", options, panels))
end

--- Closes the player's newest menu, as `b` does.
---@param player? integer
function ui.back(player)
  local menu = top(player)
  if menu then drive.back(menu, player or menu.player or 1) end
end

--- Closes every menu. Panels stay.
function ui.close()
  while menus[1] do menus[1]:close() end
end

--- Whether a menu is listening: to this player, or with no player given, to anyone.
---@param player? integer
---@return boolean
function ui.active(player)
  return top(player) ~= nil
end

hud.overlay(function()
  settle_pause() -- a cart may have changed a menu's `pause`
  -- The press that opens or uncovers a menu is not also a press in it.
  for _, menu in ipairs(uncovered()) do
    if menu.open and menu.opened < engine.tick then drive.update(menu, view.lay_out(menu, ui.theme)) end
  end
  for _, panel in ipairs(panels) do
    if not panel.hidden then view.draw(panel, view.lay_out(panel, ui.theme)) end
  end
  for _, menu in ipairs(menus) do
    if top(menu.player) == menu then
      drive.settle_focus(menu)
      view.draw(menu, view.lay_out(menu, ui.theme))
    else
      keyboard.close(menu)
    end
  end
end)

return ui
