//! The schemas and the readers must know the same fields.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::assets::{effects, library, manifest, material, model, particles, retarget, rig, scene, skin, sound, view};
use crate::platform::{bindings::COMMANDS, settings};
use crate::recording::inputs;
use crate::tools::scenario::{self, expectation};
use crate::world::input::Button;

type Names = BTreeSet<String>;

/// The fields of each object that refuses any others.
fn gather(schema: &Value, objects: &mut BTreeSet<Names>) {
    if schema["additionalProperties"] == false {
        objects.insert(
            schema["properties"].as_object().unwrap().keys().filter(|key| *key != "$schema").cloned().collect(),
        );
    }
    let fields = schema.as_object().into_iter().flat_map(|fields| fields.values());
    fields.chain(schema.as_array().into_iter().flatten()).for_each(|inner| gather(inner, objects));
}

fn known_to_readers() -> BTreeSet<Names> {
    let commands: Vec<&str> = COMMANDS.iter().map(|command| command.0).collect();
    let whole = [
        manifest::FIELDS,
        material::MATERIAL_FIELDS,
        view::CAMERA_FIELDS,
        view::SUN_FIELDS,
        view::FOG_FIELDS,
        particles::PARTICLES_FIELDS,
        effects::TRAIL_FIELDS,
        effects::POINT_LIGHT_FIELDS,
        effects::EFFECT_FIELDS,
        model::LOD_FIELDS,
        model::BEVEL_FIELDS,
        model::WEIGHTED_EDGE_FIELDS,
        retarget::LENDER_FIELDS,
        skin::SKIN_FIELDS,
        rig::BONE_FIELDS,
        rig::SPRING_FIELDS,
        rig::FOOT_FIELDS,
        rig::KEY_FIELDS,
        rig::CURVE_KEY_FIELDS,
        rig::SWAP_KEY_FIELDS,
        rig::EVENT_FIELDS,
        rig::BLEND_POINT_FIELDS,
        sound::LAYER_FIELDS,
        sound::ECHO_FIELDS,
        scenario::FIELDS,
        inputs::FIELDS,
        expectation::PATH_FIELDS,
        expectation::STATE_FIELDS,
        expectation::TRACE_FIELDS,
        expectation::FRAME_FIELDS,
        settings::SETTINGS_FIELDS,
        settings::PLAYER_FIELDS,
        Button::NAMES,
        &commands,
    ];
    let joined = [
        [scene::FIELDS, view::VIEW_FIELDS].concat(),
        [model::MODEL_FIELDS, model::SOURCE_FIELDS].concat(),
        scene::ENTITY_FIELD_LISTS.concat(),
        [rig::CLIP_FIELDS, rig::CUT_FIELDS].concat(),
        [sound::SOUND_FIELDS, sound::LAYER_FIELDS].concat(),
    ];
    let parts = model::SHAPES.iter().map(|&(_, kind)| {
        let solid = if kind == model::Kind::Mirror { &[] } else { model::SOLID_FIELDS };
        [model::PART_FIELDS, solid, kind.fields(), if kind.is_hard() { model::HARD_FIELDS } else { &[] }].concat()
    });
    let all = whole.into_iter().map(<[_]>::to_vec).chain(joined).chain(parts);
    all.map(|names| names.into_iter().map(String::from).collect()).collect()
}

#[test]
fn each_object_has_exactly_its_readers_fields() {
    let (mut in_schemas, in_readers) = (BTreeSet::new(), known_to_readers());
    super::all().for_each(|(_, schema)| gather(&schema, &mut in_schemas));
    let only = |these: &BTreeSet<Names>, others| these.difference(others).cloned().collect::<Vec<_>>();
    assert_eq!(
        only(&in_schemas, &in_readers),
        only(&in_readers, &in_schemas),
        "schemas on the left, readers on the right"
    );
}

#[test]
fn each_format_has_a_schema() {
    let missing = library::FORMATS.iter().find(|format| !super::FORMATS.iter().any(|(known, _)| known == *format));
    assert_eq!(missing, None);
}
