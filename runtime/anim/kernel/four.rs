//! Four lanes, with SSE, NEON or WebAssembly's SIMD.
//!
//! Every `unsafe` block here calls intrinsics on values, and every processor of its architecture has them.
#![cfg_attr(target_arch = "wasm32", expect(unused_unsafe, reason = "its intrinsics are safe"))]

#[cfg(target_arch = "aarch64")]
use std::arch::aarch64::{
    float32x4_t as Register, vaddq_f32 as add, vdivq_f32 as div, vmulq_f32 as mul, vsqrtq_f32 as sqrt,
    vsubq_f32 as sub, vzip1q_f32 as zip_low, vzip2q_f32 as zip_high,
};
#[cfg(target_arch = "wasm32")]
use std::arch::wasm32::{
    f32x4_add as add, f32x4_div as div, f32x4_mul as mul, f32x4_sqrt as sqrt, f32x4_sub as sub, i32x4_shuffle,
    v128 as Register,
};
#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::{
    __m128 as Register, _mm_add_ps as add, _mm_div_ps as div, _mm_mul_ps as mul, _mm_sqrt_ps as sqrt,
    _mm_sub_ps as sub, _mm_unpackhi_ps as zip_high, _mm_unpacklo_ps as zip_low,
};
use std::ops::{Add, Div, Mul, Sub};

use bytemuck::{Pod, Zeroable, cast};

use super::WIDTH;
use super::lanes::Lanes;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Four(Register);

macro_rules! operator {
    ($name:ident, $method:ident) => {
        impl $name for Four {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(unsafe { $method(self.0, other.0) })
            }
        }
    };
}

operator!(Add, add);
operator!(Sub, sub);
operator!(Mul, mul);
operator!(Div, div);

impl Lanes for Four {
    const COUNT: usize = 4;

    #[inline(always)]
    fn splat(value: f32) -> Self {
        cast([value; 4])
    }

    #[inline(always)]
    fn load(values: &[f32]) -> Self {
        cast([values[0], values[1], values[2], values[3]])
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(unsafe { sqrt(self.0) })
    }

    #[inline(always)]
    fn flip(self, sign: Self) -> Self {
        #[cfg(target_arch = "aarch64")]
        unsafe {
            use std::arch::aarch64::{vandq_u32, vdupq_n_u32, veorq_u32};
            cast(veorq_u32(cast(self), vandq_u32(cast(sign), vdupq_n_u32(1 << 31))))
        }
        #[cfg(target_arch = "wasm32")]
        {
            use std::arch::wasm32::{f32x4_splat, v128_and, v128_xor};
            Self(v128_xor(self.0, v128_and(sign.0, f32x4_splat(-0.0))))
        }
        #[cfg(target_arch = "x86_64")]
        unsafe {
            use std::arch::x86_64::{_mm_and_ps, _mm_set1_ps, _mm_xor_ps};
            Self(_mm_xor_ps(self.0, _mm_and_ps(sign.0, _mm_set1_ps(-0.0))))
        }
    }

    #[inline(always)]
    fn gather(&[a, b, c, d, ..]: &[[f32; 4]; WIDTH]) -> [Self; 4] {
        transpose([cast(a), cast(b), cast(c), cast(d)])
    }

    #[inline(always)]
    fn scatter(vectors: [Self; 4]) -> [[f32; 4]; WIDTH] {
        let [a, b, c, d]: [[f32; 4]; 4] = cast(transpose(vectors));
        [a, b, c, d, a, b, c, d]
    }
}

#[cfg(target_arch = "wasm32")]
#[inline(always)]
fn zip_low(a: Register, b: Register) -> Register {
    i32x4_shuffle::<0, 4, 1, 5>(a, b)
}

#[cfg(target_arch = "wasm32")]
#[inline(always)]
fn zip_high(a: Register, b: Register) -> Register {
    i32x4_shuffle::<2, 6, 3, 7>(a, b)
}

#[inline(always)]
fn transpose([Four(a), Four(b), Four(c), Four(d)]: [Four; 4]) -> [Four; 4] {
    unsafe {
        let (ac_low, ac_high, bd_low, bd_high) = (zip_low(a, c), zip_high(a, c), zip_low(b, d), zip_high(b, d));
        [
            Four(zip_low(ac_low, bd_low)),
            Four(zip_high(ac_low, bd_low)),
            Four(zip_low(ac_high, bd_high)),
            Four(zip_high(ac_high, bd_high)),
        ]
    }
}
