-- Paws Up! Knock the others off the ring: the more damage they have taken, the farther they fly.
--
-- To see how it is made, read fighter.lua, then blows.lua and match.lua. The moves are clips and a state machine in
-- models/fighter.json, and the numbers are in data/.
local menus = require("menus")
local lobby = require("lobby")
local scoreboard = require("scoreboard")
local view = require("view")

scene.gravity = {0, -20, 0} -- twice the Earth's, for quick jumps and falls

game.init = menus.title
game.update = menus.update
game.draw = scoreboard.draw
function game.late_update() view.eye:update() end

-- Online, each machine shows its own player's controls, and the computer takes over from one who leaves.
if engine.online_players > 0 then game.view = scoreboard.draw_controls end
game.player_left = lobby.leave
