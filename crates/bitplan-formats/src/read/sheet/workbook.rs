//! xlsx, xlsb, xls and ods files.

use std::fmt::Display;
use std::io::Cursor;

use calamine::{Data, DataRef, Reader, SheetType, SheetVisible, Sheets};

use super::Sheet;
use crate::read::names;
use crate::{Error, Input};

/// How a zip archive starts, and how a compound file does.
pub const SIGNATURES: [&[u8]; 2] = [b"PK\x03\x04", b"\xd0\xcf\x11\xe0"];

type Workbook<'a> = Sheets<Cursor<&'a [u8]>>;

pub fn read(input: &Input, wanted: Option<&str>) -> Result<Sheet, Error> {
    let bytes = Cursor::new(input.bytes());
    let mut workbook = calamine::open_workbook_auto_from_rs(bytes).map_err(|error| damaged(input, error))?;
    if let Some(wanted) = wanted {
        let titles = workbook.sheet_names();
        let found = names::find("sheet", wanted, titles.iter().map(String::as_str));
        return load(input, &mut workbook, &titles[found.map_err(|missing| missing.in_file(input.name()))?]);
    }
    for about in workbook.sheets_metadata().to_vec() {
        if about.typ == SheetType::WorkSheet && about.visible == SheetVisible::Visible {
            let sheet = load(input, &mut workbook, &about.name)?;
            if sheet.width() > 0 {
                return Ok(sheet);
            }
        }
    }
    Err(input.error("every visible sheet is empty", "name a hidden one with --sheet, or give another file"))
}

fn load(input: &Input, workbook: &mut Workbook, title: &str) -> Result<Sheet, Error> {
    let mut sheet = Sheet::new(match workbook.sheets_metadata().len() {
        1 => input.name().to_owned(),
        _ => format!("{}, sheet \"{title}\"", input.name()),
    });
    // An xlsx file is read cell by cell, so a stray cell far away costs nothing.
    if let Sheets::Xlsx(xlsx) = workbook {
        let mut cells = xlsx.worksheet_cells_reader(title).map_err(|error| damaged(input, error))?;
        while let Some(cell) = cells.next_cell().map_err(|error| damaged(input, error))? {
            match cell.get_value() {
                DataRef::Empty => {}
                DataRef::SharedString(text) => put(&mut sheet, cell.get_position(), text)?,
                value => put(&mut sheet, cell.get_position(), &text(&value.clone().into()))?,
            }
        }
        return Ok(sheet);
    }
    let range = workbook.worksheet_range(title).map_err(|error| damaged(input, error))?;
    let (top, left) = range.start().unwrap_or_default();
    for (row, column, value) in range.used_cells() {
        put(&mut sheet, (top + row as u32, left + column as u32), &text(value))?;
    }
    Ok(sheet)
}

fn put(sheet: &mut Sheet, (row, column): (u32, u32), text: &str) -> Result<(), Error> {
    let line = row as usize + 1;
    if sheet.rows.last().is_none_or(|last| last.line != line) {
        sheet.start_row(line);
    }
    sheet.put(column as usize, text)
}

/// A value as a spreadsheet shows it: numbers to 15 digits, and dates as dates.
fn text(value: &Data) -> String {
    match value {
        Data::Float(number) if number.fract() != 0.0 => {
            format!("{number:.14e}").parse().unwrap_or(*number).to_string()
        }
        Data::DateTime(moment) if moment.is_datetime() => match moment.to_ymd_hms_milli() {
            (year, month, day, 0, 0, 0, _) => format!("{year}-{month:02}-{day:02}"),
            (year, month, day, h, m, s, _) => format!("{year}-{month:02}-{day:02} {h:02}:{m:02}:{s:02}"),
        },
        _ => value.to_string(),
    }
}

fn damaged(input: &Input, error: impl Display) -> Error {
    let cause = format_args!("the workbook cannot be read: {error}");
    input.error(cause, "save it again with no password, or save the sheet as CSV")
}
