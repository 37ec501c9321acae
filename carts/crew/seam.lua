-- A tile of ore. It chips under the pick, breaks, leaves a lump for the drone, and grows back.
local tween = require("tween")

local seam = {}

local BLOWS = 6
local REGROWTH = 3 -- seconds

---A blow lands at x, y, z. Returns whether it broke the tile.
---@param tile Entity
---@param digger Entity
---@param x number
---@param y number
---@param z number
---@return boolean
function seam.strike(tile, digger, x, y, z)
  local state = tile.state
  particles.burst("chips", x, y, z + 0.2, { color = tile.color })
  trace("chips:" .. tile.name)
  state.miss = math.max(0, math.abs(x - tile.x) - 0.5, math.abs(y - tile.y) - 0.5)
  state.blows, tile.glow = state.blows + 1, 3
  tween.to(tile, { glow = 1 }, 0.7, "out_expo")
  if state.blows < BLOWS then return false end

  tile:set_scale(0.01)
  state.blows, state.regrowth = 0, tween.to(tile, { scale = 1 }, REGROWTH, "in_quart")
  for _ = 1, 4 do particles.burst("chips", tile.x, tile.y, 0.5, { color = tile.color }) end
  sound.play("crumble", { at = tile, range = 200 })
  if not (state.ore and state.ore.alive) then
    -- Behind the digger, where the drone is clear of the pick and the wall.
    state.ore = scene.spawn { model = "ore", color = tile.color, tags = { "ore" }, shadow = 0.15,
      position = { digger.x + (tile.x > digger.x and -0.95 or 0.95), digger.y + 0.12, 0.5 } }
  end
  return true
end

kinds.seam = {}

---@param tile Entity
function kinds.seam.init(tile) tile.state.blows = 0 end

return seam
