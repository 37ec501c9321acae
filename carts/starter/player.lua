-- Running, jumping and falling among the entities tagged "solid".
local SPEED, JUMP, GRAVITY = 3, 6.5, 18 -- metres and seconds

--- Where the player wants to go, in the world's x and z. It is no longer than 1.
---@return number, number
local function steering()
  local x, y = input.stick("left")
  if x == 0 and y == 0 then x, y = input.dpad() end
  local length = math.max(1, math.sqrt(x * x + y * y))
  return x / length, -y / length
end

---@param e Entity
---@param x number
---@param z number
local function turn_toward(e, x, z)
  local _, yaw = e:rotation()
  local turn = (math.deg(math.atan(x, z)) - yaw + 180) % 360 - 180
  e:set_rotation(0, yaw + turn * math.min(1, 14 * engine.dt), 0)
end

kinds.player = {}

---@param e Entity
function kinds.player.init(e)
  e.state = {gems = 0, won = false, rise = 0, on_ground = true}
end

---@param e Entity
function kinds.player.update(e)
  local state, dt = e.state, engine.dt
  local x, z = steering()
  local is_running = x ~= 0 or z ~= 0
  if is_running then turn_toward(e, x, z) end

  if state.on_ground and input.pressed("a") then
    state.rise = JUMP
    sound.play("hop")
  end
  state.rise = state.rise - GRAVITY * dt
  local _, blocked = e:slide(x * SPEED * dt, state.rise * dt, z * SPEED * dt, "solid")
  state.on_ground = blocked and state.rise < 0
  if blocked then state.rise = 0 end

  if e.y < -8 then
    e:teleport(0, 3, 1)
    state.rise = 0
  end

  -- Naming the clip that is playing changes nothing; another name fades over to it.
  if not state.on_ground then
    e.anim = "jump"
  elseif is_running then
    e.anim = "run"
  else
    e.anim = state.won and "cheer" or "idle"
  end
end
