//! Names as people type them: in any case, and sometimes wrongly.

use std::borrow::Cow;
use std::cell::OnceCell;

use bitplan_ask::Question;
use bitplan_core::list;
use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use crate::Error;

/// The spellings of yes, folded.
pub(crate) const YES: [&str; 6] = ["yes", "y", "true", "+", "positive", "1"];

/// The spellings of no, folded.
pub(crate) const NO: [&str; 6] = ["no", "n", "false", "-", "negative", "0"];

/// Longer names are not compared for a suggestion, as that takes the product of their lengths.
const LONGEST_COMPARED: usize = 200;

/// A name is suggested if at least this share of its letters is right.
const LIKENESS: f64 = 0.5;

/// A name that is not among those on offer.
#[derive(Debug, thiserror::Error)]
#[error("{cause}\nhelp: {remedy}")]
pub struct Missing {
    /// Which name is missing.
    pub cause: String,
    /// What may have been meant.
    pub remedy: String,
}

impl Missing {
    /// The same, as a fault of a file.
    pub fn in_file(self, file: &str) -> Error {
        Error::new(file, self.cause, self.remedy)
    }
}

/// What is left of a text when case, spacing and the way that its letters are encoded do not matter.
pub fn fold(text: &str) -> String {
    let lower = if text.is_ascii() {
        text.to_ascii_lowercase()
    } else {
        text.nfkc().collect::<String>().to_lowercase().replace(['−', '–'], "-")
    };
    if lower.contains(char::is_whitespace) {
        lower.split_whitespace().collect::<Vec<_>>().join(" ")
    } else {
        lower
    }
}

/// Names, to be found as they are spelled or else in another case.
#[derive(Clone, Debug)]
pub struct Index<'a> {
    kind: &'a str,
    names: Vec<&'a str>,
    exact: FxHashMap<&'a str, usize>,
    aliases: Vec<(Cow<'a, str>, usize)>,
    folded: OnceCell<FxHashMap<String, usize>>,
}

impl<'a> Index<'a> {
    /// An index of `names`. `kind` is what a message calls such a name.
    pub fn new(kind: &'a str, names: impl IntoIterator<Item = &'a str>) -> Self {
        let names: Vec<_> = names.into_iter().collect();
        let exact = names.iter().copied().zip(0..names.len()).rev().collect();
        Self { kind, names, exact, aliases: Vec::new(), folded: OnceCell::new() }
    }

    /// An index of questions, in which a numbered one also goes by its number or its wording alone.
    pub fn of_questions(questions: impl IntoIterator<Item = &'a Question> + Clone) -> Self {
        let mut index = Self::new("question", questions.clone().into_iter().map(|question| &*question.name));
        for (at, question) in questions.into_iter().enumerate() {
            if let Some(number) = question.number {
                index.aliases.extend([(number.to_string().into(), at), (question.wording().into(), at)]);
            }
        }
        index
    }

    /// An index of a question's answers, in which yes and no go by all their spellings.
    pub fn of_answers(question: &'a Question) -> Self {
        let mut index = Self::new("answer", question.answers.iter().map(String::as_str));
        for (at, answer) in question.answers.iter().enumerate() {
            let spellings = [YES, NO].into_iter().find(|spellings| spellings.contains(&&*fold(answer)));
            index.aliases.extend(spellings.into_iter().flatten().map(|spelling| (spelling.into(), at)));
        }
        index
    }

    /// The position of a name. An alias that two names share finds neither.
    pub fn get(&self, wanted: &str) -> Option<usize> {
        let folded = || {
            let mut aliases = FxHashMap::default();
            for (alias, at) in &self.aliases {
                aliases.entry(fold(alias)).and_modify(|at| *at = None).or_insert(Some(*at));
            }
            let aliases = aliases.into_iter().filter_map(|(alias, at)| Some((alias, at?)));
            aliases.chain(self.names.iter().map(|name| fold(name)).zip(0..self.names.len()).rev()).collect()
        };
        self.exact.get(wanted).or_else(|| self.folded.get_or_init(folded).get(&fold(wanted))).copied()
    }

    /// The position of a name, or an error that suggests the likeliest one.
    pub fn find(&self, wanted: &str) -> Result<usize, Missing> {
        self.get(wanted).ok_or_else(|| {
            let folded = fold(wanted);
            let likeness = |name| (strsim::normalized_damerau_levenshtein(&folded, &fold(name)), name);
            let short =
                self.names.iter().copied().filter(|name| name.len().max(wanted.len()) <= LONGEST_COMPARED);
            let remedy = match short.map(likeness).max_by(|a, b| a.0.total_cmp(&b.0)) {
                Some((likeness, name)) if likeness >= LIKENESS => format!("did you mean \"{name}\"?"),
                _ => format!("choose among {}", list(self.names.iter().map(|name| format!("\"{name}\"")))),
            };
            Missing { cause: format!("there is no {} \"{wanted}\"", self.kind), remedy }
        })
    }
}

/// The position of `wanted` among `names`, for a single look-up.
///
/// ```
/// use bitplan_formats::read::names::find;
///
/// assert_eq!(find("column", "HAT", ["Name", "Hat"]).unwrap(), 1);
/// assert!(find("column", "Hatt", ["Hat"]).unwrap_err().to_string().contains("mean \"Hat\""));
/// ```
pub fn find<'a>(
    kind: &'a str,
    wanted: &str,
    names: impl IntoIterator<Item = &'a str>,
) -> Result<usize, Missing> {
    Index::new(kind, names).find(wanted)
}

/// Whether a row with this name is a spreadsheet's sum of the rows above it.
pub(crate) fn is_total(name: &str) -> bool {
    ["total", "totals", "sum", "grand total"].contains(&fold(name).trim_end_matches(':'))
}
