//! MToon, the toon material of VRM, as the glTF material that has its base colour and texture.

use serde_json::{Value, json};

use super::{entries, items};
use crate::assets::color::to_linear;

pub fn rewrite(tree: &mut Value) {
    // In 0.x these are the real materials, one for each of glTF's, which are only stand-ins.
    let properties = tree.pointer_mut("/extensions/VRM/materialProperties").map(Value::take).unwrap_or_default();
    let mut is_toon = Vec::new();
    for (index, material) in entries(tree, "materials").enumerate() {
        let is_old_toon = properties[index]["shader"] == "VRM/MToon";
        if is_old_toon {
            apply(&properties[index], material);
        }
        is_toon.push(is_old_toon || material.pointer("/extensions/VRMC_materials_mtoon").is_some());
    }
    // MToon takes no notice of vertex colours.
    for primitive in entries(tree, "meshes").flat_map(|mesh| entries(mesh, "primitives")) {
        if primitive["material"].as_u64().is_some_and(|index| is_toon.get(index as usize) == Some(&true))
            && let Some(Value::Object(attributes)) = primitive.get_mut("attributes")
        {
            attributes.remove("COLOR_0");
        }
    }
}

fn apply(properties: &Value, material: &mut Value) {
    let mut surface = material.get("pbrMetallicRoughness").and_then(Value::as_object).cloned().unwrap_or_default();
    let color: Vec<f32> =
        items(&properties["vectorProperties"]["_Color"]).flat_map(Value::as_f64).map(|it| it as f32).collect();
    if let [red, green, blue, alpha] = color[..] {
        surface.insert("baseColorFactor".into(), json!([to_linear(red), to_linear(green), to_linear(blue), alpha]));
    }
    if let Some(texture) = properties["textureProperties"]["_MainTex"].as_u64() {
        surface.entry("baseColorTexture").or_insert(json!({"index": texture}));
    }
    material["pbrMetallicRoughness"] = surface.into();
    let number = |name: &str| properties["floatProperties"][name].as_f64();
    if let Some(mode) = number("_BlendMode") {
        material["alphaMode"] = ["OPAQUE", "MASK", "BLEND"][(mode as usize).min(2)].into();
    }
    if let Some(cutoff) = number("_Cutoff") {
        material["alphaCutoff"] = cutoff.into();
    }
    if let Some(mode) = number("_CullMode") {
        material["doubleSided"] = (mode == 0.0).into();
    }
}
