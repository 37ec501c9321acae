-- What is saved: the options, each player's name and animal, and who has won how often.
local profile = {
  options = {music = 0.7, effects = 1, shake = true, rivals = 3, skill = 2, goal = 3},
  players = {},
}
for seat = 1, 4 do profile.players[seat] = {name = "P" .. seat, animal = seat} end

local MOST = {music = 1, effects = 1, rivals = 3, skill = 4, goal = 5, animal = 6}

-- Takes from a save only what fits, so that one from another version of the game still loads.
local function restore(defaults, saved)
  for key, default in pairs(defaults) do
    if type(saved[key]) == type(default) and not (MOST[key] and saved[key] > MOST[key]) then
      if type(default) == "table" then restore(default, saved[key]) else defaults[key] = saved[key] end
    end
  end
end

local saved = save.read("profile") or {}
restore(profile, saved)
profile.wins = saved.wins or {}

function profile.set_volumes()
  sound.volume("music", profile.options.music)
  sound.volume("effects", profile.options.effects)
end

function profile.save()
  local data = {options = profile.options, players = profile.players, wins = profile.wins}
  local is_saved, why = save.write("profile", data)
  if not is_saved then warn("not saved: " .. why) end
end

profile.set_volumes()
return profile
