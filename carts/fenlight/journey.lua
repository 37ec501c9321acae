-- What the player has done, and its save. A deed is named "area/place", or by its skin for gear.
local areas = require("areas")

local SLOT = "journey"
local GEAR = { "reed_hat", "heron_cloak", "ember_crook" }

---The beacons and the moths of each area, and of all. They are listed once, as the HUD counts them in every tick.
local DEEDS = { beacon = { all = {} }, moth = { all = {} } }
for feature, lists in pairs(DEEDS) do
  for name, area in pairs(areas) do
    lists[name] = {}
    for key, place in pairs(area.places) do
      if place[feature] then
        table.insert(lists[name], name .. "/" .. key)
        table.insert(lists.all, name .. "/" .. key)
      end
    end
  end
end

local journey = {}

---Forgets all, but leaves the save until there is something new to keep.
function journey.begin()
  journey.now = { area = "reedmere", place = "start", done = {}, seconds = 0 }
end

---The save, if there is one that this version of the maps can continue from.
---@return table?
function journey.saved()
  local saved = save.read(SLOT)
  local area = saved and areas[saved.area]
  if saved and area and area.places[saved.place] and type(saved.done) == "table" and math.type(saved.seconds) then
    return saved
  end
end

---A full disk must not end the game, so the HUD tells of it instead.
function journey.save()
  journey.save_failed = not save.write(SLOT, journey.now)
end

---@param deed string
function journey.record(deed)
  journey.now.done[deed] = true
  journey.save()
end

---@param deed string
---@return boolean
function journey.has(deed)
  return journey.now.done[deed] == true
end

---How many places with a beacon, or a moth, are done, and how many there are.
---@param feature "beacon"|"moth"
---@param only? string one area, in place of all
---@return integer, integer
function journey.count(feature, only)
  local deeds, done = DEEDS[feature][only or "all"], 0
  for i = 1, #deeds do
    if journey.now.done[deeds[i]] then done = done + 1 end
  end
  return done, #deeds
end

---How much oil the lantern holds: each rescued moth adds to it.
---@return number
function journey.capacity()
  return 100 + 5 * journey.count("moth")
end

---@return string[]
function journey.gear()
  local found = {}
  for _, skin in ipairs(GEAR) do
    if journey.has(skin) then found[#found + 1] = skin end
  end
  return found
end

journey.begin()
return journey
