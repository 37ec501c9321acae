use glam::{DVec2, DVec3, Vec3};

use super::*;
use crate::assets::scene::view::CameraSpec;
use crate::mesh::Aabb;

const SIZE: [u32; 2] = [320, 240];

fn point(rng: &mut fastrand::Rng, reach: f32) -> Vec3 {
    Vec3::from_array([(); 3].map(|()| (rng.f32() * 2.0 - 1.0) * reach))
}

fn any_camera(rng: &mut fastrand::Rng) -> Camera {
    let (position, target) = (point(rng, 10.0), point(rng, 10.0));
    Camera { position, target, fov: 20.0 + rng.f32() * 100.0, ortho: rng.bool(), ..Camera::default() }
}

#[test]
fn a_right_angle_of_view_puts_the_diagonal_on_the_top_edge() {
    let camera = Camera { position: Vec3::ZERO, target: Vec3::NEG_Z, fov: 90.0, ..Camera::default() };
    assert!(camera.project(DVec3::new(1.0, 2.0, -2.0), SIZE).unwrap().abs_diff_eq(DVec3::new(220.0, 0.0, 2.0), 1e-3));
    assert_eq!(camera.project(DVec3::Z, SIZE), None);
}

#[test]
fn looking_straight_down_has_north_up_and_east_right() {
    let axes = Camera { position: Vec3::Y * 9.0, target: Vec3::ZERO, ..Camera::default() }.axes();
    assert_eq!((axes.up, axes.right), (Vec3::NEG_Z, Vec3::X));
}

#[test]
fn rays_projection_the_matrix_and_the_frustum_agree() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..500 {
        let (camera, pixel) = (any_camera(&mut rng), DVec2::new(rng.f64() * 400.0 - 40.0, rng.f64() * 300.0 - 30.0));
        let (origin, direction) = camera.ray(pixel, SIZE);
        let on_ray = origin + direction * 7.0;
        assert!(camera.project(on_ray, SIZE).unwrap().truncate().abs_diff_eq(pixel, 0.01));
        let clip = camera.clip_from_world(aspect(SIZE)).project_point3(on_ray.as_vec3());
        assert!(
            DVec2::new(160.0 + 160.0 * f64::from(clip.x), 120.0 - 120.0 * f64::from(clip.y)).abs_diff_eq(pixel, 0.01)
        );
        let in_frame = (0.0..320.0).contains(&pixel.x) && (0.0..240.0).contains(&pixel.y);
        assert_eq!(Frustum::new(&camera, aspect(SIZE)).touches_ball(on_ray.as_vec3(), 0.0), in_frame);
    }
}

#[test]
fn framing_shows_all_of_a_subject_of_any_size_and_fills_the_frame() {
    let mut rng = fastrand::Rng::with_seed(2);
    for round in 0..300 {
        let reach = 10f32.powi(round % 7 - 3);
        let subject = Aabb::around([point(&mut rng, reach), point(&mut rng, reach)]);
        let camera =
            Camera::framing(subject, aspect(SIZE), CameraSpec { ortho: Some(rng.bool()), ..CameraSpec::default() });
        let corners = subject.corners().map(|corner| camera.clip_from_world(aspect(SIZE)).project_point3(corner));
        assert!(corners.iter().all(|clip| clip.abs().max_element() < 1.0 && clip.z > 0.0), "{subject:?}");
        assert!(corners.iter().any(|clip| clip.truncate().abs().max_element() > 0.7), "{subject:?}");
    }
}

#[test]
fn a_shadow_reaches_the_view_only_from_the_suns_side() {
    let camera = Camera { position: Vec3::Z * 5.0, target: Vec3::ZERO, ortho: true, size: 2.0, ..Camera::default() };
    let (frustum, above) = (Frustum::new(&camera, 1.0), Aabb::new(Vec3::Y * 9.0, Vec3::Y * 9.0 + 0.1));
    assert!(!frustum.touches(above) && frustum.touches_swept(above, Vec3::NEG_Y));
    assert!(!frustum.touches_swept(above, Vec3::Y) && !frustum.touches_swept(above, Vec3::new(1.0, -1.0, 0.0)));
}
