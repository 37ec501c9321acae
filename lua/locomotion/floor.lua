-- What a walker stands on: the floor under a point, and a solid that moves.
local frames = require("locomotion.frames")
local space = require("locomotion.space")

--- In legs: how far above and below a walker its feet look for the floor. Farther off, a slope adds to that.
local SEARCH, SLOPE = 0.55, 0.7
--- In legs: a body this near to a solid under it stands on that.
local TOUCHING = 0.01

--- Finds floors for one walker, in its parent's frame.
---@class locomotion.Floor
---@field entity Entity
---@field ray RayOptions
---@field frame? locomotion.Frame its parent's
---@field is_airborne? boolean the entity jumps or falls, so its feet have no floor
---@field leg number
---@field x number
---@field y number
---@field z number
local Floor = {}
Floor.__index = Floor

---@param entity Entity
---@return locomotion.Floor
function Floor.new(entity) return setmetatable({entity = entity, ray = {ignore = entity}}, Floor) end

--- Takes up where the entity is now, and which solids it stands on.
---@param leg number
function Floor:refresh(leg)
  local entity = self.entity
  self.leg, self.ray.tag = leg, not self.is_airborne and (entity.ground or entity.collides) or nil
  self.frame = self.ray.tag and frames.of(entity.parent, entity.bone)
  self.x, self.y, self.z = entity:position()
end

--- The floor's height at a place, how much it rises along X and along Z, and its solid. Where there is none, the
--- floor is level with the entity.
---@return number height, number rise_x, number rise_z, Entity? solid
function Floor:at(x, z)
  local ray, frame = self.ray, self.frame
  if not ray.tag then return self.y, 0, 0 end
  local search = SEARCH * self.leg + SLOPE * math.sqrt((x - self.x) ^ 2 + (z - self.z) ^ 2)
  local ox, oy, oz = frames.to_world(frame, x, self.y + search, z)
  local dx, dy, dz = frames.vector_to_world(frame, 0, -2 * search, 0)
  ray.max = math.sqrt(dx * dx + dy * dy + dz * dz)
  local solid, distance, nx, ny, nz = scene.raycast(ox, oy, oz, dx, dy, dz, ray)
  if not solid then return self.y, 0, 0 end
  nx, ny, nz = frames.vector_from_world(frame, nx, ny, nz)
  ny = math.max(math.abs(ny), math.abs(nx), math.abs(nz), 1e-9)
  return self.y + search * (1 - 2 * distance / ray.max), -nx / ny, -nz / ny, solid
end

--- Finds out whether the entity is in the air. A body may rest on a step's edge, with no floor under its middle.
function Floor:check_airborne()
  local entity, gap = self.entity, TOUCHING * self.leg
  self.is_airborne = false
  self:refresh(self.leg)
  if not entity.collides then return end
  local height, _, _, solid = self:at(self.x, self.z)
  if solid and height > self.y - gap then return end
  local x, y, z = frames.vector_to_world(self.frame, 0, -gap, 0)
  self.is_airborne = not select(2, entity:slide(x, y, z, {tag = entity.collides}))
  entity:set_position(self.x, self.y, self.z)
  self:refresh(self.leg)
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
  return solid and {solid = solid, at = at, y = y, own = frames.of(solid), frame = self.frame}
end

--- Where a marked place has been carried by its solid since; nil if that has stayed.
---@param mark? locomotion.Mark
---@return locomotion.Place?
function Floor:carried(mark)
  if not (mark and mark.solid.alive and self.ray.tag) then return nil end
  local own, from = frames.of(mark.solid), mark.at
  if frames.is_same(own, mark.own) and frames.is_same(self.frame, mark.frame) then return nil end
  local function now(place)
    local x, y, z = frames.from_world(mark.own, frames.to_world(mark.frame, place.x, mark.y, place.z))
    x, y, z = frames.from_world(self.frame, frames.to_world(own, x, y, z))
    return space.place(x, z, 0), y
  end
  local to, y = now(from)
  local turned = space.wrap(space.bearing(to, (now(space.from(from, 0, 1, 0)))) - from.yaw)
  to.yaw = from.yaw + turned
  return (space.distance(from, to) + math.abs(y - mark.y) > 1e-5 or math.abs(turned) > 1e-3) and to or nil
end

return Floor
