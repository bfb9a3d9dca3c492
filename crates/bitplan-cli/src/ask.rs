//! `bitplan ask`.

use std::mem::ManuallyDrop;
use std::path::PathBuf;

use bitplan::{AskJob, AskOptions, Error, Limits};
use clap::Args;

use crate::job::{self, Format, Output};
use crate::terminal;

#[derive(Args)]
#[command(about = ABOUT, after_help = EXAMPLES)]
pub struct Ask {
    /// A row for each object and a column for each question: CSV, TSV or a workbook. Or a DELTA folder or
    /// directives file, SDD, or NEXUS. Use - for standard input
    #[arg(value_name = "TABLE")]
    source: PathBuf,
    #[command(flatten)]
    options: AskOptions,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    limits: Limits,
}

pub const ABOUT: &str = "Plan the fewest or cheapest questions that identify any object of a table";

const EXAMPLES: &str = "\
Examples:
  The fewest questions that identify any row:
    bitplan ask faces.csv
  A key with two leads a step, to print and as a page that asks the questions:
    bitplan ask trees.xlsx --binary -o key.txt -o key.html
  The cheapest tests on average, when some faults are commoner than others:
    bitplan ask faults.csv --costs fault-costs.csv --weight Cases --objective average
  The shallowest decision tree for a class column:
    bitplan ask samples.csv --name class
  A key from DELTA data, under the rules of KEY:
    bitplan ask grasses/tokey --inapplicable skip
  A saved plan, audited against today's table:
    bitplan ask faces.csv --check plan.json

Cells:
  red        an answer, in any case     ? or blank   unknown: any answer
  red|blue   either answer              n/a          does not apply
  4.2, 3-5   a measurement              x and blank  yes and no

-o writes .txt and .md (the numbered key), .html, .svg, .png, .dot and .json.";

impl Ask {
    pub fn run(self) -> Result<(), Error> {
        let key = job::supervise(&self.limits, |budget| {
            let job = AskJob::read(self.source.into(), &self.options, budget)?;
            self.output.outputs.iter().try_for_each(|path| job.check_output(path))?;
            job.run(budget)
        })?;
        // The program is about to end, and freeing a large plan node by node would only delay that.
        let key = ManuallyDrop::new(key);
        // A failure to write one output does not lose the others.
        let printed = match self.output.format {
            Format::Text => terminal::print(&*key),
            Format::Json => {
                let notes = key.account.remarks().into_iter().chain(key.audit.iter().flatten().cloned());
                notes.for_each(|note| terminal::note(format_args!("note: {note}")));
                terminal::stream(|out| key.write_json(out))
            }
        };
        self.output.outputs.iter().map(|path| Ok(key.save(path)?)).fold(printed, Result::and)
    }
}
