//! glTF's extensions: compression, WebP, specular-glossiness and instancing.

use fastrand::Rng;
use image::ImageFormat;
use optimesh::{indexcodec, vertexcodec};
use serde_json::{Value, json};

use super::damaged::scramble_bytes;
use super::files::{CORNER, Gltf, HALF, arm};
use super::surfaces::{BLUE, GREEN, RED, WHITE, picture, quarters, square, textured};
use super::{assert_bounds, assert_plays, posed, report};
use crate::support::Cart;

fn requiring(mut file: Gltf, extension: &str) -> Gltf {
    file.json["extensionsUsed"] = json!([extension]);
    file.json["extensionsRequired"] = json!([extension]);
    file
}

/// Stores an accessor's elements as `data` instead. The view itself points at a buffer that is not there.
fn compress(file: &mut Gltf, accessor: usize, extension: &str, data: &[u8], mut settings: Value) {
    let (view, count) = (file.view(data), file.json["accessors"][accessor]["count"].clone());
    let stored = file.json["bufferViews"][view].take();
    settings.as_object_mut().unwrap().extend(stored.as_object().unwrap().clone());
    let size = count.as_u64().unwrap() * settings["byteStride"].as_u64().unwrap();
    settings["count"] = count;
    file.json["bufferViews"][view] = json!({"buffer": 1, "byteLength": size, "extensions": {extension: settings}});
    file.json["accessors"][accessor]["bufferView"] = view.into();
}

fn encoded_vertices(bytes: &[u8], stride: usize) -> Vec<u8> {
    let mut data = vec![0; vertexcodec::encode_vertex_buffer_bound(bytes.len() / stride, stride)];
    let length = vertexcodec::encode_vertex_buffer(&mut data, bytes, bytes.len() / stride, stride);
    data[..length].into()
}

/// The arm, with its positions, indices and turns compressed.
fn meshopt_arm(extension: &str) -> Gltf {
    let mut file = requiring(arm(), extension);
    // Each is a mantissa under the exponent -1, so half of it.
    let halves = [0u32, 2, 0, 1, 2, 0, 0, 6, 0].map(|mantissa| 0xff00_0000 | mantissa);
    let settings = json!({"mode": "ATTRIBUTES", "byteStride": 12, "filter": "EXPONENTIAL"});
    compress(&mut file, 3, extension, &encoded_vertices(bytemuck::cast_slice(&halves), 12), settings);

    let indices = file.shorts("SCALAR", &[0; 3]);
    file.json["meshes"][0]["primitives"][0]["indices"] = indices.into();
    let mut data = vec![0; indexcodec::encode_index_buffer_bound(3, 3)];
    let length = indexcodec::encode_index_buffer(&mut data, &[0, 1, 2]);
    compress(&mut file, indices, extension, &data[..length], json!({"mode": "TRIANGLES", "byteStride": 2}));

    // X, Y and Z times √2, and then the scale, whose two low bits say that W is the one left out.
    let turns = [0i16, 0, 0, 32767, 0, -32767, 0, 32767];
    let output = file.shorts("VEC4", &[0; 8]);
    file.normalize(output);
    file.json["animations"][0]["samplers"][0]["output"] = output.into();
    let settings = json!({"mode": "ATTRIBUTES", "byteStride": 8, "filter": "QUATERNION"});
    compress(&mut file, output, extension, &encoded_vertices(bytemuck::cast_slice(&turns), 8), settings);
    file
}

/// The arm, as Draco's plainest stream: it has a header, one face, and three attributes as they are.
fn draco_arm(faces: &[u8]) -> Gltf {
    const POSITION: u8 = 0;
    const GENERIC: u8 = 4;
    const BYTE: u8 = 2;
    const FLOAT: u8 = 9;
    let (header, points, corners) = (b"DRACO\x02\x02\x01\0\0\0", 3, [1, 0, 1, 2]);
    let attributes = [1, 3, POSITION, FLOAT, 3, 0, 7, GENERIC, BYTE, 4, 0, 8, GENERIC, BYTE, 4, 1, 9, 0, 0, 0];
    let positions = [0f32, 1., 0., 0.5, 1., 0., 0., 3., 0.];
    let (joints, weights) = ([1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0], [255, 0, 0, 0].repeat(3));
    let data = [header, faces, &[points], &corners, &attributes, bytemuck::cast_slice(&positions), &joints, &weights];

    let mut file = requiring(arm(), "KHR_draco_mesh_compression");
    let view = file.view(&data.concat());
    let indices = file.add("accessors", json!({"type": "SCALAR", "componentType": 5123, "count": 3}));
    (1..4).for_each(|at| _ = file.json["accessors"][at].as_object_mut().unwrap().remove("bufferView"));
    file.json["accessors"][2]["componentType"] = 5121.into();
    file.normalize(2);
    let compressed = json!({"bufferView": view, "attributes": {"POSITION": 7, "JOINTS_0": 8, "WEIGHTS_0": 9}});
    file.json["meshes"][0]["primitives"][0]["indices"] = indices.into();
    file.json["meshes"][0]["primitives"][0]["extensions"] = json!({"KHR_draco_mesh_compression": compressed});
    file
}

