-- Joining, and choosing an animal and a name. Each player has a menu under their own fighter.
local ui, vec3 = require("ui"), require("vec3")
local fighter, match, minds = require("fighter"), require("match"), require("minds")
local profile, view = require("profile"), require("view")

local lobby = {joined = {true}}
for number = 2, engine.online_players do lobby.joined[number] = true end

local seats = {} -- each has `e`, its fighter, and `box`, its menu or panel
local on_ready, on_back

local function close()
  for _, seat in ipairs(seats) do seat.box:close() end
  seats = {}
  profile.save()
end

local function show(number, open, items)
  local seat = seats[number]
  if seat.box then seat.box:close() end
  items.anchor, items.width = {(number - 1) / 3, 1}, 150
  items.theme = {accent = fighter.CORNERS[number].color}
  seat.box = open(items)
end

local function offer(number)
  lobby.joined[number] = false
  local words = input.connected(number) and "Press " .. input.label("a", number) .. " to join" or "No player"
  show(number, ui.panel, {ui.label(words, {align = "center"})})
end

local function set_ready(number)
  seats[number].is_ready, seats[number].e.anim_state = true, "cheer"
  show(number, ui.panel, {ui.label("Ready!", {align = "center"})})
end

local function join(number)
  local player, e = profile.players[number], seats[number].e
  lobby.joined[number] = true
  show(number, ui.menu, {player = number,
    ui.choice("", {1, 2, 3, 4, 5, 6}, {bind = {player, "animal"},
      format = function(animal) return fighter.ANIMALS[animal].name end,
      on_change = function(animal)
        e:add_skin(fighter.ANIMALS[animal].skin) -- it takes the place of the last, which has the same slot
        e.state.hero:jump(0.4)
        particles.burst("sparks", e:bone_position("head"))
      end}),
    ui.label(function() return fighter.ANIMALS[player.animal].gift end, {align = "center", color = "#c9b8ff"}),
    ui.field("", {bind = {player, "name"}, length = 8}),
    ui.button("Ready", function() set_ready(number) end),
    back = function()
      if number > 1 then return offer(number) end
      close()
      on_back()
    end})
end

function lobby.open(start, back)
  on_ready, on_back = start, back
  match.clear()
  view.show("lobby")
  match.announce("Pick a fighter", "#ffeccb", math.huge)
  for number, player in ipairs(profile.players) do
    local at = vec3(2.2 * number - 5.5, 0, 1)
    seats[number] = {e = fighter.spawn(number, fighter.ANIMALS[player.animal], minds.still, at)}
    if lobby.joined[number] then join(number) else offer(number) end
  end
end

function lobby.leave(number)
  lobby.joined[number] = false
  if seats[number] then offer(number) end
  match.hand_over(number)
end

function lobby.update()
  local is_all_ready = #seats > 0
  for number, seat in ipairs(seats) do
    if not lobby.joined[number] and input.pressed("a", number) then join(number) end
    if lobby.joined[number] and not seat.is_ready then is_all_ready = false end
  end
  if is_all_ready then
    close()
    on_ready()
  end
end

return lobby
