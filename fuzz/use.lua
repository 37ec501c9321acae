-- Uses the asset named "it" as everything that it could be. Fails unless some use succeeds.
local BOX = { shape = "box", size = { 1, 1, 1 }, name = "body", bone = "hips" }
mesh.model("doll", { bones = { { name = "hips", position = { 0, 1, 0 } } }, parts = { BOX } })
local doll = scene.spawn { model = "doll" }

local function play_every_clip()
  local report = mesh.info("it")
  scene.spawn { model = "it", collider = "mesh" }
  scene.raycast(0.1, 9, 0.1, 0, -1, 0)
  for i = 1, math.min(3, #report.animations) do
    local e = scene.spawn { model = "it", anim = report.animations[i].name }
    e.anim_time = 0.3
    e:play(report.animations[1].name, 0.1)
    if #report.feet > 0 then e.grounded, e.foot_lock = true, true end
  end
  if #report.bones > 0 then
    local lender = { model = "it", bones = { hips = report.bones[#report.bones].name } }
    mesh.model("borrower", { bones = { { name = "hips", position = { 0, 1, 0 } } }, parts = { BOX },
      animations_from = { lender } })
  end
end

local function write()
  assert(cart.has("font", "it"))
  function game.draw()
    for _, size in ipairs { 8, 40 } do
      hud.text(0, 0, "ab a\u{301}\tfi \u{5D0}\u{5D1} \u{644}\u{627} \u{915}\u{93F}", "#fff",
        { font = "it", size = size, width = 60, outline = "#000" })
    end
  end
end

local uses = {
  play_every_clip,
  write,
  function() doll:add_skin("it") end,
  function() particles.burst("it", 0, 0, 0) end,
  function() sound.play("it") end,
  function() assert(scene.name() == "it") end,
}

local has_table, text = pcall(cart.data, "table")
if has_table then
  local cycle = {}
  cycle[1] = cycle
  local value = assert(load("return " .. text[1], "table", "t", { doll = doll, cycle = cycle }))()
  for _, define in ipairs { mesh.model, mesh.skin } do pcall(define, "it", value) end
  uses[#uses + 1] = function() mesh.animation("doll", "it", value) doll:play("it") end
  uses[#uses + 1] = function() scene.spawn(value) end
  uses[#uses + 1] = function() particles.burst(value, 0, 0, 0) end
  uses[#uses + 1] = function() camera.set(value) end
  pcall(trace, "it", value)
  if pcall(save.write, "copy", value) then save.read("copy") end
elseif pcall(cart.data, "save") then
  uses = { function() assert(save.write("copy", assert(save.read("it")))) end }
end

local is_used = false
for _, use in ipairs(uses) do is_used = pcall(use) or is_used end
assert(is_used)
