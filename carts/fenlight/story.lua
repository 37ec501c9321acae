-- All that is said. The game names a moment, and its lines play once, over the action.
local dialogue = require("dialogue")

local CAST = {
  tallow = { name = "Tallow", color = "#8ff0d8", sound = "blip" },
  wren = { name = "Wren", color = "#f0b858" },
}

---Tallow says each line, unless it starts with "Wren: ".
local MOMENTS = {
  reedmere = { "Seven beacons dark, and the eel boats still out.", "Wren: Then we light them.",
    "Follow me, and hurry: that lantern drinks." },
  wood = { "The Drowned Wood. Two beacons, one on either hand.", "Wren: Was it always this quiet?" },
  barrows = { "The Barrows. The Great Beacon is at the very top.", "Wren: So is whatever put it out." },
  skitter = { "A skitter! Step off its line, then three quick blows of the staff." },
  toad = { "That one jumps. Roll out of the ring, and hit it while it's winded." },
  spitter = { "A spitter. Swat its spit, and it goes straight back!" },
  mother = { "The Mire Mother! So that's who drank the beacons dry.", "Nothing will stagger her. Keep rolling!" },
  hurt = { "Every knock spills oil! They drop some when they burst, though." },
  low_oil = { "The flame's guttering! Find a jar, or run back to a lit beacon." },
  ambush = { "More of them, out of the mud!" },
  jar = { "Lamp oil. The eelers leave it about for nights like this." },
  barred = { "These thorns won't budge while a beacon here is dark." },
  unchoked = { "The thorns are gone. Bring the lantern up close." },
  reed_hat = { "A reed hat! It keeps the drizzle off the wick, so your oil will last longer." },
  heron_cloak = { "A heron cloak. Blows will slide off that, and spill far less." },
  ember_crook = { "The first keeper's crook, and still warm! That will hit half as hard again." },
  lit_1 = { "Oh, that's lovely. Stand by a beacon to fill up. We'll wake here if the dark gets us.",
    "My nine sisters are lost down the side paths. If you should see a green light..." },
  lit_2 = { "Two! The thorns on the north gate have let go." },
  lit_3 = { "Wren: You're singeing.", "It's called basking." },
  lit_4 = { "Four. I heard a boat's bell, far off. They've seen us! North, to the gate." },
  lit_5 = { "Wren: My grandmother kept these lit for forty years.", "She complained about the hill, too." },
  lit_6 = { "One more. Fill the lantern to the brim first." },
  moth_1 = { "Bobbin! Each sister who rides with us makes room for more oil." },
  moth_2 = { "Thimble! You said you were only going out for a minute." },
  moth_3 = { "Flax, you're soaked. Come and dry off." },
  moth_4 = { "Sorrel! That was a toadstool, dear, not the moon." },
  moth_5 = { "Wren: How do you tell them apart?", "That's Pin. She's the tall one." },
  moth_6 = { "Dimity! Mind the glass, it's hot." },
  moth_7 = { "Cinder. No, don't ask how she got the name." },
  moth_8 = { "Wisp! Only one to go." },
  moth_9 = { "And little Mote. That's everyone. Thank you, Wren." },
  dawn = { "Look, the boats are turning for home. Every one of them.", "Wren: And here's the sun. Late, as usual.",
    "I prefer your lantern." },
}

---Advice in a fight is no use once the chat before it has finished.
local URGENT = { skitter = true, toad = true, spitter = true, mother = true, ambush = true, low_oil = true }

local story = {}

local told = {}

dialogue.style.fill = "#10142cd0"

---@param moment string
---@return table? talk
function story.tell(moment)
  if told[moment] or not MOMENTS[moment] then return nil end
  local script = {}
  for i, line in ipairs(MOMENTS[moment]) do
    local reply = line:match("^Wren: (.*)")
    script[i] = { speaker = reply and "wren" or "tallow", text = reply or line }
  end
  told[moment] = dialogue.play(script, { cast = CAST, urgent = URGENT[moment] })
  return told[moment]
end

---Drops advice that has been followed already.
---@param moment string
function story.hush(moment)
  if told[moment] then told[moment]:stop() end
end

function story.forget()
  told = {}
end

return story
