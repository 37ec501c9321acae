-- Plays one clip that carries the entity to a place: a sidestep, a turn or a stop.
local clips = require("locomotion.clips")
local frames = require("locomotion.frames")
local space = require("locomotion.space")

---@class locomotion.Move
---@field entity Entity
---@field clip locomotion.Clip
---@field goal locomotion.Place
---@field time number into the clip, and past its end once it is over
---@field private began number
---@field private plain_start locomotion.Place where the clip would have begun, unwarped
---@field private warped_start locomotion.Place where it would have to begin to end at the goal
local Move = {}
Move.__index = Move

---@param entity Entity
---@return locomotion.Place
function Move.place_of(entity)
  local _, yaw = entity:rotation()
  return space.place(entity.x, entity.z, yaw)
end

--- Sets an entity's place, as far as the solids that it `collides` with allow.
---@param entity Entity
---@param place locomotion.Place
function Move.put(entity, place)
  local pitch, _, roll = entity:rotation()
  entity:set_rotation(pitch, place.yaw, roll)
  if entity.collides then
    local frame = frames.of(entity.parent, entity.bone)
    local x, y, z = frames.vector_to_world(frame, place.x - entity.x, 0, place.z - entity.z)
    entity:slide(x, y, z, {tag = entity.collides})
  else
    entity.x, entity.z = place.x, place.z
  end
end

local function after(entity, place, travel)
  local width, _, depth = entity:scale()
  return space.from(place, travel.x * width, travel.z * depth, travel.yaw)
end

local function before(entity, place, travel)
  local width, _, depth = entity:scale()
  return space.from(space.place(place.x, place.z, place.yaw - travel.yaw), -travel.x * width, -travel.z * depth, 0)
end

--- Starts `clip` as if it had been playing for `time` seconds.
---@param entity Entity
---@param clip locomotion.Clip
---@param goal locomotion.Place
---@return locomotion.Move
function Move.start(entity, clip, goal, fade, time)
  local move = setmetatable({entity = entity, clip = clip, goal = goal, time = time, began = time}, Move)
  entity:play(clip.name, fade)
  entity.anim_time = time
  if clip.own then
    entity:warp_to(goal.x, entity.y, goal.z, goal.yaw)
  else
    move.plain_start = before(entity, Move.place_of(entity), clips.travel(clip, time))
    move.warped_start = before(entity, goal, clips.travel(clip, clip.length))
    move.warped_start.yaw = move.plain_start.yaw + space.wrap(move.warped_start.yaw - move.plain_start.yaw)
  end
  return move
end

--- Follows the clip through `seconds` more of it. `warp_to` spreads its correction over a whole clip, which leaves
--- the foot that lands first out of place. A generated clip's footsteps are known, so its warp ends before that.
function Move:advance(seconds)
  local entity, clip = self.entity, self.clip
  self.time = self.time + seconds
  if clip.own then return end
  local travel = clips.travel(clip, self.time)
  local part = space.smooth((self.time - self.began) / math.max(clip.plan.aimed - self.began, 1e-6))
  local place = space.between(after(entity, self.plain_start, travel), after(entity, self.warped_start, travel), part)
  Move.put(entity, self:is_over() and self.goal or place)
end

function Move:is_over() return self.time >= self.clip.length - 1e-6 end

return Move
