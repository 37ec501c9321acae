-- Plays lines on the HUD while the game goes on. See docs/dialogue.md.
local box = require("dialogue.box")
local script = require("dialogue.script")

---@class DialogueLine
---@field speaker? string A key of the cast.
---@field text? string
---@field response? string Asks a companion for its own words, such as "sympathy".
---@field portrait? string A texture.
---@field sound? string
---@field clip? string Played on the speaker's entity.
---@field cue? any Handed to `on_cue` as the line starts.
---@field seconds? number How long each page stays.

---@class DialogueBeat: DialogueLine
---@field lines? DialogueLine[] In place of the fields of one line.
---@field area? Entity|string|{x: number, z: number, radius: number} Waits for a player to be there.
---@field interact? Entity|string Waits for a player to press the button beside it.
---@field range? number How near counts as beside, in metres.
---@field once? boolean|string Never plays again; a string is its key in `dialogue.seen`.
---@field player? integer Only this player sets it off and is shown it.
---@field public private? boolean Only the player who set it off is shown it.

---@class DialogueCharacter
---@field name? string
---@field color? string|integer
---@field portrait? string
---@field sound? string
---@field entity? Entity|string Default: the entity named like the character's key.
---@field companion? boolean
---@field responses? table<string, string|DialogueLine|(string|DialogueLine)[]>

---@class DialogueOptions
---@field cast? table<string, DialogueCharacter>
---@field player? integer|Entity|string The one player that the script is for, or player 1's entity.
---@field players? (Entity|string)[] Each player's entity. Default: those tagged "player".
---@field on_cue? fun(cue: any, line: DialogueLine, player: integer?)
---@field on_done? fun()
---@field button? string Interacts, and goes on when lines wait. Default "a".
---@field prompt? string Shown over what can be interacted with. Default: the player's key for the button.
---@field wait? boolean Each page stays until the button is pressed.
---@field speed? number Letters a second. Default 40.
---@field urgent? boolean Cuts in on scripts that aren't, which then take up their page again.
---@field loop? boolean Starts over at the end.

local dialogue = {
  --- The keys of the `once` beats that have played. Save it, and put it back to go on from there.
  ---@type table<string, boolean>
  seen = {},
  --- What a companion says when it has no words of its own.
  stock = {sympathy = "I'm sorry.", agree = "You're right.", doubt = "I'm not so sure.", surprise = "Oh!",
    warning = "Careful.", thanks = "Thank you.", greeting = "Hello.", farewell = "Goodbye."},
  style = {fill = "#12141fe6", text = "#f2eee3", name = "#12141f", accent = "#f0c674"},
}

setmetatable(dialogue.style, {__newindex = function(style, key, color)
  local fault = script.unknown_style(key)
  if fault then error("dialogue.style: " .. fault, 2) end
  rawset(style, key, color)
end})

local EVERYONE, PLAYERS = 0, 4
local READING_TIME, READING_TIME_PER_LETTER = 1.2, 0.04

local talks = {}   -- every script that is playing or waiting, oldest first
local stage = {}   -- the talk that has each box: everyone's, or a player's
local signals = {} -- this tick's calls of dialogue.interact: a set of players, by target
local turns = setmetatable({}, {__mode = "k"}) -- how often each character has given each response
local pressed = {} -- this tick's presses that no talk has used yet

local function find(target)
  if type(target) == "string" then return scene.find(target) end
  return target and target.alive and target or nil
end

--- Whether the player pressed the button. One press does one thing, however many scripts are listening.
local function take_press(button, player)
  local key = button .. player
  if pressed[key] or not input.pressed(button, player) then return false end
  pressed[key] = true
  return true
end

---@class Talk
---@field done boolean Whether the script has ended or been stopped.
---@field line? {speaker: string?, name: string?, text: string?, player: integer?, seconds: number?} The line it is on.
---@field package beats table[]
---@field package options DialogueOptions
---@field package cast table<string, DialogueCharacter>
---@field package origin string The "file:line: " of the call that started it.
---@field package button string
---@field package speed number
---@field package only? integer The one player that the script is for.
local Talk = {}
Talk.__index = Talk

