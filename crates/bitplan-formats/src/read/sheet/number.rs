//! Numbers as people write them: `2.5`, `2,5`, `1,234.5`, `1.234,5`, `1 234,5`, `−3`, `1e-3`.
//!
//! Nearly every number speaks for itself. One like `1,234` does not, and is read as its neighbours are.

/// What a set of texts, such as a column, shows of the use of points and commas.
#[derive(Clone, Copy, Debug, Default)]
pub struct Notation {
    point: Use,
    comma: Use,
    /// The file is of the kind that spreadsheets write where the comma is the decimal mark.
    comma_is_likely: bool,
}

/// What a mark has been seen to do for certain.
#[derive(Clone, Copy, Debug, Default)]
struct Use {
    decimal: bool,
    groups: bool,
}

/// Why a text is not read as a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NumberError {
    /// It is no finite number in any notation.
    #[error("is not a number")]
    Word,
    /// It is two different numbers.
    #[error("could have a decimal mark or a thousands separator")]
    Ambiguous,
}

impl NumberError {
    /// What to do about it.
    pub fn remedy(self) -> &'static str {
        match self {
            NumberError::Word => "write a number, such as 4.2",
            NumberError::Ambiguous => "write the column with decimal points and no thousands separators",
        }
    }
}

impl Notation {
    pub(super) const DECIMAL_COMMA: Self = {
        let unseen = Use { decimal: false, groups: false };
        Self { point: unseen, comma: unseen, comma_is_likely: true }
    };

    /// The notation after seeing one more text.
    pub fn learn(mut self, text: &str) -> Self {
        let point_is_plain =
            self.point.decimal && text.bytes().filter(|byte| b".,".contains(byte)).eq([b'.']);
        if point_is_plain || !text.contains(['.', ',']) {
            return self;
        }
        let (decimal, other, groups) = match (with_decimal_mark(text, '.'), with_decimal_mark(text, ',')) {
            (Some(_), None) => (&mut self.point, &mut self.comma, ['.', ',']),
            (None, Some(_)) => (&mut self.comma, &mut self.point, [',', '.']),
            _ => return self,
        };
        decimal.decimal |= text.contains(groups[0]);
        other.groups |= text.contains(groups[1]);
        self
    }

    /// The finite number that `text` stands for.
    pub fn parse(self, text: &str) -> Result<f64, NumberError> {
        let commas_are_decimal = self.comma.decimal || self.point.groups;
        let points_are_decimal = self.point.decimal || self.comma.groups;
        let with_point = with_decimal_mark(text, '.');
        if let Some(number) = with_point.filter(|_| !commas_are_decimal && !text.contains(',')) {
            return Ok(number);
        }
        let (with_point, with_comma) = match (with_point, with_decimal_mark(text, ',')) {
            (Some(a), Some(b)) if a != b => (a, b),
            (a, b) => return a.or(b).ok_or(NumberError::Word),
        };
        match (text.contains(','), points_are_decimal, commas_are_decimal) {
            (true, false, decimal) if decimal || self.comma_is_likely => Ok(with_comma),
            (true, true, false) if self.comma.groups => Ok(with_point),
            (false, false, true) if self.point.groups => Ok(with_comma),
            (false, true, _) if !self.point.groups => Ok(with_point),
            _ => Err(NumberError::Ambiguous),
        }
    }
}

/// Reads `text` with this decimal mark. The other mark, spaces or apostrophes may group the thousands.
fn with_decimal_mark(text: &str, mark: char) -> Option<f64> {
    let finite = |number: f64| number.is_finite().then_some(number + 0.0);
    if let Some(number) = text.parse().ok().filter(|_| mark == '.') {
        return finite(number);
    }
    let digits = text.strip_prefix(['-', '−', '+']).unwrap_or(text);
    if !digits.starts_with(|c: char| c.is_ascii_digit() || c == mark) {
        return None;
    }
    let (whole, fraction) = digits.split_once(mark).unwrap_or((digits, ""));
    let separators = ['.', ',', '\'', ' ', '\u{a0}', '\u{202f}'];
    let mut groups = whole.split(separators);
    let leads = groups.next().is_some_and(|first| (1..=3).contains(&first.len()) && !first.starts_with('0'));
    if whole.contains(separators) && !(leads && groups.all(|group| group.len() == 3)) {
        return None;
    }
    let sign = if text.starts_with(['-', '−']) { "-" } else { "" };
    let point = if fraction.is_empty() { "" } else { "." };
    finite(format!("{sign}{}{point}{fraction}", whole.replace(separators, "")).parse().ok()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The first text, read among them all.
    fn first(texts: &[&str]) -> Result<f64, NumberError> {
        texts.iter().copied().fold(Notation::default(), Notation::learn).parse(texts[0])
    }

    #[test]
    fn most_numbers_speak_for_themselves() {
        for text in ["1234.5", "1234,5", "1,234.5", "1.234,5", "1\u{a0}234,5", "1'234.5", "1,2345e3"] {
            assert_eq!(first(&[text]), Ok(1234.5), "{text}");
        }
        assert_eq!(first(&["−0,125"]), Ok(-0.125));
        for text in ["", "-", "NaN", "inf", "1e999", "1,2,3", "1, 2", "3-5", "5 mm"] {
            assert_eq!(first(&[text]), Err(NumberError::Word), "{text}");
        }
    }

    #[test]
    fn the_rest_follow_their_neighbours_or_are_ambiguous() {
        assert_eq!(first(&["1.234"]), Ok(1.234));
        assert_eq!(first(&["1,234", "2,5"]), Ok(1.234));
        assert_eq!(first(&["1,234", "2,000.5"]), Ok(1234.0));
        assert_eq!(first(&["1.234", "2.000,5"]), Ok(1234.0));
        assert_eq!(Notation::DECIMAL_COMMA.parse("1,234"), Ok(1.234));
        for texts in [&["1,234", "7"], &["1,234", "2.5"], &["1.234", "2,5"]] {
            assert_eq!(first(texts), Err(NumberError::Ambiguous), "{texts:?}");
        }
    }
}
