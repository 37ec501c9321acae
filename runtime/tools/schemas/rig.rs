//! Bones, feet and clips.

use serde_json::Value;

use super::words::*;

pub fn bone() -> Value {
    let spring = object([
        ("tip", vec3(), "Where the weight is, from the joint."),
        ("frequency", non_negative(), "How fast it is pulled to the animated pose, in Hz."),
        ("damping", non_negative(), "How fast it loses speed."),
        ("gravity", number(), "The downward pull, in m/s²."),
        ("max_deg", within(0, 180), "How far it may swing."),
    ]);
    object([
        ("*name", name(), "For parts, tracks and riders."),
        ("parent", name(), "An earlier bone."),
        ("position", vec3(), "The joint: in a model as it is built, in a skin from the parent's joint."),
        ("spring", spring, "Makes it swing."),
    ])
}

pub fn foot() -> Value {
    object([
        ("*bone", name(), "A bone at the end of a thigh and a shin."),
        ("sole", vec3(), "From its joint."),
        ("curve", name(), "The clips' curve that is 1 while it is planted."),
    ])
}

/// A list of things that each happen at a time.
fn timed<const N: usize>(fields: [Field; N]) -> Value {
    list(object([("*t", non_negative(), "Seconds into the clip.")].into_iter().chain(fields)))
}

pub fn clip() -> Value {
    let ease = || ("ease", words(["linear", "smooth", "step"]), "For the stretch that arrives at this key.");
    let keys = timed([
        ("rotation_deg", vec3(), "Interpolated as written: 0 to 360 is a full turn."),
        ("position", vec3(), "An offset of the joint."),
        ("scale", vec3(), "Along x, y and z."),
        ease(),
    ]);
    let events = timed([
        ("*name", name(), "For anim_events and in_event."),
        ("until", non_negative(), "Makes it a window that lasts to this time."),
    ]);
    let blended = object([
        ("*anim", name(), "Another clip."),
        ("*at", either([number(), vec2()]), "The anim_blend at which it plays alone."),
    ]);
    object([
        ("tracks", map(keys), "By bone: keys in rising time."),
        ("length", positive(), "Seconds. Default: its last key."),
        ("loop", flag(), "Goes on from its last key to its first."),
        ("next", name(), "The clip that follows its end."),
        ("events", events, "Moments that the cart hears of."),
        ("curves", map(timed([("*value", number(), "At that time."), ease()])), "By name: numbers over time."),
        ("swaps", map(timed([("variant", name(), "Left out, the default one.")])), "By part: which variant shows."),
        ("stride", positive(), "Metres for one cycle: the clock follows distance, not time."),
        ("stride_axis", words(["horizontal", "vertical"]), "Which movement counts. Default horizontal."),
        ("blend", at_least(1, blended), "In place of tracks: a mix of clips, set by anim_blend."),
        ("root_motion", name(), "The bone whose travel moves the entity."),
        ("footsteps", flag(), "Finds the feet's curves and events from the motion."),
        ("from", name(), "The clip that this one is cut from."),
        ("start", non_negative(), "Where the cut starts."),
        ("end", non_negative(), "Where the cut ends."),
        ("seamless", flag(), "Makes a cut of an imported clip end in the pose that it starts in."),
    ])
}
