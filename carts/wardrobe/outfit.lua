-- Changes of costume. A skin pushes out the other of its slot, so putting one on is all that a swap takes.
local RACKS = {
  weapon = { "sword", "staff", "axe", "cutlass", "hammer", "frying_pan" },
  shield = { "kite_shield", "round_shield", "lily_pad", "no_shield" },
  back = { "red_cape", "blue_cape", "no_cape" },
}
local EMPTY = { no_shield = true, no_cape = true, unhurt = true, usual_head = true }

local outfit = {}

---@param actor Entity
---@param skin string
---@return boolean
function outfit.wears(actor, skin)
  for _, worn in ipairs(actor:skins()) do
    if worn == skin then return true end
  end
  return false
end

---The stack, without the skins that only keep a slot bare.
---@param actor Entity
---@return string[]
function outfit.visible(actor)
  local names = {}
  for _, skin in ipairs(actor:skins()) do
    if not EMPTY[skin] then names[#names + 1] = skin end
  end
  return names
end

---Puts on the next skin of a slot.
---@param actor Entity
---@param slot "weapon"|"shield"|"back"
function outfit.cycle(actor, slot)
  local rack, current = RACKS[slot], 0
  for index, skin in ipairs(rack) do
    if outfit.wears(actor, skin) then current = index end
  end
  actor:add_skin(rack[current % #rack + 1])
  sound.play("pop")
end

---Makes every head big, or every head usual if the star's is big already.
---@param actors Entity[]
---@param star Entity
function outfit.toggle_heads(actors, star)
  local shrink = outfit.wears(star, "big_head")
  for _, actor in ipairs(actors) do actor:add_skin(shrink and "usual_head" or "big_head") end
  sound.play("pop", { pitch = shrink and 1.3 or 0.5 })
end

---@param actors Entity[]
function outfit.randomise(actors)
  for _, actor in ipairs(actors) do
    actor:random_skins()
    particles.burst("poof", actor:bone_position("head"))
  end
  sound.play("shuffle")
end

---Gives all their own costumes back.
---@param actors Entity[]
function outfit.reset(actors)
  for _, actor in ipairs(actors) do
    for _, skin in ipairs(actor:skins()) do actor:remove_skin(skin) end
    for _, skin in ipairs(actor.state.costume) do actor:add_skin(skin) end
  end
  sound.play("shuffle", { pitch = 0.75 })
end

return outfit
