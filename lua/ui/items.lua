-- The things that a menu lists: how each is made, what it does and how it looks.
local check = require("ui.check")
local controls = require("ui.controls")
local paint = require("ui.paint")

---@class UiItemOptions
---@field hidden? boolean
---@field disabled? boolean Shown dimly, and can't be chosen.
---@field on_focus? fun(player: integer)
---@field value? any
---@field bind? {[1]: table, [2]: any} A table and a key, where the value is kept.
---@field on_change? fun(value: any, player: integer)
---@field on_press? fun(player: integer) A button's.
---@field on_done? fun(value: string, player: integer) A field's.
---@field min? number
---@field max? number
---@field step? number
---@field format? fun(value: any): string The words for a slider's, choice's or bar's value.
---@field length? integer The most characters in a field.
---@field letters? string The only characters that a field takes.
---@field color? Color A label's or a bar's.
---@field align? "left"|"center"|"right" A label's.

---@class UiItem: UiItemOptions
---@field label string|number|fun(): (string|number)

local items = {}

local SHOWN = {hidden = "boolean"}
local PRESSED = {hidden = "boolean", disabled = "boolean", on_focus = "function"}
local CHANGED = {hidden = "boolean", disabled = "boolean", on_focus = "function", on_change = "function", bind = "bind"}

--- A kind has `fields`, and may have `press`, `nudge` and `drag` for input, and `control_width` and `draw_control`.
local kinds = {}

local function new_kind(common, fields, shorthand)
  local kind = {common = common, fields = fields, shorthand = shorthand, takes_focus = common ~= SHOWN}
  kind.__index, kinds[kind] = kind, true
  function kind:words()
    local label = self.label
    if type(label) == "function" then label = label() end
    return tostring(label or "")
  end
  function kind:get()
    local bound = self.bind and self.bind[1][self.bind[2]]
    if self.bind and bound ~= nil then self.value = bound end
    return self.value
  end
  function kind:set(value, player)
    if value == self:get() then return false end
    self.value = value
    if self.bind then self.bind[1][self.bind[2]] = value end
    if self.on_change then self.on_change(value, player) end
    return true
  end
  return kind
end

function items.is_item(value)
  return kinds[getmetatable(value) or false]
end

local function make(name, kind, label, options, item)
  if type(options) == "function" and kind.shorthand then options = {[kind.shorthand] = options} end
  check.raise(name, check.value(label, "string or number or function", "label")
    or check.fields(options or {}, kind.common, kind.fields), 3)
  for key, value in pairs(options or {}) do item[key] = value end
  item.label = label
  setmetatable(item, kind)
  if item.bind and kind.fields.value then check.raise(name, check.value(item:get(), kind.fields.value, "bind"), 3) end
  if item.max and item.max <= item.min then check.raise(name, "max must be above min", 3) end
  return item
end

local Button = new_kind(PRESSED, {on_press = "function"}, "on_press")

function Button:press(player)
  if self.on_press then self.on_press(player) end
end

local Toggle = new_kind(CHANGED, {value = "boolean"}, "on_change")

function Toggle:press(player) self:set(not self:get(), player) end

function Toggle:nudge(step, player) return self:set(step > 0, player) end

function Toggle.control_width(_, look) return 18 * look.s end

function Toggle:draw_control(look, box, ink, filled)
  local s, is_on = look.s, self:get()
  local x, y = box.x + box.w - 18 * s, box.y + (box.h - 9 * s) // 2
  paint.rounded(look, x, y, 18 * s, 9 * s, is_on and filled or look.track)
  local knob = not is_on and ink or filled == look.accent and look.chosen or look.accent
  paint.rounded(look, x + (is_on and 10 or 1) * s, y + s, 7 * s, 7 * s, knob)
end

local function share(item)
  return math.max(0, math.min(1, (item:get() - item.min) / (item.max - item.min)))
end

local function figure_width(item, look)
  if not item.format then return 0 end
  local function width(value) return paint.width(look, tostring(item.format(value))) end
  return math.max(width(item.min), width(item.max), width(item:get())) + 4 * look.s
end

local function gauge_width(item, look) return 60 * look.s + figure_width(item, look) end

--- Draws the figure, and gives the width that is left.
local function draw_figure(item, look, box, ink)
  if item.format then paint.text(look, box, tostring(item.format(item:get())), ink, "right") end
  return box.w - figure_width(item, look)
end

local Slider = new_kind(CHANGED, {value = "number", min = "number", max = "number", step = "size", format = "function"},
  "on_change")
Slider.control_width = gauge_width

function Slider:stride() return self.step or (self.max - self.min) / 10 end

function Slider:snap(value, player)
  local stepped = self.min + math.floor((value - self.min) / self:stride() + 0.5) * self:stride()
  -- Through text, so that three steps of 0.1 are 0.3, and whole numbers are integers.
  return self:set(tonumber(("%.12g"):format(value >= self.max and self.max or math.max(self.min,
    math.min(self.max, stepped)))), player)
end

function Slider:nudge(step, player) return self:snap(self:get() + step * self:stride(), player) end

function Slider:drag(look, box, x)
  local travel = math.max(1, box.w - figure_width(self, look) - 5 * look.s)
  return self:snap(self.min + (self.max - self.min) * (x - box.x - 2 * look.s) / travel, 1)
end

