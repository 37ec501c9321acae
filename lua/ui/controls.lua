-- A player's directions as steps, which repeat while they are held.
local controls = {}

local DELAY, INTERVAL = 0.4, 0.08 -- seconds
local DIRECTIONS = {{"up", 0, -1}, {"down", 0, 1}, {"left", -1, 0}, {"right", 1, 0}}

local holds = {} -- by player

--- Seconds that pass in a pause too.
function controls.seconds(ticks)
  return ticks / engine.tick_rate
end

--- A tilt lets go later than it takes hold, so that a trembling thumb makes one step.
local function held_direction(player, before)
  local x, y = input.direction(player)
  if before and x * before[2] - y * before[3] > 0.3 then return before end
  if math.max(math.abs(x), math.abs(y)) < 0.5 then return nil end
  return DIRECTIONS[math.abs(y) >= math.abs(x) and (y > 0 and 1 or 2) or x < 0 and 3 or 4]
end

--- This tick's step across and down, and whether it is a repeat. What was held before a menu listened is no step.
---@param player integer
---@return integer, integer, boolean
function controls.step(player)
  local hold = holds[player]
  local direction = held_direction(player, hold and hold.direction)
  local is_fresh = hold and hold.tick == engine.tick - 1
  local is_new = is_fresh and direction and not hold.direction
  for _, tapped in ipairs(DIRECTIONS) do
    if input.pressed(tapped[1], player) then direction, is_new = tapped, true end
  end
  if is_new or not is_fresh or direction ~= hold.direction then
    hold = {direction = direction, since = engine.tick, due = (is_new or is_fresh) and DELAY or math.huge}
    holds[player] = hold
  end
  hold.tick = engine.tick
  local repeats = direction ~= nil and controls.seconds(engine.tick - hold.since) >= hold.due - 1e-9
  if repeats then hold.due = hold.due + INTERVAL end
  if direction and (is_new or repeats) then return direction[2], direction[3], repeats end
  return 0, 0, false
end

--- Whether a player's pointer is in a box of x, y, w and h.
function controls.points_at(box, player)
  local x, y = input.pointer(player)
  return box ~= nil and x >= box.x and x < box.x + box.w and y >= box.y and y < box.y + box.h
end

--- A pointer at rest leaves the choice to the keys.
function controls.pointer_acts(player)
  local dx, dy = input.pointer_delta(player)
  return dx ~= 0 or dy ~= 0 or input.pressed("click", player)
end

--- Whose pointer works a menu that all share: online there are several, and one that clicks or scrolls comes first.
---@return integer
function controls.busiest_pointer()
  local mover
  for player = 1, engine.online_players do
    if input.pressed("click", player) or input.pressed("click2", player) or input.wheel(player) ~= 0 then
      return player
    end
    mover = mover or controls.pointer_acts(player) and player
  end
  return mover or 1
end

return controls
