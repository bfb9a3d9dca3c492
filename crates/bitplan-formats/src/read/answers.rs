//! What someone has found out about a specimen, typed as a table's cells are.

use bitplan_ask::{Answer, Question, Stretch};

use super::names::{Index, Missing};
use super::sheet::Notation;
use super::table::{Special, range_ends};

/// The answers that `text` allows: `red`, `red|blue`, `4.2`, `3-5` or `n/a`. `None` if it is unknown.
pub fn read(question: &Question, text: &str) -> Result<Option<Vec<Stretch>>, Missing> {
    let answers = Index::of_answers(question);
    let choice = |choice: usize| Answer::Choice(choice as u32).stretch(None);
    if let Some(whole) = answers.get(text) {
        return Ok(Some(vec![choice(whole)]));
    }
    let mut possible = Vec::new();
    for part in text.split(['|', ';']).map(str::trim) {
        possible.push(match Special::of(part) {
            Some(Special::Unknown) => return Ok(None),
            Some(Special::Inapplicable) => None,
            None if question.is_measurement() => Some(measurement(question, part)?),
            None => choice(answers.find(part).map_err(|missing| Missing {
                cause: format!("{} to \"{}\"", missing.cause, question.name),
                ..missing
            })?),
        });
    }
    Ok(Some(possible))
}

fn measurement(question: &Question, text: &str) -> Result<(f64, f64), Missing> {
    let number = text.strip_suffix(question.unit.as_deref().unwrap_or_default()).unwrap_or(text);
    match range_ends(number).map(|end| Notation::default().parse(end)) {
        [Ok(a), Ok(b)] => Ok((a.min(b).next_down(), a.max(b))),
        [Err(error), _] | [_, Err(error)] => Err(Missing {
            cause: format!("\"{text}\" for \"{}\" {error}", question.name),
            remedy: error.remedy().into(),
        }),
    }
}
