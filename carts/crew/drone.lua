-- The quadrotor carries ore up the shaft to the hopper. Its tilt comes from its velocity, and its grabber is a layer.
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
  e.state.goal = goal
  repeat coroutine.yield() until (goal[1] - e.x) ^ 2 + (goal[2] - e.y) ^ 2 + (goal[3] - e.z) ^ 2 < near ^ 2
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
  for tick = 1, 60 do
    e.state.grabber.weight = math.sin(math.pi * tick / 60)
    if tick == 30 then
      act()
      sound.play("clank", { pitch = 1.6, pan = e.x / 12 })
    end
    coroutine.yield()
  end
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
  e.state.velocity = { 0, 0, 0 }
  e.state.grabber = e:add_layer("grabber", { anim = "extend", weight = 0 })
  e.state.round = coroutine.wrap(function() haul(e) end)
end

---@param e Entity
function kinds.drone.update(e)
  e.state.round()
  local velocity, here = e.state.velocity, { e:position() }
  for axis = 1, 3 do
    local wanted = math.max(-TOP_SPEED, math.min(TOP_SPEED, 2.5 * (e.state.goal[axis] - here[axis])))
    velocity[axis] = velocity[axis] + (wanted - velocity[axis]) * 7 * engine.dt
  end
  e:move(velocity[1] * engine.dt, velocity[2] * engine.dt, velocity[3] * engine.dt)
  e:set_rotation(TILT * velocity[3], 0, -TILT * velocity[1])
  e:set_part("eye", { glow = 0.7 + 0.3 * math.sin(engine.time * 6) })
end
