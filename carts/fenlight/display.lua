-- The HUD during play: oil, beacons and moths, creatures' health, and a pointer to the goal.
local areas = require("areas")
local bearer = require("bearer")
local dialogue = require("dialogue")
local journey = require("journey")
local moth = require("moth")
local view = require("view")
local walker = require("walker")

local INK, PAPER, AMBER, MINT, GLOOM = "#0c1024", "#f4ead0", "#ffb848", "#8ff0d8", "#ff5c9a"
local CENTRED = { align = "center", shadow = INK }

---Each is what it does, its keys, and its place on a gamepad.
local CONTROLS = {
  { "Run", "Arrows", "Left stick" }, { "Staff", "{a}", "A" }, { "Roll", "{b}", "B" },
  { "Look", "{l}, {r}", "Right stick" }, { "Pause", "{start}", "Start" },
}

local display = { arrived = 0 }

local function bar(x, y, width, height, part, color)
  hud.rect(x - 1, y - 1, width + 2, height + 2, INK .. "d0")
  hud.rect(x, y, math.ceil(width * part), height, color)
end

local function draw_oil()
  local state, capacity = bearer.entity.state, journey.capacity()
  local alarmed = state.oil < bearer.LOW_OIL and engine.tick % 30 < 15
  hud.circle(14, 11, 3, "#b8a890", false)
  bar(11, 13, 7, 9, 1, alarmed and "#803020" or "#ffe090")
  bar(24, 14, capacity, 7, state.oil / capacity, (alarmed or state.grace > 0.8) and "#ff5040" or AMBER)
  hud.rect(24, 14, math.ceil(state.oil), 2, "#ffffff60")
  hud.text(24, 25, ("Moths %d/%d"):format(journey.count("moth", journey.now.area)), MINT, { shadow = INK })
  if journey.save_failed then hud.text(24, 37, "Could not save", GLOOM, { shadow = INK }) end
end

local function draw_beacons()
  local lit, all = journey.count("beacon")
  for i = 1, all do
    local x = engine.width - 46 - (all - i) * 11
    hud.circle(x, 18, 4, INK .. "d0")
    hud.circle(x, 18, 3, i <= lit and AMBER or "#7880b0", i <= lit)
  end
end

local function draw_compass()
  local goal, middle = moth.goal(), { x = engine.width - 22, z = 18 }
  if not goal then return end
  local yaw = select(2, walker.bearing(bearer.entity, goal)) - view.yaw
  local x, y = walker.ahead(middle, yaw, 7)
  hud.circle(middle.x, middle.z, 11, INK .. "d0")
  for angle = 145, 215, 5 do
    local tail_x, tail_y = walker.ahead(middle, yaw + angle, 3 + math.abs(angle - 180) / 9)
    hud.line(x, y, tail_x, tail_y, MINT)
  end
end

local function draw_health()
  for _, foe in ipairs(scene.tagged("foe")) do
    local state, breed = foe.state, foe.state.breed
    if state.roused and breed.title then
      hud.text(engine.width / 2, 28, breed.title, PAPER, CENTRED)
      bar(engine.width / 2 - 90, 41, 180, 4, state.health / breed.health, GLOOM)
    elseif state.roused and state.health < breed.health then
      local x, y = camera.project(foe.x, foe.y + 1.4 * breed.size, foe.z)
      if x then bar(x - 10, y, 20, 2, state.health / breed.health, GLOOM) end
    end
  end
end

function display.draw_controls()
  local top = engine.height - 27
  hud.rect(0, top, engine.width, 27, INK .. "b0")
  for i, control in ipairs(CONTROLS) do
    local x = engine.width / 2 + (i - 3) * 92
    local keys = control[2]:gsub("{(%w+)}", input.label)
    local width = hud.measure(control[1] .. ": " .. keys)
    local label = hud.text(x - width // 2, top + 4, control[1] .. ": ", AMBER)
    hud.text(x - width // 2 + label, top + 4, keys, PAPER)
    hud.text(x, top + 15, "pad " .. control[3], "#a8b0d8", CENTRED)
  end
end

function display.draw()
  draw_oil()
  draw_beacons()
  draw_compass()
  draw_health()
  local shown = math.min(1, 4 - (engine.time - display.arrived))
  if shown > 0 then
    local alpha = ("%02x"):format(math.floor(255 * shown))
    hud.text(engine.width / 2, 48, areas[journey.now.area].title, PAPER .. alpha,
      { scale = 2, align = "center", shadow = INK .. alpha })
  end
  if journey.count("beacon") == 0 and not dialogue.active() then display.draw_controls() end
end

return display
