//! What ufbx's C calls in place of the C library. `libm` gives the same bits on every processor and system, and a
//! page has no heap but Rust's.

use std::alloc::{self, Layout};
use std::ffi::c_int;
use std::ptr;

macro_rules! export {
    ($($function:ident($($argument:ident),+);)+) => {$(
        // SAFETY: `ufbx.c` declares each function of this file with these types, and defines none of them.
        #[unsafe(export_name = concat!("ufbx_", stringify!($function)))]
        extern "C" fn $function($($argument: f64),+) -> f64 {
            libm::$function($($argument),+)
        }
    )+};
}

export! {
    sin(x); cos(x); tan(x); asin(x); acos(x); atan(x); atan2(y, x); sqrt(x); pow(x, y);
    fmin(x, y); fmax(x, y); fabs(x); copysign(x, y); nextafter(x, y); rint(x); floor(x); ceil(x);
}

#[unsafe(no_mangle)]
extern "C" fn ufbx_isnan(x: f64) -> c_int {
    x.is_nan().into()
}

/// As `malloc` aligns.
fn layout(size: usize) -> Option<Layout> {
    Layout::from_size_align(size.max(1), 16).ok()
}

#[unsafe(no_mangle)]
extern "C" fn ufbx_malloc(size: usize) -> *mut u8 {
    // SAFETY: the size is not zero.
    layout(size).map_or(ptr::null_mut(), |layout| unsafe { alloc::alloc(layout) })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn ufbx_realloc(block: *mut u8, old_size: usize, new_size: usize) -> *mut u8 {
    let Some((old, new)) = layout(old_size).zip(layout(new_size)) else { return ptr::null_mut() };
    // SAFETY: ufbx passes a block of its own, with the size that it asked for.
    unsafe { alloc::realloc(block, old, new.size()) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn ufbx_free(block: *mut u8, size: usize) {
    if let Some(layout) = layout(size) {
        // SAFETY: as above.
        unsafe { alloc::dealloc(block, layout) }
    }
}
