//! The faces of a bevelled mesh. The old ones keep their normals, and strips and caps sweep between them.

use glam::{DMat2, DVec2, DVec3, Vec3};

use super::Cuts;
use super::points::{BevelPoints, Hole};
use crate::mesh::polygons::{Corner, Point, Polygons};
use crate::mesh::shade::angle_between;

struct Stitcher<'a> {
    cuts: &'a Cuts<'a>,
    new_points: &'a BevelPoints,
    out: Polygons,
}

/// A point on a cap, with the way that the surface faces there in the part's own space.
#[derive(Clone, Copy)]
struct CapPoint {
    corner: Corner,
    position: DVec3,
    facing: DVec3,
}

pub fn stitch(cuts: &Cuts, new_points: &BevelPoints, scales: &[f64]) -> Polygons {
    let mut stitcher = Stitcher { cuts, new_points, out: Polygons::default() };
    for &(source, offset) in &new_points.points {
        let point = &cuts.mesh.points[source as usize];
        stitcher.out.add_point(Point { position: point.position + offset * scales[source as usize], ..point.clone() });
    }
    for face in cuts.mesh.faces() {
        let points = face.flat_map(|corner| new_points.corners[corner].iter().map(move |&point| (corner, point)));
        let corners: Vec<Corner> = points.map(|(corner, point)| stitcher.moved(corner, point)).collect();
        stitcher.out.add_face(corners);
    }
    for corner in (0..cuts.widths.len()).filter(|&corner| cuts.widths[corner] > 0.0) {
        cuts.topology
            .twin(corner)
            .filter(|&twin| twin > corner)
            .into_iter()
            .for_each(|twin| stitcher.strip(corner, twin));
    }
    for hole in &new_points.holes {
        match hole {
            Hole::Cap(strips) => stitcher.cap(strips),
            Hole::End(beside, rim) => {
                let flat = |&point: &u32| Corner { normal: Vec3::ZERO, ..stitcher.moved(*beside, point) };
                let corners: Vec<Corner> = rim.iter().map(flat).collect();
                stitcher.out.add_face(corners);
            }
        }
    }
    stitcher.out
}

