//! The words for a plan's questions, leads and ends, the same in every format. All are one printable line.

use bitplan_ask::{Answer, Lead, Plan, Question};

use crate::write::prose::printable;

/// What a question is about, with its author's number for it.
pub fn subject(question: &Question) -> String {
    let wording = printable(question.wording().trim_end_matches([':', '?', ' ']));
    question.number.map_or_else(|| wording.clone(), |number| format!("{wording} [{number}]"))
}

/// The question as it is put.
pub fn question(question: &Question) -> String {
    subject(question) + "?"
}

/// The answers that take a lead.
pub fn lead(question: &Question, threshold: Option<f64>, lead: &Lead) -> String {
    let limit =
        || format!("{} {}", threshold.unwrap_or_default(), question.unit.as_deref().unwrap_or_default());
    let answer = |answer: &Answer| match (*answer, &question.inapplicable_when) {
        (Answer::Choice(choice), _) => question.answers[choice as usize].clone(),
        (Answer::AtMost, _) => format!("at most {}", limit().trim_end()),
        (Answer::Above, _) => format!("over {}", limit().trim_end()),
        (Answer::Applies, _) => "can be measured".to_owned(),
        (Answer::Inapplicable, Some(cause)) => format!("{cause} (does not apply)"),
        (Answer::Inapplicable, None) => "does not apply".to_owned(),
    };
    let answers: Vec<_> = lead.answers.iter().map(answer).collect();
    let are_lists = answers.iter().any(|answer| answer.contains(" or ") || answer.contains(", "));
    printable(&answers.join(if are_lists { "; or " } else { " or " }))
}

/// The object at an end, or the several that cannot be told apart.
pub fn objects(plan: &Plan, objects: &[u32]) -> String {
    printable(&objects.iter().map(|&object| &*plan.objects[object as usize]).collect::<Vec<_>>().join(" / "))
}
