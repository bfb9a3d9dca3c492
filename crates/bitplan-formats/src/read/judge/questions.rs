//! Datasets of Twenty Questions (UVa 1252).

use bitplan_ask::{Twins, YesNo};

use super::scanner::{Dialect, Scanner};
use crate::{Error, Input};

const DIALECT: Dialect =
    Dialect { header: "the numbers of features and objects", rows_first: false, cells: *b"01" };

/// Reads datasets of `m n` and `n` different strings of `m` bits.
///
/// ```
/// use bitplan_formats::{Input, read::judge};
///
/// let twins = judge::questions(&Input::new("q.in", b"2 3\n01\n11\n01\n0 0\n".to_vec())).unwrap_err();
/// assert!(twins.to_string().starts_with("q.in, line 4: this object is the same as the one on line 2"));
/// ```
pub fn questions(input: &Input) -> Result<Vec<YesNo>, Error> {
    let text = input.text();
    let mut scanner = Scanner::new(input, &text, &DIALECT);
    let mut tables = Vec::new();
    while let Some(mut dataset) = scanner.dataset()? {
        let table = YesNo::new(dataset.width, std::mem::take(&mut dataset.words));
        tables.push(table.map_err(|Twins { first, second }| {
            let cause =
                format!("this object is the same as the one on line {}", scanner.line_of(&dataset, first));
            let remedy = "no question tells identical objects apart: remove one of them";
            input.error(cause, remedy).on_line(scanner.line_of(&dataset, second))
        })?);
    }
    Ok(tables)
}
