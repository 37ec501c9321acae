---@meta
-- Marrow's Lua API. The console writes this file; don't edit it.

---`init` runs when an entity is made, and `update` on each later tick.
---@alias Kind {init?: fun(e: Entity), update?: fun(e: Entity), [string]: any}

---An entity's fields in a scene, and every other that can be set on one.
---@alias EntityFields {name?: string, kind?: string, position?: number[], rotation?: number[], scale?: number|number[], parent?: Entity|string, bone?: string, tags?: string[], state?: table, hitbox?: number[][], collider?: Collider, model?: string, skins?: string[], anim?: string, anim_fade?: number, anim_state?: string, anim_time?: number, anim_speed?: number, anim_blend?: number|number[], x?: number, y?: number, z?: number, grounded?: boolean, ground?: string, foot_lock?: boolean, carried?: boolean, collides?: string, visible?: boolean, material?: string|integer, color?: Color, opacity?: number, glow?: number, frame?: integer, layer?: integer, flash?: Color, outline?: Color|OutlineFields, shadow?: number, light?: PointLightFields, body?: BodyFields, particles?: string|ParticleFields, particle_rate?: number, trail?: TrailFields}

---`"#rgb"`, `"#rrggbb"`, `"#rrggbbaa"` or `0xrrggbb`.
---@alias Color string|integer

---The fields of a `particles/1` file.
---@alias ParticleFields {count?: integer, rate?: number, life?: number|number[], speed?: number|number[], direction?: number[], spread?: number, gravity?: number|number[], drag?: number, radius?: number, size?: number|number[], color?: Color|Color[], shape?: "round"|"soft"|"square", additive?: boolean}

---A scene's `picture`.
---@alias PictureFields {lighting?: "plain"|"physical"|"toon", smooth?: boolean, bloom?: number, exposure?: number, vignette?: number, palette?: Color[], dither?: number}

---A scene's `light`.
---@alias SunFields {direction?: number[], color?: Color, ambient?: Color, sky?: Color, ground?: Color, intensity?: number, shadows?: boolean, shadow_distance?: number}

---A scene's `fog`.
---@alias FogFields {color?: Color, near?: number, far?: number}

---An entity's `outline`.
---@alias OutlineFields {color?: Color, width?: number}

---An entity's `light`.
---@alias PointLightFields {color?: Color, radius?: number, intensity?: number, offset?: number[]}

---An entity's `trail`.
---@alias TrailFields {color?: Color|Color[], width?: number, life?: number, offset?: number[], axis?: number[], additive?: boolean}

---`fov` is vertical, in degrees. `size` is the height that an `ortho` camera sees.
---@alias CameraFields {position?: number[], target?: number[], fov?: number, ortho?: boolean, size?: number, near?: number, far?: number}

---Every field of the camera.
---@alias CameraState {position: number[], target: number[], fov: number, ortho: boolean, size: number, near: number, far: number}

---A string, a number, or a list of spans that may have their own colours. A string is never markup.
---@alias Text string|number|(string|number|{text: string|number, color?: Color})[]

---`size` is in pixels to the em. Lines wrap at `width` pixels. `align` is within that width, or else about `x`.
---@alias TextOptions {font?: string, size?: number, weight?: integer, smooth?: boolean, scale?: number, width?: number, line_height?: number, align?: "left"|"center"|"right", shadow?: Color, outline?: Color|{color?: Color, width?: integer}}

---`grid` is the picture's columns and rows of frames, and `frame` counts from 0. `color` tints.
---@alias ImageOptions {scale?: number, width?: number, height?: number, color?: Color, grid?: integer[], frame?: integer, flip_x?: boolean, flip_y?: boolean}

---`loop` or `next` replaces the clip's own ending for this once; `loop = false` alone holds the end.
---@alias PlayOptions {fade?: number, loop?: boolean, next?: string}

---`mask` names bones, each with all below it; the default is the bones that the clip keys.
---@alias LayerOptions {anim: string, mask?: string|string[], weight?: number, additive?: boolean, loop?: boolean, speed?: number, fade?: number}

---`max_deg` is the most that it turns from the clip's pose.
---@alias LookOptions {weight?: number, max_deg?: number}

---`chain` bones turn (2); `pole` is a world point that they bend toward; `rotation` is the bone's own, in the world.
---@alias ReachOptions {weight?: number, chain?: integer, pole?: number[], rotation?: number[]}

---What there is to know of a model. Positions are after the pivot.
---@alias ModelReport {model: string, skins: string[], triangles: integer, aabb: number[][], volume: number, watertight: boolean, parts: table[], bones: BoneReport[], humanoid?: table<string, string>, feet: FootReport[], animations: ClipReport[], morphs: string[], machine?: MachineReport, issues: table[]}

