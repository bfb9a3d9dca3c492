//! CSV, TSV and their kin.

use csv::{Reader, ReaderBuilder, StringRecord};

use super::{Notation, Sheet};
use crate::{Error, Input};

/// The separators, each ahead of those that are more often found inside cells.
const SEPARATORS: [u8; 4] = *b"\t;,|";

/// The separator is chosen on this many rows.
const SAMPLE: usize = 30;

/// A row of the sheet, and its place in the lists that find the header and read a column.
const BYTES_PER_LINE: usize = 80;

/// A text has its end kept too, which takes about as much as the text does.
const BYTES_PER_COPIED_BYTE: usize = 2;

/// About the memory that reading takes: the file, the lists of its records, an index for each cell, and a copy
/// of all texts of more than one byte, as they may all differ.
pub fn estimate(input: &Input) -> f64 {
    let total = |sign: u8| memchr::memchr_iter(sign, input.bytes()).count();
    let (lines, separators) = (total(b'\n'), SEPARATORS.into_iter().map(total).sum::<usize>());
    let copies = input.bytes().len().saturating_sub(2 * (lines + separators));
    (input.bytes().len()
        + BYTES_PER_LINE * lines
        + size_of::<u32>() * separators
        + BYTES_PER_COPIED_BYTE * copies) as f64
}

pub fn read(input: &Input) -> Result<Sheet, Error> {
    let text = input.text();
    if text.contains('\0') {
        return Err(input.error("this is neither text nor a workbook", "save it as CSV in UTF-8, or as xlsx"));
    }
    let separator = separator(&text);
    let mut sheet = Sheet::new(input.name());
    if separator == b';' {
        sheet.notation = Notation::DECIMAL_COMMA;
    }
    let (mut reader, mut record) = (reader(&text, separator), StringRecord::new());
    let mut before = reader.position().clone();
    while reader.read_record(&mut record).map_err(|error| input.error(error, "save the file again"))? {
        let after = reader.position().clone();
        // What was consumed may start with empty lines, and the end of the previous one.
        let consumed = &text[before.byte() as usize..after.byte() as usize];
        let source = consumed.trim_start_matches(['\r', '\n']);
        let skipped = consumed[..consumed.len() - source.len()].matches('\n').count();
        let line = (before.line() as usize + skipped).max(sheet.height() + 1);
        if after.line() > before.line() && swallows_lines(&record, source) {
            return Err(input.error("a quote is not closed", "close it, or take it out").on_line(line));
        }
        sheet.start_row(line);
        // A table that was pasted from Markdown brings the fences of its code block.
        if !(record.len() == 1 && source.starts_with("```")) {
            record.iter().enumerate().try_for_each(|(column, text)| sheet.put(column, text))?;
        }
        before = after;
    }
    Ok(sheet)
}

fn reader(text: &str, separator: u8) -> Reader<&[u8]> {
    ReaderBuilder::new().has_headers(false).flexible(true).delimiter(separator).from_reader(text.as_bytes())
}

/// Whether a cell runs over several lines without being properly quoted.
fn swallows_lines(record: &StringRecord, source: &str) -> bool {
    let past = |rest, cell: &str| {
        let quoted = format!("\"{}\"", cell.trim_end_matches(' ').replace('"', "\"\""));
        str::split_once(rest, &quoted).map(|(_, rest)| rest)
    };
    record.as_slice().contains('\n')
        && record.iter().filter(|cell| cell.contains('\n')).try_fold(source, past).is_none()
}

/// The separator that splits the first rows most evenly. For a single column it is one that no text holds.
///
/// Cells such as `red|blue`, `red;blue` and `1,5` mislead a general detector, but leave the header whole.
fn separator(text: &str) -> u8 {
    let mut best = (0, b'\0');
    for separator in SEPARATORS.into_iter().filter(|&separator| text.contains(char::from(separator))) {
        let evenness = evenness(text, separator);
        if evenness > best.0 {
            best = (evenness, separator);
        }
    }
    best.1
}

/// From the first row that is split on: 2 for each of the usual length, 1 for another, -2 for one left whole.
fn evenness(text: &str, separator: u8) -> i32 {
    let (mut reader, mut record) = (reader(text, separator), StringRecord::new());
    let (mut lengths, mut headed, mut numbers_only) = (Vec::new(), false, true);
    while lengths.len() < SAMPLE && reader.position().line() <= 10 * SAMPLE as u64 {
        if !reader.read_record(&mut record).unwrap_or(false) {
            break;
        }
        if record.len() == 1 && lengths.is_empty() {
            headed = true;
        } else if !record.as_slice().trim().is_empty() {
            lengths.push(record.len());
            numbers_only &= record.len() <= 2 && !record.as_slice().contains(char::is_alphabetic);
        }
    }
    // One heading over pairs of numbers is a single column with decimal commas.
    if separator == b',' && headed && numbers_only && !text.contains('.') {
        return 0;
    }
    let usual =
        lengths.iter().filter(|&&n| n > 1).max_by_key(|&n| lengths.iter().filter(|&m| m == n).count());
    let score = |length| match length {
        &1 => -2,
        _ if Some(length) == usual => 2,
        _ => 1,
    };
    lengths.iter().map(score).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sheet(text: &str) -> Result<Sheet, Error> {
        read(&Input::new("t.csv", text.into()))
    }

    #[test]
    fn separators_inside_cells_do_not_mislead() {
        for (text, last_row) in [
            ("name,a\nx,r|g|b\ny,r|g|b\n", &["y", "r|g|b"][..]),
            ("name,a\nx,r;g\ny,r;g\n", &["y", "r;g"]),
            ("Birds, 2024\nname;a;b\nx;1,5;2,5\ny;1,5;2\n", &["y", "1,5", "2"]),
            ("name\ta, b\nx\t1, 2\n", &["x", "1, 2"]),
            ("sep=|\nname|a\nx|1\n", &["x", "1"]),
            ("size\n1,5\n2,5\n", &["2,5"]),
            ("name\nred|blue\ngreen\n", &["green"]),
        ] {
            let sheet = sheet(text).unwrap();
            assert_eq!(sheet.row(sheet.height() - 1).collect::<Vec<_>>(), last_row, "{text}");
        }
    }

    #[test]
    fn rows_know_their_lines_with_any_line_ending() {
        for end in ["\n", "\r\n"] {
            let sheet = sheet(&["a,b", "", "\"c", "d\",e", "f,g"].join(end)).unwrap();
            assert_eq!([0, 1, 2].map(|row| sheet.line(row)), [1, 3, 5]);
        }
        assert_eq!(sheet("a,b\rc,d\r").unwrap().line(1), 2);
    }

    #[test]
    fn code_fences_are_empty_rows() {
        let sheet = sheet("```csv\na,b\nc,d\n```\n").unwrap();
        assert_eq!([0, 1, 2, 3].map(|row| sheet.row(row).len()), [0, 2, 2, 0]);
    }

    #[test]
    fn an_open_quote_loses_no_rows() {
        for text in ["a,b\nc,\"d\ne,f\n", "a,b\nc,\"d\ne,\"f\"\ng,h\n"] {
            assert!(sheet(text).unwrap_err().to_string().contains("line 2: a quote is not closed"));
        }
    }
}
