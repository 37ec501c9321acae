-- The flow of the game: title, play, pause, lost and ending, and the fades between areas.
local areas = require("areas")
local bearer = require("bearer")
local dawn = require("dawn")
local dialogue = require("dialogue")
local display = require("display")
local journey = require("journey")
local land = require("land")
local menu = require("menu")
local moth = require("moth")
local places = require("places")
local scenery = require("scenery")
local story = require("story")
local view = require("view")

local FADE_TICKS, MENU_DELAY = 24, 50
local INK, PAPER, AMBER = "#0c1024", "#f4ead0", "#ffc860"

local screens = { current = "title" }

---Each screen may have `enter`, `update` and `draw`, and a `shot` for the camera.
local all = {
  title = { shot = "vista" }, play = {}, pause = {}, lost = { shot = "close" }, ending = { shot = "horizon" },
}
local age, darkness = 0, FADE_TICKS
local bound_for ---@type string? the screen that a fade leads to
local resumed ---@type table? the saved journey that takes over once the fade is dark

---@param name string
local function show(name)
  screens.current, age = name, 0
  view.shot = all[name].shot or "follow"
  engine.time_scale = name == "pause" and 0 or 1
  sound.pause(name == "pause")
  menu.open {}
  if all[name].enter then all[name].enter() end
  trace(name)
end

local function write(x, y, text, color, scale)
  hud.text(x, y, text, color, { align = "center", shadow = INK, scale = scale })
end

local function shade(part)
  hud.rect(0, 0, engine.width, engine.height, ("%s%02x"):format(INK, math.floor(255 * math.min(1, part))))
end

---@return string
local function tally()
  local seconds = math.floor(journey.now.seconds)
  return ("Beacons %d/%d   "):format(journey.count("beacon")) .. ("Moths %d/%d   "):format(journey.count("moth"))
    .. ("Gear %d/3   Time %d:%02d"):format(#journey.gear(), seconds // 60, seconds % 60)
end

local function set_out() bound_for = "play" end
local function to_title() bound_for = "title" end

function all.title.enter()
  local saved = journey.saved()
  local choices = { { "New game", set_out }, { "Quit", engine.quit } }
  local function continue()
    resumed = saved
    set_out()
  end
  if saved then table.insert(choices, 1, { "Continue", continue }) end
  menu.open(choices)
  story.forget()
  bearer.entity:set_rotation(0, -35, 0)
end

function all.title.draw()
  write(150, 84, "FENLIGHT", AMBER, 4)
  write(150, 126, "Seven beacons, one lantern", PAPER)
  menu.draw(150, 156)
  display.draw_controls()
end

function all.play.update()
  local now, wren, mother = journey.now, bearer.entity, scene.find("mother")
  local duel = mother and mother.state.roused
  now.seconds = now.seconds + engine.dt
  engine.time_scale = view.pace()
  view.shot = wren.anim == "raise" and "close" or duel and "duel" or "follow"
  view.orbit()
  sound.music(duel and "battle" or now.area, 1.5)
  if journey.has("barrows/crown") then
    show("ending")
  elseif wren.state.oil <= 0 then
    show("lost")
  elseif places.left then
    now.area, now.place = areas[now.area].next, "start"
    journey.save()
    set_out()
  elseif input.pressed("start") then
    show("pause")
  end
end

local function resume() show("play") end

function all.pause.enter()
  menu.open { { "Resume", resume }, { "Last beacon", set_out }, { "Quit to title", to_title } }
end

function all.pause.update()
  if input.pressed("b") then resume() end
end

function all.pause.draw()
  shade(0.7)
  write(engine.width / 2, 56, "Paused", AMBER, 3)
  write(engine.width / 2, 96, tally(), PAPER)
  menu.draw(engine.width / 2, 130)
  write(engine.width / 2, 216, "The game saves itself at each beacon and each find.", "#a8b0d8")
  display.draw_controls()
end

function all.lost.enter()
  dialogue.stop()
  bearer.entity:play("kneel", 0.2)
  sound.music(nil, 1)
  sound.play("gutter", { pitch = 0.7 })
end

-- The menu waits, so that a last swing of the staff doesn't choose from it.
function all.lost.update()
  if age == MENU_DELAY then menu.open { { "Try again", set_out }, { "Quit to title", to_title } } end
end

function all.lost.draw()
  shade(math.min(0.35, age / 120))
  write(engine.width / 2, 44, "The lantern has gone out", PAPER, 2)
  menu.draw(engine.width / 2, 206)
end

local farewell ---@type table?

function all.ending.enter()
  dialogue.stop()
  dawn.begin()
  farewell = story.tell("dawn")
end

function all.ending.update()
  dawn.update()
  if farewell and farewell.done then
    farewell = nil
    menu.open { { "The end", to_title } }
  end
end

function all.ending.draw()
  if farewell then return end
  hud.text(engine.width / 2, 10, "The fen is alight", "#58305c", { align = "center", scale = 3 })
  hud.rect(0, 230, engine.width, 40, INK .. "b0")
  write(engine.width / 2, 236, tally(), PAPER)
  menu.draw(engine.width / 2, 254)
end

---Builds the area whose scene has just loaded, with the bearer at the last beacon.
---@param name string
function screens.arrive(name)
  local area, now = areas[name], journey.now
  now.area = name
  land.build(area)
  scenery.build(area)
  local at = area.places[now.place].at
  bearer.spawn(at[1], at[2] + (now.place == "start" and 0 or 2.6))
  places.fill(name, area)
  moth.spawn()
  sound.music(name, 1.5)
  show(bound_for or "title")
  bound_for, display.arrived = nil, engine.time
  view.follow(bearer.entity)
  if screens.current == "play" and now.place == "start" then story.tell(name) end
end

function screens.update()
  age = age + 1
  -- Set before the menu acts, so that the press that closes it doesn't swing the staff too.
  bearer.in_control = screens.current == "play" and not bound_for
  if bound_for then
    darkness = darkness + 1
    if darkness < FADE_TICKS then return end
    dialogue.stop()
    if bound_for == "title" then journey.begin() end
    journey.now, resumed = resumed or journey.now, nil
    scene.load(journey.now.area)
  else
    darkness = math.max(0, darkness - 1)
    local screen = all[screens.current]
    menu.update()
    if screen.update then screen.update() end
  end
end

function screens.draw()
  local screen = all[screens.current]
  if screen.draw then screen.draw() end
  if darkness > 0 then shade(darkness / FADE_TICKS) end
end

return screens
