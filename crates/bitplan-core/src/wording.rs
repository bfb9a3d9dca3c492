//! Words that messages have in common.

/// A message lists this many names, and counts the rest.
const LISTED: usize = 12;

/// The first few of some names, and how many more there are.
///
/// ```
/// assert_eq!(bitplan_core::list(["ash", "elm"]), "ash, elm");
/// assert!(bitplan_core::list(1..=20).ends_with("11, 12 and 8 more"));
/// ```
pub fn list(names: impl IntoIterator<Item = impl ToString>) -> String {
    let mut names = names.into_iter();
    let listed = names.by_ref().take(LISTED).map(|name| name.to_string()).collect::<Vec<_>>().join(", ");
    match names.count() {
        0 => listed,
        more => format!("{listed} and {more} more"),
    }
}
