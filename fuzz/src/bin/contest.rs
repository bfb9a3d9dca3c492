//! The two contest formats.
#![no_main]

use bitplan_formats::{Input, read::judge};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let input = Input::new("contest.in", data.to_vec());
    _ = (judge::questions(&input), judge::artillery(&input));
});
