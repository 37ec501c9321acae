-- A character controller: an entity that runs, jumps and falls among solids, bodies and other characters.
---@type table<string, function>
local native = require("character.native")
local update = native.update

local character = {}

---@class character.Options
---@field speed? number metres a second at full tilt (4)
---@field jump? number the height of a jump, in metres (1.2)
---@field acceleration? number metres a second squared (30)
---@field air_control? number the part of that which it has in the air (0.5)
---@field turn? number degrees a second (720); 0 leaves its facing to the cart
---@field gravity? number times `scene.gravity` (1)
---@field friction? number metres a second squared by which a knock-back slows on the ground (15)
---@field strength? number newtons with which it pushes a body (500)
---@field mass? number kilograms that it puts on a body that it stands on (70)
---@field step? number the highest step that it climbs, in metres (0.3)
---@field max_slope? number the steepest slope that it climbs, in degrees (50)
---@field against? string the tag of the solids that stop it ("solid")

---@class character.Settings: character.Options
---@field radius number of its capsule, in metres
---@field height number

---@class character.Character
---@field entity Entity
---@field grounded boolean whether it stands on something
---@field speed number metres a second over the ground, in the last update
---@field crushed boolean whether solids squeeze it
---@field jumped boolean whether the last update took off
---@field landed boolean whether the last update came down on the ground
---@field has_goal boolean whether `go` has given it a goal
---@field arrived boolean whether it is at that goal, or as near as other characters let it get
---@field stranded boolean whether it has stopped at the nearest place to a goal that it can't reach
local Character = {}
Character.__index = Character

--- It is loaded by the first `go`, so that a cart with no routes needs no player that has them.
---@type table<string, function>
local route

local function check(hero, method)
  if getmetatable(hero) ~= Character then error(("call it with a colon, as hero:%s(...)"):format(method), 3) end
end

--- Makes an entity a character, with the tag "character" and an upright capsule as its collider.
---@param entity Entity with a `hitbox` or a model
---@param options? character.Options
---@return character.Character
function character.new(entity, options)
  local grounded = native.new(entity, options)
  local hero = {entity = entity, grounded = grounded, speed = 0, crushed = false, jumped = false, landed = false}
  hero.has_goal, hero.arrived, hero.stranded = false, false, false
  return setmetatable(hero, Character)
end

--- Moves it on. Call this once on every tick, with the direction that it wants to go in, in the world and up to 1 long.
--- With none it follows its route, or stops.
---@param x? number
---@param z? number
function Character:update(x, z)
  check(self, "update")
  if x == nil and z == nil then
    if self.has_goal then x, z = route.direction(self) else x, z = 0, 0 end
  elseif z == nil and type(x) == "table" and x[3] then
    x, z = x[1], x[3]
  end
  self.grounded, self.speed, self.crushed, self.jumped, self.landed = update(self.entity, x, z)
end

--- Jumps in the next update, or on landing if that is very soon.
---@param height? number in metres, in place of its `jump`
---@return boolean # whether it will take off in the next update
function Character:jump(height)
  check(self, "jump")
  return native.jump(self.entity, height)
end

--- Knocks it back with a velocity in metres a second, in place of its run and of any earlier blow.
---@param x number|number[]
---@param y? number
---@param z? number
function Character:knock(x, y, z)
  check(self, "knock")
  native.knock(self.entity, x, y, z)
end

--- Changes the options that are given.
---@param options character.Options
function Character:set(options)
  check(self, "set")
  native.set(self.entity, options)
end

--- A copy of all its options, with the size of its capsule.
---@return character.Settings
function Character:get()
  check(self, "get")
  return native.get(self.entity)
end

--- Sends it to a place, by a route that `update` follows when it is given no direction. With no place, it stops.
---@param x? number|number[]
---@param y? number
---@param z? number
---@return boolean arrived
function Character:go(x, y, z)
  check(self, "go")
  route = route or require("character.route")
  return route.go(self, x, y, z)
end

return character
