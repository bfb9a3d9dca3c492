//! What a workbook would take once it is unpacked, found out before it is.

use std::io::{BufReader, Cursor, Read};

use bitplan_core::Budget;
use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use crate::read::memory::afford;
use crate::{Error, Input};

/// The most bytes that a workbook may unpack to.
const MOST_UNPACKED: f64 = 2e9;

/// A cell of xlsx takes at most this share of the memory that its markup would.
const SHARE_OF_MARKUP: f64 = 0.5;

/// The sheets of an ods file are held whole, at this many bytes for each cell that they span.
const ODS_CELL_BYTES: f64 = 100.0;

/// Refuses a workbook that is too large. Those that are no zip archive are not packed.
pub fn afford_unpacking(input: &Input, budget: &Budget) -> Result<(), Error> {
    let Ok(mut zip) = ZipArchive::new(Cursor::new(input.bytes())) else { return Ok(()) };
    let markup: f64 =
        (0..zip.len()).map(|part| zip.by_index_raw(part).map_or(0.0, |part| part.size() as f64)).sum();
    let content = zip.by_name("content.xml").ok().filter(|_| markup <= MOST_UNPACKED);
    let cells = ODS_CELL_BYTES * content.map_or(0.0, spanned_cells);
    if markup.max(cells) > MOST_UNPACKED {
        return Err(input.error(
            "the workbook unpacks to more than 2 GB",
            "delete stray cells, or save the sheet as CSV",
        ));
    }
    afford(input.name(), input.bytes().len() as f64 + cells.max(SHARE_OF_MARKUP * markup), budget)
}

/// The cells of all sheets of an ods file, each from its start to its last value. A few bytes can repeat a
/// row or a cell a million times.
fn spanned_cells(content: impl Read) -> f64 {
    let repeats = |element: &BytesStart, name: &str| {
        let count =
            element.try_get_attribute(name).ok().flatten().and_then(|count| count.value.parse::<u64>().ok());
        count.unwrap_or(1) as f64
    };
    let (mut reader, mut buffer) = (quick_xml::Reader::from_reader(BufReader::new(content)), Vec::new());
    let (mut earlier, [mut row, mut column, mut height, mut width]) = (0.0, [0.0; 4]);
    loop {
        buffer.clear();
        let element = match reader.read_event_into(&mut buffer) {
            Ok(Event::Start(element) | Event::Empty(element)) => element,
            Ok(Event::Eof) | Err(_) => return earlier + height * width,
            Ok(_) => continue,
        };
        match element.name().0 {
            "table:table" => (earlier, row, height, width) = (earlier + height * width, 0.0, 0.0, 0.0),
            "table:table-row" => (row, column) = (row + repeats(&element, "table:number-rows-repeated"), 0.0),
            "table:table-cell" | "table:covered-table-cell" => {
                column += repeats(&element, "table:number-columns-repeated");
                let holds_something = |name: &str| name.starts_with("office:") || name == "table:formula";
                if element.attributes().flatten().any(|attribute| holds_something(attribute.key.0)) {
                    (height, width) = (row, column.max(width));
                }
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::spanned_cells;

    #[test]
    fn repeats_count_up_to_the_last_value_only() {
        let sheet = r#"<table:table><table:table-row table:number-rows-repeated="1000">
            <table:table-cell table:number-columns-repeated="9"/><table:table-cell office:value-type="float"/>
            <table:table-cell table:number-columns-repeated="16000"/></table:table-row>
            <table:table-row table:number-rows-repeated="1000000"><table:table-cell/></table:table-row></table:table>"#;
        assert_eq!(spanned_cells(sheet.repeat(2).as_bytes()), 20_000.0);
    }
}
