-- Collects poses as the tracks of a clip.
local space = require("locomotion.space")

---@class locomotion.Keys: locomotion.Writer
---@field t number the time of the pose that is being written
---@field tracks table<string, table[]>
---@field angles fun(bone: string, x: number, y: number, z: number) as `turn`, in degrees that may pass a half turn

--- Of the angles that give one rotation, the nearest to `last`. Keys are joined angle by angle, so others would spin.
local function nearest(last, x, y, z)
  local wrap, abs = space.wrap, math.abs
  local dx, dy, dz = wrap(x - last[1]), wrap(y - last[2]), wrap(z - last[3])
  local ox, oy, oz = wrap(180 - x - last[1]), wrap(dy + 180), wrap(dz + 180)
  if abs(ox) + abs(oy) + abs(oz) < abs(dx) + abs(dy) + abs(dz) then dx, dy, dz = ox, oy, oz end
  return last[1] + dx, last[2] + dy, last[3] + dz
end

---@return locomotion.Keys
return function()
  local out, turns = {t = 0, tracks = {}}, {}
  local function key(bone)
    local keys = out.tracks[bone] or {}
    out.tracks[bone] = keys
    if #keys == 0 or keys[#keys].t ~= out.t then keys[#keys + 1] = {t = out.t} end
    return keys[#keys]
  end
  function out.angles(bone, x, y, z) key(bone).rotation = {x, y, z} end
  function out.turn(bone, ...)
    local x, y, z = space.to_angles(...)
    if turns[bone] then x, y, z = nearest(turns[bone], x, y, z) end
    out.angles(bone, x, y, z)
    turns[bone] = key(bone).rotation
  end
  function out.move(bone, x, y, z) key(bone).position = {x, y, z} end
  return out
end
