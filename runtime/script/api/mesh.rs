//! `mesh`: models, clips and skins made from tables.

use std::sync::Arc;

use super::{Call, Item, Outcome, done};
use crate::assets::lints::{self, Mentions};
use crate::assets::model::{self, Origin};
use crate::assets::report::Report;
use crate::assets::skin::Skin;
use crate::source::{Document, Faults};

pub const ITEMS: &[Item] = &[
    Item::function(
        "mesh.model",
        "(name: string, model: table)",
        "Compiles a table written like a `model/1` file. The same name again replaces it, on its entities too.",
        make_model,
    ),
    Item::function(
        "mesh.animation",
        "(model: string, name: string, clip: table)",
        "Adds one clip to a model, or replaces it.",
        make_clip,
    ),
    Item::function(
        "mesh.skin",
        "(name: string, skin: table)",
        "Compiles a table written like a `skin/1` file. The same name again replaces it, on its wearers too.",
        make_skin,
    ),
    Item::function("mesh.remove", "(name: string)", "Frees a model. Entities that showed it draw nothing.", |call| {
        let name = call.text()?;
        call.world.remove_model(&name)?;
        done()
    }),
    Item::function("mesh.info", "(name: string): ModelReport", "The report of `console inspect model`.", info),
    Item::alias(
        "ModelReport",
        "{model: string, skins: string[], triangles: integer, aabb: number[][], volume: number, watertight: boolean, parts: table[], \
         bones: BoneReport[], humanoid?: table<string, string>, feet: FootReport[], animations: ClipReport[], morphs: string[], \
         machine?: MachineReport, issues: table[]}",
        "What there is to know of a model. Positions are after the pivot.",
    ),
    Item::alias(
        "BoneReport",
        "{name: string, parent?: string, position: number[], parts: integer[], standing?: {position: number[], rotation_deg: number[]}}",
        "A bone at rest, and the parts that it moves, counted from 0. `standing` is its place and turn in a T-pose, on a humanoid that rests in mid-motion.",
    ),
    Item::alias(
        "FootReport",
        "{bone: string, thigh: string, shin: string, sole: number[], curve?: string}",
        "A foot and its leg.",
    ),
    Item::alias(
        "MachineReport",
        "{start: string, states: string[], parameters: string[], triggers: string[]}",
        "The names that a state machine uses. `triggers` are all those after `on`.",
    ),
    Item::alias(
        "ClipReport",
        "{name: string, length: number, loop: boolean, next?: string, bones: string[], stride?: number, \
         root_motion?: string, curves: string[], morphs: string[], events: {t: number, name: string}[]}",
        "A clip, and the bones that it keys.",
    ),
];

fn new_name(call: &mut Call) -> Result<String, Faults> {
    call.read(|node| node.name().map(String::from))
}

fn table(call: &mut Call) -> Result<Arc<Document>, Faults> {
    if call.peek().is_table() { call.document().map(Arc::new) } else { call.expected("a table") }
}

fn make_model(call: &mut Call) -> Outcome {
    let (name, document, mut faults) = (new_name(call)?, table(call)?, Faults::default());
    let library = &call.world.library;
    let model = model::read(&document, library, &mut faults);
    model.iter().for_each(|model| faults.add(model.check_lod_models(&library.models)));
    let mut model = call.accept(model, faults)?;
    model.origin.place = call.place();
    let misfits = call.world.generate_model(&name, model);
    call.warn(misfits);
    done()
}

fn make_clip(call: &mut Call) -> Outcome {
    let (name, clip, document) = (call.text()?, new_name(call)?, table(call)?);
    let origin = Origin { document: Some(document), place: call.place(), ..Origin::default() };
    let model = call.world.library.models.get(&name)?.with_clip(&clip, origin)?;
    let misfits = call.world.update_model(&name, model);
    call.warn(misfits);
    done()
}

fn make_skin(call: &mut Call) -> Outcome {
    let (name, document, mut faults) = (new_name(call)?, table(call)?, Faults::default());
    let skin = Skin::read(&document, &call.world.library.materials, &call.world.library.particles, &mut faults);
    let mut skin = call.accept(skin, faults)?;
    skin.origin.place = call.place();
    call.world.generate_skin(&name, skin)?;
    done()
}

fn info(call: &mut Call) -> Outcome {
    let name = call.text()?;
    let library = &call.world.library;
    let figure = call.world.figures.get(library.models.get(&name)?, &[], &library.models)?;
    let lints = lints::of_figure(&figure, library, &Mentions::new(library, &call.host.files));
    call.reply_json(&Report::new(&name, &figure, lints).to_json())
}
