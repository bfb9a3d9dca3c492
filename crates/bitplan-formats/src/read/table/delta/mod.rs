//! DELTA, as its user's guide (Dallwitz, Paine and Zurcher) defines it.

mod characters;
mod directives;
mod items;
mod wording;

use std::collections::BTreeMap;
use std::collections::hash_map::Entry::{Occupied, Vacant};
use std::path::Path;

use bitplan_ask::Value;
use bitplan_core::Budget;
use characters::{Declared, Kind};
use directives::Directives;
pub use directives::opens;
use items::{Attribute, Item};
use rustc_hash::FxHashMap;
use wording::{with_comments, without_comments};

use super::matrix::{Character, Dependency, Entry, Matrix, afford_text};
use super::{Reading, Reason, TableOptions, build};
use crate::{Error, Input};

/// Each step of reliability below the usual one makes a character this much dearer, as in KEY.
const COST_PER_STEP: f64 = 1.4;
const USUAL_RELIABILITY: f64 = 5.0;

/// The most pairs of a controlling and a dependent character.
const MOST_DEPENDENCIES: usize = 200_000;

/// Directives that would change a key, and that the account therefore says were passed over.
const NOT_FOLLOWED: [&str; 5] =
    ["ABSOLUTE ERROR", "PERCENT ERROR", "ITEM ABUNDANCES", "ITEM WEIGHTS", "KEY CHARACTER LIST"];

pub fn read_folder(folder: &Path, options: &TableOptions, budget: &Budget) -> Result<Reading, Error> {
    let mut directives = Directives::default();
    ["specs", "chars", "items"].iter().try_for_each(|name| directives.open(folder, name, 0))?;
    read(&folder.display().to_string(), &directives, options, budget)
}

pub fn read_directives(
    input: Input,
    folder: Option<&Path>,
    options: &TableOptions,
    budget: &Budget,
) -> Result<Reading, Error> {
    let mut directives = Directives::default();
    directives.add(&input, folder, 0)?;
    read(input.name(), &directives, options, budget)
}

fn read(
    source: &str,
    directives: &Directives,
    options: &TableOptions,
    budget: &Budget,
) -> Result<Reading, Error> {
    afford_text(source, directives.bytes(), budget)?;
    let (declared, items) = (characters::read(directives)?, items::read(directives)?);
    if declared.is_empty() || items.is_empty() {
        let remedy = "give the folder that holds specs, chars and items, or a directives file such as tokey";
        return Err(Error::new(source, "its CHARACTER LIST or its ITEM DESCRIPTIONS are missing", remedy));
    }
    let characters = declared.iter().enumerate().map(|(at, declared)| character(at + 1, declared)).collect();
    let mut matrix = Matrix::new(source, items::names(&items), characters, budget)?;
    code(&mut matrix, &items, &declared, directives)?;
    // Dependencies speak of the original states, so they come before key states.
    matrix.apply(&dependencies(directives, &declared)?);
    for (at, excluded) in directives.excluded("CHARACTERS", declared.len())?.into_iter().enumerate() {
        let character = &mut matrix.characters[at];
        character.left_out = character.left_out.or(excluded.then_some(Reason::Ignored));
        regroup(character, at + 1, &declared[at]);
    }
    matrix.excluded = (0..)
        .zip(directives.excluded("ITEMS", items.len())?)
        .filter_map(|(at, out)| out.then_some(at))
        .collect();
    // What follows the heading's first sentence is usually a date for Confor to fill in.
    let heading = directives.data("HEADING").next().map(|heading| with_comments(heading.text));
    matrix.account.title = heading
        .and_then(|heading| Some(heading.split(". ").next()?.to_owned()))
        .filter(|title| !title.is_empty());
    if !options.equal_costs {
        price(&mut matrix, directives)?;
    }
    matrix.account.note(
        "Directives not followed",
        NOT_FOLLOWED.iter().filter(|phrase| directives.data(phrase).next().is_some()),
    );
    Ok(Reading { inputs: directives.paths.clone(), ..matrix.into_reading(options)? })
}

fn character(number: usize, declared: &Declared) -> Character {
    let states = match declared.kind {
        Kind::Numeric => declared.key_wording(),
        _ => declared.states.iter().map(|state| with_comments(state)).collect(),
    };
    let mut character = Character::new(number, &with_comments(declared.feature), states);
    character.question.unit = declared.unit.clone().filter(|_| character.question.is_measurement());
    character.left_out = match declared.kind {
        Kind::Text => Some(Reason::Text),
        Kind::Numeric => None,
        _ => declared.states.is_empty().then_some(Reason::NoAnswers),
    };
    character
}

