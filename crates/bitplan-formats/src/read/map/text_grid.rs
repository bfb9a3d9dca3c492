//! Grids of one character a cell, with or without a size header, and Moving AI maps.

use fixedbitset::FixedBitSet;

use super::free::Classes;
use super::raster::check_size;
use crate::geo::Lattice;
use crate::{Error, Position};

const FREE: &str = "Pp.1";
const BLOCKED: &str = "Hh#xX@T0";

/// A line's number and its text.
pub(super) type Line<'a> = (usize, &'a str);

/// The grid that these lines draw. With `free`, its characters are free and all others are blocked.
pub(super) fn read<'a>(
    name: &str,
    lines: impl Iterator<Item = Line<'a>>,
    free: Option<&str>,
) -> Result<(Lattice, FixedBitSet), Error> {
    let lines: Vec<Line> = lines.filter(|line| !line.1.trim().is_empty()).collect();
    let (stated, rows) = header(&lines);
    let cols = stated.map_or_else(|| usual_width(rows), |(_, [_, cols])| cols);
    if let Some(&(line, text)) = rows.iter().find(|row| width(row.1) != cols) {
        let source = if stated.is_some() { "the header says" } else { "other rows have" };
        let cause = format!("this row has {} cells, where {source} {cols}", width(text));
        return Err(
            Error::new(name, cause, "make all rows equally long; a header is ROWS COLUMNS").on_line(line)
        );
    }
    if let Some((line, [count, _])) = stated.filter(|(_, [count, _])| *count != rows.len()) {
        let cause = format!("the header says {count} rows, but {} follow", rows.len());
        return Err(Error::new(name, cause, "correct the header, or remove it").on_line(line));
    }
    check_size(name, [rows.len(), cols])?;

    let free = free.map(spelled_out);
    let meaning = |cell: char| match &free {
        Some(free) => Some(free.contains(cell)),
        None => (FREE.contains(cell) || BLOCKED.contains(cell)).then(|| FREE.contains(cell)),
    };
    let ascii: [_; 128] = std::array::from_fn(|code| meaning(char::from(code as u8)));
    let mut grid = FixedBitSet::with_capacity(rows.len() * cols);
    for (row, &(line, text)) in rows.iter().enumerate() {
        for (col, cell) in cells(text).enumerate() {
            let is_free =
                ascii.get(cell as usize).copied().unwrap_or_else(|| meaning(cell)).ok_or_else(|| {
                    let remedy =
                        format!("use one of {FREE} for free and {BLOCKED} for blocked, or give --free CHARS");
                    let cause = format!("{cell:?}, cell {} of its row, is neither free nor blocked", col + 1);
                    Error::new(name, cause, remedy).at(Position::Line(line))
                })?;
            grid.set(row * cols + col, is_free);
        }
    }
    Ok((Lattice::plain(rows.len(), cols), grid))
}

/// Whether a character means anything in a grid.
pub(super) fn is_cell(cell: char) -> bool {
    FREE.contains(cell) || BLOCKED.contains(cell)
}

/// The line that states the rows and columns and what it states, if there is one, and the rows.
fn header<'a, 'b>(lines: &'b [Line<'a>]) -> (Option<(usize, [usize; 2])>, &'b [Line<'a>]) {
    let value = |line: &Line, key: &str| line.1.trim().to_lowercase().strip_prefix(key)?.trim().parse().ok();
    if let [_, first, second, map, rows @ ..] = lines
        && map.1.trim().eq_ignore_ascii_case("map")
        && let Some(height) = value(first, "height").or(value(second, "height"))
        && let Some(width) = value(second, "width").or(value(first, "width"))
    {
        return (Some((first.0, [height, width])), rows);
    }
    let cols = usual_width(lines);
    let is_title = |line: &&Line| {
        let wording = cells(line.1).filter(|&cell| cell.is_alphabetic() && !is_cell(cell)).count();
        width(line.1) != cols && 2 * wording > width(line.1)
    };
    // Under `--free` every row may look like words, so a title is never longer than a few lines.
    let lines = &lines[lines.iter().take(3).take_while(is_title).count()..];
    let Some((size, rest)) = lines.split_first().and_then(|(first, rest)| Some((pair(first.1)?, rest)))
    else {
        return (None, lines);
    };
    let rows = match rest {
        [rows @ .., end] if rows.len() == size[0] && pair(end.1) == Some([0, 0]) => rows,
        rows => rows,
    };
    // `1 0` may as well be the first row of a grid of digits.
    let could_be_row = width(lines[0].1) == cols && rest.iter().all(|row| pair(row.1).is_some());
    if could_be_row && size != [rows.len(), cols] { (None, lines) } else { (Some((lines[0].0, size)), rows) }
}