function Talk:body(player)
  local options = self.options
  if options.players then return find(options.players[player]) end
  if options.player and type(options.player) ~= "number" then return player == 1 and find(options.player) or nil end
  return scene.tagged("player")[player]
end

local function is_within(body, target, margin)
  local ax0, ay0, az0, ax1, ay1, az1 = body:bounds()
  local bx0, by0, bz0, bx1, by1, bz1 = target:bounds()
  local function gap(a0, a1, b0, b1) return math.max(a0 - b1, b0 - a1, 0) ^ 2 end
  return gap(ax0, ax1, bx0, bx1) + gap(ay0, ay1, by0, by1) + gap(az0, az1, bz0, bz1) <= margin ^ 2
end

local function is_in_area(body, area)
  if type(area) == "table" then
    local x, _, z = body:world_position()
    return (x - area.x) ^ 2 + (z - area.z) ^ 2 <= area.radius ^ 2
  end
  local zone = find(area)
  return zone ~= nil and is_within(body, zone, 0)
end

local function is_signalled(target, player)
  return signals[target] ~= nil and signals[target][player]
end

--- Whether it can have this viewer's box now.
function Talk:may_speak(viewer)
  local holder = stage[viewer] or self
  return holder == self or (self.options.urgent and not holder.options.urgent)
end

--- Whether this player does what the beat waits for.
function Talk:is_set_off_by(beat, player)
  local body = self:body(player)
  if beat.area then
    local is_inside = body ~= nil and is_in_area(body, beat.area)
    -- Going round again, a script needs the player to have left in between.
    beat.stayed[player] = is_inside and beat.stayed[player]
    if not is_inside or (beat.stayed[player] and not beat.interact) then return false end
  end
  if not beat.interact then return true end
  local target = find(beat.interact)
  if is_signalled(beat.interact, player) then return true end
  if target and (is_signalled(target, player) or is_signalled(target.name, player)) then return true end
  if not (body and target and is_within(body, target, beat.range or 1)) then return false end
  if not (self:may_speak(EVERYONE) and self:may_speak(player)) then return false end
  self.prompt, self.prompted = target, player
  return take_press(self.button, player)
end

--- Starts the beat if what it waits for has happened.
function Talk:try_beat(beat)
  local only = beat.player or self.only
  local by
  if beat.area or beat.interact then
    for player = only or 1, only or PLAYERS do
      by = by or self:is_set_off_by(beat, player) and player or nil
    end
    if not by then return false end
    beat.stayed[by] = true
  end
  self.beat, self.next_line, self.prompt = beat, 1, nil
  self.by = by or only
  self.viewer = only or (beat.private and self.by) or EVERYONE
  return true
end

