//! The maths functions that Lua's C calls. `libm` gives the same bits on every processor and system.

use std::ffi::c_int;

macro_rules! export {
    ($($function:ident($($argument:ident: $type:ty),+);)+) => {$(
        // SAFETY: the prefix keeps the name apart from all others, and `marrow.h` declares it with these types.
        #[unsafe(export_name = concat!("marrow_", stringify!($function)))]
        extern "C" fn $function($($argument: $type),+) -> f64 {
            libm::$function($($argument),+)
        }
    )+};
}

export! {
    sin(x: f64); cos(x: f64); tan(x: f64); asin(x: f64); acos(x: f64); atan2(y: f64, x: f64);
    sinh(x: f64); cosh(x: f64); tanh(x: f64); exp(x: f64); log(x: f64); log2(x: f64); log10(x: f64);
    sqrt(x: f64); pow(x: f64, y: f64); fmod(x: f64, y: f64); ldexp(x: f64, exponent: c_int);
}

// SAFETY: as above.
#[unsafe(no_mangle)]
extern "C" fn marrow_frexp(x: f64, exponent: &mut std::mem::MaybeUninit<c_int>) -> f64 {
    let (fraction, power) = libm::frexp(x);
    exponent.write(power);
    fraction
}
