-- Put before each test's own script.
-- luacheck: globals box floor length show

function box(x0, y0, z0, x1, y1, z1)
  return scene.spawn { hitbox = { { x0, y0, z0 }, { x1, y1, z1 } }, tags = { "solid" } }
end

function floor(half) return box(-half, -1, -half, half, 0, half) end

-- As seen from above. It takes the points of a path too.
function length(points)
  local sum = 0
  for i = 2, #points do
    local a, b = points[i - 1], points[i]
    sum = sum + math.sqrt((b[1] - a[1]) ^ 2 + (b[#b] - a[#a]) ^ 2)
  end
  return sum
end

-- Prints whether a route reaches its goal, its length, and where it ends.
function show(points, whole) print(whole and 1 or 0, length(points), table.unpack(points[#points])) end
