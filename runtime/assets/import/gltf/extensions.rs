//! Which extensions are read, and those that only need rewriting as core glTF.

use serde_json::{Value, json};

use super::{Omissions, Outcome};

const EXTENSIONS: &[&str] = &[
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_texture_transform",
];

/// `more` are also read in this file.
pub fn check(tree: &Value, more: &[&str], omissions: &mut Omissions) -> Outcome<()> {
    let is_read = |name: &&str| EXTENSIONS.contains(name) || more.contains(name);
    let unknown = |list: &str| -> Vec<&str> {
        tree[list].as_array().into_iter().flatten().filter_map(Value::as_str).filter(|name| !is_read(name)).collect()
    };
    let (required, used) = (unknown("extensionsRequired"), unknown("extensionsUsed"));
    if required.contains(&"KHR_texture_basisu") {
        return Err("its textures are KTX2 (KHR_texture_basisu), which this console doesn't read; \
            convert them with `npx @gltf-transform/cli ktxdecompress IN.glb OUT.glb`"
            .into());
    }
    if !required.is_empty() {
        let names = required.join(", ");
        return Err(format!("it requires {names}, which this console doesn't support; export it without that"));
    }
    if !used.is_empty() {
        omissions.insert(format!("these extensions are ignored: {}", used.join(", ")));
    }
    Ok(())
}

/// The objects in a list, if `owner` has it.
pub fn entries<'a>(owner: &'a mut Value, list: &str) -> impl Iterator<Item = &'a mut Value> + use<'a> {
    owner.get_mut(list).and_then(Value::as_array_mut).into_iter().flatten().filter(|entry| entry.is_object())
}

pub fn rewrite(tree: &mut Value) {
    for texture in entries(tree, "textures").filter(|texture| texture.get("source").is_none()) {
        if let Some(source) = texture.pointer("/extensions/EXT_texture_webp/source").cloned() {
            texture["source"] = source;
        }
    }
    for material in entries(tree, "materials") {
        if let Some(written) = material.pointer("/extensions/KHR_materials_pbrSpecularGlossiness") {
            material["pbrMetallicRoughness"] = metallic_roughness(written);
        }
    }
}

/// A surface of the diffuse colour that is no metal.
fn metallic_roughness(specular_glossiness: &Value) -> Value {
    let glossiness = specular_glossiness["glossinessFactor"].as_f64().unwrap_or(1.0);
    // The factor of a texture is 1 as a rule, and alone it would make a mirror of the whole surface.
    let is_mapped = specular_glossiness.get("specularGlossinessTexture").is_some();
    let mut surface = json!({"metallicFactor": 0, "roughnessFactor": if is_mapped { 1.0 } else { 1.0 - glossiness }});
    for (from, to) in [("diffuseFactor", "baseColorFactor"), ("diffuseTexture", "baseColorTexture")] {
        if let Some(value) = specular_glossiness.get(from) {
            surface[to] = value.clone();
        }
    }
    surface
}
