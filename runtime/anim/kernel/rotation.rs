//! Quaternions in lanes, as X, Y, Z, W. Polynomials stand in for trigonometry; each is a minimax fit.

use super::lanes::{Lanes, lerp, lerp4, splat4};

pub type Quaternion<L> = [L; 4];

/// The sine and cosine of half an angle, within 2e-7. The angle is in whole turns, up to four million. Both may come
/// out negated, which leaves a rotation the same.
#[inline(always)]
pub fn half_sin_cos<L: Lanes>(turns: L) -> (L, L) {
    // Adding 1.5 · 2²³ leaves no room for a fraction, and so rounds.
    let rounder = L::splat(12_582_912.0);
    let r = turns - ((turns + rounder) - rounder);
    let (r2, [s1, s2, s3, s4]) = (r * r, splat4::<L>([-5.167_707, 2.550_031_4, -0.598_045_1, 0.077_219_95]));
    let (r4, [c1, c2, c3, c4]) = (r2 * r2, splat4::<L>([-4.934_795_4, 4.058_451, -1.332_093_6, 0.220_079_94]));
    let sin = r * (L::splat(std::f32::consts::PI) + r2 * ((s1 + r2 * s2) + r4 * (s3 + r2 * s4)));
    (sin, L::splat(1.0) + r2 * ((c1 + r2 * c2) + r4 * (c3 + r2 * c4)))
}

/// Ry·Rx·Rz, from angles in turns.
#[inline(always)]
pub fn from_turns<L: Lanes>([x, y, z]: [L; 3]) -> Quaternion<L> {
    let ((sx, cx), (sy, cy), (sz, cz)) = (half_sin_cos(x), half_sin_cos(y), half_sin_cos(z));
    let (a, b, c, d) = (cy * sx, sy * cx, sy * sx, cy * cx);
    [a * cz + b * sz, b * cz - a * sz, d * sz - c * cz, d * cz + c * sz]
}

#[inline(always)]
pub fn product<L: Lanes>([ax, ay, az, aw]: Quaternion<L>, [bx, by, bz, bw]: Quaternion<L>) -> Quaternion<L> {
    [
        (aw * bx + ax * bw) + (ay * bz - az * by),
        (aw * by + ay * bw) + (az * bx - ax * bz),
        (aw * bz + az * bw) + (ax * by - ay * bx),
        (aw * bw - ax * bx) - (ay * by + az * bz),
    ]
}

#[inline(always)]
fn dot<L: Lanes>(a: Quaternion<L>, b: Quaternion<L>) -> L {
    (a[0] * b[0] + a[1] * b[1]) + (a[2] * b[2] + a[3] * b[3])
}

/// A zero stays zero, and its matrix is the identity.
#[inline(always)]
pub fn normalized<L: Lanes>(q: Quaternion<L>) -> Quaternion<L> {
    let scale = L::splat(1.0) / (dot(q, q) + L::splat(1e-30)).sqrt();
    [q[0] * scale, q[1] * scale, q[2] * scale, q[3] * scale]
}

/// The rows of a unit quaternion's matrix.
#[inline(always)]
pub fn to_rows<L: Lanes>([x, y, z, w]: Quaternion<L>) -> [[L; 3]; 3] {
    let (x2, y2, z2, one) = (x + x, y + y, z + z, L::splat(1.0));
    let (xx, xy, xz, yy, yz, zz) = (x * x2, x * y2, x * z2, y * y2, y * z2, z * z2);
    let (wx, wy, wz) = (w * x2, w * y2, w * z2);
    [[one - (yy + zz), xy - wz, xz + wy], [xy + wz, one - (xx + zz), yz - wx], [xz - wy, yz + wx, one - (xx + yy)]]
}

/// A part of the way along the shortest arc, within 0.01° of constant speed.
///
/// A straight line between two quaternions follows the arc, but hurries in the middle. So the part is bent first, by
/// a cubic in how far apart they are, whose coefficients depend on the part alone and serve every bone.
pub struct Slerp<L> {
    part: L,
    bend: [L; 3],
}

impl<L: Lanes> Slerp<L> {
    #[inline(always)]
    pub fn new(part: L) -> Self {
        const FIT: [[f32; 3]; 3] =
            [[0.682404, -0.0388896, 0.658271], [0.0709487, 0.595787, -2.62203], [0.106246, 0.248654, 3.18134]];
        let centred = part - L::splat(0.5);
        let (wave, s) = (part * centred * (part - L::splat(1.0)), centred * centred);
        let mut bend = [wave; 3];
        for (bend, [a, b, c]) in bend.iter_mut().zip(FIT) {
            *bend = wave * (L::splat(a) + s * (L::splat(b) + s * L::splat(c)));
        }
        Self { part, bend }
    }

    #[inline(always)]
    pub fn between(&self, from: Quaternion<L>, to: Quaternion<L>) -> Quaternion<L> {
        let cos = dot(from, to);
        let apart = L::splat(1.0) - cos.flip(cos);
        let part = (self.part + apart * self.bend[0]) + (apart * apart) * (self.bend[1] + apart * self.bend[2]);
        normalized(lerp4(from, [to[0].flip(cos), to[1].flip(cos), to[2].flip(cos), to[3].flip(cos)], part))
    }

    #[inline(always)]
    pub fn straight(&self, from: [L; 3], to: [L; 3]) -> [L; 3] {
        [lerp(from[0], to[0], self.part), lerp(from[1], to[1], self.part), lerp(from[2], to[2], self.part)]
    }
}
