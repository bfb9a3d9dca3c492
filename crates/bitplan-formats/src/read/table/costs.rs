//! What the questions cost: a sheet of two columns, question and cost, with or without a header.

use super::{Reading, build};
use crate::Error;
use crate::read::names::Index;
use crate::read::sheet::{NumberError, Sheet};

/// Sets the costs that `sheet` gives. One for a column that was left out does no harm.
pub fn apply(sheet: &Sheet, reading: &mut Reading) -> Result<(), Error> {
    let questions = Index::of_questions(reading.table.columns.iter().map(|column| &column.question));
    let left_out = Index::new("column", reading.account.left_out.iter().map(|column| &*column.name));
    let notation = sheet.notation((0..sheet.height()).filter_map(|row| sheet.row(row).last()));
    let (mut costs, mut started) = (vec![None; reading.table.columns.len()], false);
    for row in 0..sheet.height() {
        let cells: Vec<_> = sheet.row(row).enumerate().filter(|(_, text)| !text.is_empty()).collect();
        let (Some(&(first, name)), Some(&(last, text))) = (cells.first(), cells.last()) else { continue };
        let cost = notation.parse(text);
        started |= cost != Err(NumberError::Word) || questions.get(name).is_some();
        if !started {
            continue;
        }
        let fault = |cause: &str, remedy: &str| sheet.error_at(row, last, cause, remedy);
        if cells.len() != 2 {
            return Err(fault("this row is not a question and its cost", "give two cells in each row"));
        }
        let cost = cost.map_err(|error| fault(&format!("the cost \"{text}\" {error}"), error.remedy()))?;
        if !build::AMOUNTS.contains(&cost) {
            return Err(fault(&format!("\"{name}\" cannot cost {text}"), "give a cost from 0 to 1e100"));
        }
        if questions.get(name).is_some() || left_out.get(name).is_none() {
            let question = questions
                .find(name)
                .map_err(|missing| sheet.error_at(row, first, missing.cause, missing.remedy))?;
            if costs[question].replace(cost).is_some_and(|earlier| earlier != cost) {
                return Err(fault(&format!("\"{name}\" has another cost already"), "keep one of the two"));
            }
        }
    }
    if !started {
        return Err(sheet.error("there are no costs in it", "give a question and its cost in each row"));
    }
    for (column, cost) in reading.table.columns.iter_mut().zip(&costs) {
        column.question.cost = cost.unwrap_or(column.question.cost);
    }
    let unpriced = reading.table.columns.iter().zip(costs).filter(|(_, cost)| cost.is_none());
    reading
        .account
        .note("Not in the costs file", unpriced.map(|(column, _)| format!("\"{}\"", column.question.name)));
    Ok(())
}
