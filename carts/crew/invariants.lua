-- What must hold on every tick. Scenarios and `console fuzz` check these.
local miner = require("miner")

invariant("lowest_boot_on_the_floor", function()
  for _, e in ipairs(scene.tagged("miner")) do
    local _, left = miner.sole(e, "l")
    local _, right = miner.sole(e, "r")
    local floor = 3 * math.floor(e.y / 3 + 0.5)
    if e.anim ~= "climb" and math.abs(math.min(left, right) - floor) > 0.005 then return false end
  end
  return true
end)

invariant("blows_land_on_the_tile", function()
  for _, e in ipairs(scene.entities()) do
    if e.kind == "seam" and (e.state.miss or 0) > 0.05 then return false end
  end
  return true
end)
