-- Moves one figure over the fen, and eases what the player wants into the numbers that pose it.
local anim = require("vagant.anim")
local fen = require("fen")

---@class Wish
---@field x number to the right, from -1 to 1
---@field z number towards the camera
---@field run boolean
---@field reach boolean
---@field hood boolean
---@field caught boolean
---@field drain boolean

---@class Walker
---@field body Entity
---@field doing Doing
---@field eased boolean false lets every blend jump, to show what easing is for
---@field private rates table<string, number>
---@field private lane number
---@field private yaw number
---@field private heading number
local Walker = {}
Walker.__index = Walker

---Oil in a second: burnt, poured out, and poured in.
local BURN, SPILL, FILL = 1 / 40, 1 / 2, 1
---How far it may go to either side of where it started.
local STRAY = 1.2

---@param body Entity
---@param x number
---@param z number
---@return Walker
function Walker.new(body, x, z)
  local doing = {t = 0, gait = 0, speed = 0, runT = 0, wade = 0, reach = 0, hood = 0, caught = 0, oil = 1, lit = true}
  body:teleport(x, fen.height(x, z), z)
  body:set_rotation(0, 60, 0)
  body.state = doing
  return setmetatable({body = body, doing = doing, eased = true, rates = {}, lane = z, yaw = 60, heading = 60}, Walker)
end

---A critically damped spring: neither the value nor its rate jumps when the goal does, and it never overshoots.
---@private
---@param key string
---@param value number
---@param goal number
---@param haste number it is nine tenths there after 4 / haste seconds
---@return number
function Walker:ease(key, value, goal, haste)
  if not self.eased then value, self.rates[key] = goal, 0 end
  local gap, rate, decay = value - goal, self.rates[key] or 0, math.exp(-haste * engine.dt)
  local push = (rate + haste * gap) * engine.dt
  self.rates[key] = (rate - haste * push) * decay
  return goal + (gap + push) * decay
end

---@private
---@param wish Wish
---@param drag number
function Walker:travel(wish, drag)
  local d, body = self.doing, self.body
  local tilt = (wish.caught or wish.reach) and 0 or math.min(1, math.sqrt(wish.x ^ 2 + wish.z ^ 2))
  if tilt > 0 then self.heading = self.yaw + (math.deg(math.atan(wish.x, wish.z)) - self.yaw + 180) % 360 - 180 end
  self.yaw = self:ease("yaw", self.yaw, self.heading, 10)

  local running = wish.run and tilt * (1 - drag) or 0
  local pace = anim.WALK_SPEED * tilt * (1 - 0.3 * drag) + (anim.RUN_SPEED - anim.WALK_SPEED) * running
  d.runT, d.speed = self:ease("runT", d.runT, running, 7), self:ease("speed", d.speed, pace, 7)

  local step = d.speed * engine.dt
  local x = body.x + step * math.sin(math.rad(self.yaw))
  local z = math.max(self.lane - STRAY, math.min(self.lane + STRAY, body.z + step * math.cos(math.rad(self.yaw))))
  body:set_position(x, fen.height(x, z), z)
  body:set_rotation(0, self.yaw, 0)
  d.wade = self:ease("wade", d.wade, fen.wetness(x, z), 14)

  -- A foot lands each time that the gait passes a quarter or three quarters of a turn.
  local footfalls = (d.gait + math.pi / 2) // math.pi
  d.gait = d.gait + 2 * math.pi * step / anim.stride(d.runT)
  if (d.gait + math.pi / 2) // math.pi > footfalls then fen.tread(x, z) end
end

---@private
---@param wish Wish
function Walker:tend_lantern(wish)
  local d = self.doing
  local flow = -BURN
  if wish.drain or d.caught > 0.5 then
    flow = -SPILL
  elseif d.reach > 0.9 then
    flow = FILL
  end
  d.oil = math.max(0, math.min(1, d.oil + flow * engine.dt))
  d.lit = d.oil > 0
end

---@param wish Wish
---@param drag number how much water holds it back, from 0 to 1
function Walker:update(wish, drag)
  local d = self.doing
  d.t = d.t + engine.dt
  d.reach = self:ease("reach", d.reach, wish.reach and 1 or 0, 8)
  d.hood = self:ease("hood", d.hood, wish.hood and 1 or 0, 8)
  d.caught = self:ease("caught", d.caught, wish.caught and 1 or 0, 6)
  self:travel(wish, drag)
  self:tend_lantern(wish)
end

return Walker