---A bone at rest, and the parts that it moves, counted from 0. `standing` is its place and turn in a T-pose, on a humanoid that rests in mid-motion.
---@alias BoneReport {name: string, parent?: string, position: number[], parts: integer[], standing?: {position: number[], rotation_deg: number[]}}

---A foot and its leg.
---@alias FootReport {bone: string, thigh: string, shin: string, sole: number[], curve?: string}

---The names that a state machine uses. `triggers` are all those after `on`.
---@alias MachineReport {start: string, states: string[], parameters: string[], triggers: string[]}

---A clip, and the bones that it keys.
---@alias ClipReport {name: string, length: number, loop: boolean, next?: string, bones: string[], stride?: number, root_motion?: string, curves: string[], morphs: string[], events: {t: number, name: string}[]}

---A standard button, or one from `buttons` in `cart.json`. `click` and `click2` are the pointer's.
---@alias Button "up"|"down"|"left"|"right"|"a"|"b"|"x"|"y"|"l"|"r"|"start"|"select"|"click"|"click2"|string

---Its box, the largest sphere or capsule in that, or the convex hull or the triangles of its model at rest.
---@alias Collider "box"|"sphere"|"capsule"|"hull"|"mesh"

---`max` is in metres. `ignore` leaves out entities with all that they carry.
---@alias RayOptions {tag?: string, max?: number, ignore?: Entity|Entity[]}

---`ignore` leaves out entities with all that they carry. A string in place of the table is its `tag`.
---@alias QueryOptions {tag?: string, ignore?: Entity|Entity[]}

---The highest step in metres (0.3) and the steepest slope in degrees (50) that it climbs. A string in place of the table is its `tag`.
---@alias SlideOptions {tag?: string, step?: number, max_slope?: number}

---A walker of `radius` (0.3) avoids what has the `tag` (`solid`), between `y` (0) and `height` (2) above it.
---@alias PathOptions {radius?: number, tag?: string, ignore?: Entity|Entity[], y?: number, height?: number}

---A walker of `radius` (0.3) and `height` (1.8) climbs `step` (0.3) and `max_slope` (50) among the solids with the `tag` (`solid`).
---@alias RouteOptions {radius?: number, height?: number, step?: number, max_slope?: number, tag?: string}

---`mass` is in kilograms (1). It meets other bodies, characters and the solids with the tag `against` (`solid`).
---@alias BodyFields {mass?: number, friction?: number, bounce?: number, drag?: number, rolling?: number, against?: string, sensor?: boolean}

---`normal` points away from `entity`, and `impulse` is in newton-seconds.
---@alias Contact {entity: Entity, point: number[], normal: number[], impulse: number}

---`at`, `from` and `axis` are in the world. `limits` is `{least, most}`, in degrees or metres from where it is now.
---@alias JointOptions {type?: "fixed"|"ball"|"hinge"|"slider"|"rope", at?: number[], from?: number[], axis?: number[], limits?: number[], motor?: number|MotorFields}

---Degrees a second and newton-metres for a hinge; metres a second and newtons for a slider.
---@alias MotorFields {speed: number, force?: number}

---`strength` is muscle from 0 to 1, reached over `fade` seconds. At 1, or with `bones` to go slack, it stays on its feet.
---@alias RagdollOptions {strength?: number, fade?: number, bones?: string[], mass?: number, against?: string}

---`pitch` is a ratio, `pan` goes from -1 (left) to 1, and `delay` is in seconds, exact to the sample. With `at` it is heard from the camera, as far as `range` metres (50).
---@alias SoundOptions {volume?: number, pitch?: number, pan?: number, loop?: boolean, delay?: number, at?: Entity|number[], range?: number}

---The instrument is a bare `wave`, or one of the cart's sounds.
---@alias NoteOptions {wave?: "sine"|"triangle"|"square"|"saw"|"noise", sound?: string, volume?: number, pan?: number, delay?: number, at?: Entity|number[], range?: number}

---The behaviour of entities, by their `kind`.
---@type table<string, Kind>
kinds = {}

---Records an event that scenarios can count.
---@param name string
---@param fields? table
function trace(name, fields) end

---Names a condition that scenarios and `console fuzz` can check after every tick.
---@param name string
---@param predicate fun(): boolean?
function invariant(name, predicate) end

