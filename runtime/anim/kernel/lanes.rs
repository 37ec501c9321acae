//! A number for each of several characters.
//!
//! All that is generic over [`Lanes`] is `#[inline(always)]` and free of closures: only code inlined into the AVX2
//! entry point is compiled with AVX2.

use std::ops::{Add, Div, Mul, Sub};

use bytemuck::Pod;

use super::WIDTH;

pub trait Lanes: Pod + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self> {
    const COUNT: usize;

    fn splat(value: f32) -> Self;
    /// From the first `COUNT` numbers.
    fn load(values: &[f32]) -> Self;
    fn sqrt(self) -> Self;
    /// Negated in the lanes where `sign` is negative.
    fn flip(self, sign: Self) -> Self;
    /// From four numbers for each lane, to four vectors.
    fn gather(rows: &[[f32; 4]; WIDTH]) -> [Self; 4];
    /// The inverse of [`Self::gather`].
    fn scatter(vectors: [Self; 4]) -> [[f32; 4]; WIDTH];
}

impl Lanes for f32 {
    const COUNT: usize = 1;

    #[inline(always)]
    fn splat(value: f32) -> Self {
        value
    }

    #[inline(always)]
    fn load(values: &[f32]) -> Self {
        values[0]
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        f32::sqrt(self)
    }

    #[inline(always)]
    fn flip(self, sign: Self) -> Self {
        f32::from_bits(self.to_bits() ^ (sign.to_bits() & (1 << 31)))
    }

    #[inline(always)]
    fn gather(rows: &[[f32; 4]; WIDTH]) -> [Self; 4] {
        rows[0]
    }

    #[inline(always)]
    fn scatter(vectors: [Self; 4]) -> [[f32; 4]; WIDTH] {
        [vectors; WIDTH]
    }
}

#[inline(always)]
pub fn splat3<L: Lanes>([x, y, z]: [f32; 3]) -> [L; 3] {
    [L::splat(x), L::splat(y), L::splat(z)]
}

#[inline(always)]
pub fn splat4<L: Lanes>([x, y, z, w]: [f32; 4]) -> [L; 4] {
    [L::splat(x), L::splat(y), L::splat(z), L::splat(w)]
}

#[inline(always)]
pub fn lerp<L: Lanes>(from: L, to: L, weight: L) -> L {
    from + (to - from) * weight
}

#[inline(always)]
pub fn lerp4<L: Lanes>(a: [L; 4], b: [L; 4], weight: L) -> [L; 4] {
    [lerp(a[0], b[0], weight), lerp(a[1], b[1], weight), lerp(a[2], b[2], weight), lerp(a[3], b[3], weight)]
}
