//! Names as people type them: in any case, and sometimes wrongly.

use unicode_normalization::UnicodeNormalization;

use crate::Error;

/// A name is suggested if at least this share of its letters is right.
const LIKENESS: f64 = 0.5;

/// A message lists this many names, and counts the rest.
const LISTED: usize = 8;

/// A name that is not among those on offer.
#[derive(Debug, thiserror::Error)]
#[error("{cause}\nhelp: {remedy}")]
pub struct Missing {
    cause: String,
    remedy: String,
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
        text.nfkc().collect::<String>().to_lowercase()
    };
    if lower.contains(char::is_whitespace) {
        lower.split_whitespace().collect::<Vec<_>>().join(" ")
    } else {
        lower
    }
}

/// The position of `wanted` among `names`: spelled the same, or else in another case.
/// `kind` is what a message calls such a name.
///
/// ```
/// use bitplan_formats::read::names::find;
///
/// assert_eq!(find("column", "HAT", ["Name", "Hat"].into_iter()).unwrap(), 1);
/// assert!(find("column", "Hatt", ["Hat"].into_iter()).unwrap_err().to_string().contains("mean \"Hat\""));
/// ```
pub fn find<'a>(
    kind: &str,
    wanted: &str,
    names: impl Iterator<Item = &'a str> + Clone,
) -> Result<usize, Missing> {
    let folded = fold(wanted);
    let exact = names.clone().position(|name| name == wanted);
    exact.or_else(|| names.clone().position(|name| fold(name) == folded)).ok_or_else(|| {
        let likeness = |name| (strsim::normalized_damerau_levenshtein(&folded, &fold(name)), name);
        let near = names.clone().filter(|name| name.len().max(wanted.len()) < 200).map(likeness);
        let remedy = match near.max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((likeness, name)) if likeness >= LIKENESS => format!("did you mean \"{name}\"?"),
            _ => format!("choose among {}", list(names.map(|name| format!("\"{name}\"")))),
        };
        Missing { cause: format!("there is no {kind} \"{wanted}\""), remedy }
    })
}

/// The first few of some names, and how many more there are.
pub fn list(names: impl IntoIterator<Item = impl ToString>) -> String {
    let mut names = names.into_iter();
    let listed = names.by_ref().take(LISTED).map(|name| name.to_string()).collect::<Vec<_>>().join(", ");
    match names.count() {
        0 => listed,
        more => format!("{listed} and {more} more"),
    }
}
