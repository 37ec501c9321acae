-- A whole game: carry a lantern across the fen, and relight its beacons before the oil runs out.
-- Start with screens.lua (title, pause, ending) and areas.lua (the maps). Then come bearer.lua and foes.lua.
local bearer = require("bearer")
local display = require("display")
local journey = require("journey")
local land = require("land")
local screens = require("screens")
local view = require("view")

game.update = screens.update
game.scene_loaded = screens.arrive
game.late_update = view.update

function game.init()
  screens.arrive(assert(scene.name()))
end

function game.draw()
  if screens.current == "play" then display.draw() end
  screens.draw()
end

invariant("oil_fits_the_lantern", function()
  local oil = bearer.entity.state.oil
  return oil >= 0 and oil <= journey.capacity()
end)

invariant("nobody_leaves_the_banks", function()
  for _, walker in ipairs(scene.tagged("walker")) do
    if walker.y < 0 or not land.is_bank(walker.x, walker.z) then return false end
  end
  return true
end)

invariant("time_stops_only_in_the_pause_menu", function()
  return (engine.time_scale == 0) == (screens.current == "pause")
end)

invariant("gear_is_worn_once_found", function()
  return #bearer.entity:skins() == #journey.gear()
end)