function Slider:draw_control(look, box, ink, filled)
  local s, w = look.s, draw_figure(self, look, box, ink)
  local y, at = box.y + (box.h - 9 * s) // 2, math.floor(share(self) * (w - 5 * s) + 0.5)
  hud.rect(box.x, y + 3 * s, w, 3 * s, look.track)
  hud.rect(box.x, y + 3 * s, at, 3 * s, filled)
  paint.rounded(look, box.x + at, y, 5 * s, 9 * s, ink)
end

local Bar = new_kind(SHOWN, {value = "number", bind = "bind", min = "number", max = "number", color = "color",
  format = "function"})
Bar.control_width = gauge_width

function Bar:draw_control(look, box, ink, filled)
  local s, w = look.s, draw_figure(self, look, box, ink)
  local y = box.y + (box.h - 7 * s) // 2
  paint.rounded(look, box.x, y, w, 7 * s, look.track)
  hud.rect(box.x + s, y + s, math.ceil(share(self) * (w - 2 * s)), 5 * s, self.color or filled)
end

local Choice = new_kind(CHANGED, {value = "any", format = "function"}, "on_change")

function Choice:name(value) return tostring(self.format and self.format(value) or value) end

function Choice:nudge(step, player)
  local value, index = self:get(), step > 0 and 0 or 1
  for i, choice in ipairs(self.choices) do index = choice == value and i or index end
  return self:set(self.choices[(index - 1 + step) % #self.choices + 1], player)
end

function Choice:press(player, box)
  local x = box and input.pointer(player)
  self:nudge(x and x >= box.x - box.h and x < box.x + box.w / 2 and -1 or 1, player)
end

function Choice:control_width(look)
  local widest = 0
  for _, choice in ipairs(self.choices) do widest = math.max(widest, paint.width(look, self:name(choice))) end
  return widest + 16 * look.s
end

function Choice:draw_control(look, box, ink, filled)
  local s = look.s
  local y = box.y + (box.h - s) // 2
  paint.arrow(look, box.x + s, y, -1, 0, filled)
  paint.arrow(look, box.x + box.w - 2 * s, y, 1, 0, filled)
  paint.text(look, {x = box.x + 5 * s, y = box.y, w = box.w - 10 * s, h = box.h}, self:name(self:get()), ink, "center")
end

local Field = new_kind(CHANGED, {value = "string", length = "count", letters = "string", on_done = "function"},
  "on_change")
Field.is_typed = true

function Field:control_width(look)
  return math.min(self.length, 16) * paint.width(look, "N") + 8 * look.s
end

function Field:draw_control(look, box, _, _, is_chosen, is_edited)
  local s = look.s
  paint.rounded(look, box.x, box.y + s, box.w, box.h - 2 * s, is_chosen and look.chosen or look.track)
  local inside = {x = box.x + 3 * s, y = box.y, w = box.w - 8 * s, h = box.h}
  local text = paint.fit(look, self:get(), inside.w, is_edited)
  local width = paint.text(look, inside, text, self.disabled and look.dim or look.text, "left")
  if is_edited and controls.seconds(engine.tick) % 1 < 0.6 then
    hud.rect(inside.x + width + s, box.y + 3 * s, s, box.h - 6 * s, look.accent)
  end
end

local Label = new_kind(SHOWN, {color = "color", align = "align"})
Label.wraps = true

local Custom = new_kind(SHOWN, {})

---@param label string|fun(): string
---@param options? UiItemOptions|fun(player: integer) A function is `on_press`.
---@return UiItem
function items.button(label, options) return (make("ui.button", Button, label, options, {})) end

---@param label string|fun(): string
---@param options? UiItemOptions|fun(value: boolean, player: integer) A function is `on_change`.
---@return UiItem
function items.toggle(label, options) return (make("ui.toggle", Toggle, label, options, {value = false})) end

---@param label string|fun(): string
---@param options? UiItemOptions|fun(value: number, player: integer) A function is `on_change`.
---@return UiItem
function items.slider(label, options)
  local min = type(options) == "table" and options.min or 0
  return (make("ui.slider", Slider, label, options, {value = min, min = 0, max = 1}))
end

---@param label string|fun(): string
---@param choices any[]
---@param options? UiItemOptions|fun(value: any, player: integer) A function is `on_change`.
---@return UiItem
function items.choice(label, choices, options)
  local is_list = type(choices) == "table" and choices[1] ~= nil
  check.raise("ui.choice", not is_list and 'expected a list of choices after the label, such as {"Easy", "Hard"}', 2)
  return (make("ui.choice", Choice, label, options, {choices = choices, value = choices[1]}))
end

---@param label string|fun(): string
---@param options? UiItemOptions|fun(value: string, player: integer) A function is `on_change`.
---@return UiItem
function items.field(label, options) return (make("ui.field", Field, label, options, {value = "", length = 12})) end

---@param label string|fun(): string
---@param options? UiItemOptions
---@return UiItem
function items.bar(label, options) return (make("ui.bar", Bar, label, options, {value = 0, min = 0, max = 1})) end

---@param text string|number|fun(): (string|number)
---@param options? UiItemOptions
---@return UiItem
function items.label(text, options) return (make("ui.label", Label, text, options, {align = "center"})) end

--- A row that the cart draws itself, or with no `draw`, a gap.
---@param height number
---@param draw? fun(x: number, y: number, w: number, h: number)
---@return UiItem
function items.custom(height, draw)
  check.raise("ui.custom", check.value(height, "size", "height") or draw and check.value(draw, "function", "draw"), 2)
  return (make("ui.custom", Custom, "", nil, {height = height, draw = draw}))
end

return items