/// Fills in every item: from its attributes, else from its main item, else from the implicit values.
fn code(
    matrix: &mut Matrix,
    items: &[Item],
    declared: &[Declared],
    directives: &Directives,
) -> Result<(), Error> {
    // For each character: the entry of an item that does not mention it, and of one that gives no value.
    let mut implicit = vec![[Entry::default(); 2]; declared.len()];
    for (at, setting) in directives.settings("IMPLICIT VALUES", declared.len())?.into_iter().enumerate() {
        for (entry, state) in
            implicit[at].iter_mut().zip(setting.into_iter().flat_map(|states| states.pieces(':')))
        {
            let state = state.index(declared[at].states.len())? as u32;
            *entry = matrix.characters[at].entry(build::any_of([state]), false);
        }
    }
    // Most attributes recur word for word, and are read once.
    let (mut read, mut main) = (FxHashMap::default(), 0);
    for (at, item) in items.iter().enumerate() {
        main = if item.is_variant { main } else { at };
        for (character, implicit) in matrix.characters.iter_mut().zip(&implicit) {
            character.entries[at] = if item.is_variant { character.entries[main] } else { implicit[0] };
        }
        for &attribute in &item.attributes {
            let (character, entry) = match read.entry(attribute.text) {
                Occupied(before) => *before.get(),
                Vacant(new) => {
                    let Attribute { character, coded } = Attribute::read(attribute, declared)?;
                    let coded = coded
                        .map(|(value, inapplicable)| matrix.characters[character].entry(value, inapplicable));
                    *new.insert((character, coded.unwrap_or(implicit[character][1])))
                }
            };
            matrix.characters[character].entries[at] = entry;
        }
    }
    Ok(())
}

/// From words such as `10,1/3:12-13:20`: a controller, its states, and the characters that they switch off or on.
fn dependencies(directives: &Directives, declared: &[Declared]) -> Result<Vec<Dependency>, Error> {
    let mut switched_off: BTreeMap<(usize, usize), Vec<bool>> = BTreeMap::new();
    let mut named = 0;
    for (phrase, off) in
        [("DEPENDENT CHARACTERS", true), ("INAPPLICABLE CHARACTERS", true), ("APPLICABLE CHARACTERS", false)]
    {
        for word in directives.words(phrase) {
            let (controller, rest) = word.split(',');
            let (controller, (states, dependents)) = (controller.index(declared.len())?, rest.split(':'));
            let count = declared[controller].states.len();
            let states =
                states.pieces('/').map(|states| states.range(count)).collect::<Result<Vec<_>, _>>()?;
            for range in dependents.pieces(':') {
                let range = range.range(declared.len())?;
                named += range.clone().count();
                if named > MOST_DEPENDENCIES {
                    let cause = format_args!("there are more than {MOST_DEPENDENCIES} dependencies");
                    return Err(word.error(cause, "name only the characters that each one controls directly"));
                }
                for dependent in range {
                    let is_off =
                        switched_off.entry((controller, dependent)).or_insert_with(|| vec![!off; count]);
                    states.iter().for_each(|states| is_off[states.clone()].fill(off));
                }
            }
        }
    }
    let dependency = |((controller, dependent), is_off): ((usize, usize), Vec<bool>)| {
        let Declared { feature, states, .. } = &declared[controller];
        let disabling: Vec<_> = (0..).zip(is_off).filter_map(|(state, off)| off.then_some(state)).collect();
        let words: Vec<_> = disabling.iter().map(|&state| without_comments(states[state as usize])).collect();
        let cause = format!("{} {}", without_comments(feature), words.join(" or ")).trim().to_owned();
        Dependency { controller, disabling, dependent, cause }
    };
    Ok(switched_off.into_iter().map(dependency).collect())
}

/// Replaces a character's states by its key states.
fn regroup(character: &mut Character, number: usize, declared: &Declared) {
    if declared.key_states.is_empty() || declared.states.is_empty() {
        return;
    }
    character.question.answers = Character::new(number, "", declared.key_wording()).question.answers;
    for value in &mut character.values {
        if let Value::Answers(states) = value {
            let numbers = states.iter().map(|&state| f64::from(state + 1));
            *value = build::any_of(numbers.flat_map(|number| declared.key_states_of((number, number))))
                .unwrap_or(Value::Unknown);
        }
    }
}

/// Sets costs from reliabilities, or from weights: a weight doubles with each step of reliability.
fn price(matrix: &mut Matrix, directives: &Directives) -> Result<(), Error> {
    for (phrase, is_weight) in [("CHARACTER RELIABILITIES", false), ("CHARACTER WEIGHTS", true)] {
        let settings = directives.settings(phrase, matrix.characters.len())?;
        for (character, given) in matrix.characters.iter_mut().zip(settings) {
            let Some(given) = given else { continue };
            let reliability = given
                .text
                .parse()
                .ok()
                .map(|number: f64| if is_weight { USUAL_RELIABILITY + number.log2() } else { number });
            let reliability = reliability.filter(|reliability| (0.0..=10.0).contains(reliability));
            let reliability = reliability.ok_or_else(|| {
                given.unexpected("a reliability from 0 to 10, or a weight from 0.03125 to 32")
            })?;
            character.question.cost = COST_PER_STEP.powf(USUAL_RELIABILITY - reliability);
        }
    }
    if matrix.characters.iter().any(|character| character.question.cost != 1.0) {
        matrix
            .account
            .notes
            .push("Costs come from the reliabilities (--equal-costs makes them all 1)".into());
    }
    Ok(())
}
