//! `cart/1`, `material/1` and `scene/1`.

use serde_json::Value;

use super::effects;
use super::words::*;
use crate::source::limits::IMAGE_SIDE;

pub fn cart() -> Vec<Field> {
    vec![
        ("title", text(), "Shown on the window. Default: the folder's name."),
        ("id", name(), "Names the cart's save folder, so keep it unique. Default: the folder's name."),
        ("api", whole(1, 1), "The version of the Lua API that the cart needs."),
        ("resolution", exactly(2, whole(1, IMAGE_SIDE)), "The frame's width and height. Default [320, 240]."),
        ("tick_rate", whole(1, 1000), "Ticks in a second. Default 60."),
        ("scene", name(), "The first scene. Default: main, else the only one."),
        ("bounds", corners(), "Where entities may be, for the within_bounds invariant."),
    ]
}

pub fn material() -> Vec<Field> {
    let or_blank = |schema| either([schema, words([""])]);
    vec![
        ("albedo", or_blank(color()), "The surface's colour. Default white."),
        ("texture", text(), "A PNG's name."),
        ("unlit", flag(), "Ignores light."),
        ("fog", flag(), "False for the sky: fog spares it, and it casts no shadow."),
        ("emissive", or_blank(color()), "Light of its own, times the entity's glow."),
        ("alpha", or_blank(words(["opaque", "blend", "cutout"])), "What alpha does. Default opaque."),
        ("cutoff", within(0, 1), "For cutout, the alpha below which nothing is drawn. Default 0.5."),
        ("cull", or_blank(words(["back", "none"])), "Which faces are left out. Default back."),
        ("filter", or_blank(words(["nearest", "linear", "bilinear"])), "How the texture is sampled. Default linear."),
        ("grid", exactly(2, whole(1, IMAGE_SIDE)), "Columns and rows of frames, chosen by the entity's frame."),
    ]
}

pub fn scene() -> Vec<Field> {
    let camera = object([
        ("type", words(["perspective", "orthographic"]), "Default perspective."),
        ("fov_deg", within(0.01, 179), "The vertical field of view."),
        ("size", positive(), "An orthographic camera's visible height."),
        ("near", positive(), "The nearest depth that is drawn."),
        ("far", positive(), "The farthest depth that is drawn."),
        ("position", vec3(), "Where it is."),
        ("look_at", vec3(), "What it faces."),
    ]);
    let sun = object([
        ("direction", vec3(), "The way the light travels."),
        ("color", color(), "The light on a surface that faces it."),
        ("ambient", color(), "The light on every surface."),
        ("shadows", flag(), "Whether it casts shadows."),
        ("shadow_distance", positive(), "How far from the camera shadows are drawn."),
    ]);
    let fog = object([
        ("color", color(), "Default: the background."),
        ("near", number(), "The depth at which it starts."),
        ("far", positive(), "The depth at which it hides everything."),
    ]);
    vec![
        ("name", text(), "A note for readers: a scene goes by its file's name."),
        ("background", color(), "The colour behind everything."),
        ("camera", camera, "Default: one that frames what exists at tick 0."),
        ("light", sun, "The sun."),
        ("fog", fog, "Fades what is far away."),
        ("entities", list(entity()), "Made in this order."),
    ]
}

fn entity() -> Value {
    let fields = [
        ("name", name(), "For scene.find, parents and scenarios."),
        ("kind", name(), "Its behaviour, from `kinds`. Default static."),
        ("model", name(), "A model's name."),
        ("skins", list(name()), "The skins that it wears, bottom first."),
        ("position", vec3(), "In metres, from its parent."),
        ("rotation_deg", vec3(), "About x, y and z; z turns first, then x, then y."),
        ("scale", either([number(), vec3()]), "One number, or one for each axis."),
        ("tags", list(name()), "For scene.tagged, solids and queries."),
        ("parent", name(), "The entity that it moves with."),
        ("bone", name(), "The bone of its parent that it rides."),
        ("visible", flag(), "Default true."),
        ("hitbox", corners(), "The box by which it touches things. Default: the model's at rest."),
        ("collider", words(["box", "mesh"]), "What is solid: its box, or its triangles at rest. Default box."),
        ("state", map(anything()), "The cart's own values."),
        ("anim", name(), "The clip that it starts with."),
        ("anim_fade", non_negative(), "Seconds over which one clip blends into the next."),
        ("material", name(), "A material or a colour, for the parts that have none."),
        ("color", color(), "A tint."),
        ("frame", integer(), "Which frame of its material's grid shows."),
        ("layer", integer(), "Its order among blended surfaces."),
        ("opacity", within(0, 1), "Fades it, with its riders and shadow."),
        ("glow", non_negative(), "Scales its materials' emissive colour."),
        ("shadow", non_negative(), "The radius of a contact shadow."),
        ("particle_rate", non_negative(), "Scales the rate of its particles."),
    ];
    object(fields.into_iter().chain(effects::given_off()))
}
