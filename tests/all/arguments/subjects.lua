-- A small world, and good values for every parameter in it.
local types = require("types")
local subjects = {}

local function clip(fields)
  fields.length, fields.events = 1, { { t = 0, name = "step", ["until"] = 0.5 } }
  fields.curves = { plant = { { t = 0, value = 1 } } }
  fields.tracks = { hips = { { t = 0, position = { 0, 0, 0 } }, { t = 1, position = { 0, 0, 1 } } } }
  return fields
end

local BOX = { shape = "box", size = { 1, 1, 1 } }
local FIGURE = {
  bones = {
    { name = "hips", position = { 0, 1, 0 } },
    { name = "thigh", parent = "hips", position = { 0, 0.9, 0 } },
    { name = "shin", parent = "thigh", position = { 0, 0.5, 0.05 } },
    { name = "foot", parent = "shin", position = { 0, 0.1, 0 } },
    { name = "tail", parent = "hips", position = { 0, 1, -0.2 }, spring = { tip = { 0, -0.3, 0 }, gravity = 9 } },
  },
  feet = { { bone = "foot", sole = { 0, -0.1, 0 }, curve = "plant" } },
  parts = {
    { shape = "box", size = { 0.4, 1, 0.4 }, position = { 0, 0.5, 0 }, name = "body", bone = "foot" },
    { shape = "box", size = { 0.1, 0.1, 0.1 }, bone = "hips", morphs = { wide = { scale = { 2, 1, 1 } } } },
    { shape = "box", size = { 0.5, 1, 0.5 }, name = "body", variant = "stout", bone = "tail" },
  },
  animations = { go = clip { root_motion = "hips" }, walk = clip { loop = true, stride = 1 } },
  machine = { start = "rest", states = {
    rest = { anim = "walk", blend = "pace", to = { { state = "leave", on = "push", ["if"] = "pace >= 0" } } },
    leave = { anim = "go", to = { { state = "rest", on = "end" } } },
  } },
}
local HAT = { slot = "head", parts = { BOX } }

-- The objects that methods are called on, by class. The scene is new for each of them.
function subjects.make()
  mesh.model("figure", FIGURE)
  mesh.model("spare", { parts = { BOX } })
  mesh.skin("hat", HAT)
  scene.spawn { name = "floor", model = "spare", position = { 0, -0.5, 0 }, scale = { 9, 1, 9 }, tags = { "solid" } }
  local other = scene.spawn { name = "other", model = "figure", anim = "walk", position = { 2, 0, 0 } }
  local e = scene.spawn { model = "figure", anim = "go", light = {}, trail = {}, particles = { rate = 9 }, shadow = 1 }
  e.outline, e.body = "#000", {}
  e.grounded, e.ground, e.foot_lock, e.collides = true, "solid", true, "solid"
  scene.spawn { model = "spare", parent = e, bone = "foot" }
  camera.set { position = { 0, 2, 6 }, target = { 0, 1, 0 } }
  return {
    Entity = e, Layer = e:add_layer("over", { anim = "walk" }), Voice = sound.note(69, 0.1),
    Sun = scene.light, Fog = scene.fog, PointLight = e.light, Trail = e.trail, other = other,
    Picture = scene.picture, Outline = e.outline, Joint = scene.join(e, nil, { type = "hinge" }),
  }
end

-- By `owner.key.parameter`, `key.parameter` or parameter, where the type alone doesn't say. False stands for nil.
local NAMED = {
  bone = "foot", tag = "solid", anim = "walk", model = "figure", part = "body", variant = "stout", kind = "static",
  parent = "other", material = "#123", hitbox = { { 0, 0, 0 }, { 1, 1, 1 } }, particles = {}, anim_blend = 0.5,
  lighting = "toon", palette = { "#000", "#fff" },
  body = {}, far = 50, clip = clip {}, skin = HAT,
  ["has.name"] = "dot", ["has.kind"] = "texture", ["panel.name"] = "dot",
  ["data.name"] = "api", ["load.name"] = "main", ["image.name"] = "dot", ["set_part.name"] = "body",
  ["music.name"] = "beep", ["curve.name"] = "plant", ["in_event.name"] = "step", ["add_skin.name"] = "hat",
  ["remove_skin.name"] = "hat", ["remove.name"] = "spare", ["info.name"] = "figure",
  ["Entity.set.name"] = "pace", ["trigger.name"] = "push", anim_state = "rest",
  ["morph.name"] = "wide", ["morph_weight.name"] = "wide",
  ["add_layer.options"] = { anim = "walk" },
  ["Entity.play.name"] = "go", ["sound.play.name"] = "beep", ["mesh.model.model"] = FIGURE,
  ["Entity.bone.bone"] = false, ["join.b"] = false,
}
local TYPED = {
  number = 0.5, integer = 1, boolean = true, string = "word", table = {}, ["string[]"] = { "word" },
  ["number[]"] = { 0.5, 1, 0.5 },
}

function subjects.good(item, parameter, world)
  local name = parameter.name:gsub("%?", "")
  for _, key in ipairs { item.owner .. "." .. item.key .. "." .. name, item.key .. "." .. name, name } do
    if NAMED[key] ~= nil then return NAMED[key] or nil end
  end
  if item.key == "join" and name == "a" then return world.Entity end
  if parameter.type:find("^Color") then return "#f80" end
  if #types.fields(parameter.type) > 0 and not parameter.type:find("^number") then return {} end
  local first = types.members(parameter.type)[1]
  if first:find("^fun") then return function() return true end end
  return first == "Entity" and world.other or first:match('^"(.*)"$') or TYPED[first]
end

return subjects
