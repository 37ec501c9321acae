-- Reads a biped's proportions from its skeleton, and finds which bones are its hips, chest, head and arms.
local space = require("locomotion.space")

---@class locomotion.Bone
---@field name string
---@field parent? locomotion.Bone
---@field children locomotion.Bone[]
---@field x number
---@field y number
---@field z number

---@class locomotion.Leg
---@field sign integer 1 on the left, -1 on the right
---@field thigh locomotion.Bone
---@field shin locomotion.Bone
---@field foot locomotion.Bone
---@field upper number the thigh's length
---@field lower number the shin's
---@field span number from the hip to the ankle at rest
---@field hang_upper number[] the rotation that makes the thigh hang straight down
---@field hang_lower number[]
---@field knee integer 1 for a knee that points ahead, -1 for a bird's
---@field sole number[]
---@field curve string
---@field x number where the sole is when it stands
---@field z number

---@class locomotion.Arm
---@field upper locomotion.Bone
---@field lower? locomotion.Bone
---@field hang number[] the rotation that lowers it from a T-pose

---@class locomotion.Body
---@field legs table<string, locomotion.Leg> by side, "l" and "r"
---@field arms table<string, locomotion.Arm>
---@field leg number thigh plus shin, which all distances are counted in
---@field floor number
---@field hips? locomotion.Bone
---@field loose locomotion.Bone[] the roots that the hips don't carry
---@field chest? locomotion.Bone
---@field head? locomotion.Bone

local function span(a, b) return math.sqrt((b.x - a.x) ^ 2 + (b.y - a.y) ^ 2 + (b.z - a.z) ^ 2) end

local function is_under(bone, top)
  while bone and bone ~= top do bone = bone.parent end
  return bone ~= nil
end

local function shared_parent(a, b)
  while a and not is_under(b, a) do a = a.parent end
  return a
end

local function hanging(from, to)
  local x, y, z, w = space.from_down(to.x - from.x, to.y - from.y, to.z - from.z)
  return {-x, -y, -z, w}
end

local function read_leg(foot, report)
  local shin, thigh = foot.parent, foot.parent.parent
  local upper, lower = span(thigh, shin), span(shin, foot)
  if not report.curve then
    error(("give the foot %q a \"curve\", such as \"plant_l\", to lock it by"):format(foot.name), 0)
  elseif math.min(upper, lower) <= 0.05 * (upper + lower) or thigh.y <= foot.y then
    error(("the foot %q must hang below a thigh and a shin that both have a length"):format(foot.name), 0)
  end
  local bend = shin.z - space.mix(thigh.z, foot.z, upper / (upper + lower))
  local splay = 0.05 * (upper + lower)
  return {
    thigh = thigh, shin = shin, foot = foot, upper = upper, lower = lower, sole = report.sole, curve = report.curve,
    span = span(thigh, foot),
    hang_upper = hanging(thigh, shin), hang_lower = hanging(shin, foot), knee = bend < -0.2 * upper and -1 or 1,
    x = space.clamp(foot.x, thigh.x - splay, thigh.x + splay) + report.sole[1],
    z = space.clamp(foot.z, thigh.z - splay, thigh.z + splay) + report.sole[3],
  }
end

--- The first bone that passes the earliest of the tests that any bone passes.
local function find(bones, ...)
  for _, test in ipairs({...}) do
    for _, bone in ipairs(bones) do
      if test(bone, bone.name:lower()) then return bone end
    end
  end
end

local function find_arm(body, bones, sign)
  local function is_aside(bone)
    return bone.x * sign > 0.08 * body.leg and bone.y > body.legs.l.thigh.y and not is_under(bone, body.head)
  end
  local upper = find(bones,
    function(bone, name) return is_aside(bone) and name:gsub("armature", ""):find("arm") end,
    function(bone, name) return is_aside(bone) and name:find("shoulder") end,
    function(bone) return is_aside(bone) and bone.children[1] and span(bone, bone.children[1]) > 0.2 * body.leg end)
  if not upper then return nil end
  local arm = {upper = upper, hang = {0, 0, 0, 1}}
  local elbow = find(upper.children, function(bone) return bone.children[1] end, function() return true end)
  if elbow and span(upper, elbow) > 0.1 * body.leg then
    arm.lower = elbow
    if upper.y - elbow.y < 0.9 * span(upper, elbow) then
      local x, y, z, w = space.from_angles(0, 0, 9 * sign)
      arm.hang = {space.times(x, y, z, w, table.unpack(hanging(upper, elbow)))}
    end
  end
  return arm
end

local function find_upper_body(body, bones)
  local free = {}
  for _, bone in ipairs(bones) do
    local left, right = body.legs.l, body.legs.r
    local is_leg = is_under(bone, left.thigh) or is_under(bone, right.thigh)
    if not (is_leg or is_under(left.foot, bone) or is_under(right.foot, bone)) then free[#free + 1] = bone end
  end
  local function is_high(bone) return bone.y > body.legs.l.thigh.y end
  body.head = find(free,
    function(bone, name) return is_high(bone) and name:find("head$") end,
    function(bone, name) return is_high(bone) and (name:find("head") or name:find("neck")) end)
  body.arms = {l = find_arm(body, free, 1), r = find_arm(body, free, -1)}
  local chest = body.head and body.head.parent
  if body.arms.l and body.arms.r then chest = shared_parent(body.arms.l.upper, body.arms.r.upper) end
  body.chest = find(free, function(bone) return bone == chest end)
end

--- Raises an error that says what to mend if the model is no biped.
---@param report ModelReport
---@return locomotion.Body
return function(report)
  if #report.feet ~= 2 then
    error(("it has %d \"feet\"; list two, each with its \"bone\", \"sole\" and \"curve\""):format(#report.feet), 0)
  end
  local bones, named = {}, {}
  for i, bone in ipairs(report.bones) do
    local x, y, z = table.unpack(bone.position)
    bones[i] = {name = bone.name, parent = named[bone.parent], children = {}, x = x, y = y, z = z}
    named[bone.name] = bones[i]
    if bones[i].parent then table.insert(bones[i].parent.children, bones[i]) end
  end
  local left = read_leg(named[report.feet[1].bone], report.feet[1])
  local right = read_leg(named[report.feet[2].bone], report.feet[2])
  if left.x < right.x then left, right = right, left end
  left.sign, right.sign = 1, -1
  local body = {legs = {l = left, r = right}, leg = (left.upper + left.lower + right.upper + right.lower) / 2}
  if left.curve == right.curve then
    error(("both feet have the curve %q; give each its own"):format(left.curve), 0)
  elseif is_under(left.foot, right.thigh) or is_under(right.foot, left.thigh) then
    error("each foot needs a thigh and a shin of its own", 0)
  elseif left.x - right.x < 0.01 * body.leg then
    error("its feet must stand side by side along X; turn the model to face +Z", 0)
  end
  body.floor = math.min(left.foot.y + left.sole[2], right.foot.y + right.sole[2])
  find_upper_body(body, bones)
  -- Where the spine hangs beside the pelvis, what moves the body is the bone above both.
  local pelvis, top = shared_parent(left.thigh, right.thigh), body.chest or body.head
  body.hips = top and shared_parent(pelvis, top) or pelvis
  body.loose = {}
  for _, bone in ipairs(bones) do
    if not bone.parent and not is_under(body.hips, bone) then table.insert(body.loose, bone) end
  end
  return body
end
