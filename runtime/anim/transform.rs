//! Transforms and the small pieces of rotation arithmetic that every stage shares.

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, EulerRot, Mat3A, Quat, Vec3, Vec3A};

/// A bone's place in its parent's frame, applied as T·R·S.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

impl Transform {
    pub const IDENTITY: Self = Self::at(Vec3::ZERO);

    pub const fn at(translation: Vec3) -> Self {
        Self { translation, rotation: Quat::IDENTITY, scale: Vec3::ONE }
    }

    /// Shear is dropped, and a mirror becomes a negative X scale.
    pub fn from_affine(matrix: Affine3A) -> Self {
        let Mat3A { x_axis, y_axis, z_axis } = matrix.matrix3;
        let hand = if matrix.matrix3.determinant() < 0.0 { -1.0 } else { 1.0 };
        Self {
            translation: matrix.translation.into(),
            rotation: turn_of(Mat3A::from_cols(x_axis * hand, y_axis, z_axis)),
            scale: Vec3::new(x_axis.length() * hand, y_axis.length(), z_axis.length()),
        }
    }

    pub fn affine(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }

    /// Offsets, turns and scales on top, within the parent's frame.
    pub fn add(&mut self, more: &Self) {
        self.translation += more.translation;
        self.rotation = more.rotation * self.rotation;
        self.scale *= more.scale;
    }

    /// What [`Self::add`] takes to get here from `base`.
    pub fn less(&self, base: &Self) -> Self {
        let scale = self.scale / base.scale;
        Self {
            translation: self.translation - base.translation,
            rotation: self.rotation * base.rotation.conjugate(),
            scale: if scale.is_finite() { scale } else { Vec3::ONE },
        }
    }
}

/// The three rows of a bone's matrix in its model's space, as a shader takes them.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(16))]
pub struct BoneMatrix(pub [[f32; 4]; 3]);

impl BoneMatrix {
    #[inline]
    pub fn affine(&self) -> Affine3A {
        let [x, y, z] = self.0;
        let column = |index: usize| Vec3A::new(x[index], y[index], z[index]);
        Affine3A::from_cols(column(0), column(1), column(2), column(3))
    }
}

impl From<Affine3A> for BoneMatrix {
    #[inline]
    fn from(matrix: Affine3A) -> Self {
        let [x, y, z, w] = matrix.to_cols_array_2d();
        Self([0, 1, 2].map(|row| [x[row], y[row], z[row], w[row]]))
    }
}

/// Ry·Rx·Rz, from degrees.
pub fn from_degrees(angles: Vec3) -> Quat {
    let [x, y, z] = angles.to_array().map(|angle| (angle % 360.0).to_radians());
    Quat::from_euler(EulerRot::YXZ, y, x, z)
}

/// The inverse of [`from_degrees`], with X within ±90°.
pub fn to_degrees(rotation: Quat) -> Vec3 {
    let Mat3A { x_axis, y_axis, z_axis } = Mat3A::from_quat(rotation);
    let level = libm::hypotf(z_axis.x, z_axis.z);
    let pitch = libm::atan2f(-z_axis.y, level);
    // Pointing straight up or down, yaw and roll are one turn: call it yaw.
    let (yaw, roll) = match level > 1e-4 {
        true => (libm::atan2f(z_axis.x, z_axis.z), libm::atan2f(x_axis.y, y_axis.y)),
        false => (libm::atan2f(-x_axis.z, x_axis.x), 0.0),
    };
    // Adding zero turns -0 into 0.
    Vec3::new(pitch, yaw, roll).map(f32::to_degrees) + 0.0
}

/// The rotation that carries axes of turning as `matrix` does, whatever its scale, shear or mirror.
pub fn turn_of(matrix: Mat3A) -> Quat {
    let [x, y, z] = [matrix.x_axis, matrix.y_axis, matrix.z_axis].map(|axis| direction(axis.into()));
    let Some((y, z)) = (match (x, y, z) {
        (Some(x), Some(y), Some(z)) if x.dot(y.cross(z)) < 0.0 => Some((-y, -z)),
        (_, Some(y), Some(z)) => Some((y, z)),
        (Some(x), Some(y), None) => Some((y, x.cross(y))),
        (Some(x), None, Some(z)) => Some((z.cross(x), z)),
        _ => None,
    }) else {
        return Quat::IDENTITY;
    };
    let Some((x, z)) = direction(y.cross(z)).zip(direction(z)) else { return Quat::IDENTITY };
    Quat::from_mat3a(&Mat3A::from_cols(x.into(), z.cross(x).into(), z.into())).normalize()
}

/// The rotation that takes +Z along `front`, and +Y as near to `top` as it then can.
pub fn basis(front: Vec3, top: Vec3) -> Option<Quat> {
    let z = direction(front)?;
    let y = perpendicular(top, z);
    Some(Quat::from_rotation_axes(y.cross(z), y, z).normalize())
}

/// The unit vector along `vector`, however long or short; `None` for zero or a vector that is not finite.
pub fn direction(vector: Vec3) -> Option<Vec3> {
    (vector / vector.abs().max_element()).try_normalize()
}

/// `None` when a scale of zero has flattened the matrix.
pub fn inverse(matrix: Mat3A) -> Option<Mat3A> {
    let determinant = matrix.determinant();
    determinant.is_normal().then(|| matrix.inverse()).filter(Mat3A::is_finite)
}

/// The shortest turn from one unit vector to another; between opposites, half a turn about `fallback`.
pub fn arc(from: Vec3, to: Vec3, fallback: Vec3) -> Quat {
    // Going by the halfway vector stays accurate for tiny turns and for turns close to 180°.
    let halfway = from + to;
    if halfway.length_squared() < 1e-9 {
        return Quat::from_vec4(perpendicular(fallback, from).extend(0.0));
    }
    Quat::from_vec4(from.cross(halfway).extend(halfway.length_squared() / 2.0)).normalize()
}

/// The unit vector at right angles to the unit vector `axis` that is nearest to `wish`.
pub fn perpendicular(wish: Vec3, axis: Vec3) -> Vec3 {
    let across = direction(wish).map(|wish| wish.reject_from_normalized(axis));
    across
        .filter(|across| across.length_squared() > 1e-10)
        .map_or_else(|| axis.any_orthonormal_vector(), Vec3::normalize)
}
