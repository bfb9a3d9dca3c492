//! Damaged and oversized files get a message, and never a panic.

use std::fs;

use bitplan_core::Budget;
use bitplan_formats::Input;
use bitplan_formats::read::table;
use bitplan_formats::write::plan::{Key, KeyFormat};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::{fixture, read};

const SCRAPS: [&str; 24] = [
    "", "0", "9", "-", ",", ";", "/ ", "<", ">", "(", ")", "[", "'", "\"", "\\", "\\u", "é", "\n", " ", "#",
    "*", "~", "=", "1e999",
];

/// Some places in a file, each with the number of bytes to take out there and a scrap to put in.
fn edits() -> impl Strategy<Value = Vec<(Index, usize, &'static str)>> {
    prop::collection::vec((any::<Index>(), 0..4usize, select(&SCRAPS[..])), 1..4)
}

fn damaged(files: &[&str], edits: &[(Index, usize, &str)]) -> Input {
    let mut bytes: Vec<_> = files.iter().flat_map(|file| fs::read(fixture(file)).unwrap()).collect();
    for (place, length, scrap) in edits {
        let start = place.index(bytes.len());
        bytes.splice(start..bytes.len().min(start + length), scrap.bytes());
    }
    Input::new("damaged", bytes)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_damaged_table_is_refused_or_can_be_solved(edits in edits()) {
        let delta = ["beetles/specs", "beetles/choices", "beetles/chars", "beetles/items"];
        for files in [&delta[..], &["beetles.nex"], &["beetles.xml"], &["cells.csv"], &["club.xlsx"], &["club.xls"]] {
            let flags = if files[0].starts_with("club") { "--sheet members" } else { "" };
            if let Ok(reading) = read(damaged(files, &edits), flags) {
                let solved = bitplan_ask::solve(&reading.table, &Default::default(), &Budget::default());
                prop_assert!(solved.is_ok(), "{solved:?}");
            }
        }
    }

    #[test]
    fn a_damaged_plan_is_refused_or_can_be_written(edits in edits()) {
        if let Ok(key) = Key::load(&damaged(&["plan-format-1.json"], &edits)) {
            for format in [KeyFormat::Text, KeyFormat::Html, KeyFormat::Svg, KeyFormat::Dot] {
                prop_assert!(key.render(format).is_ok());
            }
        }
    }
}

#[test]
fn a_small_file_that_spans_too_many_cells_is_refused() {
    let (wide, many) = (20_001, 20_001);
    let csv = format!("name{}\n{}", ",q".repeat(wide), "a,1\n".repeat(many));
    let characters: String = (1..=wide).map(|number| format!("#{number}. c/ ")).collect();
    let delta = format!("*CHARACTER LIST {characters}\n*ITEM DESCRIPTIONS {}", "#a/ ".repeat(many));
    for text in [csv, delta] {
        assert!(read(Input::new("t", text.into()), "").unwrap_err().contains("400000000 cells"));
    }
}

#[test]
fn a_workbook_that_only_claims_its_size_is_refused() {
    let mut bytes = fs::read(fixture("club.xlsx")).unwrap();
    // A part's unpacked size stands 24 bytes into its entry in the archive's directory.
    let entry = bytes.windows(4).position(|mark| mark == b"PK\x01\x02").unwrap();
    bytes[entry + 24..entry + 28].copy_from_slice(&4_000_000_000u32.to_le_bytes());
    assert!(read(Input::new("t.xlsx", bytes), "").unwrap_err().contains("unpacks to more than"));
}

#[test]
fn a_table_over_the_memory_limit_is_refused() {
    let read =
        table::read(fixture("cells.csv").into(), &Default::default(), &Budget::default().with_memory(100));
    assert!(read.unwrap_err().remedy.contains("--memory-limit"));
}

#[test]
fn a_taxonomists_file_is_refused_before_it_is_parsed_past_the_limit() {
    let budget = Budget::default().with_memory(30_000_000);
    let delta = ["beetles/specs", "beetles/chars", "beetles/items"];
    for files in [&delta[..], &["beetles.nex"], &["beetles.xml"]] {
        let padded = |spaces: usize| {
            let bytes = [damaged(files, &[]).bytes(), &vec![b' '; spaces]].concat();
            table::read(Input::new("t", bytes).into(), &Default::default(), &budget)
        };
        assert!(padded(0).is_ok());
        assert!(padded(4_000_000).unwrap_err().remedy.contains("--memory-limit"));
    }
}
