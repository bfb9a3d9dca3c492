//! What each column of a sheet is for, as far as that is settled before its cells are read.

use super::{Reason, TableOptions};
use crate::Error;
use crate::read::names::Index;
use crate::read::sheet::Records;

/// What the options, or its being row numbers, make of a column.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Undeclared,
    Numeric,
    Categorical,
    Names,
    Weights,
    LeftOut(Reason),
}

/// Each column's role, and which of them has the names.
pub fn roles(records: &Records, options: &TableOptions) -> Result<(Vec<Role>, usize), Error> {
    let headings = Index::new("column", records.headings());
    let find =
        |heading: &String| headings.find(heading).map_err(|missing| missing.in_file(records.sheet().name()));
    let names = options.name.as_ref().map_or(Ok(0), find)?;
    let mut roles = vec![Role::Undeclared; records.width()];
    roles[names] = Role::Names;
    for (role, given) in [
        (Role::Weights, options.weight.as_slice()),
        (Role::LeftOut(Reason::Ignored), &options.ignore),
        (Role::Numeric, &options.numeric),
        (Role::Categorical, &options.categorical),
    ] {
        for column in given.iter().map(find) {
            let column = column?;
            let remedy = match roles[column] {
                Role::Names => "say with --name which column names the objects",
                earlier if earlier != Role::Undeclared && earlier != role => "name it in one option only",
                _ => {
                    roles[column] = role;
                    continue;
                }
            };
            let cause = format_args!("the column \"{}\" is given two jobs", records.heading(column));
            return Err(records.error_in_heading(column, cause, remedy));
        }
    }
    for (column, role) in roles.iter_mut().enumerate() {
        if *role == Role::Undeclared && !options.verbatim && numbers_the_rows(records, column) {
            *role = Role::LeftOut(Reason::RowNumbers);
        }
    }
    Ok((roles, names))
}

/// Whether a column is 1, 2, 3 and so on; or 0, 1, 2 with no heading, as a data frame's index is saved.
fn numbers_the_rows(records: &Records, column: usize) -> bool {
    let counts_from = |first| {
        (0..records.height()).all(|row| records.text(row, column).parse() == Ok((first + row) as f64))
    };
    (records.height() > 2 && counts_from(1)) || (records.heading(column).is_empty() && counts_from(0))
}
