//! A plan with all that is needed to show it, and its writers, one a format.

mod dot;
mod indented;
mod json;
mod numbered;
mod page;
mod picture;
mod steps;
mod summary;
pub mod wording;

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use bitplan_ask::{Node, Objective, Plan, Score, Solution, Walk};
use bitplan_core::Outcome;
pub use indented::indented;

use super::file;
use super::png::png;
use crate::read::answers;
use crate::read::names::{Index, Missing};
use crate::read::plan::SavedPlan;
use crate::read::table::Account;
use crate::{Error, Input};

/// A picture of more leads than this has no legible letter in pixels.
const MOST_LEADS_IN_PIXELS: usize = 50_000;

/// A checked plan with its figures and the account of its table. It displays as a summary for people.
///
/// [`KeyFormat::Json`] holds all of it but `inputs`, and [`Key::load`] reads that back.
#[derive(Clone, Debug, PartialEq)]
pub struct Key {
    /// The plan, which the writers expect to be well formed.
    pub plan: Plan,
    /// Which figure of `score` is the outcome's value.
    pub objective: Objective,
    /// That figure, and the bound on it. The bound of a plan that was only checked is 0.
    pub outcome: Outcome,
    /// What the plan costs.
    pub score: Score,
    /// How the table was read.
    pub account: Account,
    /// For a plan that was checked and not solved for: where it asks outside the rules.
    pub audit: Option<Vec<String>>,
    /// The files that were read, and are never written over.
    pub inputs: Vec<PathBuf>,
}

/// A kind of file that a key can be written as. It parses from its extension.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyFormat {
    /// The numbered key, with back-references.
    Text,
    /// The numbered key, as a table.
    Markdown,
    /// One page that asks the questions, and holds the numbered key for printing.
    Html,
    /// A picture of the tree.
    Svg,
    /// The same picture, in pixels.
    Png,
    /// A graph for Graphviz.
    Dot,
    /// The result for programs, which `--check`, `play` and [`Key::load`] read back.
    Json,
}

impl Key {
    /// A solver's result, for the table that was read from `inputs`.
    pub fn new(solution: Solution, account: Account, inputs: Vec<PathBuf>) -> Self {
        let Solution { plan, objective, outcome, score } = solution;
        Self { plan, objective, outcome, score, account, audit: None, inputs }
    }

    /// Reads a key that was written as [`KeyFormat::Json`].
    ///
    /// ```
    /// use bitplan_formats::{Input, write::plan::{Key, KeyFormat}};
    ///
    /// let json = br#"{"format": 1, "objective": "worst", "value": 0, "bound": 0, "worst": 0, "average": 0,
    ///                 "nodes": [{"objects": ["Ada"]}]}"#;
    /// let key = Key::load(&Input::new("plan.json", json.to_vec()))?;
    /// assert!(String::from_utf8_lossy(&key.render(KeyFormat::Text)?).contains("Ada"));
    /// # Ok::<(), bitplan_formats::Error>(())
    /// ```
    pub fn load(input: &Input) -> Result<Self, Error> {
        SavedPlan::read(input)?.into_key()
    }

    /// The key as the content of a file. All formats but PNG are UTF-8.
    pub fn render(&self, format: KeyFormat) -> Result<Vec<u8>, Error> {
        self.suits(format)?;
        Ok(file::in_memory(|out| self.write(format, out)))
    }

    /// Writes a file of the kind that its extension names, whole or not at all, and never over an input.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let format = KeyFormat::of(path.as_ref())?;
        self.suits(format)?;
        file::save(path.as_ref(), &self.inputs, |out| self.write(format, out))
    }

    /// Writes [`KeyFormat::Json`] piece by piece, without holding it whole.
    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        self.write(KeyFormat::Json, out)
    }

    fn suits(&self, format: KeyFormat) -> Result<(), Error> {
        let leads = || self.plan.nodes.iter().flat_map(steps::leads).count();
        if format == KeyFormat::Png && leads() > MOST_LEADS_IN_PIXELS {
            return Err(Error::new(
                &self.account.source,
                "its plan is too large for a PNG",
                "write an .svg file",
            ));
        }
        Ok(())
    }

    fn write(&self, format: KeyFormat, out: &mut dyn Write) -> io::Result<()> {
        file::buffered(out, |out| match format {
            KeyFormat::Text => numbered::text(self, out),
            KeyFormat::Markdown => numbered::markdown(self, out),
            KeyFormat::Html => page::html(self, out),
            KeyFormat::Svg => write!(out, "{}", picture::svg(self)),
            KeyFormat::Png => out.write_all(&png(&picture::svg(self).to_string())),
            KeyFormat::Dot => dot::graph(&self.plan, out),
            KeyFormat::Json => json::saved(self, out),
        })
    }

    /// The objects that fit some answers, each a question and its answer as a table's cell would have it.
    /// Where the plan puts a question that has no answer, every lead is followed.
    pub fn identify(
        &self,
        answers: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
    ) -> Result<Vec<&str>, Error> {
        let (mut walk, questions) = (Walk::new(&self.plan), Index::of_questions(&self.plan.questions));
        let blame = |missing: Missing| missing.in_file(&self.title());
        for (name, text) in answers {
            let question = questions.find(name.as_ref()).map_err(blame)?;
            if let Some(possible) =
                answers::read(&self.plan.questions[question], text.as_ref()).map_err(blame)?
            {
                walk.tell(question as u32, possible);
            }
        }
        Ok(walk
            .position()
            .candidates
            .into_iter()
            .map(|object| &*self.plan.objects[object as usize])
            .collect())
    }

    /// The groups of objects that the plan leaves together, because the table cannot tell them apart.
    pub fn indistinguishable(&self) -> Vec<Vec<&str>> {
        let ends = self.plan.nodes.iter().filter_map(|node| match node {
            Node::End(objects) if objects.len() > 1 => Some(objects),
            _ => None,
        });
        let names =
            |objects: &Vec<u32>| objects.iter().map(|&object| &*self.plan.objects[object as usize]).collect();
        ends.collect::<BTreeSet<_>>().into_iter().map(names).collect()
    }
}

impl KeyFormat {
    /// The format that a path's extension names.
    pub fn of(path: &Path) -> Result<Self, Error> {
        file::format_of(path)
    }
}

impl FromStr for KeyFormat {
    type Err = Error;

    fn from_str(extension: &str) -> Result<Self, Error> {
        Ok(match extension.to_lowercase().as_str() {
            "txt" => Self::Text,
            "md" => Self::Markdown,
            "html" | "htm" => Self::Html,
            "svg" => Self::Svg,
            "png" => Self::Png,
            "dot" | "gv" => Self::Dot,
            "json" => Self::Json,
            _ => {
                let remedy = "use .txt, .md, .html, .svg, .png, .dot or .json";
                return Err(Error::new(extension, "a plan cannot be written as this kind of file", remedy));
            }
        })
    }
}
