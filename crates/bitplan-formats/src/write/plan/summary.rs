//! What is said of a plan in words: its title, its figures, and the summary for the terminal.

use std::fmt;
use std::path::Path;

use bitplan_ask::Objective;
use bitplan_core::{Figure, Status, list};

use super::{Key, indented};
use crate::write::prose::{counted, printable};

/// The summary names this many groups of objects that cannot be told apart. The plan shows them all.
const MOST_GROUPS: usize = 30;

impl Key {
    /// The title that the table gives itself, or else one from its file's name.
    pub fn title(&self) -> String {
        let stem = Path::new(&self.account.source).file_stem().map(|stem| stem.to_string_lossy());
        let fallback = || stem.map_or("Key".to_owned(), |stem| format!("Key to {stem}"));
        printable(&self.account.title.clone().unwrap_or_else(fallback))
    }

    /// The status, the value and the bound in one line, with the other figure after them.
    pub fn headline(&self) -> String {
        let status = self.outcome.status();
        let bound = Figure(self.outcome.bound);
        let (verdict, bound) = match status {
            _ if self.audit.is_some() => ("sound".to_owned(), String::new()),
            Status::Optimal => (status.to_string(), format!(" (bound {bound})")),
            Status::Feasible => (
                status.to_string(),
                format!(" (bound {bound}, gap {:.1}%)", (self.outcome.gap() * 1e3).ceil() / 10.0),
            ),
        };
        let (worst, average) = (self.score.worst, self.score.average);
        match self.objective {
            Objective::Worst => {
                format!("{verdict}: {} at worst{bound}, {} on average", self.amount(worst), Figure(average))
            }
            Objective::Average => {
                format!("{verdict}: {} on average{bound}, {} at worst", self.amount(average), Figure(worst))
            }
        }
    }

    /// The sentences that stand under a printed key.
    pub(super) fn caption(&self) -> String {
        let rounded = |amount: f64| if amount < 1.0 { amount } else { (amount * 100.0).round() / 100.0 };
        let (worst, average) = (self.amount(rounded(self.score.worst)), Figure(rounded(self.score.average)));
        let proof = match (self.outcome.status(), self.objective) {
            (Status::Optimal, Objective::Worst) => " No key does better at worst.",
            (Status::Optimal, Objective::Average) => " No key does better on average.",
            (Status::Feasible, _) => "",
        };
        let together =
            if self.indistinguishable().is_empty() { "" } else { " Names joined by / cannot be told apart." };
        format!(
            "{}: {worst} at worst, {average} on average.{proof}{together}",
            counted(self.plan.objects.len(), "object")
        )
    }

    /// A number of questions or, if they have costs, a cost.
    fn amount(&self, amount: f64) -> String {
        if self.plan.questions.iter().all(|question| question.cost == 1.0) {
            counted(Figure(amount), "question")
        } else {
            format!("cost {}", Figure(amount))
        }
    }
}

/// The plan comes first, so that the figures stay on the screen however long it is.
impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.audit.is_none() {
            writeln!(f, "{}", indented(&self.plan))?;
        }
        if self.account.rows > 0 {
            writeln!(f, "{}", self.account)?;
        }
        let groups = self.indistinguishable();
        for objects in groups.iter().take(MOST_GROUPS) {
            writeln!(f, "Cannot be told apart: {}", printable(&list(objects)))?;
        }
        if groups.len() > MOST_GROUPS {
            writeln!(f, "Cannot be told apart: {}", counted(groups.len() - MOST_GROUPS, "more group"))?;
        }
        for note in self.audit.iter().flatten() {
            writeln!(f, "Note: {}", printable(note))?;
        }
        writeln!(f, "{}", self.headline())
    }
}
