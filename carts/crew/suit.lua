-- What a suit shows of its wearer: dust, breath, the chest strip and the visor, and the sounds of its clips.
local colony = require("colony")
local miner = require("miner")

local suit = {}

local FAILING = 0.3 -- the warmth below which the visor flickers
local SOUNDS = { step_l = "step", step_r = "step", rung = "clank", place = "clank", strike = "strike", arc = "arc",
  bite = "bite", beep = "beep" }

---@param e Entity
---@param side string
local function kick_dust(e, side)
  local x, y, z = miner.sole(e, side)
  local floor = colony.floor_at(x, e.y)
  particles.burst("dust", x, y + 0.03, z, { color = floor.color })
  trace("dust:" .. floor.name)
end

---@param e Entity
local function breathe(e)
  local period = e.anim == "huddle" and 45 or 120
  if (engine.tick + e.id * 17) % period == 0 and colony.is_freezing(e) then
    particles.burst("breath", e:bone_position("head", 0, 0.05, 0.3))
    trace("breath:" .. e.name)
  end
end

---@param e Entity
function suit.update(e)
  for _, event in ipairs(e:anim_events()) do
    if SOUNDS[event] then sound.play(SOUNDS[event], { at = e, range = 200, pitch = 0.92 + 0.16 * math.random() }) end
    local side = event:match("^step_(.)")
    if side then kick_dust(e, side) end
  end
  breathe(e)

  local state = e.state
  local blink = state.warmth < FAILING and (engine.tick % 37 < 5 or engine.tick % 23 < 3)
  state.strip, state.visor = 0.1 + 0.9 * state.warmth, blink and 0.15 or 1
  e:set_part("strip", { glow = state.strip })
  e:set_part("visor", { glow = state.visor })
end

return suit
