-- What a walker stands on: its parent's frame, the floor under a point, and a solid that moves.
local space = require("locomotion.space")

local ground = {}

local rotate, times = space.rotate, space.times

--- An entity's place, rotation and scale in the world.
---@class locomotion.Frame
---@field x number
---@field y number
---@field z number
---@field turn number[]
---@field scale number[]

--- In legs: how far above and below a walker its feet look for the floor. Farther off, a slope adds to that.
local SEARCH, SLOPE = 0.55, 0.7

--- The frame in which the children of an entity are placed, or those that ride its `bone`; nil is the world.
---@param entity? Entity
---@param bone? string
---@return locomotion.Frame?
function ground.frame(entity, bone)
  if not entity then return nil end
  local above, frame = ground.frame(entity.parent, entity.bone), {scale = {entity:scale()}}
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
function ground.vector_to_world(frame, x, y, z)
  if not frame then return x, y, z end
  return rotate(x * frame.scale[1], y * frame.scale[2], z * frame.scale[3], table.unpack(frame.turn))
end

local function to_world(frame, x, y, z)
  if not frame then return x, y, z end
  x, y, z = ground.vector_to_world(frame, x, y, z)
  return frame.x + x, frame.y + y, frame.z + z
end

local function vector_from_world(frame, x, y, z)
  if not frame then return x, y, z end
  local turn, scale = frame.turn, frame.scale
  x, y, z = rotate(x, y, z, -turn[1], -turn[2], -turn[3], turn[4])
  -- Nothing has a place in a frame that is flattened.
  if scale[1] * scale[2] * scale[3] == 0 then return 0, 0, 0 end
  return x / scale[1], y / scale[2], z / scale[3]
end

---@param frame? locomotion.Frame
function ground.from_world(frame, x, y, z)
  if not frame then return x, y, z end
  return vector_from_world(frame, x - frame.x, y - frame.y, z - frame.z)
end

--- Finds floors for one walker, in its parent's frame.
---@class locomotion.Floor
---@field entity Entity
---@field ray RayOptions
---@field frame? locomotion.Frame its parent's
---@field leg number
---@field x number
---@field y number
---@field z number
local Floor = {}
Floor.__index = Floor

---@param entity Entity
---@return locomotion.Floor
function ground.floor(entity) return setmetatable({entity = entity, ray = {ignore = entity}}, Floor) end

--- Takes up where the entity is now, and which solids it stands on.
---@param leg number
function Floor:refresh(leg)
  local entity = self.entity
  self.leg, self.ray.tag = leg, entity.ground or entity.collides
  self.frame = self.ray.tag and ground.frame(entity.parent, entity.bone)
  self.x, self.y, self.z = entity:position()
end

--- The floor's height at a place, how much it rises along X and along Z, and its solid. Where there is none, the
--- floor is level with the entity.
---@return number height, number rise_x, number rise_z, Entity? solid
function Floor:at(x, z)
  local ray, frame = self.ray, self.frame
  if not ray.tag then return self.y, 0, 0 end
  local search = SEARCH * self.leg + SLOPE * math.sqrt((x - self.x) ^ 2 + (z - self.z) ^ 2)
  local ox, oy, oz = to_world(frame, x, self.y + search, z)
  local dx, dy, dz = ground.vector_to_world(frame, 0, -2 * search, 0)
  ray.max = math.sqrt(dx * dx + dy * dy + dz * dz)
  local solid, distance, nx, ny, nz = scene.raycast(ox, oy, oz, dx, dy, dz, ray)
  if not solid then return self.y, 0, 0 end
  nx, ny, nz = vector_from_world(frame, nx, ny, nz)
  ny = math.max(math.abs(ny), math.abs(nx), math.abs(nz), 1e-9)
  return self.y + search * (1 - 2 * distance / ray.max), -nx / ny, -nz / ny, solid
end

---@class locomotion.Mark
---@field solid Entity
---@field at locomotion.Place on the solid
---@field y number
---@field own locomotion.Frame the solid's, at the time
---@field frame? locomotion.Frame that of the walker's parent

--- Notes a place on the solid under it, if there is one.
---@param at locomotion.Place
---@return locomotion.Mark?
function Floor:mark(at)
  local y, _, _, solid = self:at(at.x, at.z)
  return solid and {solid = solid, at = at, y = y, own = ground.frame(solid), frame = self.frame}
end

local function is_same(a, b)
  if not (a and b) then return a == b end
  local p, q = a.turn, b.turn
  return a.x == b.x and a.y == b.y and a.z == b.z and p[1] == q[1] and p[2] == q[2] and p[3] == q[3]
end

--- Where a marked place has been carried by its solid since; nil if that has stayed.
---@param mark? locomotion.Mark
---@return locomotion.Place?
function Floor:carried(mark)
  if not (mark and mark.solid.alive and self.ray.tag) then return nil end
  local own, from = ground.frame(mark.solid), mark.at
  if is_same(own, mark.own) and is_same(self.frame, mark.frame) then return nil end
  local function now(place)
    local x, y, z = ground.from_world(mark.own, to_world(mark.frame, place.x, mark.y, place.z))
    x, y, z = ground.from_world(self.frame, to_world(own, x, y, z))
    return space.place(x, z, 0), y
  end
  local to, y = now(from)
  local turned = space.wrap(space.bearing(to, (now(space.from(from, 0, 1, 0)))) - from.yaw)
  to.yaw = from.yaw + turned
  return (space.distance(from, to) + math.abs(y - mark.y) > 1e-5 or math.abs(turned) > 1e-3) and to or nil
end

return ground