---@class Entity
---Counts up as entities are made, and is never used again.
---@field id integer
---The name that it was made with.
---@field name string?
---Its entry in `kinds`.
---@field kind string
---False once despawned; then only `id`, `name` and `state` work.
---@field alive boolean
---The cart's own values for this entity.
---@field state table
---Position along X, relative to the parent.
---@field x number
---Position along Y, which is up.
---@field y number
---Position along Z, which an unturned character faces.
---@field z number
---Whether it is drawn.
---@field visible boolean
---What it moves with. A change keeps the local transform.
---@field parent Entity?
---The bone of its parent that it rides.
---@field bone string?
---`{min, max}` in its own frame, in place of the model's box.
---@field hitbox number[][]?
---A material's name or a colour, for the parts that have none of their own.
---@field material string|integer|nil
---A tint that multiplies every part's colour. Nil sets it back to white.
---@field color Color?
---Which frame of its textures' `grid` shows, from 0. It wraps.
---@field frame integer
---Blended surfaces of a higher layer are drawn over those of a lower one.
---@field layer integer
---Fades it with its skins, children and shadow. It is kept between 0 and 1.
---@field opacity number
---Scales its materials' `emissive`. It is kept at 0 or more.
---@field glow number
---A colour that is mixed in after lighting, by its alpha, as for a hit. Nil ends it.
---@field flash Color?
---The radius of its contact shadow in metres; 0 or nil for none.
---@field shadow number?
---What it emits all the time. A table is copied, in and out.
---@field particles string|ParticleFields|nil
---Scales the rate of its particles, and of its skins'.
---@field particle_rate number
---The line round it and its skins, or nil.
---@field outline Outline|OutlineFields|Color|nil
---The point light that it carries, or nil.
---@field light PointLight|PointLightFields|nil
---The ribbon that it leaves. Nil lets what is left fade.
---@field trail Trail|TrailFields|nil
---The clip that it plays; nil is the rest pose. A different name starts that clip over `anim_fade`.
---@field anim string?
---The seconds over which one clip blends into the next.
---@field anim_fade number
---Seconds into the clip, wrapped in a loop. Writing it seeks.
---@field anim_time number
---1 is normal, 0 pauses, and below 0 plays backwards. Fades ignore it.
---@field anim_speed number
---True while a clip with no `loop` or `next` holds its end.
---@field anim_done boolean
---The state of its model's `machine`; nil while that is suspended. Writing another name goes there.
---@field anim_state string?
---Where it is among the clips of a blend: a number on a line, or `{x, y}` in a plane.
---@field anim_blend number|number[]
---Shifts the skeleton so that its lowest sole is at the entity's height.
---@field grounded boolean
---The tag of the solids that each foot stands on while it is `grounded`.
---@field ground string?
---Holds each sole in place while its foot's curve is 1.
---@field foot_lock boolean
---Whether it stands on its parent, so that strides and foot locks count there and not in the world.
---@field carried boolean
---The tag of the solids that its root motion slides along.
---@field collides string?
---The name of its model. A change keeps the skins, clip and riders that still apply.
---@field model string?
---What it is solid as: a shape that is fitted to its box or its model, and turns with it.
---@field collider Collider
---Makes it a rigid body that falls, tumbles and sleeps. A change keeps its motion, and nil takes the body away.
---@field body BodyFields?
---Whether it is a body that has come to rest, and costs no time.
---@field asleep boolean
---Whether it is a ragdoll that is off its feet.
---@field ragdolled boolean
local Entity = {}

---Its position, relative to the parent.
---@return number, number, number
function Entity:position() end

---Sets its position.
---@param x number
---@param y number
---@param z number
---@overload fun(self: Entity, xyz: number[])
function Entity:set_position(x, y, z) end

---Adds to its position.
---@param x number
---@param y number
---@param z number
---@overload fun(self: Entity, xyz: number[])
function Entity:move(x, y, z) end

---Its position in the world, right after any change.
---@return number, number, number
function Entity:world_position() end

---Its angles in degrees, as set.
---@return number, number, number
function Entity:rotation() end

---Sets its angles, or takes a `quat`. Z turns first, then X, then Y.
---@param x number
---@param y number
---@param z number
---@overload fun(self: Entity, xyz: number[])
function Entity:set_rotation(x, y, z) end

---Its scale.
---@return number, number, number
function Entity:scale() end

---Sets its scale. One number alone stands for all three.
---@param x number
---@param y? number
---@param z? number
---@overload fun(self: Entity, xyz: number[])
function Entity:set_scale(x, y, z) end

---Whether it has the tag.
---@param tag string
---@return boolean
function Entity:has_tag(tag) end

---Adds a tag, unless it has it.
---@param tag string
function Entity:add_tag(tag) end

---Removes a tag, if it has it.
---@param tag string
function Entity:remove_tag(tag) end

---Its tags, in the order in which they were added.
---@return string[]
function Entity:tags() end

---The entities whose parent it is, in id order.
---@return Entity[]
function Entity:children() end

---Ends it at once. Its children go after the kinds update.
function Entity:despawn() end

---The least and greatest corner of the world box around its `hitbox`, else around its model at rest.
---@return number, number, number, number, number, number
function Entity:bounds() end

---The others whose `bounds` overlap its own.
---@param options? QueryOptions|string
---@return Entity[]
function Entity:overlapping(options) end

---Changes what is given of one named part, on this entity alone. With no `look`, takes it all back.
---@param name string
---@param look? {color?: Color, glow?: number, visible?: boolean}
function Entity:set_part(name, look) end

