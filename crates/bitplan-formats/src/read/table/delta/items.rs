//! The item descriptions: `# name/ 1,2 3<rarely>,(3-)5-100 4,-`.

use bitplan_ask::Value;
use rustc_hash::FxHashMap;

use super::characters::{Declared, Kind, numbers};
use super::directives::{Directives, Text};
use super::wording::{until_slash, with_comments, without_comments};
use crate::Error;
use crate::read::table::build;

pub struct Item<'a> {
    name: &'a str,
    /// Whether it takes what it does not code from the main item before it.
    pub is_variant: bool,
    pub attributes: Vec<Text<'a>>,
}

pub fn read<'a>(directives: &'a Directives) -> Result<Vec<Item<'a>>, Error> {
    let mut items: Vec<Item> = Vec::new();
    for list in directives.data("ITEM DESCRIPTIONS") {
        let mut rest = list.part(list.text.trim_start());
        while !rest.text.is_empty() {
            if let Some(heading) = rest.text.strip_prefix('#') {
                let (name, after) = until_slash(rest.part(heading))?;
                let is_variant = name.text.starts_with('+') && !items.is_empty();
                items.push(Item {
                    name: name.text.trim_start_matches('+'),
                    is_variant,
                    attributes: Vec::new(),
                });
                rest = after;
            } else {
                let end = outside_comments(rest.text)
                    .find(|(_, c)| c.is_whitespace())
                    .map_or(rest.text.len(), |(at, _)| at);
                let attribute = rest.part(&rest.text[..end]);
                if end == rest.text.len()
                    && attribute.text.matches('<').count() > attribute.text.matches('>').count()
                {
                    return Err(attribute.error("a comment is not closed", "end it with >"));
                }
                items
                    .last_mut()
                    .ok_or_else(|| rest.unexpected("an item's # and name"))?
                    .attributes
                    .push(attribute);
                rest = rest.part(rest.text[end..].trim_start());
            }
        }
    }
    Ok(items)
}

/// The items' names without their authorities, except where only those tell two apart.
pub fn names(items: &[Item]) -> Vec<String> {
    let short: Vec<_> = items.iter().map(|item| without_comments(item.name)).collect();
    let mut clashes: FxHashMap<&str, (&str, bool)> = FxHashMap::default();
    for (item, name) in items.iter().zip(&short).filter(|(item, _)| !item.is_variant) {
        let (first, clash) = clashes.entry(name).or_insert((item.name, false));
        *clash |= *first != item.name;
    }
    let mut names: Vec<String> = Vec::new();
    let mut main = 0;
    for (at, (item, name)) in items.iter().zip(&short).enumerate() {
        main = if item.is_variant { main } else { at };
        names.push(match name {
            _ if item.is_variant && (name.is_empty() || *name == short[main]) => names[main].clone(),
            _ if name.is_empty() || clashes.get(&**name).is_some_and(|clash| clash.1) => {
                with_comments(item.name)
            }
            _ => name.clone(),
        });
    }
    names
}

/// The characters of an attribute that are in no comment. Here every angle bracket delimits one.
fn outside_comments(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut depth = 0usize;
    text.char_indices().filter(move |&(_, c)| {
        let outside = depth == 0 && c != '<';
        depth = match c {
            '<' => depth + 1,
            '>' => depth.saturating_sub(1),
            _ => depth,
        };
        outside
    })
}

/// What an attribute says.
pub struct Attribute {
    pub character: usize,
    /// What the item may answer, and whether that includes "does not apply". `None` if only the
    /// character's number is given.
    pub coded: Option<(Option<Value>, bool)>,
}

impl Attribute {
    pub fn read(text: Text, characters: &[Declared]) -> Result<Self, Error> {
        let bare: String = outside_comments(text.text).map(|(_, c)| c).collect();
        let (number, values) = bare.split_once(',').unwrap_or((&bare, ""));
        let character = number
            .parse::<usize>()
            .ok()
            .and_then(|number| number.checked_sub(1))
            .filter(|&at| at < characters.len());
        let character = character.ok_or_else(|| {
            text.unexpected(format_args!("an attribute of a character from 1 to {}", characters.len()))
        })?;
        let declared = &characters[character];
        if values.is_empty() || declared.kind == Kind::Text {
            return Ok(Self { character, coded: None });
        }
        let (mut stretches, mut unknown, mut inapplicable) = (Vec::new(), false, false);
        for alternative in values.split(['/', '&']).filter(|alternative| !alternative.is_empty()) {
            match alternative {
                "-" => inapplicable = true,
                "V" if !declared.states.is_empty() => stretches.push((1.0, declared.states.len() as f64)),
                "U" | "V" => unknown = true,
                _ => add_stretches(&mut stretches, alternative, declared).ok_or_else(|| {
                    match declared.kind {
                        Kind::Numeric => text.unexpected("a number or a range"),
                        _ => text.unexpected(format_args!(
                            "among the character's {} states",
                            declared.states.len()
                        )),
                    }
                })?,
            }
        }
        let coded = !stretches.is_empty();
        let value = match declared.kind {
            _ if unknown => Some(Value::Unknown),
            Kind::Numeric if declared.key_states.is_empty() => build::span(stretches),
            Kind::Numeric => {
                build::any_of(stretches.into_iter().flat_map(|stretch| declared.key_states_of(stretch)))
            }
            _ => build::any_of(stretches.into_iter().flat_map(|(low, high)| low as u32 - 1..high as u32)),
        };
        // A measurement outside every key state says nothing.
        Ok(Self { character, coded: Some((value.or(coded.then_some(Value::Unknown)), inapplicable)) })
    }
}

/// Adds the measurements, or the numbers of states, that a value or a range such as `(1-)2-3(-5)` covers.
fn add_stretches(stretches: &mut Vec<(f64, f64)>, text: &str, declared: &Declared) -> Option<()> {
    let normal =
        text.strip_prefix('(').map_or(Some(text), |text| Some(text.split_once(')')?.1))?.split('(').next()?;
    let numbers =
        numbers(&if declared.normal_values { normal.to_owned() } else { text.replace(['(', ')'], "") })?;
    let is_state =
        |number: &f64| number.fract() == 0.0 && (1.0..=declared.states.len() as f64).contains(number);
    let points = numbers.iter().map(|&number| (number, number));
    match declared.kind {
        Kind::Unordered | Kind::Ordered if !numbers.iter().all(is_state) => return None,
        // Between unordered states there are no others.
        Kind::Unordered => stretches.extend(points),
        _ => stretches.extend(points.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))),
    }
    Some(())
}