#[test]
fn a_compressed_arm_is_the_same_arm() {
    for file in [meshopt_arm("EXT_meshopt_compression"), meshopt_arm("KHR_meshopt_compression"), draco_arm(&[1])] {
        let cart = file.cart();
        assert_bounds(&report(&cart, "m"), [0., 1., 0., 0.5, 3., 0.]);
        assert_bounds(&posed(&cart, "m", "bend", 1.0), [-1., 1., 0., 0.5, 2., 0.]);
        assert_plays(&cart, "bend", "e:bone_position('hand')", &[(1.0, &[-1., 2., 0.])]);
        assert_eq!(report(&cart, "m")["issues"], json!([]));
    }
}

#[test]
fn damaged_or_huge_compressed_data_is_refused_with_the_cause() {
    let edited = |field: &str, value: Value| {
        let mut file = meshopt_arm("EXT_meshopt_compression");
        let view = file.json["accessors"][3]["bufferView"].as_u64().unwrap() as usize;
        file.json["bufferViews"][view]["extensions"]["EXT_meshopt_compression"][field] = value;
        file
    };
    let mut without_positions = draco_arm(&[1]);
    let attributes = "/meshes/0/primitives/0/extensions/KHR_draco_mesh_compression/attributes/POSITION";
    *without_positions.json.pointer_mut(attributes).unwrap() = 3.into();
    for (file, cause) in [
        (edited("count", json!(4_000_000_000u32)), "far more data"),
        (edited("byteLength", json!(20)), "meshopt data is damaged"),
        (edited("byteOffset", json!(1_000_000)), "cut short"),
        (edited("byteStride", json!(7)), "\"byteStride\" of 7"),
        (edited("filter", json!("QUATERNION")), "\"filter\""),
        (draco_arm(&[100]), "Draco data is damaged"),
        (draco_arm(&[0xff, 0xff, 0xff, 0x7f]), "Draco data"),
        (without_positions, "no attribute 3"),
        (requiring(arm(), "KHR_texture_basisu"), "npx @gltf-transform/cli ktxdecompress"),
    ] {
        file.cart().run(0).fails_with(&["m.glb", cause]);
    }
}

#[test]
fn mutated_compressed_data_is_refused_by_name_or_opens() {
    let (mut rng, cart) = (Rng::with_seed(16), Cart::new(""));
    let files = [meshopt_arm("KHR_meshopt_compression"), draco_arm(&[1])];
    for (number, file) in files.iter().cycle().take(1000).enumerate() {
        let (bytes, compressed) = (file.glb(), file.data.len() - arm().data.len());
        cart.write(&format!("n{number}.glb"), scramble_bytes(bytes.clone(), &mut rng, bytes.len() - compressed));
    }
    let refused = cart.run(0).exits(1).stderr.lines().filter(|line| line.starts_with("error: n")).count();
    assert!((100..900).contains(&refused), "{refused} refused");
}

#[test]
fn a_texture_may_be_webp() {
    let mut file = requiring(textured(json!({}), json!({})), "EXT_texture_webp");
    file.json["images"][0] = json!({"bufferView": file.view(&picture(ImageFormat::WebP)), "mimeType": "image/webp"});
    file.json["textures"][0] = json!({"extensions": {"EXT_texture_webp": {"source": 0}}});
    assert_eq!(quarters(file.cart()), [RED, GREEN, BLUE, WHITE]);
}

#[test]
fn specular_glossiness_gives_its_diffuse_colour_and_texture() {
    let name = "KHR_materials_pbrSpecularGlossiness";
    let mut plain = requiring(square(json!({"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1]}})), name);
    plain.json["materials"][0]["extensions"][name] = json!({"diffuseFactor": [0, 0, 1, 1]});
    assert_eq!(quarters(plain.cart()), [BLUE; 4]);

    let mut file = requiring(textured(json!({}), json!({})), name);
    file.json["materials"][0]["pbrMetallicRoughness"] = json!({});
    file.json["materials"][0]["extensions"][name] = json!({"diffuseTexture": {"index": 0}});
    assert_eq!(quarters(file.cart()), [RED, GREEN, BLUE, WHITE]);
}

#[test]
fn instances_are_copies_within_their_node() {
    let mut file = requiring(Gltf::prop(), "EXT_mesh_gpu_instancing");
    file.mesh(&CORNER, json!({}));
    let attributes = json!({
        "TRANSLATION": file.floats("VEC3", &[5., 0., 0., 0., 0., 7.]),
        "ROTATION": file.floats("VEC4", &[0., 0., 0., 1., 0., 0., HALF, HALF]),
        "SCALE": file.floats("VEC3", &[1., 1., 1., 2., 3., 1.]),
    });
    file.json["nodes"][0]["translation"] = json!([0, 10, 0]);
    file.json["nodes"][0]["extensions"] = json!({"EXT_mesh_gpu_instancing": {"attributes": attributes}});
    let told = report(&file.cart(), "m");
    assert_eq!(told["triangles"], 2);
    assert_bounds(&told, [-3., 10., 0., 6., 12., 7.]);

    file.json["accessors"][3]["count"] = 1.into();
    file.cart().run(0).fails_with(&["m.glb", "nodes[0]", "SCALE has another count"]);
    file.json["accessors"][1] = json!({"type": "VEC3", "componentType": 5126, "count": 9_000_000});
    file.cart().run(0).fails_with(&["m.glb", "limit of 65536"]);
}
