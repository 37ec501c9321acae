-- The character. Each thing that it does is a task that waits for the walker, then for its own clips.
local room = require("room")
local task = require("task")
local tween = require("tween")
local vec3 = require("vec3")

local e, marker = assert(scene.find("tenant")), assert(scene.find("marker"))
local walker = require("locomotion").new(e, {speed = 1.2})
local tenant = {entity = e}

---@type Task?, function?
local job, next_job
--- While it reaches, sits down or gets up, a new order waits.
local is_committed = false
e.state.doing, e.collides = "idle", "solid"

---@param clip string
local function act(clip)
  is_committed = true
  e:play(clip, 0.15)
  task.wait_for(e, "end")
  is_committed = false
end

--- Walks toward a place, and gives whether it got there. A change of mind can carry it into the furniture, where
--- the walker gives up, so it looks for the way again.
---@param x number
---@param z number
---@param yaw? number
---@return boolean
local function go(x, z, yaw)
  if e.anim == "sit" then act("rise") end
  for _ = 1, 3 do
    local path = room.path(e, x, z)
    if not path then break end
    marker:set_position(path[#path][1], 0.02, path[#path][2])
    marker.visible = true
    walker:follow(path, yaw)
    task.wait_until(function() return not walker:is_busy() end)
    marker.visible = false
    if math.abs(e.x - marker.x) + math.abs(e.z - marker.z) < 0.01 then break end
  end
  return math.abs(e.x - x) + math.abs(e.z - z) < 0.01
end

--- Moves the right hand between the clip's pose, at a weight of 0, and the switch, at 1.
---@param from number
---@param to number
local function reach(from, to)
  local switch = vec3(room.switch:position())
  for weight in tween.values(from, to, 0.4, "smooth") do
    e:reach("hand_r", switch + {0, 0, 0.1}, {weight = weight, pole = switch:flat() + {1, 0, 0.5}})
    e:look_at("head", switch, {weight = weight, max_deg = 30})
  end
end

---@param x number
---@param z number
function tenant.walk_to(x, z)
  next_job = function() go(x, z) end
end

function tenant.flip_switch()
  next_job = function()
    if not go(room.switch.x - 0.25, room.switch.z + 0.55, 180) then return end
    is_committed, e.state.reaching = true, true
    reach(0, 1)
    room.set_light(not room.switch.state.on)
    sound.play("click")
    trace("switch")
    reach(1, 0)
    e:reach("hand_r")
    e:look_at("head")
    is_committed, e.state.reaching = false, false
  end
end

function tenant.sit()
  next_job = function()
    if e.anim ~= "sit" and go(room.couch.x - 0.4, room.couch.z + 0.7, 0) then act("sit") end
  end
end

function tenant.update()
  if next_job and not is_committed then
    if job then job:cancel() end
    job, next_job = task.run(next_job), nil
  end
  walker:update()
  e.state.doing = e.state.reaching and "reach" or (e.anim == "sit" or e.anim == "rise") and e.anim or walker.state
  for _, event in ipairs(e:anim_events()) do
    if event:find("^contact_") then sound.play("step", {at = e}) end
  end
end

return tenant