---Starts a clip from its beginning, even if it is playing. The fade defaults to `anim_fade`. It suspends a machine.
---@param name string?
---@param fade? number|PlayOptions
function Entity:play(name, fade) end

---Sets a parameter of its machine. Each is 0, which is false, at first.
---@param name string
---@param value number|boolean
function Entity:set(name, value) end

---Raises a trigger of its machine, which waits up to 0.2 s for a transition to use it.
---@param name string
function Entity:trigger(name) end

---Turns a bone on top of the clip, in degrees or by a `quat`. The bone alone takes it back.
---@param bone string
---@param x? number
---@param y? number
---@param z? number
---@overload fun(self: Entity, bone: string, xyz?: number[])
function Entity:pose(bone, x, y, z) end

---Moves a joint on top of the clip. The bone alone takes it back.
---@param bone string
---@param x? number
---@param y? number
---@param z? number
---@overload fun(self: Entity, bone: string, xyz?: number[])
function Entity:pose_offset(bone, x, y, z) end

---Scales a bone on top of the clip, by one number or three. The bone alone takes it back.
---@param bone string
---@param x? number
---@param y? number
---@param z? number
---@overload fun(self: Entity, bone: string, xyz?: number[])
function Entity:pose_scale(bone, x, y, z) end

---The world position of a joint, or of a point in the bone's frame. Right at once after any change.
---@param bone string
---@param x? number
---@param y? number
---@param z? number
---@return number, number, number
---@overload fun(self: Entity, bone: string, xyz?: number[]): number, number, number
function Entity:bone_position(bone, x, y, z) end

---A bone's angles in the world, in degrees.
---@param bone string
---@return number, number, number
function Entity:bone_rotation(bone) end

---The events that its clips passed in this tick, in order.
---@return string[]
function Entity:anim_events() end

---Whether a clip that it plays is within that window.
---@param name string
---@return boolean
function Entity:in_event(name) end

---A curve's value, faded like a track; 0 in a clip that lacks it.
---@param name string
---@return number
function Entity:curve(name) end

---Bends what is left of the clip's root motion so that it ends at this position and yaw, in the parent's frame.
---@param x number
---@param y number
---@param z number
---@param yaw? number
---@overload fun(self: Entity, xyz: number[], yaw?: number)
function Entity:warp_to(x, y, z, yaw) end

---Sets its position without taking a step: no stride, and springs and foot locks start afresh.
---@param x number
---@param y number
---@param z number
---@overload fun(self: Entity, xyz: number[])
function Entity:teleport(x, y, z) end

---Plays a clip over the others. Adding a name again fades over to the new clip.
---@param name string
---@param options LayerOptions
---@return Layer
function Entity:add_layer(name, options) end

---Fades a layer out, if it has one of that name.
---@param name string
---@param fade? number
function Entity:remove_layer(name, fade) end

---Keeps a bone's front turned to a world point, or to an entity in place of x, y, z. The bone alone ends it.
---@param bone string
---@param x? number|Entity
---@param y? number|LookOptions
---@param z? number
---@param options? LookOptions
---@overload fun(self: Entity, bone: string, xyz?: number[], options?: LookOptions)
function Entity:look_at(bone, x, y, z, options) end

---Keeps a joint at a world point or an entity, by turning the bones above it. The bone alone ends it.
---@param bone string
---@param x? number|Entity
---@param y? number|ReachOptions
---@param z? number
---@param options? ReachOptions
---@overload fun(self: Entity, bone: string, xyz?: number[], options?: ReachOptions)
function Entity:reach(bone, x, y, z, options) end

---Puts a skin on top, in place of any of its slot.
---@param name string
function Entity:add_skin(name) end

---Takes a skin off, with any that need its bones.
---@param name string
function Entity:remove_skin(name) end

---The skins that it wears, bottom first.
---@return string[]
function Entity:skins() end

---Puts on one skin that fits from each slot.
function Entity:random_skins() end

---Shows a variant of a part, whatever the clip says. With no variant, gives the part back to the clip.
---@param part string
---@param variant? string
function Entity:swap(part, variant) end

---The named parts on show, as `face` or `face:smile`.
---@return string[]
function Entity:parts() end

---Holds a morph at a weight, whatever the clips say. With no weight, gives it back to them.
---@param name string
---@param weight? number
function Entity:morph(name, weight) end

---The weight at which a morph shows.
---@param name string
---@return number
function Entity:morph_weight(name) end

---Moves it as an upright capsule among the solids with the `tag`. Says whether x, y and z were blocked.
---@param dx number
---@param dy number
---@param dz number
---@param options? SlideOptions|string
---@return boolean, boolean, boolean
---@overload fun(self: Entity, dxyz: number[], options?: SlideOptions|string): boolean, boolean, boolean
function Entity:slide(dx, dy, dz, options) end

