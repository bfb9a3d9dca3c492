//! What DELTA, SDD and NEXUS have in common: numbered characters with declared states, items that are
//! coded for them, and characters that others switch off.

use std::collections::VecDeque;

use bitplan_ask::{Cell, Column, Question, Value};
use bitplan_core::Budget;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Account, Reading, Reason, TableOptions, build};
use crate::Error;
use crate::read::memory::afford;
use crate::read::names::Index;

/// "Does not apply" is worded by at most this many causes.
const MOST_CAUSES: usize = 3;

/// Parsed, a file of these formats takes up to this many times its size.
const GROWTH: f64 = 10.0;

/// Refuses a text of so many bytes, if it would not fit the memory limit once it is parsed.
pub fn afford_text(source: &str, bytes: usize, budget: &Budget) -> Result<(), Error> {
    afford(source, bytes as f64 * GROWTH, budget)
}

/// Items by characters.
pub struct Matrix {
    pub account: Account,
    /// The name of each item.
    pub items: Vec<String>,
    pub characters: Vec<Character>,
    /// The items that the file itself leaves out.
    pub excluded: FxHashSet<usize>,
}

pub struct Character {
    pub question: Question,
    /// Why it is not asked, although it may still control others.
    pub left_out: Option<Reason>,
    /// The values that entries refer to. The first is unknown.
    pub values: Vec<Value>,
    /// One for each item.
    pub entries: Vec<Entry>,
}

/// How an item is coded for a character. The default is unknown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Entry {
    value: u32,
    applies: Applies,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Applies {
    #[default]
    Always,
    Sometimes,
    Never,
}

/// States of one character under which another does not apply.
pub struct Dependency {
    pub controller: usize,
    pub disabling: Vec<u32>,
    pub dependent: usize,
    /// Those states in words: "awns absent".
    pub cause: String,
}

impl Character {
    /// Character `number`, from 1, with no items yet. With no states it is a measurement.
    pub fn new(number: usize, wording: &str, mut states: Vec<String>) -> Self {
        // A saved plan knows an answer by its text, so each must have its own.
        let mut seen = FxHashSet::from_iter([String::new(), "n/a".to_owned()]);
        for (at, state) in states.iter_mut().enumerate() {
            while !seen.insert(state.clone()) {
                *state = format!("{state} (state {})", at + 1).trim().to_owned();
            }
        }
        let wording = if wording.is_empty() { "character" } else { wording };
        let question =
            Question { number: Some(number as u32), ..Question::new(format!("{number}. {wording}"), states) };
        Self { question, left_out: None, values: vec![Value::Unknown], entries: Vec::new() }
    }

    /// The entry for a value, or for "does not apply", or for either. With neither it is unknown.
    pub fn entry(&mut self, value: Option<Value>, inapplicable: bool) -> Entry {
        let applies = match (&value, inapplicable) {
            (_, false) => Applies::Always,
            (Some(_), true) => Applies::Sometimes,
            (None, true) => Applies::Never,
        };
        let index = if value.is_some() { self.values.len() as u32 } else { 0 };
        self.values.extend(value);
        Entry { value: index, applies }
    }

    /// How far the characters that `disabling` states of this one switch off apply to an item, going
    /// by its states alone.
    fn allows(&self, item: usize, disabling: &[u32]) -> Applies {
        let entry = self.entries[item];
        let Value::Answers(states) = &self.values[entry.value as usize] else { return Applies::Always };
        match states.iter().filter(|state| disabling.contains(state)).count() {
            0 => Applies::Always,
            all if all == states.len() => Applies::Never,
            _ => Applies::Sometimes,
        }
    }

    fn into_column(self, kept: &[usize]) -> Column {
        let (mut cells, mut seen) = (Vec::new(), FxHashMap::default());
        let cell_of_item = |&item: &usize| {
            let entry = self.entries[item];
            *seen.entry(entry).or_insert_with(|| {
                let value =
                    (entry.applies != Applies::Never).then(|| self.values[entry.value as usize].clone());
                cells.push(Cell { value, inapplicable: entry.applies != Applies::Always });
                cells.len() as u32 - 1
            })
        };
        let cell_of_row = kept.iter().map(cell_of_item).collect();
        build::column(self.question, cells, cell_of_row)
    }
}

