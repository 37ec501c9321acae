//! `powf` for the whole program, in place of the system's. The MP3 decoder builds a table with it, and C libraries
//! disagree on the last bit of some entries, which reaches the samples. Its other tables are rounded from doubles, and agree.

// SAFETY: it has the signature and the meaning of C's `powf`, and calls nothing that could lead back to it.
#[unsafe(no_mangle)]
extern "C" fn powf(x: f32, y: f32) -> f32 {
    libm::pow(x.into(), y.into()) as f32
}

// Shared libraries, such as graphics drivers, keep the system's.
#[cfg(target_os = "linux")]
std::arch::global_asm!(".hidden powf");

#[cfg(test)]
mod tests {
    use std::hint::black_box;

    #[test]
    fn the_mp3_decoders_table_does_not_depend_on_the_system() {
        let power = 4.0_f32 / 3.0;
        for value in 0..8207_u16 {
            let rounded = libm::pow(value.into(), power.into()) as f32;
            assert_eq!(black_box(f32::from(value)).powf(power), rounded, "{value}");
        }
    }
}