---A body's velocity, in metres a second.
---@return number, number, number
function Entity:velocity() end

---Sets a body's velocity.
---@param x number
---@param y number
---@param z number
---@overload fun(self: Entity, xyz: number[])
function Entity:set_velocity(x, y, z) end

---How fast a body turns about the world's axes, in degrees a second.
---@return number, number, number
function Entity:spin() end

---Sets a body's spin.
---@param x number
---@param y number
---@param z number
---@overload fun(self: Entity, xyz: number[])
function Entity:set_spin(x, y, z) end

---Strikes a body, in newton-seconds, at a point in the world or else at its centre.
---@param x number
---@param y number
---@param z number
---@param px? number
---@param py? number
---@param pz? number
---@overload fun(self: Entity, xyz: number[], px?: number, py?: number, pz?: number)
---@overload fun(self: Entity, x: number, y: number, z: number, pxyz?: number[])
---@overload fun(self: Entity, xyz: number[], pxyz?: number[])
function Entity:impulse(x, y, z, px, py, pz) end

---What it began to touch in the last step of physics, in id order. One of the two is a body or a ragdoll.
---@return Contact[]
function Entity:contacts() end

---Hands its skeleton to physics. With false it blends back into its clip over `fade` seconds (0.3), and gives the side that it lay on.
---@param options? RagdollOptions|boolean
---@param fade? number
---@return "front"|"back"|nil
function Entity:ragdoll(options, fade) end

---@class Fog
---What distant things fade to; nil is the background.
---@field color Color?
---The depth in metres at which it starts.
---@field near number
---The depth at which it hides everything.
---@field far number
local Fog = {}

---@class Joint
---False once it is removed, or either entity is despawned.
---@field alive boolean
---What drives a hinge or a slider: a speed, or a speed and the most force. Nil lets it move freely.
---@field motor number|MotorFields?
local Joint = {}

---Lets go. Does nothing to a joint that has gone.
function Joint:remove() end

---@class Layer
---How much it counts, from 0 to 1. It is 0 once the layer has been removed.
---@field weight number
---Multiplies the entity's `anim_speed` for this layer.
---@field speed number
---Seconds into its clip. Writing it seeks.
---@field anim_time number
---True while its clip holds its end, and once it has been removed.
---@field anim_done boolean
local Layer = {}

---@class Outline
---The line's colour.
---@field color Color
---In the frame's pixels, up to 16.
---@field width number
local Outline = {}

---@class Picture
---How surfaces are lit.
---@field lighting "plain"|"physical"|"toon"
---Whether edges, cut-outs and distant textures are anti-aliased.
---@field smooth boolean
---How much what glows spills over its edge.
---@field bloom number
---Scales all light: 2 is twice as much.
---@field exposure number
---Darkens the corners, from 0 to 1.
---@field vignette number
---The colours that the 3D picture is reduced to.
---@field palette Color[]?
---How far a pattern mixes the palette's colours, from 0 to 1.
---@field dither number
local Picture = {}

---@class PointLight
---The colour of its light.
---@field color Color
---The distance in metres at which it has faded to nothing.
---@field radius number
---Scales its colour, also past 1.
---@field intensity number
---Its place in the entity's frame.
---@field offset number[]
local PointLight = {}

---@class Sun
---The way that its light travels.
---@field direction number[]
---Its light on a surface that faces it.
---@field color Color
---The light that reaches every surface. Setting it takes away a `sky` and a `ground` that would both hide it.
---@field ambient Color
---The light from above, in place of `ambient`.
---@field sky Color?
---The light from below, in place of `ambient`.
---@field ground Color?
---Under physical lighting, scales the sun and the ambient light.
---@field intensity number
---Whether models cast shadows.
---@field shadows boolean
---How far from the camera shadows reach; nil leaves it to the console.
---@field shadow_distance number?
local Sun = {}

---@class Trail
---One colour, or several from its head to its tail.
---@field color Color|Color[]
---In metres, at its head.
---@field width number
---How many seconds it lasts.
---@field life number
---Where its middle starts, in the entity's frame.
---@field offset number[]
---The direction of its width in the entity's frame; nil faces the camera.
---@field axis number[]?
---Whether it adds its light to what is behind it.
---@field additive boolean
local Trail = {}

---@class Voice
---False once it has ended or been stopped.
---@field playing boolean
local Voice = {}

---Ends it, at once or over `fade` seconds.
---@param fade? number
function Voice:stop(fade) end

---Changes what is given, as it plays.
---@param changes {volume?: number, pitch?: number, pan?: number, at?: Entity|number[], range?: number}
function Voice:set(changes) end

---@class marrow.camera
camera = {}

---A copy of the camera's fields.
---@return CameraState
function camera.get() end

---Changes the fields that are given.
---@param fields CameraFields
function camera.set(fields) end

---The origin and the unit direction of the ray through a point of the frame.
---@param x number
---@param y number
---@return number, number, number, number, number, number
function camera.ray(x, y) end

