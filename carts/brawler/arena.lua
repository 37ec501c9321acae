-- What moves on the stage. The rest of it is in scenes/main.json.
local vec3 = require("vec3")

local arena = {
  SAFE_RADIUS = 4.4, -- a step inside the edge of the ring
  ABYSS = -5, -- what falls below this height is out
}

-- A raft only sets its own position. Characters, bodies and ragdolls ride any solid that moves.
local function sail(raft)
  local angle = raft.state.angle + 9 * engine.time
  raft:set_position(vec3.from_yaw(angle) * 6.5 + vec3(0, 0.35 * math.sin(math.rad(4 * angle)) - 0.1, 0))
end
kinds.raft = {init = sail, update = sail}

kinds.lantern = {
  update = function(e) e.y = e.y + 0.2 * math.cos(engine.time + e.id) * engine.dt end,
}

arena.rafts = {}
for i, angle in ipairs{70, 250} do
  arena.rafts[i] = scene.spawn{name = "raft" .. i, kind = "raft", model = "raft", collider = "hull", tags = {"solid"},
    state = {angle = angle}}
end

return arena
