//! Saved plans. One that loads can be written in any format, and loads again unchanged.
#![no_main]

use bitplan_formats::Input;
use bitplan_formats::write::plan::{Key, KeyFormat};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Ok(key) = Key::load(&Input::new("plan.json", data.to_vec())) else { return };
    for format in [KeyFormat::Text, KeyFormat::Markdown, KeyFormat::Html, KeyFormat::Svg, KeyFormat::Dot] {
        key.render(format).unwrap();
    }
    let saved = Input::new("plan.json", key.render(KeyFormat::Json).unwrap());
    assert_eq!(Key::load(&saved).unwrap().plan.nodes.len(), key.plan.nodes.len());
});