---Where a point of the world is in the frame, and its depth in metres; nil behind the camera.
---@param x number
---@param y number
---@param z number
---@return number?, number, number
---@overload fun(xyz: number[]): number?, number, number
function camera.project(x, y, z) end

---@class marrow.cart
cart = {}

---A fresh copy of a JSON file that is not an asset.
---@param name string
---@return any
function cart.data(name) end

---Whether the cart has an asset of that name; if not, also the error that using it would give.
---@param kind "texture"|"sound"|"font"|"model"|"skin"|"material"|"particles"|"scene"|"data"
---@param name string
---@return boolean, string?
function cart.has(kind, name) end

---@class marrow.engine
---The tick being played; 0 while the cart loads.
---@field tick integer
---Seconds of game time: the sum of `dt` so far.
---@field time number
---Seconds in one tick, times `time_scale`; 0 in a `freeze`.
---@field dt number
---Scales `dt` and all that the engine moves. At 0 the game is paused, and only `game`'s callbacks run.
---@field time_scale number
---Ticks in a real second, also in a pause.
---@field tick_rate integer
---The frame's width in pixels.
---@field width integer
---The frame's height in pixels.
---@field height integer
---True when there is no window; online, on player 1's machine.
---@field headless boolean
---How many began this game online; 0 offline.
---@field online_players integer
---While true, a window shows its timings and counts. The cart can't read them, so runs stay repeatable.
---@field show_timings boolean
engine = {}

---A hit-stop: pauses the game after this tick, for up to 60 s. The first tick after it gets the input made meanwhile.
---@param seconds number
function engine.freeze(seconds) end

---Opens the player's menu when this tick is over, and the game waits. Does nothing with no window, or in a replay.
function engine.menu() end

---Ends the run when this tick is over.
function engine.quit() end

---@class marrow.game
---Runs once, after `main.lua` and the first scene's kinds.
---@field init? fun()
---Runs on every tick, before the kinds.
---@field update? fun()
---Runs after skeletons are posed: the place for a following camera.
---@field late_update? fun()
---Records the HUD. Runs on every tick, with or without a window.
---@field draw? fun()
---Runs after `scene.load` has taken effect.
---@field scene_loaded? fun(name: string)
---Sets the camera and adds to the HUD for one player's machine. Nothing that it changes survives the picture.
---@field view? fun(player: integer)
---Runs before `update` once an online player has left.
---@field player_left? fun(player: integer)
game = {}

---@class marrow.gizmo
gizmo = {}

---Draws a line in the world for this tick. Gizmos show only with F3, and in `render --gizmos`.
---@param x0 number
---@param y0 number
---@param z0 number
---@param x1 number
---@param y1 number
---@param z1 number
---@param color? Color
---@overload fun(xyz0: number[], x1: number, y1: number, z1: number, color?: Color)
---@overload fun(x0: number, y0: number, z0: number, xyz1: number[], color?: Color)
---@overload fun(xyz0: number[], xyz1: number[], color?: Color)
function gizmo.line(x0, y0, z0, x1, y1, z1, color) end

---Draws a ball of three rings. Its radius is 0.1 m unless one is given.
---@param x number
---@param y number
---@param z number
---@param radius? number
---@param color? Color
---@overload fun(xyz: number[], radius?: number, color?: Color)
function gizmo.ball(x, y, z, radius, color) end

---Writes a label above a point.
---@param x number
---@param y number
---@param z number
---@param text string|number
---@param color? Color
---@overload fun(xyz: number[], text: string|number, color?: Color)
function gizmo.text(x, y, z, text, color) end

---@class marrow.hud
hud = {}

---Writes text with its top left at x, y, and returns its width.
---@param x number
---@param y number
---@param text Text
---@param color? Color
---@param style? number|TextOptions
---@return integer
function hud.text(x, y, text, color, style) end

---The width and height that the text would take. It works outside `game.draw` too.
---@param text Text
---@param style? number|TextOptions
---@return integer, integer
function hud.measure(text, style) end

---Fills a rectangle.
---@param x number
---@param y number
---@param w number
---@param h number
---@param color? Color
function hud.rect(x, y, w, h, color) end

---Draws a line one pixel wide, both ends included.
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@param color? Color
function hud.line(x1, y1, x2, y2, color) end

---Draws a disc, or just its rim when `filled` is false.
---@param x number
---@param y number
---@param radius number
---@param color? Color
---@param filled? boolean
function hud.circle(x, y, radius, color, filled) end

---Draws one of the cart's PNGs with its top left at x, y, and returns the size that it took.
---@param x number
---@param y number
---@param name string
---@param options? ImageOptions
---@return integer, integer
function hud.image(x, y, name, options) end

