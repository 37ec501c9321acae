-- Does random things to one table, and holds `next` and `pairs` to a plain list of its keys.

local first, second = scene.spawn {}, scene.spawn {}
local long = ("a long key "):rep(5)

-- In the order that the manual gives.
local keys = { math.mininteger, -2.5, 0, 0.5 }
for i = 1, 90 do keys[#keys + 1] = i end
for _, key in ipairs {
  90.5, math.maxinteger, 2.0 ^ 63, math.huge, "", "\0", "B", "a", "a\0", long .. 1, long .. 2, "abcdefgh", "abcdefgh1",
  "abcdefgh2", "b", "\xff", false, true, first, second, coroutine.create(print), coroutine.create(print), print,
} do keys[#keys + 1] = key end
for i = 1, 10 do keys[#keys + 1] = i % 2 == 0 and {} or function() return i end end

local function check(t, present)
  local wanted, last = {}, nil
  for place, key in ipairs(keys) do
    if present[place] then wanted[#wanted + 1] = key end
  end
  local count = 0
  for key, value in pairs(t) do
    count = count + 1
    assert(key == wanted[count] and value == t[key], "pairs")
  end
  assert(count == #wanted, "pairs ended early")
  for i = 1, #wanted + 1 do
    last = next(t, last)
    assert(last == wanted[i], "next")
  end
end

local checks = 0
for round = 1, 150 do
  collectgarbage(round % 2 == 0 and "generational" or "incremental")
  local t, present = {}, {}
  local low = round % 3 == 0 and 5 or 1
  local high = round % 3 == 0 and math.random(5, 94) or #keys
  local function set(place, value) t[keys[place]], present[place] = value, value end
  if round % 6 == 0 then
    for place = low, high do set(place, true) end
  end
  for _ = 1, 300 do
    local choice = math.random(20)
    if choice <= 10 then
      set(math.random(low, high), math.random(3) > 1 or nil)
    elseif choice <= 16 then
      local least = 1
      while least <= #keys and not present[least] do least = least + 1 end
      assert(next(t) == keys[least], "the first key")
      if choice == 16 and keys[least] ~= nil then set(least, nil) end
    elseif choice == 17 then
      collectgarbage("step")
    elseif choice == 18 then
      check(t, present)
      checks = checks + 1
    end
  end
end
print(checks > 1000)
