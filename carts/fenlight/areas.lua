-- The three maps. Land is round places, joined by causeways; north is -z. Each area's light is in its scene file.

---@class Place
---@field at number[] x, z, radius and height
---@field from? string the place that a causeway comes from
---@field also? string a second one, which closes a loop
---@field foes? string[]
---@field ambush? string[] those that rise when the first have fallen
---@field beacon? boolean
---@field last? boolean a beacon that waits for all the others
---@field gear? string a skin, in a chest
---@field moth? boolean
---@field jar? boolean
---@field prop? {model: string, x: number, z: number, yaw: number}
---@field stones? integer how many stand round it

---@class Area
---@field title string
---@field next? string
---@field seed integer
---@field turf string[] the colours of mud, path and two mosses
---@field hide string[] its creatures' colours
---@field trees string[]
---@field density number trees for each square metre of shore
---@field flower string
---@field places table<string, Place> `start` is where the bearer arrives, and `gate` leads on

---@type table<string, Area>
return {
  reedmere = {
    title = "Reedmere", next = "wood", seed = 11, trees = { "willow" }, density = 0.03, flower = "sedge",
    turf = { "#6a6058", "#a89470", "#6c8c54", "#648450" }, hide = { "#8058b8", "#6858c0", "#a050a0" },
    places = {
      start = { at = { 7, 20, 4, 0.5 }, prop = { model = "punt", x = 3.4, z = -4.6, yaw = -50 } },
      strand = { at = { 3, 1, 3.5, 0.7 }, from = "start" },
      bend = { at = { -5, -17, 4.5, 0.8 }, from = "strand", foes = { "skitter" } },
      hut = { at = { -22, -21, 5, 0.6 }, from = "bend", gear = "reed_hat", foes = { "skitter" },
        prop = { model = "hut", x = -3, z = -6.6, yaw = 20 } },
      knoll = { at = { 7, -33, 7, 1.7 }, from = "bend", beacon = true, foes = { "skitter", "skitter" } },
      eyot = { at = { 25, -27, 2.8, 0.5 }, from = "knoll", moth = true },
      ford = { at = { 0, -52, 5, 0.5 }, from = "knoll", foes = { "toad" } },
      nook = { at = { -16, -45, 3, 0.9 }, from = "ford", jar = true },
      osiers = { at = { 17, -59, 3.5, 1.1 }, from = "ford", moth = true, foes = { "skitter" } },
      weir = { at = { -12, -70, 7.5, 1.9 }, from = "ford", beacon = true, foes = { "toad", "skitter" },
        ambush = { "skitter", "skitter", "skitter" } },
      spit = { at = { -30, -64, 2.8, 0.5 }, from = "weir", moth = true },
      gate = { at = { -4, -88, 3.5, 0.7 }, from = "weir" },
    },
  },
  wood = {
    title = "The Drowned Wood", next = "barrows", seed = 23, trees = { "snag", "snag", "willow" }, density = 0.085,
    flower = "toadstools",
    turf = { "#585058", "#94806c", "#587c60", "#50745c" }, hide = { "#b05878", "#a86050", "#9858a8" },
    places = {
      start = { at = { 0, 0, 4, 0.6 } },
      fork = { at = { 0, -18, 5.5, 1.2 }, from = "start", foes = { "spitter" } },
      roots = { at = { -18, -27, 4.5, 0.6 }, from = "fork", foes = { "skitter", "skitter" } },
      heronry = { at = { -34, -20, 4.5, 1.6 }, from = "roots", gear = "heron_cloak", foes = { "toad" } },
      west = { at = { -21, -47, 7, 2.1 }, from = "roots", beacon = true, foes = { "spitter", "toad", "skitter" },
        ambush = { "toad", "toad" } },
      hollow = { at = { -37, -56, 3, 0.6 }, from = "west", moth = true },
      logs = { at = { 18, -28, 4.5, 0.7 }, from = "fork", foes = { "toad" }, jar = true },
      stump = { at = { 32, -17, 3, 1.4 }, from = "logs", moth = true },
      east = { at = { 21, -48, 7, 1.8 }, from = "logs", beacon = true, foes = { "spitter", "skitter", "spitter" },
        ambush = { "skitter", "skitter", "spitter", "skitter" } },
      meet = { at = { 0, -60, 5, 0.8 }, from = "west", also = "east", foes = { "skitter", "skitter" }, jar = true },
      heart = { at = { 0, -42, 3.2, 0.6 }, from = "meet", moth = true },
      gate = { at = { 0, -77, 3.5, 1 }, from = "meet" },
    },
  },
  barrows = {
    title = "The Barrows", seed = 37, trees = { "snag" }, density = 0.014, flower = "sedge",
    turf = { "#686070", "#b0a088", "#78906c", "#708868" }, hide = { "#6098d0", "#58b0a8", "#8080e0" },
    places = {
      start = { at = { 0, 0, 4, 0.6 }, prop = { model = "punt", x = -6.2, z = 0, yaw = -15 } },
      steps = { at = { 8, -17, 5, 1.5 }, from = "start", foes = { "skitter", "skitter", "skitter" } },
      cairn = { at = { 25, -13, 3, 0.7 }, from = "steps", moth = true, stones = 3 },
      low = { at = { -7, -34, 7.5, 2.8 }, from = "steps", beacon = true, stones = 7,
        foes = { "toad", "spitter", "toad" }, ambush = { "spitter", "skitter", "spitter" } },
      tomb = { at = { -28, -37, 5, 1.4 }, from = "low", gear = "ember_crook", stones = 5,
        foes = { "spitter", "skitter" } },
      tarn = { at = { -35, -52, 2.8, 0.5 }, from = "tomb", moth = true },
      saddle = { at = { 9, -50, 4, 1.8 }, from = "low", jar = true, foes = { "spitter" } },
      high = { at = { 18, -68, 7.5, 3.8 }, from = "saddle", beacon = true, stones = 7,
        foes = { "skitter", "spitter", "toad", "skitter" }, ambush = { "toad", "skitter", "toad", "spitter" } },
      ledge = { at = { 36, -62, 3, 2.2 }, from = "high", moth = true },
      porch = { at = { 0, -79, 3.5, 3.6 }, from = "high", jar = true },
      crown = { at = { -6, -99, 9.5, 5.4 }, from = "porch", beacon = true, last = true, stones = 11,
        foes = { "skitter", "skitter" }, ambush = { "mother" } },
    },
  },
}
