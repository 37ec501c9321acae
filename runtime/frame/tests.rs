use glam::{Quat, Vec3, Vec4};

use super::*;
use crate::assets::effects::particles::Shape;
use crate::world::RibbonPoint;

fn bare(size: [u32; 2]) -> Frame {
    Frame::new(size, Camera::default())
}

fn between(before: &Frame, mut after: Frame, part: f32) -> Frame {
    after.follow(before, &Default::default());
    after.between_ticks(part)
}

#[test]
fn a_matrix_between_two_turns_at_an_even_pace_and_keeps_its_size() {
    let mut rng = fastrand::Rng::with_seed(7);
    for _ in 0..500 {
        let mut vector = || Vec3::from_array([(); 3].map(|()| rng.f32() * 2.0 - 1.0));
        let (start, axis, step) = (Quat::from_scaled_axis(vector() * 2.0), vector().normalize(), vector());
        let scale = (vector() + 1.5) * Vec3::new(if rng.bool() { -1.0 } else { 1.0 }, 1.0, 1.0);
        let (angle, part) = (3.0 * rng.f32().powi(3), rng.f32());
        let at = |time: f32| {
            Affine3A::from_scale_rotation_translation(
                scale,
                Quat::from_axis_angle(axis, angle * time) * start,
                step * time,
            )
        };
        assert!(
            Motion::between(&at(0.0), &at(1.0), 1).at(&at(1.0), part).abs_diff_eq(at(part), 0.01),
            "{angle} radians"
        );
    }
}

#[test]
fn the_camera_glides_over_a_step_but_not_over_a_cut() {
    let moved = |by: Vec3| {
        let camera = Camera { position: Camera::default().position + by, target: Vec3::Y + by, ..Camera::default() };
        between(&bare([4, 4]), Frame { camera, ..bare([4, 4]) }, 0.25).camera.position.x
    };
    assert_eq!([moved(Vec3::X), moved(Vec3::X * 50.0)], [0.25, 50.0]);
}

#[test]
fn lamps_particles_and_the_heads_of_trails_are_taken_back_along_their_way() {
    let lamp = |x: f32, jumps| Lamp {
        identity: Identity { entity: 1, jumps, effect: 0 },
        position: Vec3::X * x,
        moved: Vec3::ZERO,
        radius: 1.0,
        color: Vec3::ONE,
    };
    let (position, moved, color) = (Vec3::X * 8.0, Vec3::X * 4.0, Vec4::ONE);
    let sprite = Sprite { position, moved, size: 1.0, color, shape: Shape::Round, additive: false, layer: 0 };
    let points =
        [8.0, 6.0, 4.0, 2.0].map(|x| RibbonPoint { position: Vec3::X * x, across: Vec3::Y, width: 1.0, color });
    let ribbon = Ribbon { points: points.into(), fresh: 2, additive: false, layer: 0 };
    let before = Frame { lamps: vec![lamp(4.0, 0)], ..bare([4, 4]) };
    let after =
        Frame { lamps: vec![lamp(8.0, 0), lamp(8.0, 1)], sprites: vec![sprite], ribbons: vec![ribbon], ..bare([4, 4]) };

    let Frame { lamps, sprites, ribbons, .. } = between(&before, after, 0.25);
    assert_eq!([lamps[0].position.x, lamps[1].position.x, sprites[0].position.x], [5.0, 8.0, 5.0]);
    assert_eq!(ribbons[0].points.iter().map(|point| point.position.x).collect::<Vec<_>>(), [5.0, 4.0, 2.0]);
}