impl Matrix {
    /// A matrix in which every item is unknown for every character.
    pub fn new(
        source: &str,
        items: Vec<String>,
        mut characters: Vec<Character>,
        budget: &Budget,
    ) -> Result<Self, Error> {
        if items.is_empty() || characters.is_empty() {
            return Err(Error::new(
                source,
                "it has no characters, or no taxa coded for them",
                "export the data again, whole",
            ));
        }
        build::afford_cells(source, items.len(), characters.len(), budget)?;
        characters.iter_mut().for_each(|character| character.entries = vec![Entry::default(); items.len()]);
        let account = Account { source: source.to_owned(), ..Account::default() };
        Ok(Self { account, items, characters, excluded: FxHashSet::default() })
    }

    /// Switches off each character where its controller's states say so, or its controller is off.
    pub fn apply(&mut self, dependencies: &[Dependency]) {
        let mut controlled_by = vec![Vec::new(); self.characters.len()];
        let mut controls: Vec<Vec<&Dependency>> = vec![Vec::new(); self.characters.len()];
        for dependency in dependencies {
            controls[dependency.controller].push(dependency);
            controlled_by[dependency.dependent].push(dependency);
        }
        // An entry only ever comes to apply less, so this ends even if characters control each other.
        let mut pending: VecDeque<_> = dependencies.iter().collect();
        while let Some(&Dependency { controller, ref disabling, dependent, .. }) = pending.pop_front() {
            let mut changed = false;
            for item in 0..self.items.len() {
                let controller = &self.characters[controller];
                let limit = controller.allows(item, disabling).max(controller.entries[item].applies);
                let applies = &mut self.characters[dependent].entries[item].applies;
                changed |= *applies < limit;
                *applies = limit.max(*applies);
            }
            pending.extend(controls[dependent].iter().filter(|_| changed));
        }
        for (character, direct) in controlled_by.iter().enumerate() {
            let indirect = direct.iter().flat_map(|dependency| &controlled_by[dependency.controller]);
            self.characters[character].question.inapplicable_when =
                self.cause(character, direct.iter().chain(indirect).copied());
        }
    }

    /// Why a character does not apply, if a few of these dependencies account for every such item.
    fn cause<'a>(
        &self,
        character: usize,
        dependencies: impl Iterator<Item = &'a Dependency>,
    ) -> Option<String> {
        let entries = &self.characters[character].entries;
        let mut unexplained: Vec<_> =
            (0..entries.len()).filter(|&item| entries[item].applies != Applies::Always).collect();
        let mut causes = Vec::new();
        for Dependency { controller, disabling, cause, .. } in dependencies {
            let before = unexplained.len();
            if before == 0 || causes.len() > MOST_CAUSES {
                break;
            }
            unexplained
                .retain(|&item| self.characters[*controller].allows(item, disabling) == Applies::Always);
            causes.extend((unexplained.len() < before).then_some(&**cause));
        }
        (unexplained.is_empty() && (1..=MOST_CAUSES).contains(&causes.len())).then(|| causes.join(", or "))
    }

    /// The table of the items and characters that neither the file nor the options leave out.
    pub fn into_reading(mut self, options: &TableOptions) -> Result<Reading, Error> {
        let source = &self.account.source;
        if let Some(flag) = options.sheet_flag() {
            return Err(Error::new(
                source,
                format_args!("{flag} is for sheets, and this is none"),
                "leave that option out",
            ));
        }
        let questions = Index::of_questions(self.characters.iter().map(|character| &character.question));
        let ignored: Result<Vec<_>, _> = options.ignore.iter().map(|name| questions.find(name)).collect();
        for character in ignored.map_err(|missing| missing.in_file(source))? {
            self.characters[character].left_out = Some(Reason::Ignored);
        }
        let included: Vec<_> = (0..self.items.len()).filter(|item| !self.excluded.contains(item)).collect();
        let names: Vec<_> = included.iter().map(|&item| &*self.items[item]).collect();
        let kept = build::rows_kept(source, &names, &options.omit)?;
        let kept: Vec<_> =
            included.into_iter().zip(kept).filter_map(|(item, kept)| kept.then_some(item)).collect();

        let mut table = build::rows(kept.iter().map(|&item| &*self.items[item]));
        for character in self.characters {
            match character.left_out {
                Some(reason) => self.account.leave_out(&character.question.name, reason),
                None => table.columns.push(character.into_column(&kept)),
            }
        }
        Ok(Reading { table, account: self.account, inputs: Vec::new() })
    }
}
