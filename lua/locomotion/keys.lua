-- Collects poses as the tracks of a clip.
local space = require("locomotion.space")

---@class locomotion.Keys: locomotion.Writer
---@field t number the time of the pose that is being written
---@field tracks table<string, table[]>
---@field angles fun(bone: string, x: number, y: number, z: number) as `turn`, in degrees that may pass a half turn

---@return locomotion.Keys
return function()
  local out = {t = 0, tracks = {}}
  local function key(bone)
    local keys = out.tracks[bone] or {}
    out.tracks[bone] = keys
    if #keys == 0 or keys[#keys].t ~= out.t then keys[#keys + 1] = {t = out.t} end
    return keys[#keys]
  end
  function out.angles(bone, x, y, z) key(bone).rotation_deg = {x, y, z} end
  function out.turn(bone, x, y, z, w) out.angles(bone, space.to_angles(x, y, z, w)) end
  function out.move(bone, x, y, z) key(bone).position = {x, y, z} end
  return out
end
