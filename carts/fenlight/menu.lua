-- A list of choices, for the d-pad, the left stick or the keyboard.
local menu = {}

local choices, chosen, last_tilt = {}, 1, 0

---@param list {[1]: string, [2]: function}[] each choice's label and action
function menu.open(list)
  choices, chosen = list, 1
end

function menu.update()
  if #choices == 0 then return end
  local _, y = input.stick("left")
  local tilt = y > 0.5 and -1 or y < -0.5 and 1 or 0
  local step = input.pressed("down") and 1 or input.pressed("up") and -1 or tilt ~= last_tilt and tilt or 0
  last_tilt = tilt
  if step ~= 0 then
    chosen = (chosen - 1 + step) % #choices + 1
    sound.play("blip", { pitch = 0.75 })
  elseif input.pressed("a") or input.pressed("start") then
    sound.play("blip")
    choices[chosen][2]()
  end
end

---@param x number its middle
---@param y number its top
function menu.draw(x, y)
  for i, choice in ipairs(choices) do
    local top = y + (i - 1) * 17
    if i == chosen then hud.rect(x - 56, top - 3, 112, 15, "#ffb848") end
    hud.text(x, top, choice[1], i == chosen and "#20142c" or "#f4ead0",
      { align = "center", shadow = i ~= chosen and "#0c1024" or nil })
  end
end

return menu