--- The companion that answers: the first by key that is at hand and has words of its own, else the first at hand.
function Talk:companion(response)
  local ids = {}
  for id, character in pairs(self.cast) do
    local is_companion = character.companion or (character.companion == nil and character.responses)
    if is_companion and (not character.entity or find(character.entity)) then ids[#ids + 1] = id end
  end
  table.sort(ids)
  for _, id in ipairs(ids) do
    if (self.cast[id].responses or {})[response] then return id end
  end
  return ids[1]
end

local function own_words(character, response)
  local words = character.responses and character.responses[response]
  if not words then return nil end
  local variants, counts = script.variants(words), turns[character] or {}
  turns[character], counts[response] = counts, (counts[response] or 0) + 1
  return variants[(counts[response] - 1) % #variants + 1]
end

--- The line as it is said: by whom, in which words, and with the character's defaults filled in.
function Talk:cast_line(written)
  local speaker = written.speaker or (written.response and self:companion(written.response))
  local line = {speaker = speaker, cue = written.cue, player = self.viewer ~= EVERYONE and self.viewer or nil}
  if written.response and not speaker then return line end
  local character = self.cast[speaker] or {}
  local own = written.response and own_words(character, written.response) or {}
  for _, key in ipairs({"text", "clip", "seconds"}) do line[key] = own[key] or written[key] end
  line.text = line.text or (written.response and dialogue.stock[written.response])
  line.portrait = own.portrait or written.portrait or character.portrait
  line.sound = own.sound or written.sound or (line.text and character.sound)
  line.name, line.color = character.name or speaker, character.color
  -- A speaker need not be an entity, and looking for "Ada" beside an "ada" would be taken for a slip.
  line.entity = find(character.entity or line.clip and speaker)
  return line
end

--- Makes a call that may name what doesn't exist. No cart code is running by now, so it blames `dialogue.play`.
function Talk:attempt(action, ...)
  local ok, fault = pcall(action, ...)
  if not ok then error(self.origin .. "dialogue.play: " .. tostring(fault):gsub("^%S.-:%d+: ", ""), 0) end
end

function Talk:start_line(written)
  local line = self:cast_line(written)
  self.line, self.page, self.time = (line.text or line.seconds) and line or nil, 1, 0
  self.layout = line.text and box.lay_out(line)
  if line.text then trace("dialogue", {speaker = line.speaker, text = line.text, player = line.player}) end
  if line.sound then self:attempt(sound.play, line.sound) end
  if line.clip and line.entity then self:attempt(line.entity.play, line.entity, line.clip) end
  if line.cue ~= nil and self.options.on_cue then self.options.on_cue(line.cue, line, self.by) end
end

function Talk:is_pressed()
  local only = self.viewer ~= EVERYONE and self.viewer
  for player = only or 1, only or PLAYERS do
    if take_press(self.button, player) then return true end
  end
  return false
end

--- Seconds that the page on show takes to type.
function Talk:typing_time()
  return self.layout and self.layout.pages[self.page].letters / self.speed or 0
end

--- The letter that is being typed. There is none once the page is whole, or while another script has the box.
---@return string?
function Talk:letter()
  if not (self.line and stage[self.viewer] == self and self.time < self:typing_time()) then return nil end
  local text = table.concat(self.layout.pages[self.page])
  return text:match(utf8.charpattern, utf8.offset(text, math.floor(self.time * self.speed) + 1))
end

--- Shows the whole page if it is still being typed, and else goes on to the next page or line.
function Talk:skip()
  if not self.line then return end
  if self.time < self:typing_time() then
    self.time = self:typing_time()
  else
    self:turn_page()
  end
end

function Talk:turn_page()
  self.page, self.time = self.page + 1, 0
  if not self.layout or self.page > #self.layout.pages then self.line = nil end
end

function Talk:run_line()
  self.time = self.time + engine.dt
  local waits = self.options.wait and self.layout
  if waits and self:is_pressed() then return self:skip() end
  local typing = self:typing_time()
  local usual = waits and math.huge or typing + READING_TIME + typing * self.speed * READING_TIME_PER_LETTER
  if self.time >= (self.line.seconds or usual) - 1e-6 then self:turn_page() end
end

function Talk:leave_stage()
  if self.beat and stage[self.viewer] == self then stage[self.viewer] = nil end
  self.beat, self.line, self.prompt = nil, nil, nil
end

--- Ends the script now. The cues of lines that have not started never come, and neither does `on_done`.
function Talk:stop()
  self:leave_stage()
  self.done = true
end

--- Waits, inside a task, until the script has ended or been stopped.
function Talk:wait()
  require("task")
  require("marrow.runtime").await("talk:wait", self)
end

local function is_seen(beat)
  return beat.once and dialogue.seen[beat.once]
end

--- Takes the next step that needs no time. Says whether there was one.
function Talk:step()
  local beat = self.beat
  if not beat then
    beat = self.beats[self.next_beat]
    if not beat then return false end
    local is_skipped = is_seen(beat) or (beat.player and self.only and beat.player ~= self.only)
    if not (is_skipped or self:try_beat(beat)) then return false end
    self.next_beat = self.next_beat + 1
  elseif not beat.lines[self.next_line] or (self.next_line == 1 and is_seen(beat)) then
    self:leave_stage()
  elseif not self:may_speak(self.viewer) then
    return false
  else
    if beat.once then dialogue.seen[beat.once] = true end
    stage[self.viewer], self.next_line = self, self.next_line + 1
    self:start_line(beat.lines[self.next_line - 1])
  end
  return true
end

function Talk:update()
  self.prompt = nil
  if self.line and stage[self.viewer] == self then
    self:run_line()
  elseif self.line and self:may_speak(self.viewer) then
    stage[self.viewer], self.time = self, 0
  end
  repeat until self.line or self.done or not self:step()
  if self.done or self.beat or self.beats[self.next_beat] then return end
  self.next_beat, self.done = 1, not self.options.loop
  if self.done and self.options.on_done then self.options.on_done() end
end

function Talk:draw()
  if self.prompt and self.prompt.alive then
    local x0, _, z0, x1, y1, z1 = self.prompt:bounds()
    local words = self.options.prompt or input.label(self.button, self.prompted)
    box.draw_prompt((x0 + x1) / 2, y1, (z0 + z1) / 2, words, dialogue.style)
  elseif self.line and self.layout and stage[self.viewer] == self then
    local page = self.layout.pages[self.page]
    local letters = math.floor(math.min(self.time * self.speed + 1, page.letters))
    local is_waiting = self.options.wait and letters == page.letters
    self:attempt(box.draw, self.line, self.layout, page, letters, is_waiting, dialogue.style)
  end
end

local function tick()
  if engine.time_scale == 0 then return end
  for i = 1, #talks do
    if not talks[i].done then talks[i]:update() end
  end
  -- A box that a later script has just let go is taken up at once, so that it doesn't blink.
  for i = 1, #talks do
    if talks[i].beat and not stage[talks[i].viewer] then talks[i]:update() end
  end
  local playing = {}
  for _, talk in ipairs(talks) do
    talk:draw()
    playing[#playing + 1] = not talk.done and talk or nil
  end
  talks, signals, pressed = playing, {}, {}
end

hud.overlay(tick)

--- Starts a script. It plays and draws by itself, beat after beat; scripts that want the same box take turns.
---@param beats DialogueBeat[]
---@param options? DialogueOptions
---@return Talk
function dialogue.play(beats, options)
  options = options or {}
  local checked, fault = script.read(beats, options, dialogue.stock, dialogue.style)
  if not checked then error("dialogue.play: " .. fault, 2) end
  for _, beat in ipairs(checked) do
    beat.stayed = {}
    if type(beat.area) == "string" then find(beat.area) end -- warns now of a misspelt name
  end
  local _, origin = pcall(error, "", 3) -- past pcall, and this function
  local talk = setmetatable({beats = checked, next_beat = 1, done = false, options = options, origin = origin,
    cast = options.cast or {}, button = options.button or "a", speed = options.speed or 40,
    only = type(options.player) == "number" and math.tointeger(options.player) or nil}, Talk)
  input.pressed(talk.button) -- refuses a name that is no button
  talks[#talks + 1] = talk
  return talk
end

--- Sets off the beats that are waiting to `interact` with this target, which need not be an entity.
---@param target Entity|string
---@param player? integer
function dialogue.interact(target, player)
  if target == nil then error("dialogue.interact: expected an entity or a name, found nil", 2) end
  signals[target] = signals[target] or {}
  signals[target][player or 1] = true
end

--- Whether a line is on show: to this player, or with no player given, to anyone.
---@param player? integer
---@return boolean
function dialogue.active(player)
  if player then return (stage[player] or stage[EVERYONE]) ~= nil end
  return next(stage) ~= nil
end

--- Stops every script.
function dialogue.stop()
  for _, talk in ipairs(talks) do talk:stop() end
end

return dialogue
