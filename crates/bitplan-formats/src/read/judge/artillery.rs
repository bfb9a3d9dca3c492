//! Maps of Artillery Position (POJ 1185).

use bitplan_place::{Frame, Grid, Problem, Rule, Sites};
use fixedbitset::FixedBitSet;

use super::scanner::{Dataset, Dialect, Scanner};
use crate::{Error, Input};

const DIALECT: Dialect =
    Dialect { header: "the numbers of rows and columns", rows_first: true, cells: *b"HP" };

/// A unit attacks this many cells along its row and its column.
const REACH: u32 = 2;

/// Reads maps of `N M` and `N` rows of `M` cells, `P` for a plain and `H` for a mountain.
///
/// ```
/// use bitplan_formats::{Input, read::judge};
///
/// let maps = judge::artillery(&Input::new("maps.in", b"2 3\nPHP\np p h\n".to_vec()))?;
/// assert_eq!(maps[0].sites.count(), 4);
/// # Ok::<(), bitplan_formats::Error>(())
/// ```
pub fn artillery(input: &Input) -> Result<Vec<Problem>, Error> {
    let text = input.text();
    let mut scanner = Scanner::new(input, &text, &DIALECT);
    std::iter::from_fn(|| scanner.dataset().transpose()).map(|dataset| Ok(problem(&dataset?))).collect()
}

fn problem(dataset: &Dataset) -> Problem {
    let (rows, cols) = (dataset.rows, dataset.width);
    let mut free = FixedBitSet::with_capacity(rows * cols);
    for (row, words) in dataset.words.chunks(cols.div_ceil(64)).enumerate() {
        (0..cols).for_each(|col| free.set(row * cols + col, words[col / 64] >> (col % 64) & 1 == 1));
    }
    let sites = Sites::Grid(Grid { rows, cols, free, frame: Frame::PLAIN });
    Problem { rules: vec![Rule::Cross(REACH)], ..Problem::new(sites) }
}
