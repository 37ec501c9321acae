-- The test track: miners pace at their own speeds, and a gauge adds up how far their planted boots slide.
-- The last one's legs run on a timer, to show the skating that a stride cures.
local miner = require("miner")
local task = require("task")
local vec3 = require("vec3")

local track = {}

local END_X = 5
local TOUCHING = 0.005 -- a sole this near the floor, in two ticks running, is planted
local RUN_UP = 0.5 -- metres left out at each end, where the miner turns round

mesh.model("lane", { parts = { { shape = "box", size = { 0.5, 0.12, 1 }, position = { 0.25, -0.06, 0 } } } })

---Goes by where the soles are, and not by the clip's curves, so a clip cannot talk its way past.
---@param e Entity
local function measure(e)
  local state = e.state
  local now = { x = e.x, l = vec3(miner.sole(e, "l")), r = vec3(miner.sole(e, "r")) }
  local before = state.before
  state.before = now
  if not before or math.abs(e.x) > END_X - RUN_UP then return end

  local step = math.abs(now.x - before.x)
  state.walked = state.walked + step
  for _, side in ipairs { "l", "r" } do
    local a, b = before[side], now[side]
    if math.max(a.y, b.y) < e.y + TOUCHING then
      state.planted = state.planted + step
      state.slid = state.slid + (b - a):flat():length()
    end
  end
  state.slide_percent = 100 * state.slid / state.walked
end

kinds.pacer = {}

---@param e Entity
function kinds.pacer.init(e)
  miner.equip(e)
  e:add_tag("pacer")
  e:set_rotation(0, 90, 0)
  for i = -11, 10 do
    scene.spawn { model = "lane", material = i % 2 == 0 and "#a8b0c0" or "#77699a", position = { i / 2, e.y, 0 } }
  end
  local state = e.state
  state.walked, state.planted, state.slid, state.slide_percent = 0, 0, 0, 0
  task.run(e, function()
    while true do miner.walk(e, e.x > 0 and -END_X or END_X, 0) end
  end)
end

---@param e Entity
function kinds.pacer.update(e)
  measure(e)
  if e.state.timer then e.foot_lock, e.anim_speed, e.anim_time = false, 0, engine.time % 1 end
end

function track.draw()
  for _, e in ipairs(scene.tagged("pacer")) do
    local _, y = camera.project(0, e.y + 0.9, 0)
    local text = ("%s\n%.2f m/s\nslides %.1f%%"):format(e.name, miner.speed(e), e.state.slide_percent)
    hud.text(engine.width - 115, y, text, "#eef0f2")
  end
end

return track
