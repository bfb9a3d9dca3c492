//! A sheet as a table: which columns are questions, and of what kind.

use std::collections::BTreeSet;
use std::hash::BuildHasher;

use bitplan_ask::{Cell, Table, Value};
use bitplan_core::Budget;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::cell::{Parsed, Parts};
use super::roles::{Role, roles};
use super::{Account, Blank, Reading, Reason, TableOptions, build, measurement, words};
use crate::Error;
use crate::read::names::{fold, is_total};
use crate::read::sheet::{Distinct, Records, Sheet};

/// A column of words with more answers than this, and than half the rows, is notes.
const MOST_ANSWERS: usize = 12;

/// So many cells of a row share a line of the cache.
const COLUMNS_AT_ONCE: usize = 16;

/// What a spreadsheet shows for a formula that failed.
const FORMULA_ERRORS: [&str; 7] = ["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"];

pub fn read(sheet: &Sheet, options: &TableOptions, budget: &Budget) -> Result<Reading, Error> {
    let records = sheet.records()?;
    let mut records = if options.transpose { records.transposed()? } else { records };
    if records.width() < 2 {
        let remedy =
            "separate the cells by commas, semicolons or tabs; in a workbook, choose a sheet with --sheet";
        return Err(sheet.error("there is only one column, and so no questions", remedy));
    }
    build::afford_cells(sheet.name(), records.height(), records.width(), budget)?;
    let (roles, names) = roles(&records, options)?;
    omit(&mut records, names, &options.omit)?;
    refuse_total(&records, names)?;

    let mut reader = Reader::new(&records, names, options)?;
    let is_question =
        |&column: &usize| matches!(roles[column], Role::Undeclared | Role::Numeric | Role::Categorical);
    let questions: Vec<_> = (0..roles.len()).filter(is_question).collect();
    let mut cells = questions.chunks(COLUMNS_AT_ONCE).flat_map(|columns| records.distinct_in(columns));
    for (column, &role) in roles.iter().enumerate() {
        match role {
            Role::Names => {}
            Role::Weights => reader.weights(column)?,
            Role::LeftOut(reason) => reader.account.leave_out(records.heading(column), reason),
            _ => reader.question(column, role, cells.next().expect("each question has its cells"))?,
        }
    }
    reader.finish()
}

fn omit(records: &mut Records, names: usize, omitted: &[String]) -> Result<(), Error> {
    if !omitted.is_empty() {
        let names: Vec<_> = (0..records.height()).map(|row| records.text(row, names)).collect();
        let kept = build::rows_kept(records.sheet().name(), &names, omitted)?;
        records.retain(|row| kept[row]);
    }
    Ok(())
}

/// Refuses a last row that is called a total and holds only numbers, unless others have its name.
fn refuse_total(records: &Records, names: usize) -> Result<(), Error> {
    let last = records.height() - 1;
    let (name, notation) = (records.text(last, names), records.sheet().notation([]));
    let mut cells =
        (0..records.width()).filter(|&column| column != names).map(|column| records.text(last, column));
    if is_total(name)
        && (0..last).all(|row| records.text(row, names) != name)
        && cells.all(|text| text.is_empty() || notation.parse(text).is_ok())
    {
        let remedy = format_args!("leave it out with --omit \"{name}\", or move it up if it is an object");
        return Err(records.error_at(last, names, "the last row looks like a total", remedy));
    }
    Ok(())
}

struct Reader<'a> {
    records: &'a Records<'a>,
    options: &'a TableOptions,
    table: Table,
    account: Account,
    headings: FxHashSet<&'a str>,
    merged: BTreeSet<String>,
    /// The table's columns of ticks, each with the address of a blank.
    ticks: Vec<(usize, (usize, usize))>,
    /// A column of the records that is a question and has a blank, but no ticks.
    other_blanks: Option<usize>,
}

impl<'a> Reader<'a> {
    fn new(records: &'a Records<'a>, names: usize, options: &'a TableOptions) -> Result<Self, Error> {
        let texts = || (0..records.height()).map(|row| records.text(row, names));
        if let Some(row) = texts().position(str::is_empty) {
            let remedy = "give it one, delete it, or say with --name which column names the objects";
            return Err(records.error_at(row, names, "this row has no name", remedy));
        }
        let (sheet, table) = (records.sheet(), build::rows(texts()));
        let mut account = Account { source: sheet.name().to_owned(), ..Account::default() };
        let above =
            records.title_rows().iter().filter_map(|&row| sheet.row(row).find(|text| !text.is_empty()));
        account.title =
            above.clone().find(|text| !text.starts_with('#') && !text.starts_with("sep=")).map(String::from);
        account.note("Skipped above the header", above.map(|text| format!("\"{text}\"")));
        account.note("Objects of their own, although alike but for case", alike(&table.objects));
        let (headings, merged, ticks) = Default::default();
        Ok(Self { records, options, table, account, headings, merged, ticks, other_blanks: None })
    }

    fn weights(&mut self, column: usize) -> Result<(), Error> {
        let remedy = "give each row a weight of 0 or more, and some row more than 0";
        for (row, weight) in self.records.numbers(column)?.into_iter().enumerate() {
            self.table.rows[row].weight =
                weight.filter(|weight| build::AMOUNTS.contains(weight)).ok_or_else(|| {
                    let cause = format_args!("\"{}\" cannot be a weight", self.records.text(row, column));
                    self.records.error_at(row, column, cause, remedy)
                })?;
        }
        if self.table.rows.iter().all(|row| row.weight == 0.0) {
            return Err(self.records.error_in_heading(column, "every weight is 0", remedy));
        }
        Ok(())
    }

