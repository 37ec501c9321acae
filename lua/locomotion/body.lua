-- Reads a biped's proportions from its skeleton, and finds which bones are its hips, chest, head and arms.
local space = require("locomotion.space")

---@class locomotion.Bone
---@field name string
---@field parent? locomotion.Bone
---@field children locomotion.Bone[]
---@field x number
---@field y number
---@field z number
---@field standing? locomotion.Standing of a humanoid that rests in mid-motion, whose places are those of its T-pose

--- What takes a bone from rest to its T-pose.
---@class locomotion.Standing
---@field turn number[] about the model's axes
---@field undo number[] the reverse of its parent's turn
---@field offset number[] from its rest on its parent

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
---@field hangs_on? "shin"|"hips"|"root" what carries the foot, if there is one
---@field is_peg? boolean whether it is a single bone
---@field to_sole number[] from the joint of the last bone that it really has
---@field toe number how far ahead of the sole the foot tips over
---@field ankling number the part of a person's pitch that the foot takes, which is less for a long one
---@field axes? number[] the rotation of the foot's own axes at rest, once it has been steered
---@field sole number[]
---@field curve string
---@field x number where the sole is when it stands
---@field z number

---@class locomotion.Arm
---@field upper locomotion.Bone
---@field lower? locomotion.Bone
---@field hang number[] the rotation that lowers it from a T-pose
---@field bent number the degrees by which its elbow is opened from rest

---@class locomotion.Body
---@field legs table<string, locomotion.Leg> by side, "l" and "r"
---@field arms table<string, locomotion.Arm>
---@field leg number thigh plus shin, which all distances are counted in
---@field floor number
---@field half_width number
---@field has_feet boolean
---@field turned? locomotion.Bone of a model that faces -Z: its root, which a walker keeps turned round. Every place
--- here is as it then is.
---@field stood table<string, locomotion.Standing> by bone
---@field hips? locomotion.Bone
---@field lower locomotion.Bone[] the legs, what they hang on, and the loose bones
---@field loose locomotion.Bone[] the roots that the hips don't carry, but for those of feet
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

local function toe_length(foot, sole, length)
  local toe = math.max(0.2 * length, -1.3 * sole[2])
  for _, ball in ipairs(foot.children) do
    -- With no joint at its tip, a foot goes on past its ball for nearly as far again.
    local tip = ball.children[1]
    toe = math.max(toe, (tip and tip.z - foot.z or 1.8 * (ball.z - foot.z)) - sole[3])
  end
  return math.min(toe, 0.6 * length)
end

local function read_leg(thigh, shin, foot, report)
  local upper, lower = span(thigh, shin), span(shin, foot)
  if not report.curve then
    error(("give the foot %q a \"curve\", such as \"plant_l\", to lock it by"):format(foot.name), 0)
  elseif math.min(upper, lower) <= 0.05 * (upper + lower) or thigh.y <= foot.y then
    error(("the foot %q must hang below a thigh and a shin that both have a length"):format(foot.name), 0)
  end
  local bend = shin.z - space.mix(thigh.z, foot.z, upper / (upper + lower))
  local splay, toe = 0.05 * (upper + lower), toe_length(foot, report.sole, upper + lower)
  return {
    thigh = thigh, shin = shin, foot = foot, upper = upper, lower = lower, sole = report.sole, curve = report.curve,
    to_sole = report.sole, span = span(thigh, foot), hangs_on = is_under(foot, shin) and "shin" or "root",
    toe = toe, ankling = math.sqrt(0.2 * (upper + lower) / toe),
    hang_upper = hanging(thigh, shin), hang_lower = hanging(shin, foot), knee = bend < -0.2 * upper and -1 or 1,
    x = space.clamp(foot.x, thigh.x - splay, thigh.x + splay) + report.sole[1],
    z = space.clamp(foot.z, thigh.z - splay, thigh.z + splay) + report.sole[3],
  }
end

--- A leg that has no foot, and perhaps no knee, gets stand-ins for them that bear the name of its last bone.
local function read_footless_leg(thigh, shin, floor, curve)
  local last = shin or thigh
  local function stand_in(parent, y)
    return {name = last.name, parent = parent, children = {}, x = last.x, y = y, z = last.z}
  end
  local knee = shin or stand_in(thigh, (thigh.y + floor) / 2)
  local leg = read_leg(thigh, knee, stand_in(knee, floor), {sole = {0, 0, 0}, curve = curve})
  leg.hangs_on, leg.is_peg, leg.toe, leg.to_sole = nil, not shin, 0, {0, floor - last.y, 0}
  return leg
end

