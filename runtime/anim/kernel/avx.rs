//! Eight lanes with AVX2, chosen at run time.
//!
//! Every `unsafe` block here calls AVX intrinsics on values. That is sound because [`Eight`] is private to this
//! file, and the only code made for it is reached through [`pose`], which asks the processor first.

use std::arch::x86_64::*;
use std::ops::{Add, Div, Mul, Sub};

use bytemuck::{Pod, Zeroable, cast};

use super::lanes::Lanes;
use super::{BatchKey, BoneMatrix, Moments, Scratch, WIDTH, compose};

/// Does nothing, and gives `false`, on a processor without AVX2.
pub fn pose(batch_key: BatchKey, moments: &Moments, outputs: &mut [&mut [BoneMatrix]], scratch: &mut Scratch) -> bool {
    #[target_feature(enable = "avx2")]
    fn pose_eight(batch_key: BatchKey, moments: &Moments, outputs: &mut [&mut [BoneMatrix]], scratch: &mut Scratch) {
        compose::pose::<Eight>(batch_key, moments, 0, outputs, scratch);
    }
    let is_supported = is_x86_feature_detected!("avx2");
    if is_supported {
        unsafe { pose_eight(batch_key, moments, outputs, scratch) };
    }
    is_supported
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
struct Eight(__m256);

macro_rules! operator {
    ($name:ident, $method:ident, $intrinsic:ident) => {
        impl $name for Eight {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(unsafe { $intrinsic(self.0, other.0) })
            }
        }
    };
}

operator!(Add, add, _mm256_add_ps);
operator!(Sub, sub, _mm256_sub_ps);
operator!(Mul, mul, _mm256_mul_ps);
operator!(Div, div, _mm256_div_ps);

impl Lanes for Eight {
    const COUNT: usize = 8;

    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self(unsafe { _mm256_set1_ps(value) })
    }

    #[inline(always)]
    fn load(v: &[f32]) -> Self {
        Self(unsafe { _mm256_setr_ps(v[0], v[1], v[2], v[3], v[4], v[5], v[6], v[7]) })
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(unsafe { _mm256_sqrt_ps(self.0) })
    }

    #[inline(always)]
    fn flip(self, sign: Self) -> Self {
        Self(unsafe { _mm256_xor_ps(self.0, _mm256_and_ps(sign.0, _mm256_set1_ps(-0.0))) })
    }

    #[inline(always)]
    fn gather(rows: &[[f32; 4]; WIDTH]) -> [Self; 4] {
        transpose_halves([
            join(rows[0], rows[4]),
            join(rows[1], rows[5]),
            join(rows[2], rows[6]),
            join(rows[3], rows[7]),
        ])
    }

    #[inline(always)]
    fn scatter(vectors: [Self; 4]) -> [[f32; 4]; WIDTH] {
        let [a, b, c, d] = transpose_halves(vectors);
        let ([a, e], [b, f], [c, g], [d, h]) = (split(a), split(b), split(c), split(d));
        [a, b, c, d, e, f, g, h]
    }
}

#[inline(always)]
fn join(low: [f32; 4], high: [f32; 4]) -> Eight {
    Eight(unsafe { _mm256_set_m128(cast(high), cast(low)) })
}

#[inline(always)]
fn split(both: Eight) -> [[f32; 4]; 2] {
    unsafe { [cast(_mm256_castps256_ps128(both.0)), cast(_mm256_extractf128_ps::<1>(both.0))] }
}

/// Transposes the 4×4 block in the low halves, and the one in the high halves.
#[inline(always)]
fn transpose_halves([a, b, c, d]: [Eight; 4]) -> [Eight; 4] {
    unsafe {
        let (ab_low, ab_high) = (_mm256_unpacklo_ps(a.0, b.0), _mm256_unpackhi_ps(a.0, b.0));
        let (cd_low, cd_high) = (_mm256_unpacklo_ps(c.0, d.0), _mm256_unpackhi_ps(c.0, d.0));
        [
            Eight(_mm256_shuffle_ps::<0x44>(ab_low, cd_low)),
            Eight(_mm256_shuffle_ps::<0xee>(ab_low, cd_low)),
            Eight(_mm256_shuffle_ps::<0x44>(ab_high, cd_high)),
            Eight(_mm256_shuffle_ps::<0xee>(ab_high, cd_high)),
        ]
    }
}