---Stretches a picture over a box as a nine-slice. Its `border`, in texels, keeps its size.
---@param x number
---@param y number
---@param w number
---@param h number
---@param name string
---@param options? {border?: integer|integer[], scale?: number, color?: Color}
function hud.panel(x, y, w, h, name, options) end

---The lines that `hud.text` would break the text into. It works outside `game.draw` too.
---@param text Text
---@param style? number|TextOptions
---@return string[]
function hud.wrap(text, style) end

---Runs a function after `game.draw` on every tick from now on, so that a module can draw by itself.
---@param draw fun()
function hud.overlay(draw) end

---@class marrow.input
input = {}

---Whether the button is held. A tap shorter than a tick is down for one tick. Players are 1 (the default) to 4.
---@param button Button
---@param player? integer
---@return boolean
function input.down(button, player) end

---Whether the button went down since the last tick.
---@param button Button
---@param player? integer
---@return boolean
function input.pressed(button, player) end

---Whether the button came up since the last tick.
---@param button Button
---@param player? integer
---@return boolean
function input.released(button, player) end

---Whether the player is in this online game, and has not left it. Offline it is always true.
---@param player? integer
---@return boolean
function input.connected(player) end

---The name of the key, pad button or touch control that the player has for the button, to show on screen.
---@param button Button
---@param player? integer
---@return string
function input.label(button, player) end

---The direction buttons as x and y, each -1, 0 or 1. Right and up are 1.
---@param player? integer
---@return integer, integer
function input.dpad(player) end

---The d-pad while it is held, else the left stick. Unlike `input.stick`, it leaves that working as the d-pad.
---@param player? integer
---@return number, number
function input.direction(player) end

---A stick's tilt as x and y, right and up positive: 0 within a round dead zone, and at most 1 in length.
---@param stick "left"|"right"
---@param player? integer
---@return number, number
function input.stick(stick, player) end

---Where the mouse or a finger is, in frame pixels from the top left.
---@param player? integer
---@return number, number
function input.pointer(player) end

---How far the pointer moved since the last tick, right and down positive, also while it is captured.
---@param player? integer
---@return number, number
function input.pointer_delta(player) end

---The notches that the wheel turned since the last tick; away from the player is positive.
---@param player? integer
---@return number
function input.wheel(player) end

---Hides the mouse and holds it in the window, for mouse look. Escape frees it until the next click.
---@param on boolean
---@param player? integer
function input.capture(on, player) end

---While on, keys type text and are no buttons. Gamepads, touch controls and the pointer go on.
---@param on boolean
---@param player? integer
function input.typing(on, player) end

---What was typed since the last tick while typing is on, with `\b` for Backspace and `\n` for Enter.
---@param player? integer
---@return string
function input.text(player) end

---@class marrow.mesh
mesh = {}

---Compiles a table written like a `model/1` file. The same name again replaces it, on its entities too.
---@param name string
---@param model table
function mesh.model(name, model) end

---Adds one clip to a model, or replaces it.
---@param model string
---@param name string
---@param clip table
function mesh.animation(model, name, clip) end

---Compiles a table written like a `skin/1` file. The same name again replaces it, on its wearers too.
---@param name string
---@param skin table
function mesh.skin(name, skin) end

---Frees a model. Entities that showed it draw nothing.
---@param name string
function mesh.remove(name) end

---The report of `console inspect model`.
---@param name string
---@return ModelReport
function mesh.info(name) end

---@class marrow.nav
nav = {}

---The shortest way round solids, as `{x, z}` pairs from start to goal; or nil. A `vec3` can stand for each `x, z`.
---@param x0 number
---@param z0 number
---@param x1 number
---@param z1 number
---@param options? PathOptions
---@return number[][]?
function nav.path(x0, z0, x1, z1, options) end

---The way over stairs, ramps and terrain as `{x, y, z}` points, and whether it reaches the goal or only the nearest place.
---@param x0 number
---@param y0 number
---@param z0 number
---@param x1 number
---@param y1 number
---@param z1 number
---@param options? RouteOptions
---@return number[][], boolean
---@overload fun(xyz0: number[], x1: number, y1: number, z1: number, options?: RouteOptions): number[][], boolean
---@overload fun(x0: number, y0: number, z0: number, xyz1: number[], options?: RouteOptions): number[][], boolean
---@overload fun(xyz0: number[], xyz1: number[], options?: RouteOptions): number[][], boolean
function nav.route(x0, y0, z0, x1, y1, z1, options) end

---@class marrow.particles
particles = {}

---Makes `count` particles at once. `color` tints them.
---@param particles string|ParticleFields
---@param x number
---@param y number
---@param z number
---@param options? {color?: Color}
---@overload fun(particles: string|ParticleFields, xyz: number[], options?: {color?: Color})
function particles.burst(particles, x, y, z, options) end

---How many particles are alive.
---@return integer
function particles.count() end

---@class marrow.save
save = {}