impl Stitcher<'_> {
    /// A corner of the old mesh at a new point, with the texture staying where it was on the face.
    fn moved(&self, corner: usize, point: u32) -> Corner {
        let (mesh, topology) = (self.cuts.mesh, &self.cuts.topology);
        let (own, origin) = (mesh.corners[corner], mesh.position(corner));
        let neighbours = [topology.next(corner), topology.previous(corner)];
        let [a, b] = neighbours.map(|other| mesh.position(other) - origin);
        let [uv_a, uv_b] = neighbours.map(|other| mesh.corners[other].uv - own.uv);
        let offset = self.out.points[point as usize].position - origin;
        let products = DMat2::from_cols_array(&[a.dot(a), a.dot(b), a.dot(b), b.dot(b)]);
        if products.determinant() <= 1e-6 * a.dot(a) * b.dot(b) {
            return Corner { point, ..own };
        }
        let shares = (products.inverse() * DVec2::new(a.dot(offset), b.dot(offset))).as_vec2();
        Corner { point, uv: own.uv + uv_a * shares.x + uv_b * shares.y, ..own }
    }

    /// The corner on the other side of the edge that leaves `corner`, at the same point.
    fn across(&self, corner: usize) -> usize {
        self.cuts.topology.twin(corner).map_or(corner, |twin| self.cuts.topology.next(twin))
    }

    /// A step along the profile at `corner`, textured like the face of `like`. A sharp edge's strip stays faceted.
    fn on_profile(&self, corner: usize, step: usize, like: usize) -> Corner {
        let [from, to] = [self.across(corner), corner].map(|side| self.cuts.mesh.corners[side]);
        let normal = sweep(from.normal.as_dvec3(), to.normal.as_dvec3(), step as f64 / self.cuts.segments as f64);
        let normal = if to.edge.sharp { Vec3::ZERO } else { normal.as_vec3() };
        Corner { normal, ..self.moved(like, self.new_points.profiles[corner][step]) }
    }

    fn strip(&mut self, near: usize, far: usize) {
        let segments = self.cuts.segments;
        for step in 0..segments {
            let (near_like, far_like) =
                if 2 * step < segments { (near, self.across(far)) } else { (self.across(near), far) };
            self.out.add_face([
                self.on_profile(far, step, far_like),
                self.on_profile(near, segments - step, near_like),
                self.on_profile(near, segments - step - 1, near_like),
                self.on_profile(far, step + 1, far_like),
            ]);
        }
    }

    fn cap(&mut self, strips: &[usize]) {
        let (cuts, segments) = (self.cuts, self.cuts.segments);
        let on_rim = |(strip, step): (usize, usize)| {
            let corner = self.on_profile(strip, step, strips[0]);
            let [from, to] = [self.across(strip), strip].map(|side| cuts.normals[cuts.topology.face(side)]);
            let facing = sweep(from, to, step as f64 / segments as f64);
            CapPoint { corner, position: self.out.points[corner.point as usize].position, facing }
        };
        let steps = strips.iter().flat_map(|&strip| (0..segments).map(move |step| (strip, step)));
        let rim: Vec<CapPoint> = steps.map(on_rim).collect();
        let mut outer: Vec<Corner> = rim.iter().map(|point| point.corner).collect();
        if segments == 1 {
            return self.out.add_face(outer);
        }
        let cap_center = cap_center(&rim);
        for ring in 1..=cuts.cap_rings() {
            let inner: Vec<Corner> = match ring as f64 / cuts.cap_rings() as f64 {
                1.0 => vec![self.add(strips[0], cap_center.position, cap_center.corner.normal); rim.len()],
                inward => rim.iter().map(|from| self.between(strips[0], from, &cap_center, inward)).collect(),
            };
            for (this, next) in (0..rim.len()).zip((1..rim.len()).chain([0])) {
                self.out.add_face([outer[this], outer[next], inner[next], inner[this]]);
            }
            outer = inner;
        }
    }

    /// A new corner on the arc from a cap's rim to its middle.
    fn between(&mut self, like: usize, from: &CapPoint, cap_center: &CapPoint, inward: f64) -> Corner {
        let sag =
            (cap_center.position - from.position).dot(cap_center.facing - from.facing) / 2.0 * inward * (1.0 - inward);
        let position =
            from.position.lerp(cap_center.position, inward) + sweep(from.facing, cap_center.facing, inward) * sag;
        self.add(
            like,
            position,
            sweep(from.corner.normal.as_dvec3(), cap_center.corner.normal.as_dvec3(), inward).as_vec3(),
        )
    }

    fn add(&mut self, like: usize, position: DVec3, normal: Vec3) -> Corner {
        let point = self.out.add_point(Point { position, ..self.cuts.mesh.point(like).clone() });
        Corner { normal, ..self.moved(like, point) }
    }
}

/// The middle of a cap: raised so that a circle through it leaves the rim as the strips do.
fn cap_center(rim: &[CapPoint]) -> CapPoint {
    let middle = rim.iter().map(|point| point.position).sum::<DVec3>() / rim.len() as f64;
    let facing = rim.iter().map(|point| point.facing).sum::<DVec3>().normalize_or_zero();
    let lift = |point: &CapPoint| {
        (point.position - middle).dot(facing + point.facing) / (1.0 + facing.dot(point.facing)).max(0.5)
    };
    let position = middle + facing * rim.iter().map(lift).sum::<f64>() / rim.len() as f64;
    let normal = rim.iter().map(|point| point.corner.normal).sum::<Vec3>().normalize_or_zero();
    CapPoint { corner: Corner { normal, ..Corner::default() }, position, facing }
}

/// Turns one unit vector into another at a steady rate. Either may be zero.
fn sweep(from: DVec3, to: DVec3, share: f64) -> DVec3 {
    let angle = angle_between(from, to).max(1e-6);
    (from * libm::sin(angle * (1.0 - share)) + to * libm::sin(angle * share)).normalize_or_zero()
}
