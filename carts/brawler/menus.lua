-- The screens, and the ways between them.
local ui = require("ui")
local effects, lobby, match = require("effects"), require("lobby"), require("match")
local minds, profile, view = require("minds"), require("profile"), require("view")

local menus = {}

ui.theme.fill, ui.theme.edge, ui.theme.accent, ui.theme.chosen = "#2a1b3de8", "#ffeccb", "#ffc22e", effects.INK
ui.theme.move_sound, ui.theme.accept_sound, ui.theme.back_sound = "blip", "grab", "blip"

local logo = scene.spawn{model = "logo", anim = "ripple", position = {0, 3.2, 4},
  outline = {color = effects.INK, width = 3}}

local function options()
  local set = profile.options
  ui.menu{back = profile.save,
    ui.choice("CPU rivals", {0, 1, 2, 3}, {bind = {set, "rivals"}}),
    ui.choice("CPU skill", {1, 2, 3, 4}, {bind = {set, "skill"}, format = function(i) return minds.SKILLS[i].name end}),
    ui.choice("Points to win", {1, 2, 3, 5}, {bind = {set, "goal"}}),
    ui.slider("Music", {bind = {set, "music"}, on_change = profile.set_volumes}),
    ui.slider("Effects", {bind = {set, "effects"}, on_change = profile.set_volumes}),
    ui.toggle("Screen shake", {bind = {set, "shake"}}),
    ui.button("Done", ui.back)}
end

local function champions()
  local names, menu = {}, {}
  for name in pairs(profile.wins) do names[#names + 1] = name end
  table.sort(names, function(a, b) return profile.wins[a] > profile.wins[b] end)
  for i = 1, math.min(#names, 6) do menu[i] = ui.label(("%3d  %s"):format(profile.wins[names[i]], names[i])) end
  menu[1] = menu[1] or ui.label("No champion yet")
  menu[#menu + 1] = ui.button("Done", ui.back)
  ui.menu(menu)
end

local fight, choose

local function results()
  ui.menu{anchor = "bottom", ui.button("Rematch", fight), ui.button("Choose again", choose)}
end

function fight()
  ui.close()
  match.start(lobby.joined, results)
end

function choose()
  ui.close()
  logo.visible, effects.is_quiet = false, false
  sound.music("title", 1)
  lobby.open(fight, menus.title)
end

function menus.title()
  ui.close()
  logo.visible, effects.is_quiet = true, true
  sound.music("title", 1)
  match.show_off()
  view.show("title")
  ui.menu{anchor = "bottom",
    ui.button("Fight!", choose), ui.button("Options", options), ui.button("Champions", champions)}
end

function menus.update()
  lobby.update()
  if not match.is_on or ui.active() then return end
  for seat = 1, 4 do
    if input.pressed("start", seat) then
      return ui.menu{title = "Paused", pause = true,
        ui.button("Resume", ui.back), ui.button("Options", options), ui.button("Leave", menus.title)}
    end
  end
end

return menus
