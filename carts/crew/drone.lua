-- The quadrotor carries ore up the shaft to the hopper. Its tilt comes from its velocity, and its grabber is a layer.
local task = require("task")
local tween = require("tween")
local vec3 = require("vec3")

local TOP_SPEED = 3
local TILT = 8 -- degrees for each metre a second
local CLEAR = 1 -- the z at which it passes in front of the miners and the catwalks
local SHAFT_X, MINE_Y, SKY_Y = 0, 1.45, 7.5
local HANG = 0.82 -- from the drone down to what its extended claw holds

---Flies until it is within `near` of a point.
---@param e Entity
---@param goal number[]
---@param near number
local function fly(e, goal, near)
  e.state.goal = vec3(goal)
  task.wait_until(function() return e.state.goal:distance { e:position() } < near end)
end

---@param e Entity
---@param from number
---@param to number
local function pass_shaft(e, from, to)
  fly(e, { SHAFT_X, from, CLEAR }, 0.5)
  fly(e, { SHAFT_X, to, CLEAR }, 0.5)
end

---Lets the grabber down, acts, and draws it up.
---@param e Entity
---@param act fun()
local function grab(e, act)
  tween.to(e.state.grabber, { weight = 1 }, 0.5, "out_sine"):wait()
  act()
  sound.play("clank", { at = e, range = 200, pitch = 1.6 })
  tween.to(e.state.grabber, { weight = 0 }, 0.5, "in_sine"):wait()
end

---@param e Entity
local function haul(e)
  local hopper = assert(scene.find("hopper"))
  while true do
    pass_shaft(e, SKY_Y, MINE_Y)
    while #scene.tagged("ore") == 0 do
      fly(e, { e.x > 0 and -2.5 or 2.5, MINE_Y, CLEAR }, 0.3)
    end
    local ore = scene.tagged("ore")[1]
    fly(e, { ore.x, MINE_Y, CLEAR }, 0.6)
    fly(e, { ore.x, ore.y + HANG, ore.z }, 0.03)
    grab(e, function()
      ore.parent = e
      ore.bone, ore.shadow = "claw", 0
      ore:set_position(0, -0.2, 0)
      trace("grabbed")
    end)
    pass_shaft(e, MINE_Y, SKY_Y)
    fly(e, { hopper.x, SKY_Y, hopper.z }, 0.05)
    grab(e, function()
      ore:despawn()
      trace("delivered")
    end)
  end
end

kinds.drone = {}

---@param e Entity
function kinds.drone.init(e)
  e.state.velocity = vec3()
  e.state.grabber = e:add_layer("grabber", { anim = "extend", weight = 0 })
  task.run(e, haul, e)
end

---@param e Entity
function kinds.drone.update(e)
  local wanted = (e.state.goal - { e:position() }) * 2.5
  for axis = 1, 3 do wanted[axis] = math.max(-TOP_SPEED, math.min(TOP_SPEED, wanted[axis])) end
  local velocity = e.state.velocity:lerp(wanted, 7 * engine.dt)
  e.state.velocity = velocity
  e:move(velocity * engine.dt)
  e:set_rotation(TILT * velocity.z, 0, -TILT * velocity.x)
  e:set_part("eye", { glow = 0.7 + 0.3 * math.sin(engine.time * 6) })
end
