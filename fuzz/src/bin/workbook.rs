//! xlsx, xls and ods.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| bitplan_fuzz::read_table("table.xlsx", data, &Default::default()));
