-- What the player wants of the figures. Until a button is touched they take a tour by themselves.
local controls = {HELP = "Arrows: walk  {b}: run  {a}: relight  {x}: hood  {y}: fall  {l}: spill  {r}: easing"}

local BUTTONS = {"a", "b", "x", "y", "l", "r"}
---Each leg of the tour lasts `seconds`, and the last leads back to the first.
local TOUR = {
  {seconds = 0.5}, {seconds = 10, x = 1}, {seconds = 2, x = 1, run = true}, {seconds = 1, x = 1, drain = true},
  {seconds = 2.5, x = 1, hood = true}, {seconds = 2.5, hood = true, caught = true}, {seconds = 1},
  {seconds = 2, reach = true},
}
local touring, leg, leg_time = true, 1, 0
local hood = false

---@return Wish
local function tour()
  leg_time = leg_time + engine.dt
  if leg_time > TOUR[leg].seconds then leg, leg_time = leg % #TOUR + 1, 0 end
  local now = TOUR[leg]
  return {x = now.x or 0, z = 0, run = now.run, reach = now.reach, hood = now.hood, caught = now.caught,
    drain = now.drain}
end

---Call it once a tick.
---@return Wish
function controls.read()
  local x, y = input.stick("left")
  if x == 0 and y == 0 then x, y = input.dpad() end
  if x ~= 0 or y ~= 0 then touring = false end
  for _, button in ipairs(BUTTONS) do
    if input.down(button) then touring = false end
  end
  if touring then return tour() end

  if input.pressed("x") then hood = not hood end
  return {x = x, z = -y, run = input.down("b"), reach = input.down("a"), hood = hood, caught = input.down("y"),
    drain = input.down("l")}
end

return controls
