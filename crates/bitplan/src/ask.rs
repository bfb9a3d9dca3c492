//! `ask`: read a table, then solve it or check a plan against it.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use bitplan_ask::{Inapplicable, Objective, Options, Solution};
use bitplan_core::{Budget, Outcome};
use bitplan_formats::Input;
use bitplan_formats::read::names::Index;
use bitplan_formats::read::plan::SavedPlan;
use bitplan_formats::read::table::{self, Reading, TableOptions, TableSource};
use bitplan_formats::write::check_target;
use bitplan_formats::write::plan::{Key, KeyFormat};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::Error;

/// Which plan is wanted, and how to read the table.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Planning")]
pub struct AskOptions {
    /// Minimise the dearest path, or the mean over the rows
    #[arg(long, default_value = "worst", ignore_case = true,
          value_parser = either([("worst", Objective::Worst), ("average", Objective::Average)]))]
    pub objective: Objective,
    /// Take "does not apply" for an answer, or skip a question while it does not apply to a candidate
    #[arg(long, value_name = "MEANING", default_value = "answer", ignore_case = true,
          value_parser = either([("answer", Inapplicable::Answer), ("skip", Inapplicable::Skip)]))]
    pub inapplicable: Inapplicable,
    /// Give every step exactly two leads
    #[arg(long)]
    pub binary: bool,
    /// Put at most this many questions on any path
    #[arg(long, value_name = "N")]
    pub max_questions: Option<u32>,
    /// Open with this question
    #[arg(long, value_name = "QUESTION")]
    pub first: Option<String>,
    /// Audit and score this saved plan instead of solving; exit 1 if it has a fault
    #[arg(long, value_name = "PLAN")]
    pub check: Option<PathBuf>,
    /// How to read the table.
    #[command(flatten)]
    pub table: TableOptions,
}

/// Parses the names of an engine's two settings.
fn either<T: Copy + Send + Sync + 'static>(
    settings: [(&'static str, T); 2],
) -> impl TypedValueParser<Value = T> {
    let [first, second] = settings;
    PossibleValuesParser::new([first.0, second.0])
        .map(move |name| if name.eq_ignore_ascii_case(first.0) { first.1 } else { second.1 })
}

/// Finds the plan that identifies any object of a table in the fewest or cheapest questions.
///
/// ```
/// use bitplan::{AskOptions, Budget, Input, Status};
///
/// let table = "bird,colour,length\nwren,brown,9-10\nthrush,brown,22.5\njay,pink|blue,34\n";
/// let key = bitplan::ask(Input::new("birds.csv", table.into()), &AskOptions::default(), &Budget::default())?;
/// assert_eq!((key.outcome.status(), key.outcome.value), (Status::Optimal, 2.0));
/// assert_eq!(key.identify([("colour", "brown"), ("length", "9.5")])?, ["wren"]);
/// # Ok::<(), bitplan::Error>(())
/// ```
pub fn ask(table: impl Into<TableSource>, options: &AskOptions, budget: &Budget) -> Result<Key, Error> {
    AskJob::read(table.into(), options, budget)?.run(budget)
}

/// [`ask`] in two steps, so that output paths can be checked before time is spent on solving.
///
/// ```
/// use bitplan::{AskJob, AskOptions, Budget, Input};
///
/// let table = Input::new("birds.csv", b"bird,blue\nwren,no\njay,yes\n".to_vec());
/// let job = AskJob::read(table.into(), &AskOptions::default(), &Budget::default())?;
/// assert!(job.check_output("key.pdf".as_ref()).is_err(), "no plan is written as PDF");
/// assert_eq!(job.run(&Budget::default())?.outcome.value, 1.0);
/// # Ok::<(), bitplan::Error>(())
/// ```
#[derive(Debug)]
pub struct AskJob {
    reading: Reading,
    options: Options,
    to_check: Option<SavedPlan>,
}

impl AskJob {
    /// Reads the table, and the other files that the options name.
    pub fn read(table: TableSource, options: &AskOptions, budget: &Budget) -> Result<Self, Error> {
        let mut reading = table::read(table, &options.table, budget)?;
        if reading.table.columns.is_empty() && reading.table.objects.len() > 1 {
            return Err(Error::Usage(format!("no column is left to ask about\n{}", reading.account)));
        }
        let first = options.first.as_ref().map(|name| {
            let questions = Index::of_questions(reading.table.columns.iter().map(|column| &column.question));
            questions.find(name).map_err(|missing| missing.in_file(&reading.account.source))
        });
        let first = first.transpose()?;
        let to_check = options.check.as_ref().map(|path| SavedPlan::read(&Input::open(path)?)).transpose()?;
        reading.inputs.extend(options.check.clone());
        let &AskOptions { objective, inapplicable, binary, max_questions, .. } = options;
        Ok(Self {
            reading,
            options: Options { objective, inapplicable, binary, max_questions, first },
            to_check,
        })
    }

    /// Checks that the result could be saved to `path`.
    pub fn check_output(&self, path: &Path) -> Result<(), Error> {
        KeyFormat::of(path)?;
        Ok(check_target(path, &self.reading.inputs)?)
    }

    /// Solves, or checks the given plan.
    pub fn run(self, budget: &Budget) -> Result<Key, Error> {
        let Self { reading: Reading { table, account, inputs }, options, to_check } = self;
        let Some(saved) = to_check else {
            return Ok(Key::new(bitplan_ask::solve(&table, &options, budget)?, account, inputs));
        };
        let unfit = |fault: &dyn Display| {
            Error::Infeasible(format!("the plan does not fit {}: {fault}", account.source))
        };
        let plan = saved.for_table(&table).map_err(|missing| unfit(&missing))?;
        let audit = bitplan_ask::check(&table, &options, &plan).map_err(|fault| unfit(&fault))?;
        let value = audit.score.of(options.objective);
        let solution = Solution {
            plan,
            objective: options.objective,
            outcome: Outcome { value, bound: 0.0 },
            score: audit.score,
        };
        Ok(Key {
            audit: Some(audit.notes.iter().map(ToString::to_string).collect()),
            ..Key::new(solution, account, inputs)
        })
    }
}

impl From<bitplan_ask::Error> for Error {
    fn from(error: bitplan_ask::Error) -> Self {
        match error {
            bitplan_ask::Error::FailedCheck(fault) => Error::Internal(fault.to_string()),
            _ if error.is_impossible() => Error::Infeasible(error.to_string()),
            _ => Error::Stopped(error.to_string()),
        }
    }
}
