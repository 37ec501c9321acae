-- Lays a steered walker's hips and legs over whatever clip it plays, and takes them off again.
local paces = require("locomotion.paces")
local pose = require("locomotion.pose")
local space = require("locomotion.space")

local min, max, clamp = math.min, math.max, space.clamp

---@class locomotion.Legs
---@field entity Entity
---@field body locomotion.Body
---@field weight number how much they show, from 0 to 1
---@field layer? Layer what holds the clip's own legs at rest meanwhile
---@field out locomotion.Writer
---@field posed table<string, boolean> the bones that it has written to
---@field hips locomotion.Hips
---@field holds locomotion.Hold[]
---@field dip number how far the hips have come down to keep the feet in reach
---@field time number into the layer, which says which feet are down
---@field stepping number 1 while it takes steps, and 0 while it stands
local Legs = {}
Legs.__index = Legs

local LAYER = "locomotion_legs"
--- Degrees of lean for each metre a second of acceleration.
local LEAN = 1.5
--- In legs: how far the hips move for each degree of that, and the most that they come down for a foot.
local SHIFT, MOST_DIP = 0.007, 0.4

---@param entity Entity
---@param body locomotion.Body
---@return locomotion.Legs
function Legs.new(entity, body)
  local legs = {entity = entity, body = body, weight = 0, posed = {}, hips = {turn = {}}, holds = {}, dip = 0,
    stepping = 0}
  local out = {
    turn = function(bone, x, y, z, w)
      local weight = legs.weight
      if weight < 1 then
        local share = w < 0 and -weight or weight
        x, y, z, w = x * share, y * share, z * share, w * share + 1 - weight
        local size = math.sqrt(x * x + y * y + z * z + w * w)
        x, y, z, w = x / size, y / size, z / size, w / size
      end
      legs.posed[bone] = true
      entity:pose(bone, space.to_angles(x, y, z, w))
    end,
    move = function(bone, x, y, z)
      legs.posed[bone] = true
      entity:pose_offset(bone, x * legs.weight, y * legs.weight, z * legs.weight)
    end,
  }
  legs.out = pose.writer(out, body)
  return setmetatable(legs, Legs)
end

local function turn_hips(self, motion, pitch, yaw, roll)
  local body, hips = self.body, self.hips
  local aside, ahead = space.turn(-motion.yaw, LEAN * motion.ax, LEAN * motion.az)
  hips.x, hips.z = hips.x + SHIFT * body.leg * aside, 0.5 * SHIFT * body.leg * ahead
  -- With no chest to answer them, hips that swivel and drop would throw the whole body about.
  if not body.chest then yaw, roll = 0, -0.6 * roll end
  pitch, roll = pitch + ahead, roll - aside
  if not body.hips then pitch, yaw, roll = 0, 0, 0 end
  local turn = hips.turn
  turn[1], turn[2], turn[3], turn[4] = space.from_angles(pitch, yaw, roll)
  hips.y = hips.y + pose.sag(body, turn)
end

--- Works out the hips over the feet.
---@param feet locomotion.Foot[] left, then right
---@param motion locomotion.Motion
---@param cycle locomotion.Cycle
---@param is_stepping boolean
function Legs:solve(feet, motion, cycle, is_stepping)
  local body, hips, entity_y, left, right = self.body, self.hips, self.entity.y, feet[1], feet[2]
  local left_x, left_z = left:offset(motion)
  local right_x, right_z = right:offset(motion)
  local spread = math.sqrt((left_x - right_x) ^ 2 + (left_z - right_z) ^ 2) / motion.depth
  local vault = pose.vault(body, spread, self.stepping) / body.leg
  local x, y, pitch, yaw, roll = cycle:hips(left.phase, vault)
  local stepping = space.ease(self.stepping, is_stepping and 1 or 0, 0.06)
  -- An entity jumps at a step, where the ground between its feet rises evenly.
  local level = clamp(((left.level + right.level) / 2 - entity_y) / motion.height, -0.35, 0.35)
  self.stepping, hips.x, hips.y = stepping, x * stepping * body.leg, (space.mix(vault, y, stepping) + level) * body.leg
  turn_hips(self, motion, pitch * stepping, yaw * stepping, roll * stepping)
  local dip = 0
  for i, foot in ipairs(feet) do
    self.holds[i] = foot:place(body, motion, entity_y)
    dip = max(dip, -pose.slack(body, foot.leg, self.holds[i], hips) * foot:support())
  end
  self.dip = min(max(dip, space.ease(self.dip, dip, 0.06)), MOST_DIP * body.leg)
  hips.y = hips.y - self.dip
  -- Foot locks are still on during the fade in, and would keep a heel from rising.
  local most = self.weight < 1 and 0 or math.huge
  self.time = paces.legs_time(not left.swing and left.pitch <= most, not right.swing and right.pitch <= most)
end

--- Shows what was last solved, at a weight.
function Legs:show(weight)
  local body, hips, out = self.body, self.hips, self.out
  self.weight = weight
  if weight == 0 then return self:remove() end
  self.layer = self.layer or self.entity:add_layer(LAYER, {anim = paces.LEGS})
  self.layer.weight, self.layer.anim_time = weight, self.time
  for _, bone in ipairs(body.lower) do
    if bone.standing then pose.stand(out, bone.name) end
  end
  for _, bone in ipairs(body.loose) do out.move(bone.name, hips.x, hips.y, hips.z) end
  if body.hips then
    out.move(body.hips.name, hips.x, hips.y, hips.z)
    out.turn(body.hips.name, table.unpack(hips.turn))
  end
  pose.leg(out, body, body.legs.l, self.holds[1], hips)
  pose.leg(out, body, body.legs.r, self.holds[2], hips)
end

--- Gives the bones back to the clips.
function Legs:remove()
  local entity = self.entity
  for bone in pairs(self.posed) do
    -- The entity may have a new model, without this bone.
    if pcall(entity.pose, entity, bone) then entity:pose_offset(bone) end
  end
  entity:remove_layer(LAYER)
  self.weight, self.layer, self.posed, self.dip, self.stepping = 0, nil, {}, 0, 0
end

return Legs
