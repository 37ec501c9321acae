-- The flow of the game: title, play, pause, lost and ending, and the fades between areas.
local areas = require("areas")
local bearer = require("bearer")
local dawn = require("dawn")
local dialogue = require("dialogue")
local display = require("display")
local journey = require("journey")
local land = require("land")
local moth = require("moth")
local places = require("places")
local scenery = require("scenery")
local story = require("story")
local task = require("task")
local tween = require("tween")
local ui = require("ui")
local view = require("view")

local FADE_TICKS = 24
local INK, PAPER, AMBER, CLEAR = "#0c1024", "#f4ead0", "#ffc860", "#00000000"

local screens = { current = "title" }

---Each screen may have `enter`, `update` and `draw`, and a `shot` for the camera.
local all = {
  title = { shot = "vista" }, play = {}, pause = {}, lost = { shot = "close" }, ending = { shot = "horizon" },
}
local darkness = FADE_TICKS
local bound_for ---@type string? the screen that a fade leads to
local resumed ---@type table? the saved journey that takes over once the fade is dark

---@param name string
local function show(name)
  screens.current = name
  view.shot = all[name].shot or "follow"
  engine.time_scale = name == "pause" and 0 or 1
  sound.pause(name == "pause")
  ui.close()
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

ui.theme.fill, ui.theme.edge, ui.theme.accent, ui.theme.text = CLEAR, CLEAR, "#ffb848", PAPER
ui.theme.move_sound, ui.theme.accept_sound = "blip", "blip"

---@param name string the screen that the fade leads to
local function leave(name)
  bound_for = name
  ui.close()
end

local function set_out() leave("play") end
local function to_title() leave("title") end

function all.title.enter()
  local saved = journey.saved()
  local function continue()
    resumed = saved
    set_out()
  end
  ui.menu { x = -90, y = 40, width = 124,
    ui.button("Continue", { on_press = continue, hidden = not saved }),
    ui.button("New game", set_out), ui.button("Quit", engine.quit) }
  story.forget()
  bearer.entity:set_rotation(0, -35, 0)
end

function all.title.draw()
  write(150, 84, "FENLIGHT", AMBER, 4)
  write(150, 126, "Seven beacons, one lantern", PAPER)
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
  ui.menu { y = 16, width = 124, back = resume,
    ui.button("Resume", resume), ui.button("Last beacon", set_out), ui.button("Quit to title", to_title) }
end

function all.pause.draw()
  shade(0.7)
  write(engine.width / 2, 56, "Paused", AMBER, 3)
  write(engine.width / 2, 96, tally(), PAPER)
  write(engine.width / 2, 216, "The game saves itself at each beacon and each find.", "#a8b0d8")
  display.draw_controls()
end

function all.lost.enter()
  dialogue.stop()
  bearer.entity:play("kneel", 0.2)
  sound.music(nil, 1)
  sound.play("gutter", { pitch = 0.7 })
  all.lost.gloom = 0
  -- The menu waits, so that a last swing of the staff doesn't choose from it.
  task.run(function()
    tween.to(all.lost, { gloom = 0.35 }, 0.8):wait()
    ui.menu { y = 84, width = 124, ui.button("Try again", set_out), ui.button("Quit to title", to_title) }
  end)
end

function all.lost.draw()
  shade(all.lost.gloom)
  write(engine.width / 2, 44, "The lantern has gone out", PAPER, 2)
end

function all.ending.enter()
  dialogue.stop()
  dawn.begin()
  all.ending.is_told = false
  task.run(function()
    assert(story.tell("dawn")):wait()
    all.ending.is_told = true
    ui.menu { y = 123, width = 124, ui.button("The end", to_title) }
  end)
end

all.ending.update = dawn.update

function all.ending.draw()
  if not all.ending.is_told then return end
  hud.text(engine.width / 2, 10, "The fen is alight", "#58305c", { align = "center", scale = 3 })
  hud.rect(0, 230, engine.width, 40, INK .. "b0")
  write(engine.width / 2, 236, tally(), PAPER)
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
    if screen.update then screen.update() end
  end
end

function screens.draw()
  local screen = all[screens.current]
  if screen.draw then screen.draw() end
end

-- After the menus, so that they fade in too.
hud.overlay(function()
  if darkness > 0 then shade(darkness / FADE_TICKS) end
end)

return screens