--- The tops of the two legs of a model that has no feet: a humanoid's, or else the only two that are named as legs.
local function find_thighs(bones, roles)
  if roles.upper_leg_l then return {roles.upper_leg_l, roles.upper_leg_r} end
  local tops = {}
  for _, bone in ipairs(bones) do
    local is_top = bone.name:lower():find("leg")
    for _, top in ipairs(tops) do is_top = is_top and not is_under(bone, top) end
    if is_top then tops[#tops + 1] = bone end
  end
  return tops
end

local function read_legs(report, bones, named, roles)
  local legs, thighs = {}, #report.feet == 0 and find_thighs(bones, roles) or {}
  if #thighs == 2 then
    for i, side in ipairs({"l", "r"}) do
      local curve = thighs[i].x > thighs[3 - i].x and "plant_l" or "plant_r"
      local floor = thighs[i].standing and 0 or report.aabb[1][2]
      legs[i] = read_footless_leg(thighs[i], roles["lower_leg_" .. side], floor, curve)
    end
  elseif #report.feet ~= 2 then
    error(("it has %d \"feet\"; list two, each with its \"bone\", \"sole\" and \"curve\""):format(#report.feet), 0)
  end
  for i, foot in ipairs(report.feet) do
    legs[i] = read_leg(named[foot.thigh], named[foot.shin], named[foot.bone], foot)
  end
  if legs[1].x < legs[2].x then return legs[2], legs[1] end
  return legs[1], legs[2]
end

--- The first bone that passes the earliest of the tests that any bone passes.
local function find(bones, ...)
  for _, test in ipairs({...}) do
    for _, bone in ipairs(bones) do
      if test(bone, bone.name:lower()) then return bone end
    end
  end
end

local function find_arm(body, bones, roles, side)
  local sign = body.legs[side].sign
  -- A model's names may have its sides the other way round.
  local role = roles.upper_arm_l and roles.upper_arm_l.x * sign > 0 and "_l" or "_r"
  local function is_aside(bone)
    return bone.x * sign > 0.08 * body.leg and bone.y > body.legs.l.thigh.y and not is_under(bone, body.head)
  end
  local upper = find(bones,
    function(bone) return bone == roles["upper_arm" .. role] and bone.x * sign > 0 end,
    function(bone, name) return is_aside(bone) and name:gsub("armature", ""):find("arm") end,
    function(bone, name) return is_aside(bone) and name:find("shoulder") end,
    function(bone) return is_aside(bone) and bone.children[1] and span(bone, bone.children[1]) > 0.2 * body.leg end,
    function(bone, name) return is_aside(bone) and name:find("hand") end)
  if not upper then return nil end
  if upper ~= roles["upper_arm" .. role] then roles = {} end
  local arm = {upper = upper, hang = {0, 0, 0, 1}, bent = 0}
  local elbow = roles["lower_arm" .. role]
    or find(upper.children, function(bone) return bone.children[1] end, function() return true end)
  if not elbow or span(upper, elbow) <= 0.1 * body.leg then
    -- With no elbow to show where it points, only the model's width tells of a T-pose.
    if body.half_width - upper.x * sign > 0.6 * (upper.y - body.floor) then
      arm.hang = {space.from_angles(0, 0, -50 * sign)}
    end
    return arm
  end
  arm.lower = elbow
  if upper.y - elbow.y < 0.9 * span(upper, elbow) then
    -- The hand must clear the hips, which are a little over twice as wide as their joints.
    local clearance = (2.4 * body.legs[side].thigh.x - upper.x) * sign / (2 * span(upper, elbow))
    local x, y, z, w = space.from_angles(0, 0, space.clamp(math.deg(clearance), 7, 30) * sign)
    arm.hang = {space.times(x, y, z, w, table.unpack(hanging(upper, elbow)))}
  end
  local hand = roles["hand" .. role] or roles["lower_arm" .. role] and elbow.children[1]
  if hand then
    local _, y, z = space.rotate(hand.x - elbow.x, hand.y - elbow.y, hand.z - elbow.z, table.unpack(arm.hang))
    -- An arm that is modelled bent may be too long to hang straight, so it keeps some of that.
    arm.bent = 0.7 * math.max(0, math.deg(math.atan(z, -y)))
  end
  return arm
end

local function find_upper_body(body, bones, roles)
  local free = {}
  for _, bone in ipairs(bones) do
    local left, right = body.legs.l, body.legs.r
    local is_leg = is_under(bone, left.thigh) or is_under(bone, right.thigh)
    if not (is_leg or is_under(left.foot, bone) or is_under(right.foot, bone)) then free[#free + 1] = bone end
  end
  local function is_high(bone) return bone.y > body.legs.l.thigh.y end
  body.head = roles.head or find(free,
    function(bone, name) return is_high(bone) and name:find("head$") end,
    function(bone, name) return is_high(bone) and (name:find("head") or name:find("neck")) end)
  body.arms = {l = find_arm(body, free, roles, "l"), r = find_arm(body, free, roles, "r")}
  local chest = body.head and body.head.parent
  if body.arms.l and body.arms.r then chest = shared_parent(body.arms.l.upper, body.arms.r.upper) end
  body.chest = find(free, function(bone) return bone == chest end)
end

--- Puts the bones of a humanoid that rests in mid-motion where its T-pose has them.
local function stand_up(report, bones, named)
  local stood, rests = {}, {}
  for i, bone in ipairs(bones) do
    local standing, parent = report.bones[i].standing, bone.parent or {x = 0, y = 0, z = 0}
    rests[bone] = {x = bone.x, y = bone.y, z = bone.z}
    if standing then
      local qx, qy, qz, qw = table.unpack(parent.standing and parent.standing.turn or {0, 0, 0, 1})
      local from = rests[parent] or parent
      local x, y, z = table.unpack(standing.position)
      local dx, dy, dz = space.rotate(x - parent.x, y - parent.y, z - parent.z, -qx, -qy, -qz, qw)
      bone.standing = {turn = {space.from_angles(table.unpack(standing.rotation_deg))}, undo = {-qx, -qy, -qz, qw},
        offset = {dx - bone.x + from.x, dy - bone.y + from.y, dz - bone.z + from.z}}
      bone.x, bone.y, bone.z, stood[bone.name] = x, y, z, bone.standing
    end
  end
  for _, foot in ipairs(report.feet) do
    local standing, x, y, z = named[foot.bone].standing, table.unpack(foot.sole)
    if standing then foot.sole = {space.rotate(x, y, z, table.unpack(standing.turn))} end
  end
  return stood
end

local function lower_bones(body, bones)
  local lower, is_lower = {}, {}
  local function add(bone)
    while bone do is_lower[bone.name], bone = true, bone.parent end
  end
  for _, bone in ipairs(body.loose) do add(bone) end
  for _, leg in pairs(body.legs) do
    add(leg.foot)
    add(leg.shin)
  end
  for _, bone in ipairs(bones) do lower[#lower + 1] = is_lower[bone.name] and bone or nil end
  return lower
end

--- Turns the skeleton of a humanoid that faces -Z to face +Z, and gives the root that it is turned by.
local function turn_round(report, bones, roles)
  local foot, toes = roles.foot_l, roles.toes_l
  if not (toes and foot and roles.foot_r and toes.z < foot.z and foot.x < roles.foot_r.x) then return nil end
  local root, has_own_clips = roles.hips, false
  while root.parent do root = root.parent end
  for _, clip in ipairs(report.animations) do has_own_clips = has_own_clips or clip.name:find("^loco_") ~= nil end
  if root == roles.hips or has_own_clips then
    error("it faces -Z; make it the \"source\" of a model with \"rotation\": [0, 180, 0]", 0)
  end
  local x, z = root.x, root.z
  for _, bone in ipairs(bones) do bone.x, bone.z = 2 * x - bone.x, 2 * z - bone.z end
  for _, own in ipairs(report.feet) do own.sole = {-own.sole[1], own.sole[2], -own.sole[3]} end
  return root
end

--- Raises an error that says what to mend if the model is no biped.
---@param report ModelReport
---@return locomotion.Body
return function(report)
  local bones, named = {}, {}
  for i, bone in ipairs(report.bones) do
    local x, y, z = table.unpack(bone.position)
    bones[i] = {name = bone.name, parent = named[bone.parent], children = {}, x = x, y = y, z = z}
    named[bone.name] = bones[i]
    if bones[i].parent then table.insert(bones[i].parent.children, bones[i]) end
  end
  local roles = {}
  for role, name in pairs(report.humanoid or {}) do roles[role] = named[name] end
  local stood = stand_up(report, bones, named)
  local turned = turn_round(report, bones, roles)
  local left, right = read_legs(report, bones, named, roles)
  left.sign, right.sign = 1, -1
  local body = {legs = {l = left, r = right}, leg = (left.upper + left.lower + right.upper + right.lower) / 2}
  if left.curve == right.curve then
    error(("both feet have the curve %q; give each its own"):format(left.curve), 0)
  elseif is_under(left.foot, right.thigh) or is_under(right.foot, left.thigh) then
    error("each foot needs a thigh and a shin of its own", 0)
  elseif left.x - right.x < 0.01 * body.leg then
    error("its feet must stand side by side along X; turn the model to face +Z", 0)
  end
  body.has_feet, body.turned, body.stood = #report.feet > 0, turned, stood
  body.half_width = math.min(-report.aabb[1][1], report.aabb[2][1])
  body.floor = math.min(left.foot.y + left.sole[2], right.foot.y + right.sole[2])
  if math.min(body.floor, math.abs(left.foot.y - right.foot.y)) > 0.2 * body.leg then
    error("its rest pose is in mid-air; save it standing, with both feet flat on the floor", 0)
  end
  find_upper_body(body, bones, roles)
  -- Where the spine hangs beside the pelvis, what moves the body is the bone above both.
  local pelvis, top = shared_parent(left.thigh, right.thigh), body.chest or body.head
  body.hips = top and shared_parent(pelvis, top) or pelvis
  body.loose = {}
  for _, bone in ipairs(bones) do
    local is_foot = left.hangs_on == "root" and (is_under(left.foot, bone) or is_under(right.foot, bone))
    if not (bone.parent or is_under(body.hips, bone) or is_foot) then table.insert(body.loose, bone) end
  end
  for _, leg in pairs(body.legs) do
    if leg.hangs_on == "root" and body.hips and is_under(leg.foot, body.hips) then leg.hangs_on = "hips" end
  end
  body.lower = lower_bones(body, bones)
  return body
end