---Replaces a save whole, and gives true; or leaves it as it was, and gives nil and the reason.
---@param slot string
---@param data table
---@return true?, string?
function save.write(slot, data) end

---A copy of what was saved, or nil. One that can't be read gives nil and the reason.
---@param slot string
---@return table?, string?
function save.read(slot) end

---Removes a save if there is one, and gives true, or nil and the reason.
---@param slot string
---@return true?, string?
function save.delete(slot) end

---@class marrow.scene
---The kind of lighting, and the effects on the whole frame. A table replaces it, with defaults for what it leaves out.
---@field picture Picture|PictureFields
---The colour behind everything, or a sky's colours from overhead down to the horizon.
---@field background Color|Color[]
---The sun. A word or a table replaces it, with defaults for what a table leaves out.
---@field light Sun|SunFields|"day"|"dusk"|"night"|"indoor"
---The fog, or nil for none.
---@field fog Fog|FogFields|nil
---What pulls on bodies, in metres a second squared: `{0, -9.81, 0}` at first.
---@field gravity number[]
scene = {}

---The oldest entity of that name, or nil.
---@param name string
---@return Entity?
function scene.find(name) end

---The entities with that tag, in id order.
---@param tag string
---@return Entity[]
function scene.tagged(tag) end

---Every entity, in id order.
---@return Entity[]
function scene.entities() end

---The current scene's name; nil in a cart that has none.
---@return string?
function scene.name() end

---Replaces every entity with a scene's, after the kinds update.
---@param name string
function scene.load(name) end

---Makes an entity, and runs its kind's `init` at once. `state` is kept as it is, not copied.
---@param fields? EntityFields
---@return Entity
function scene.spawn(fields) end

---The nearest solid along a ray, the distance in metres and the normal there; or nil.
---@param ox number
---@param oy number
---@param oz number
---@param dx number
---@param dy number
---@param dz number
---@param options? RayOptions
---@return Entity?, number, number, number, number
---@overload fun(oxyz: number[], dx: number, dy: number, dz: number, options?: RayOptions): Entity?, number, number, number, number
---@overload fun(ox: number, oy: number, oz: number, dxyz: number[], options?: RayOptions): Entity?, number, number, number, number
---@overload fun(oxyz: number[], dxyz: number[], options?: RayOptions): Entity?, number, number, number, number
function scene.raycast(ox, oy, oz, dx, dy, dz, options) end

---A ray with a thickness: the first solid that a ball meets, how far its centre gets, and the normal; or nil.
---@param ox number
---@param oy number
---@param oz number
---@param dx number
---@param dy number
---@param dz number
---@param radius number
---@param options? RayOptions
---@return Entity?, number, number, number, number
---@overload fun(oxyz: number[], dx: number, dy: number, dz: number, radius: number, options?: RayOptions): Entity?, number, number, number, number
---@overload fun(ox: number, oy: number, oz: number, dxyz: number[], radius: number, options?: RayOptions): Entity?, number, number, number, number
---@overload fun(oxyz: number[], dxyz: number[], radius: number, options?: RayOptions): Entity?, number, number, number, number
function scene.sweep(ox, oy, oz, dx, dy, dz, radius, options) end

---The solids within `radius` of the line between two points, in id order.
---@param ax number
---@param ay number
---@param az number
---@param bx number
---@param by number
---@param bz number
---@param radius number
---@param options? QueryOptions|string
---@return Entity[]
---@overload fun(axyz: number[], bx: number, by: number, bz: number, radius: number, options?: QueryOptions|string): Entity[]
---@overload fun(ax: number, ay: number, az: number, bxyz: number[], radius: number, options?: QueryOptions|string): Entity[]
---@overload fun(axyz: number[], bxyz: number[], radius: number, options?: QueryOptions|string): Entity[]
function scene.overlap_capsule(ax, ay, az, bx, by, bz, radius, options) end

---Joins a body to another, to any entity, or with no `b` to the world, as they stand now.
---@param a Entity
---@param b? Entity
---@param options? JointOptions
---@return Joint
function scene.join(a, b, options) end

---@class marrow.sound
sound = {}

---Starts a sound.
---@param name string
---@param options? SoundOptions
---@return Voice
function sound.play(name, options) end

---Plays a note for a time; 69 is 440 Hz.
---@param midi number
---@param seconds number
---@param options? NoteOptions
---@return Voice
function sound.note(midi, seconds, options) end

---Fades over to a looping sound, or with no name to silence. Music that is playing already goes on.
---@param name? string
---@param fade? number
---@return Voice?
function sound.music(name, fade) end

---Sets the volume of `sound.music` or of all other sounds, if one is given, and returns it. Both start at 1.
---@param bus "music"|"effects"
---@param volume? number
---@return number
function sound.volume(bus, volume) end

---Holds every voice, or lets them go on. Sounds that start later still play, for a pause menu.
---@param on boolean
function sound.pause(on) end
