//! A column whose cells name answers.

use bitplan_ask::{Question, Value};
use rustc_hash::FxHashMap;

use super::build;
use super::cell::{Parsed, Parts, meaning};
use crate::read::names::{NO, YES, fold};

/// The marks that tick a cell, besides the spellings of yes other than `positive`.
const TICKS: [&str; 3] = ["x", "✓", "✔"];

/// Reads answers. Unless `verbatim`, spellings that mean the same are one answer.
pub fn read(heading: &str, column: &[Parts], verbatim: bool) -> Parsed {
    let texts = || column.iter().flat_map(|parts| &parts.texts);
    let mut keys: Vec<_> = texts().map(|&text| if verbatim { text.to_owned() } else { key(text) }).collect();
    let mut answer_of_key = FxHashMap::default();
    let mut spellings: Vec<Vec<&str>> = Vec::new();
    if !verbatim && keys.iter().all(|key| YES.contains(&&**key) || NO.contains(&&**key)) {
        keys = keys.into_iter().map(meaning).collect();
        // Yes comes first, wherever it stands in the table.
        if keys.iter().any(|key| key == YES[0]) {
            answer_of_key.insert(YES[0].to_owned(), 0);
            spellings.push(Vec::new());
        }
    }
    let mut answers = texts().zip(keys).map(|(text, key)| {
        let answer = *answer_of_key.entry(key).or_insert(spellings.len());
        spellings.resize(spellings.len().max(answer + 1), Vec::new());
        spellings[answer].push(text);
        answer as u32
    });
    let cell = |parts: &Parts| parts.cell(build::any_of(answers.by_ref().take(parts.texts.len())));
    let cells = column.iter().map(cell).collect();
    let question = Question::new(heading, spellings.iter().map(|same| same[0].to_owned()).collect());
    Parsed { question, cells, merged: spellings.into_iter().filter_map(merged).collect() }
}

/// Reads a column that holds only blanks and one kind of tick, taking a blank for no.
pub fn ticks<'a>(heading: &str, texts: impl Iterator<Item = &'a str> + Clone) -> Option<Parsed> {
    let marks = || texts.clone().filter(|text| !text.is_empty()).map(key);
    let tick = marks()
        .next()
        .filter(|tick| tick != "positive" && (TICKS.contains(&&**tick) || YES.contains(&&**tick)))?;
    let tick = meaning(tick);
    if !texts.clone().any(str::is_empty) || !marks().all(|mark| meaning(mark) == tick) {
        return None;
    }
    let cells = texts.map(|text| Value::Answers(vec![text.is_empty().into()]).into()).collect();
    Some(Parsed {
        question: Question::new(heading, vec![YES[0].into(), NO[0].into()]),
        cells,
        merged: Vec::new(),
    })
}

/// What spellings of one answer have in common: `Red.` is `red`, and `2.0` is `2`.
fn key(text: &str) -> String {
    let mut key = fold(text);
    let Some((stem, rest)) = key.rsplit_once('.').or_else(|| key.rsplit_once(',')) else { return key };
    let is_whole_number = matches!(rest, "0" | "00") && stem.parse::<i64>().is_ok();
    if is_whole_number || (rest.is_empty() && stem.ends_with(char::is_alphabetic)) {
        key.truncate(stem.len());
    }
    key
}

fn merged(mut spellings: Vec<&str>) -> Option<String> {
    let first = spellings[0];
    spellings.retain(|&spelling| spelling != first);
    spellings.sort_unstable();
    spellings.dedup();
    (!spellings.is_empty()).then(|| format!("{first} = {}", spellings.join(" = ")))
}
