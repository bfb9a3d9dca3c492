//! The options that say how to read a table.

use clap::builder::{PathBufValueParser, TypedValueParser};

use super::TableSource;

/// How to read a table. The default suits a sheet with names first and a question in each other column.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Reading the table")]
pub struct TableOptions {
    /// The sheet of a workbook [default: the first]
    #[arg(long, value_name = "NAME")]
    pub sheet: Option<String>,
    /// The objects are in columns and the questions in rows
    #[arg(long)]
    pub transpose: bool,
    /// The column that names each row's object or class [default: the first]
    #[arg(long, value_name = "COLUMN")]
    pub name: Option<String>,
    /// Leave out this column; may be repeated
    #[arg(long, value_name = "COLUMN")]
    pub ignore: Vec<String>,
    /// Leave out this object; may be repeated
    #[arg(long, value_name = "OBJECT")]
    pub omit: Vec<String>,
    /// The column that says how often each row occurs, for the average
    #[arg(long, value_name = "COLUMN")]
    pub weight: Option<String>,
    /// What the questions cost, in two columns: question, cost [default: 1 each]
    #[arg(long, value_name = "FILE", value_parser = PathBufValueParser::new().map(TableSource::Path))]
    pub costs: Option<TableSource>,
    /// Do not take costs from DELTA's reliabilities
    #[arg(long)]
    pub equal_costs: bool,
    /// Read this column as a measurement; may be repeated
    #[arg(long, value_name = "COLUMN")]
    pub numeric: Vec<String>,
    /// Read this column as answers, even if it looks like numbers or notes; may be repeated
    #[arg(long, value_name = "COLUMN")]
    pub categorical: Vec<String>,
    /// Make every distinct text an answer of its own, as for genotypes or scores
    #[arg(long)]
    pub verbatim: bool,
    /// What a blank means in a column of ticks [default: no, unless other columns have blanks]
    #[arg(long, value_enum, ignore_case = true)]
    pub blank: Option<Blank>,
    /// Widen every measurement by this much each way
    #[arg(long, value_name = "PERCENT", allow_negative_numbers = true)]
    pub tolerance: Option<f64>,
}

/// What a blank means in a column of ticks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Blank {
    /// The answer is no
    No,
    /// The answer is not known
    Unknown,
}

impl TableOptions {
    /// One of the given flags that only make sense for a sheet.
    pub(super) fn sheet_flag(&self) -> Option<&'static str> {
        let flags = [
            ("--sheet", self.sheet.is_some()),
            ("--transpose", self.transpose),
            ("--name", self.name.is_some()),
            ("--weight", self.weight.is_some()),
            ("--numeric", !self.numeric.is_empty()),
            ("--categorical", !self.categorical.is_empty()),
            ("--verbatim", self.verbatim),
            ("--blank", self.blank.is_some()),
        ];
        flags.into_iter().find_map(|(flag, given)| given.then_some(flag))
    }
}
