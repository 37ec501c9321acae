-- What a miner does at each station. The clips' events say when a blow lands or a panel leaves the hands.
local miner = require("miner")
local seam = require("seam")
local task = require("task")
local tween = require("tween")
local vec3 = require("vec3")

local work = {}

local PANELS = 6

---Turns the head to the tile and puts the free hand on the pick. IK has no fade of its own, so this moves the weights.
---@param e Entity
---@param tile Entity
---@param from number
---@param to number
local function fade_aim(e, tile, from, to)
  for weight in tween.values(from, to, 0.2) do
    e:look_at("head", tile, { max_deg = 35, weight = 0.7 * weight })
    e:reach("hand_l", e.state.grip, { weight = weight })
  end
end

---One number, the tile's height, picks the swing; the head and the free hand find their own way.
---@param e Entity
---@param tile Entity
function work.dig(e, tile)
  if tile.state.regrowth then tile.state.regrowth:wait() end
  miner.hold_pick(e, true)
  e.anim, e.anim_blend = "dig", math.floor(tile.y - e.y) // 2
  fade_aim(e, tile, 0, 1)
  repeat
    task.wait_for(e, "strike")
    -- An upward swing lands with the pick's rear point.
    local broken = seam.strike(tile, e, e:bone_position("hand_r", 0, tile.y > e.y + 2 and 0.27 or -0.27, 0.48))
  until broken
  task.wait(0.2)
  fade_aim(e, tile, 1, 0)
  e:look_at("head")
  e:reach("hand_l")
  miner.hold_pick(e, false)
end

---Hoists two panels onto the rack. A full rack is shipped first, so there is always more to build.
---@param e Entity
---@param rack Entity
function work.build(e, rack)
  e.anim = "build"
  for _ = 1, 2 do
    task.wait_for(e, "lift")
    local panel = scene.spawn { model = "panel", parent = e, bone = "hand_r", position = { 0.25, 0, 0.15 },
      rotation = { 90, 55, 0 } }
    task.wait_for(e, "place")
    local slot = #rack:children() % PANELS
    if slot == 0 then
      for _, old in ipairs(rack:children()) do
        particles.burst("dust", old:world_position())
        old:despawn()
      end
    end
    local at = vec3(panel:world_position())
    panel.bone = nil
    panel.parent = rack
    panel:set_position(at - { rack:position() })
    panel:set_rotation(-12, 0, 0)
    tween.to(panel, { position = { slot // 2 * 0.66 - 0.66, 1.68 - slot % 2 * 0.53, 0 } }, 1, "out_expo")
  end
  task.wait(0.6)
end

---@param e Entity
function work.weld(e)
  local flare = scene.spawn { name = "flare", parent = e, bone = "hand_r", position = { 0, -0.02, 0.25 },
    visible = false, particles = "sparks", light = { color = "#a0d0ff", radius = 2.4 } }
  e.anim = "weld"
  for _ = 1, 3 do
    task.wait_for(e, "arc")
    while e:in_event("arc") do
      flare.visible, flare.light.intensity = true, 0.6 + 0.8 * math.random()
      particles.burst("flare", flare:world_position())
      task.wait()
    end
    flare.visible = false
  end
  flare:despawn()
end

---@param e Entity
function work.eat(e)
  e.anim = "eat"
  repeat
    task.wait_for(e, "bite")
    e.state.food = math.min(1, e.state.food + 0.3)
  until e.state.food == 1
  task.wait(1)
end

---@param e Entity
function work.huddle(e)
  e:play("huddle", 0.6)
  task.wait(9)
  e:play("idle", 0.6)
  task.wait(0.6)
end

return work
