-- Points and vectors between the world and the frame of an entity or a bone.
local space = require("locomotion.space")

local frames = {}

local rotate, times = space.rotate, space.times

--- An entity's place, rotation and scale in the world.
---@class locomotion.Frame
---@field x number
---@field y number
---@field z number
---@field turn number[]
---@field scale number[]

--- The frame in which the children of an entity are placed, or those that ride its `bone`; nil is the world.
---@param entity? Entity
---@param bone? string
---@return locomotion.Frame?
function frames.of(entity, bone)
  if not entity then return nil end
  local above, frame = frames.of(entity.parent, entity.bone), {scale = {entity:scale()}}
  if bone then
    frame.turn = {space.from_angles(entity:bone_rotation(bone))}
    frame.x, frame.y, frame.z = entity:bone_position(bone)
  else
    frame.turn = {space.from_angles(entity:rotation())}
    frame.x, frame.y, frame.z = entity:world_position()
  end
  if not above then return frame end
  local x, y, z, w = table.unpack(above.turn)
  if not bone then frame.turn = {times(x, y, z, w, table.unpack(frame.turn))} end
  for axis = 1, 3 do frame.scale[axis] = frame.scale[axis] * above.scale[axis] end
  return frame
end

---@param frame? locomotion.Frame
function frames.vector_to_world(frame, x, y, z)
  if not frame then return x, y, z end
  return rotate(x * frame.scale[1], y * frame.scale[2], z * frame.scale[3], table.unpack(frame.turn))
end

---@param frame? locomotion.Frame
function frames.to_world(frame, x, y, z)
  if not frame then return x, y, z end
  x, y, z = frames.vector_to_world(frame, x, y, z)
  return frame.x + x, frame.y + y, frame.z + z
end

---@param frame? locomotion.Frame
function frames.vector_from_world(frame, x, y, z)
  if not frame then return x, y, z end
  local turn, scale = frame.turn, frame.scale
  x, y, z = rotate(x, y, z, -turn[1], -turn[2], -turn[3], turn[4])
  -- Nothing has a place in a frame that is flattened.
  if scale[1] * scale[2] * scale[3] == 0 then return 0, 0, 0 end
  return x / scale[1], y / scale[2], z / scale[3]
end

---@param frame? locomotion.Frame
function frames.from_world(frame, x, y, z)
  if not frame then return x, y, z end
  return frames.vector_from_world(frame, x - frame.x, y - frame.y, z - frame.z)
end

--- Whether two frames have one place and rotation.
---@param a? locomotion.Frame
---@param b? locomotion.Frame
function frames.is_same(a, b)
  if not (a and b) then return a == b end
  local p, q = a.turn, b.turn
  return a.x == b.x and a.y == b.y and a.z == b.z and p[1] == q[1] and p[2] == q[2] and p[3] == q[3]
end

return frames