    fn question(&mut self, column: usize, role: Role, cells: Distinct) -> Result<(), Error> {
        let (heading, Distinct { texts, text_of_record }) = (self.heading(column)?, cells);
        let verbatim = self.options.verbatim && role != Role::Numeric;
        if let Some(&(text, row)) = texts.iter().find(|(text, _)| !verbatim && FORMULA_ERRORS.contains(text))
        {
            let cause = format_args!("the formula under \"{heading}\" gave {text}");
            return Err(self.records.error_at(
                row,
                column,
                cause,
                "mend it, or write ? for an unknown answer",
            ));
        }
        let blank = texts.iter().find(|(text, _)| text.is_empty()).map(|&(_, row)| (row, column));
        let may_be_ticks = role != Role::Numeric && !verbatim;
        let ticks = words::ticks(heading, texts.iter().map(|text| text.0)).filter(|_| may_be_ticks);
        let parsed = if let Some((ticks, blank)) = ticks.zip(blank) {
            self.ticks.push((self.table.columns.len(), blank));
            ticks
        } else {
            let Some(parsed) = self.words_or_numbers(column, role, verbatim, &texts)? else { return Ok(()) };
            self.other_blanks = self.other_blanks.or(blank.map(|_| column));
            parsed
        };
        self.merged.extend(parsed.merged);
        self.table.columns.push(build::column(parsed.question, parsed.cells, text_of_record));
        Ok(())
    }

    /// The question of a column that has no ticks. If it is none, the account says why.
    fn words_or_numbers(
        &mut self,
        column: usize,
        role: Role,
        verbatim: bool,
        texts: &[(&str, usize)],
    ) -> Result<Option<Parsed>, Error> {
        let (records, heading) = (self.records, self.records.heading(column));
        let plain = texts.iter().map(|&(text, _)| text);
        let parts = if verbatim { plain.map(Parts::verbatim).collect() } else { Parts::of_column(plain) };
        let declared_words = verbatim || role == Role::Categorical;
        if !declared_words {
            let measured = measurement::read(heading, &parts, records.sheet(), role == Role::Numeric)
                .map_err(|stray| records.error_at(texts[stray.text].1, column, stray.cause, stray.remedy))?;
            if measured.is_some() {
                return Ok(measured);
            }
        }
        let words = words::read(heading, &parts, verbatim);
        let reason = match words.question.answers.len() {
            0 => Reason::NoAnswers,
            answers if !declared_words && answers > MOST_ANSWERS.max(records.height() / 2) => Reason::Notes,
            _ => return Ok(Some(words)),
        };
        self.account.leave_out(heading, reason);
        Ok(None)
    }

    /// The heading of a question, which must be its own.
    fn heading(&mut self, column: usize) -> Result<&'a str, Error> {
        let heading = self.records.heading(column);
        let cause = match heading {
            "" => "this column has no heading".to_owned(),
            _ if !self.headings.insert(heading) => format!("a second column is headed \"{heading}\""),
            _ => return Ok(heading),
        };
        Err(self.records.error_in_heading(
            column,
            cause,
            "give each question a heading of its own, all in one row",
        ))
    }

    fn finish(mut self) -> Result<Reading, Error> {
        if let (None, Some(&(_, (row, column))), Some(other)) =
            (self.options.blank, self.ticks.first(), self.other_blanks)
        {
            let (ticked, other) = (self.records.heading(column), self.records.heading(other));
            let cause = format_args!(
                "a blank among the ticks of \"{ticked}\" could be no, or unknown as in \"{other}\""
            );
            return Err(self.records.error_at(
                row,
                column,
                cause,
                "say which, with --blank no or --blank unknown",
            ));
        }
        let unknown = self.options.blank == Some(Blank::Unknown);
        for &(ticked, (row, _)) in self.ticks.iter().filter(|_| unknown) {
            let column = &mut self.table.columns[ticked];
            column.cells[column.cell_of_row[row] as usize] = Cell::from(Value::Unknown);
        }
        let ticked =
            self.ticks.iter().map(|&(ticked, _)| format!("\"{}\"", self.table.columns[ticked].question.name));
        self.account.note(
            if unknown { "Ticks, where a blank is unknown" } else { "Ticks, where a blank is no" },
            ticked,
        );
        self.account.note("Spellings merged", self.merged);
        Ok(Reading { table: self.table, account: self.account, inputs: Vec::new() })
    }
}

/// The pairs of names that differ only in case or spacing.
fn alike(names: &[String]) -> impl Iterator<Item = String> {
    let mut seen = FxHashMap::with_capacity_and_hasher(names.len(), FxBuildHasher);
    names.iter().filter_map(move |name| {
        let folded = fold(name);
        // Only the hash is kept, as a million texts take long to allocate and to free.
        let earlier =
            seen.insert(FxBuildHasher.hash_one(&folded), name).filter(|earlier| fold(earlier) == folded)?;
        Some(format!("{earlier} and {name}"))
    })
}