fn pair(text: &str) -> Option<[usize; 2]> {
    let (first, second) = text.trim().split_once(char::is_whitespace)?;
    Some([first.parse().ok()?, second.trim().parse().ok()?])
}

/// The width of most rows, so that a message blames the odd one.
fn usual_width(rows: &[Line]) -> usize {
    let mut widths: Vec<usize> = rows.iter().take(15).map(|row| width(row.1)).collect();
    widths.sort_unstable();
    widths.chunk_by(usize::eq).max_by_key(|same| same.len()).map_or(0, |same| same[0])
}

fn cells(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|cell| !cell.is_whitespace())
}

fn width(text: &str) -> usize {
    let is_packed = text.bytes().fold(true, |all, byte| all & byte.is_ascii_graphic());
    if is_packed { text.len() } else { cells(text).count() }
}

/// The characters that `--free` means. For a grid of digits it may give ranges and thresholds.
fn spelled_out(free: &str) -> String {
    match Classes::parse(free, false).filter(|_| free.contains(['<', '>']) || free.rfind('-') > Some(0)) {
        Some(classes) => ('0'..='9')
            .zip(0..)
            .filter(|digit| classes.contains(digit.1.into()))
            .map(|digit| digit.0)
            .collect(),
        None => free.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn grid(text: &str, free: Option<&str>) -> Result<(usize, usize, Vec<usize>), Error> {
        let (lattice, free) = read("grid", (1..).zip(text.lines()), free)?;
        Ok((lattice.rows, lattice.cols, free.ones().collect()))
    }

    #[test]
    fn a_grid_reads_the_same_however_it_is_typed() {
        for text in [
            "PHP\nHPP",
            "2 3\r\np h p \r\n\r\nh p p\r\n0 0\r\n",
            "The north field\n\n.#.\n#..",
            "1 0 1\n0 1 1",
            "type octile\nheight 2\nwidth 3\nmap\n.@.\nT..",
        ] {
            assert_eq!(grid(text, None).unwrap(), (2, 3, vec![0, 2, 4, 5]), "{text}");
        }
        assert_eq!(grid("o~o\n.oo", Some("o")).unwrap().2, [0, 2, 4, 5]);
        assert_eq!(grid("193\n027", Some("1-3,7")).unwrap().2, [0, 2, 4, 5]);
    }

    #[test]
    fn two_digits_are_a_header_only_if_they_fit_or_cannot_be_a_row() {
        assert_eq!(grid("1 1\n1", None).unwrap(), (1, 1, vec![0]));
        assert_eq!(grid("1 1\n0 1", None).unwrap(), (2, 2, vec![0, 1, 3]));
    }

    #[test]
    fn a_fault_is_named_with_its_line() {
        let line = |text| grid(text, None).unwrap_err().position;
        assert_eq!(line("..\n...\n..."), Some(Position::Line(1)));
        assert_eq!(line("...\n\n.?."), Some(Position::Line(3)));
        assert_eq!(line("3 2\n..\n.."), Some(Position::Line(1)));
        assert_eq!(line("99999999999 99999999999\n.."), Some(Position::Line(2)));
        assert!(grid("", None).is_err());
    }
}
