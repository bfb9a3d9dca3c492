//! The prose of DELTA: texts that end in a slash, with `<comments>` and type-setting marks in them.

use super::directives::Text;
use crate::Error;

/// Splits off the text up to a slash that a blank follows, outside comments.
pub fn until_slash(text: Text) -> Result<(Text, Text), Error> {
    let ends = |&(at, c, depth): &(usize, char, usize)| {
        c == '/' && depth == 0 && text.text[at + 1..].chars().next().is_none_or(char::is_whitespace)
    };
    let (at, ..) = depths(text.text)
        .find(ends)
        .ok_or_else(|| text.unexpected("ended by a slash, with its comments closed"))?;
    Ok((text.part(&text.text[..at]), text.part(text.text[at + 1..].trim_start())))
}

/// The words with their comments in parentheses. A text that is all comment has none.
pub fn with_comments(text: &str) -> String {
    if without_comments(text).is_empty() {
        return tidy(
            depths(text).map(|(_, c, depth)| if depth == 1 && !matches!(c, OPEN | CLOSE) { c } else { ' ' }),
        );
    }
    // Comments inside comments are the author's private notes.
    let public = depths(text).filter(|&(.., depth)| depth < 2).map(|(_, c, _)| c);
    let text = tidy(public)
        .replace(&format!("{OPEN} "), &OPEN.to_string())
        .replace(&format!(" {CLOSE}"), &CLOSE.to_string());
    tidy_spaces(&text.replace(&format!("{OPEN}{CLOSE}"), "").replace(OPEN, "(").replace(CLOSE, ")"))
}

/// The words alone.
pub fn without_comments(text: &str) -> String {
    tidy(depths(text).filter(|&(.., depth)| depth == 0).map(|(_, c, _)| c))
}

/// Stand-ins for the angle brackets that delimit comments, as against those that mean less or more.
const OPEN: char = '\u{e000}';
const CLOSE: char = '\u{e001}';

/// Each character with its offset and the number of comments that it is in, its own brackets included.
/// A bracket delimits only on the outside of a word.
fn depths(text: &str) -> impl Iterator<Item = (usize, char, usize)> {
    let mut depth = 0;
    text.char_indices().map(move |(at, c)| {
        let is_gap = |c: char| c.is_whitespace() || "<>{}".contains(c);
        if c == '<' && text[..at].chars().next_back().is_none_or(is_gap) {
            depth += 1;
            (at, OPEN, depth)
        } else if c == '>'
            && depth > 0
            && text[at + 1..].chars().next().is_none_or(|c| is_gap(c) || "/\\,.;:)".contains(c))
        {
            depth -= 1;
            (at, CLOSE, depth + 1)
        } else {
            (at, c, depth)
        }
    })
}

/// Drops RTF's marks, keeping the characters that some stand for, and the bar that keeps a letter small.
fn tidy(text: impl Iterator<Item = char>) -> String {
    let text: String = text.collect();
    let (mut plain, mut rest) = (String::new(), &*text);
    while let Some(at) = rest.find(['\\', '{', '}', '|']) {
        plain.push_str(&rest[..at]);
        let is_mark = rest[at..].starts_with('\\');
        rest = &rest[at + 1..];
        if is_mark {
            let character;
            (character, rest) = mark(rest);
            plain.extend(character);
        }
    }
    tidy_spaces(&(plain + rest))
}

/// What the mark after a backslash stands for, and the text after it.
fn mark(text: &str) -> (Option<char>, &str) {
    if let Some(code) = text.strip_prefix('\'').and_then(|hex| u8::from_str_radix(hex.get(..2)?, 16).ok()) {
        return (encoding_rs::WINDOWS_1252.decode(&[code]).0.chars().next(), &text[3..]);
    }
    let (word, rest) = text.split_at(text.find(|c: char| !c.is_ascii_lowercase()).unwrap_or(text.len()));
    let digits = rest
        .strip_prefix('-')
        .filter(|digits| digits.starts_with(|c: char| c.is_ascii_digit()))
        .unwrap_or(rest);
    let after = digits.trim_start_matches(|c: char| c.is_ascii_digit());
    let character = match word {
        "" => {
            let mut symbols = text.chars();
            return (symbols.next().map(|symbol| if symbol == '~' { ' ' } else { symbol }), symbols.as_str());
        }
        "u" => {
            // A stand-in for readers without Unicode follows.
            let (code, mut after) = (rest[..rest.len() - after.len()].parse::<i32>().ok(), after.chars());
            if after.next() == Some('\\') {
                after.nth(2);
            }
            return (code.and_then(|code| char::from_u32((code as u16).into())), after.as_str());
        }
        "endash" => '–',
        "emdash" => '—',
        "lquote" => '‘',
        "rquote" => '’',
        "ldblquote" => '“',
        "rdblquote" => '”',
        "par" | "line" | "tab" => ' ',
        _ => return (None, after),
    };
    (Some(character), after)
}

fn tidy_spaces(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_and_marks_become_plain_words() {
        assert_eq!(with_comments("<mature> culms <height <check>> <<private>>"), "(mature) culms (height)");
        assert_eq!(with_comments("<<af2>> <family>"), "family");
        assert_eq!(without_comments(r"\i{}Poa\i0{} <L.> 4\endash{}9 \'e9\u233? |mRNA"), "Poa 4–9 éé mRNA");
    }
}
