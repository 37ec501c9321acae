-- The camera, and its shots.
local follow, tween = require("follow"), require("tween")

local SHOTS = {
  title = {distance = 14, height = 0.9, pitch = 11},
  lobby = {distance = 8.2, height = 0.05, pitch = 8},
  fight = {distance = 7.8, height = 1.25, pitch = 18},
  winner = {distance = 6.5, height = 0.9, pitch = 9},
}

local ring = assert(scene.find("ring"))

-- `within` keeps it from chasing a fighter who flies off, or who drops back in.
local view = {eye = follow.new(ring, {distance = 14, height = 0.9, pitch = 11, ease = 0.3, margin = 1.9,
  against = false, within = {{-6, 0, -6}, {6, 2, 5}}})}

--- Glides to one of the SHOTS of a fighter, of a list of them, or of the ring.
function view.show(shot, target)
  view.eye.target = target or ring
  tween.to(view.eye, SHOTS[shot], 0.7, "smooth")
end

return view
