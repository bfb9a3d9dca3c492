//! The two contest formats: a reader and a writer around the engines that `ask` and `place` use.
//!
//! A file is read to its end before anything is solved, so a fault in it lets no number out.

use bitplan_ask::YesNo;
use bitplan_core::{Budget, Outcome, Status};
use bitplan_formats::{Input, read, write};
use bitplan_place::{Layout, Problem, Sites};

use crate::Error;

/// The proved answer to one dataset.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    /// The least number of questions, or the most units.
    pub value: u64,
    /// The plan or the layout as text, if it was asked for.
    pub shown: Option<String>,
}

/// Answers each dataset of a Twenty Questions file (UVa 1252), in order.
///
/// ```
/// use bitplan::{Budget, Input, judge};
///
/// let input = Input::new("sample", b"3 4\n000\n100\n010\n001\n0 0\n".to_vec());
/// assert_eq!(judge::questions(&input, false, &Budget::default())?[0].value, 3);
/// # Ok::<(), bitplan::Error>(())
/// ```
pub fn questions(input: &Input, show: bool, budget: &Budget) -> Result<Vec<Verdict>, Error> {
    let tables = read::judge::questions(input)?;
    let verdict = |table: YesNo| {
        if !show {
            return Ok(Verdict { value: table.least_questions(budget)?.into(), shown: None });
        }
        let solution = bitplan_ask::solve(&table.to_table(), &Default::default(), budget)?;
        Ok(Verdict {
            value: proved(solution.outcome)?,
            shown: Some(write::plan::indented(&solution.plan).to_string()),
        })
    };
    budget.map(tables, verdict).into_iter().collect()
}

/// Answers each map of an Artillery Position file (POJ 1185), in order.
///
/// ```
/// use bitplan::{Budget, Input, judge};
///
/// let input = Input::new("sample", b"2 4\nPHPP\nPPHP\n".to_vec());
/// assert_eq!(judge::artillery(&input, false, &Budget::default())?[0].value, 3);
/// # Ok::<(), bitplan::Error>(())
/// ```
pub fn artillery(input: &Input, show: bool, budget: &Budget) -> Result<Vec<Verdict>, Error> {
    let problems = read::judge::artillery(input)?;
    let verdict = |(problem, layout): (&Problem, Result<Layout, _>)| {
        let layout = layout?;
        let shown = match &problem.sites {
            Sites::Grid(grid) if show => Some(write::artillery(grid, &layout)),
            _ => None,
        };
        Ok(Verdict { value: proved(layout.outcome)?, shown })
    };
    problems.iter().zip(bitplan_place::solve_all(&problems, budget)).map(verdict).collect()
}

/// A contest answer has no room for a gap.
fn proved(outcome: Outcome) -> Result<u64, Error> {
    match outcome.status() {
        Status::Optimal => Ok(outcome.value as u64),
        Status::Feasible => {
            Err(Error::Stopped(format!("stopped before a proof ({outcome}); allow more time or memory")))
        }
    }
}
