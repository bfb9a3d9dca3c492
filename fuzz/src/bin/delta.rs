//! DELTA, with all directives in one file.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| bitplan_fuzz::read_table("tokey", data, &Default::default()));
