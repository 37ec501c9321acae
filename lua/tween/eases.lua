-- The eases, by name. Each takes the share of the time that has passed, and gives the share of the way.
local sin, cos, sqrt, pi = math.sin, math.cos, math.sqrt, math.pi

--- A ball that is dropped: one fall and three bounces, each a quarter as high as the last.
local function drop(t)
  local u = t * 2.75
  if u < 1 then return u * u end
  local middle, half = 2.625, 0.125
  if u < 2 then middle, half = 1.5, 0.5 elseif u < 2.5 then middle, half = 2.25, 0.25 end
  return 1 - half * half + (u - middle) * (u - middle)
end

--- Each starts slowly. `back` goes a tenth of the way in the wrong direction first.
local SHAPES = {
  quad = function(t) return t * t end,
  cubic = function(t) return t * t * t end,
  quart = function(t) return t * t * t * t end,
  quint = function(t) return t * t * t * t * t end,
  sine = function(t) return 1 - cos(t * pi / 2) end,
  expo = function(t) return (2 ^ (10 * t) - 1) / 1023 end,
  circ = function(t) return 1 - sqrt(1 - t * t) end,
  back = function(t) return t * t * (t + 1.70158 * (t - 1)) end,
  elastic = function(t) return (2 ^ (10 * t) - 1) / 1023 * sin((t - 0.925) * 2 * pi / 0.3) end,
  bounce = function(t) return 1 - drop(1 - t) end,
}

---@type table<string, fun(t: number): number>
local eases = {
  linear = function(t) return t end,
  smooth = function(t) return t * t * (3 - 2 * t) end,
  step = function(t) return t < 1 and 0 or 1 end,
}

for name, shape in pairs(SHAPES) do
  eases["in_" .. name] = shape
  eases["out_" .. name] = function(t) return 1 - shape(1 - t) end
  eases["in_out_" .. name] = function(t) return t < 0.5 and shape(2 * t) / 2 or 1 - shape(2 - 2 * t) / 2 end
end

return eases
