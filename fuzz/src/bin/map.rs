//! Maps of every format, and layouts. What follows a line of `--` is read as an option.
#![no_main]

use bitplan_formats::Input;
use bitplan_formats::read::map::{Map, MapOptions, Source, Standing};
use bitplan_place::{Rule, Spacing};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let cut = data.windows(4).rposition(|bytes| bytes == b"\n--\n");
    let option = cut.map(|cut| String::from_utf8_lossy(&data[cut + 4..]).into_owned());
    let text = option.as_deref().unwrap_or_default();
    _ = (text.parse::<Rule>(), text.parse::<Spacing>());
    let crs = text.parse().ok();
    let options = MapOptions { free: option.filter(|_| crs.is_none()), crs, ..MapOptions::default() };

    let source = Source::from(Input::new("map", data[..cut.unwrap_or(data.len())].to_vec()));
    if let Ok(map) = Map::read(&source, &options, &bitplan_fuzz::budget()) {
        _ = Standing::read(&source, &map, &options, &bitplan_fuzz::budget());
    }
});
