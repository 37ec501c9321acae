-- Who does what next. Each miner's day is a task: go to a free station, face it, work, stand a moment.
local colony = require("colony")
local miner = require("miner")
local suit = require("suit")
local task = require("task")
local work = require("work")

local jobs = {}

local HUNGRY, COLD = 0.3, 0.25
local CHILL, THAW, APPETITE = 1 / 60, 1 / 15, 1 / 150 -- in a second
local PERSISTENCE = 0.6 -- the chance of staying for another round of the same work

---@class Station
---@field name string
---@field task string A function of work.lua.
---@field place number[]
---@field yaw? number Without one, the miner faces the target.
---@field target? string
---@field need? string Only a miner who is short of this comes here.
---@field user? Entity

---@type Station[]
local STATIONS = {
  { name = "floor", task = "dig", place = { -5.6, 0, 0.2 }, target = "floor_seam" },
  { name = "wall", task = "dig", place = { 5.95, 0, 0.2 }, target = "wall_seam" },
  { name = "roof", task = "dig", place = { 4.1, 0, -0.25 }, target = "roof_seam" },
  { name = "weld", task = "weld", place = { -5.25, 3, -0.3 }, yaw = -90 },
  { name = "build", task = "build", place = { -3.15, 6, -0.1 }, yaw = -90, target = "rack" },
  { name = "eat", task = "eat", place = { 2.3, 3, -0.3 }, yaw = 70, need = "food" },
  { name = "huddle", task = "huddle", place = { -2, 3, -0.5 }, yaw = -70, need = "warmth" },
  { name = "huddle too", task = "huddle", place = { -3.9, 3, -0.5 }, yaw = 70, need = "warmth" },
}

---A free station for what the miner lacks; or else, mostly, the same work again; or else other free work.
---@param e Entity
---@param last Station?
---@return Station?
local function choose(e, last)
  local state, open = e.state, {}
  local lacks = { food = state.food < HUNGRY, warmth = state.warmth < COLD }
  for _, station in ipairs(STATIONS) do
    if not station.user then
      if lacks[station.need] then return station end
      if not station.need then open[#open + 1] = station end
    end
  end
  if last and not last.need and (#open == 0 or math.random() < PERSISTENCE) then return last end
  return #open > 0 and open[math.random(#open)] or nil
end

---@param e Entity
---@param station Station?
local function live(e, station)
  task.wait()
  while true do
    e.state.job = station and station.name or "idle"
    if station then
      station.user = e
      miner.go(e, station.place)
      local target = station.target and scene.find(station.target)
      miner.face(e, station.yaw or (assert(target).x > e.x and 90 or -90))
      work[station.task](e, target)
    end
    miner.idle(e, e.state.fidget)
    e.state.fidget = e.state.fidget == "glance" and "read_display" or "glance"
    local last = station
    station = choose(e, last)
    if last then last.user = nil end
    if last and not station then
      -- Out of the way of whoever comes next.
      miner.walk(e, e.x + (e.x > 0 and -0.6 or 0.6), -0.8)
    end
  end
end

---Puts each miner at the station that the scene names for it.
function jobs.begin()
  for _, station in ipairs(STATIONS) do
    station.user = nil
    for _, e in ipairs(scene.tagged("miner")) do
      if e.state.job == station.name then
        station.user = e
        e:teleport(station.place)
        task.run(e, live, e, station)
      end
    end
  end
end

kinds.miner = {}

---@param e Entity
function kinds.miner.init(e)
  miner.equip(e)
  e:add_tag("miner")
  e.state.fidget = e.id % 2 == 0 and "glance" or "read_display"
end

---@param e Entity
function kinds.miner.update(e)
  local state = e.state
  local warming = colony.is_freezing(e) and -CHILL or THAW
  state.warmth = math.max(0, math.min(1, state.warmth + warming * engine.dt))
  state.food = math.max(0, state.food - APPETITE * engine.dt)
  suit.update(e)
end

return jobs
