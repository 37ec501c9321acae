#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| _ = marrow::fuzzing::bvh(bytes));
