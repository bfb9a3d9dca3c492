//! Small things that all writers need to put users' texts and figures into sentences.

/// A user's text with nothing in it that a terminal obeys or XML forbids.
pub fn printable(text: &str) -> String {
    text.replace(|sign: char| sign.is_control() || matches!(sign, '\u{fffe}' | '\u{ffff}'), " ")
}

/// `1 unit`, `2 units`.
pub fn counted(count: impl ToString, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}
