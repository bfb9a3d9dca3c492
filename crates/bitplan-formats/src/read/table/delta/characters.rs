//! The character list, and what the directives add to it: types, normal values and key states.

use super::directives::{Directives, Text};
use super::wording::{until_slash, with_comments};
use crate::Error;

/// A character as the files declare it.
pub struct Declared<'a> {
    pub feature: &'a str,
    pub kind: Kind,
    /// The states as they are written.
    pub states: Vec<&'a str>,
    pub unit: Option<String>,
    /// Whether extreme values, which stand in parentheses, are ignored.
    pub normal_values: bool,
    /// For a key: new states, each of some stretches of the old states' numbers or of the measurement.
    pub key_states: Vec<Vec<(f64, f64)>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Unordered,
    Ordered,
    Numeric,
    Text,
}

pub fn read<'a>(directives: &'a Directives) -> Result<Vec<Declared<'a>>, Error> {
    let mut characters = Vec::new();
    for list in directives.data("CHARACTER LIST") {
        let mut rest = list.part(list.text.trim_start());
        while !rest.text.is_empty() {
            let (text, after) = until_slash(rest)?;
            add(&mut characters, text)?;
            rest = after;
        }
    }
    let count = characters.len();
    if let Some(stated) =
        directives.words("NUMBER OF CHARACTERS").find(|word| count > 0 && word.text.parse() != Ok(count))
    {
        return Err(stated.unexpected(format_args!("the length of the character list, which is {count}")));
    }
    if count == 0 {
        return Ok(characters);
    }
    let types = directives.settings("CHARACTER TYPES", count)?;
    let normal_values = directives.settings("USE NORMAL VALUES", count)?;
    let key_states = directives.settings("KEY STATES", count)?;
    for (at, character) in characters.iter_mut().enumerate() {
        character.kind = types[at].map_or(Ok(Kind::Unordered), kind)?;
        character.normal_values = normal_values[at].is_some();
        for state in key_states[at].into_iter().flat_map(|states| states.pieces('/')) {
            character.key_states.push(state.pieces('&').map(stretch).collect::<Result<_, _>>()?);
        }
        if matches!(character.kind, Kind::Numeric | Kind::Text) {
            character.states.clear();
        }
    }
    Ok(characters)
}

/// Takes in `#3. feature`, `2. state` or a unit.
fn add<'a>(characters: &mut Vec<Declared<'a>>, text: Text<'a>) -> Result<(), Error> {
    let numbered = |text: &'a str, number: usize| {
        let (given, rest) = text.trim_start().split_once('.')?;
        (given.parse() == Ok(number)).then_some(rest)
    };
    let next = characters.len() + 1;
    match (text.text.strip_prefix('#'), characters.last_mut()) {
        (None, Some(last)) => match numbered(text.text, last.states.len() + 1) {
            Some(state) => last.states.push(state),
            None if last.states.is_empty() && last.unit.is_none() => {
                last.unit = Some(with_comments(text.text))
            }
            None => {
                return Err(
                    text.unexpected(format_args!("state {} or character #{next}", last.states.len() + 1))
                );
            }
        },
        (heading, _) => {
            let feature = heading.and_then(|heading| numbered(heading, next));
            let feature = feature.ok_or_else(|| text.unexpected(format_args!("character #{next}")))?;
            let (states, key_states) = Default::default();
            characters.push(Declared {
                feature,
                kind: Kind::Unordered,
                states,
                unit: None,
                normal_values: false,
                key_states,
            });
        }
    }
    Ok(())
}

fn kind(code: Text) -> Result<Kind, Error> {
    match code.text {
        "UM" | "EUM" => Ok(Kind::Unordered),
        "OM" | "EOM" => Ok(Kind::Ordered),
        "IN" | "RN" => Ok(Kind::Numeric),
        "TE" => Ok(Kind::Text),
        _ => Err(code.unexpected("a type of character: UM, OM, IN, RN or TE")),
    }
}

/// `2`, `2-5`, `~2` or `5~`.
fn stretch(text: Text) -> Result<(f64, f64), Error> {
    let ends = numbers(text.text.trim_matches('~'));
    match (ends.as_deref(), text.text.starts_with('~'), text.text.ends_with('~')) {
        (Some(&[high]), true, false) => Ok((f64::NEG_INFINITY, high)),
        (Some(&[low]), false, true) => Ok((low, f64::INFINITY)),
        (Some(&[only]), false, false) => Ok((only, only)),
        (Some(&[low, high]), false, false) if low <= high => Ok((low, high)),
        _ => Err(text.unexpected("a key state, such as 2, 2-5, ~2 or 5~")),
    }
}

/// The numbers of `1-2.5-4`, of which there is at least one. A second dash is a sign.
pub fn numbers(text: &str) -> Option<Vec<f64>> {
    let (mut numbers, mut rest) = (Vec::new(), text);
    loop {
        let end = rest.match_indices('-').map(|(at, _)| at).find(|&at| at > 0);
        numbers
            .push(rest[..end.unwrap_or(rest.len())].parse().ok().filter(|number: &f64| number.is_finite())?);
        let Some(end) = end else { return Some(numbers) };
        rest = &rest[end + 1..];
    }
}

impl Declared<'_> {
    /// The key states that a stretch of values or of state numbers touches. A boundary is in both.
    pub fn key_states_of(&self, (low, high): (f64, f64)) -> impl Iterator<Item = u32> {
        let touches =
            move |state: &Vec<(f64, f64)>| state.iter().any(|&(from, to)| from <= high && low <= to);
        (0..).zip(&self.key_states).filter_map(move |(at, state)| touches(state).then_some(at))
    }

    /// The key states in words.
    pub fn key_wording(&self) -> Vec<String> {
        let unit = self.unit.as_ref().map_or(String::new(), |unit| format!(" {unit}"));
        let stretch = |&(low, high): &(f64, f64)| match self.kind {
            Kind::Numeric if low == high => format!("{low}{unit}"),
            Kind::Numeric if low.is_infinite() => format!("up to {high}{unit}"),
            Kind::Numeric if high.is_infinite() => format!("{low}{unit} or more"),
            Kind::Numeric => format!("{low} to {high}{unit}"),
            _ => {
                let held =
                    (1..).zip(&self.states).filter(|&(number, _)| (low..=high).contains(&f64::from(number)));
                held.map(|(_, state)| with_comments(state)).collect::<Vec<_>>().join(" or ")
            }
        };
        self.key_states
            .iter()
            .map(|state| state.iter().map(stretch).collect::<Vec<_>>().join(" or "))
            .collect()
    }
}
