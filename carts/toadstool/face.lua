-- Button's face, as a skin. Each feature is an oval, and each of its morphs is that oval with other numbers.
local face = {}

local RADIUS, COLUMNS = 0.36, 12

---@class Oval
---@field x? number
---@field y? number
---@field wide? number From its middle to each corner.
---@field up? number From its middle to its top.
---@field down? number From its middle to its bottom.
---@field bend? number Raises both corners.
---@field tilt? number Raises the outer corner, and lowers the inner.

---The top and bottom of each column of an oval, wrapped round the stem.
---@param oval Oval
---@param changes Oval In place of the oval's own numbers.
---@param layer number Higher ones lie over lower ones.
local function vertices(oval, changes, layer)
  local function get(key) return changes[key] or oval[key] or 0 end
  local list, radius = {}, RADIUS + 0.004 * layer
  for column = 0, COLUMNS do
    local angle = math.pi * (column + 0.25) / (COLUMNS + 0.5)
    local across, height = -math.cos(angle), math.sin(angle)
    local x, y = get("x") + get("wide") * across, get("y") + get("bend") * across ^ 2 + get("tilt") * across
    local z = math.sqrt(radius ^ 2 - x ^ 2)
    table.insert(list, { x, y + get("up") * height, z })
    table.insert(list, { x, y - get("down") * height, z })
  end
  return list
end

local parts, quads = {}, {}
for top = 0, 2 * COLUMNS - 2, 2 do table.insert(quads, { top, top + 1, top + 3, top + 2 }) end

---Adds an oval, and its mirror if it is off the middle. A mirror takes the morphs along.
---@param oval Oval
---@param changes table<string, Oval> By morph.
local function feature(material, layer, oval, changes)
  local morphs = {}
  for name, change in pairs(changes) do morphs[name] = { vertices = vertices(oval, change, layer) } end
  table.insert(parts, {
    shape = "mesh", bone = "body", material = material, faces = quads, vertices = vertices(oval, {}, layer),
    morphs = morphs,
  })
  if oval.x then table.insert(parts, { shape = "mirror", axis = "x", of = #parts - 1 }) end
end

-- Features that share a morph's name move together, and so does the cap, whose `sad` and `gasp` are in the model.
feature("ink", 2, { x = 0.145, y = 0.53, wide = 0.048, up = 0.064, down = 0.064 }, { -- eyes
  blink = { y = 0.5, wide = 0.056, up = 0.008, down = 0.008, bend = 0.016 },
  laugh = { y = 0.555, wide = 0.058, up = 0.013, down = 0.011, bend = -0.045 },
  gasp = { wide = 0.06, up = 0.08, down = 0.076 },
  sad = { wide = 0.054, tilt = -0.012 },
  cross = { wide = 0.052, up = 0.016, tilt = 0.018 },
})
feature("glint", 3, { x = 0.135, y = 0.555, wide = 0.017, up = 0.02, down = 0.02 }, { -- their glints
  blink = { y = 0.5, up = -0.01, down = -0.01 }, -- folded over, and so unseen
  laugh = { up = 0, down = 0 },
  gasp = { y = 0.562, wide = 0.022, up = 0.025, down = 0.025 },
  sad = { y = 0.55, wide = 0.025, up = 0.028, down = 0.028 },
  cross = { y = 0.512, wide = 0.012, up = 0.012, down = 0.012 },
})
feature("#8a5440", 1, { x = 0.15, y = 0.655, wide = 0.046, up = 0.011, down = 0.009, bend = -0.012 }, { -- brows
  laugh = { y = 0.67 },
  gasp = { y = 0.7, bend = -0.026 },
  sad = { x = 0.135, y = 0.645, bend = 0.008, tilt = -0.028 },
  cross = { x = 0.125, y = 0.59, wide = 0.062, up = 0.014, bend = 0, tilt = 0.032 },
})
feature("#ffa9a0", 1, { x = 0.235, y = 0.425, wide = 0.042, up = 0.028, down = 0.028 }, { -- cheeks
  laugh = { y = 0.45, wide = 0.052, up = 0.036, down = 0.036 },
  cross = { x = 0.225, wide = 0.062, up = 0.046, down = 0.046 },
  sad = { y = 0.405, up = 0.018, down = 0.018 },
})
feature("ink", 2, { y = 0.41, wide = 0.05, up = 0.006, down = 0.006 }, { -- mouth
  smile = { y = 0.4, wide = 0.066, bend = 0.03 },
  laugh = { wide = 0.09, down = 0.08, bend = 0.025 },
  gasp = { y = 0.39, wide = 0.036, up = 0.034, down = 0.034 },
  sad = { bend = -0.028 },
  cross = { wide = 0.04, bend = -0.014 },
  ah = { wide = 0.058, up = 0.014, down = 0.085 },
  ee = { wide = 0.075, up = 0.012, down = 0.032 },
  oh = { wide = 0.038, up = 0.03, down = 0.046 },
})
feature("tongue", 3, { y = 0.41, wide = 0.024 }, { -- of no height until the mouth opens
  smile = { y = 0.4 },
  laugh = { y = 0.36, wide = 0.046, up = 0.018, down = 0.022, bend = 0.004 },
  gasp = { y = 0.375, wide = 0.016 },
  ah = { y = 0.356, wide = 0.032, up = 0.02, down = 0.023 },
})

local BLINK = { { t = 1.2, value = 0 }, { t = 1.26, value = 1 }, { t = 1.3, value = 1 }, { t = 1.4, value = 0 } }

---A mood is a clip with no tracks, which keeps one morph on.
local function mood(name, blink)
  return { loop = true, length = 3, morphs = { [name] = { { t = 0, value = 1 } }, blink = blink } }
end

mesh.skin("face", {
  parts = parts,
  animations = {
    smile = mood("smile", BLINK), sad = mood("sad", BLINK),
    cross = mood("cross"), gasp = mood("gasp"), laugh = mood("laugh"),
  },
})

---Fades to a mood, on a layer over whatever the body plays.
---@param e Entity
---@param name string
function face.feel(e, name)
  if name ~= e.state.mood then e:add_layer("mood", { anim = name, fade = 0.15 }) end
  e.state.mood = name
end

local SHAPES = { a = "ah", e = "ee", i = "ee", y = "ee", o = "oh", u = "oh", w = "oh" }

---Eases the mouth towards a letter's shape. The lips meet for m, b and p, between words, and with no letter.
---@param e Entity
---@param letter? string
function face.speak(e, letter)
  letter = (letter or " "):lower()
  local wanted, weight = SHAPES[letter], 1
  if not wanted and letter:find("[^%s%pmbp]") then wanted, weight = "ee", 0.4 end
  -- Weights add up, so a mouth that is open already has less to do.
  weight = weight * (1 - 0.6 * (e:morph_weight("laugh") + e:morph_weight("gasp")))
  for _, name in ipairs { "ah", "ee", "oh" } do
    local now = e:morph_weight(name)
    e:morph(name, now + ((name == wanted and weight or 0) - now) * 0.45)
  end
end

return face
