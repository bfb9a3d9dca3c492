//! Delimited text and the cell rules. The input's length picks the options, and it is its own costs.
#![no_main]

use bitplan_formats::{Input, read::table::TableOptions};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let options = TableOptions {
        transpose: data.len() % 5 == 0,
        verbatim: data.len() % 7 == 0,
        weight: (data.len() % 11 == 0).then(|| "Cases".to_owned()),
        costs: (data.len() % 13 == 0).then(|| Input::new("costs.csv", data.to_vec()).into()),
        tolerance: (data.len() % 3 == 0).then_some(10.0),
        ..TableOptions::default()
    };
    bitplan_fuzz::read_table("table.csv", data, &options);
});
