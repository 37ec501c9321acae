//! `camera`: where the picture is taken from, and the way between the world and its pixels.

use glam::DVec2;
use serde_json::json;

use super::looks::triple;
use super::{Call, Item, Outcome, done};
use crate::assets::scene::view::CameraSpec;
use crate::source::as_written;

pub const ITEMS: &[Item] = &[
    Item::alias(
        "CameraFields",
        "{position?: number[], target?: number[], fov?: number, ortho?: boolean, size?: number, near?: number, far?: number}",
        "`fov` is vertical, in degrees. `size` is the height that an `ortho` camera sees.",
    ),
    Item::alias(
        "CameraState",
        "{position: number[], target: number[], fov: number, ortho: boolean, size: number, near: number, far: number}",
        "Every field of the camera.",
    ),
    Item::function("camera.get", "(): CameraState", "A copy of the camera's fields.", get),
    Item::function("camera.set", "(fields: CameraFields)", "Changes the fields that are given.", |call| {
        let change = call.read(CameraSpec::read_change)?;
        call.world.change_camera(change)?;
        done()
    }),
    Item::function(
        "camera.ray",
        "(x: number, y: number): number, number, number, number, number, number",
        "The origin and the unit direction of the ray through a point of the frame.",
        |call| {
            let pixel = DVec2::new(call.double()?, call.double()?);
            let (from, along) = call.world.camera().ray(pixel, call.world.resolution);
            call.reply((from.x, from.y, from.z, along.x, along.y, along.z))
        },
    ),
    Item::function(
        "camera.project",
        "(x: number, y: number, z: number): number?, number, number",
        "Where a point of the world is in the frame, and its depth in metres; nil behind the camera.",
        |call| {
            let point = call.dvec3()?;
            match call.world.camera().project(point, call.world.resolution) {
                Some(place) => call.reply_vec3(place),
                None => call.reply(mlua::Value::Nil),
            }
        },
    ),
];

fn get(call: &mut Call) -> Outcome {
    let camera = call.world.read_camera();
    call.reply_json(&json!({
        "position": triple(camera.position),
        "target": triple(camera.target),
        "fov": as_written(camera.fov),
        "ortho": camera.ortho,
        "size": as_written(camera.size),
        "near": as_written(camera.near),
        "far": as_written(camera.far),
    }))
}
