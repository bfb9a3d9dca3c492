//! Rules and spacings as people type them. What is displayed parses back.

use std::fmt;
use std::str::FromStr;

use crate::{Rule, Spacing};

/// Text that is not a rule, or not a spacing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NotationError {
    /// The rule has no known name.
    #[error("a rule is cross:K, king, king:K, knight, or offsets such as 'offsets:0,1;1,1;1,-1'")]
    Rule,
    /// The reach of a cross or a king is missing or no number of cells.
    #[error("give the reach as a whole number of cells, 1 or more, as in cross:2")]
    Reach,
    /// The offsets are not pairs of whole numbers.
    #[error("give offsets as ROWS,COLUMNS pairs other than 0,0, in quotes, as in 'offsets:0,1;1,1;1,-1'")]
    Offsets,
    /// The spacing is not one or two positive numbers.
    #[error("a spacing is a positive number in the map's units, such as 1000 or 1.5, or two, as in 900x400")]
    Spacing,
}

/// ```
/// use bitplan_place::Rule;
///
/// assert_eq!("cross:2".parse(), Ok(Rule::Cross(2)));
/// assert_eq!("offsets:0,1; 1,-1".parse(), Ok(Rule::Offsets(vec![[0, 1], [1, -1]])));
/// ```
impl FromStr for Rule {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Self, NotationError> {
        let (name, argument) = text.split_once(':').map_or((text, None), |(name, rest)| (name, Some(rest)));
        let reach = || argument?.trim().parse().ok().filter(|&reach| reach > 0);
        match (name.trim().to_lowercase().as_str(), argument) {
            ("cross", _) => reach().map(Rule::Cross).ok_or(NotationError::Reach),
            ("king", None) => Ok(Rule::King(1)),
            ("king", _) => reach().map(Rule::King).ok_or(NotationError::Reach),
            ("knight", None) => Ok(Rule::Knight),
            ("offsets", _) => argument.and_then(offsets).map(Rule::Offsets).ok_or(NotationError::Offsets),
            _ => Err(NotationError::Rule),
        }
    }
}

fn offsets(text: &str) -> Option<Vec<[i32; 2]>> {
    let offset = |pair: &str| {
        let (rows, cols) = pair.split_once(',')?;
        let offset = [rows.trim().parse().ok()?, cols.trim().parse().ok()?];
        (offset != [0, 0] && !offset.contains(&i32::MIN)).then_some(offset)
    };
    text.trim().trim_end_matches(';').split(';').map(offset).collect()
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Rule::Cross(reach) => write!(f, "cross:{reach}"),
            Rule::King(1) => f.write_str("king"),
            Rule::King(reach) => write!(f, "king:{reach}"),
            Rule::Knight => f.write_str("knight"),
            Rule::Offsets(offsets) => {
                let pairs: Vec<_> = offsets.iter().map(|[rows, cols]| format!("{rows},{cols}")).collect();
                write!(f, "offsets:{}", pairs.join(";"))
            }
        }
    }
}

/// The text has no bearing, which is left at north.
///
/// ```
/// use bitplan_place::Spacing;
///
/// assert_eq!("900x400".parse(), Ok(Spacing { along: 900.0, across: 400.0, bearing: 0.0 }));
/// ```
impl FromStr for Spacing {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Self, NotationError> {
        let length = |text: &str| {
            let length = text.trim().parse().ok().filter(|&length: &f64| length.is_normal() && length > 0.0);
            length.ok_or(NotationError::Spacing)
        };
        let (along, across) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
        Ok(Spacing { along: length(along)?, across: length(across)?, bearing: 0.0 })
    }
}

impl fmt::Display for Spacing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.along == self.across {
            write!(f, "{}", self.along)
        } else {
            write!(f, "{}x{}", self.along, self.across)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_displayed_parses_back() {
        for text in ["cross:2", "king", "king:3", "knight", "offsets:0,1;1,-1"] {
            assert_eq!(text.parse::<Rule>().unwrap().to_string(), text);
        }
        for text in ["1.5", "900x400"] {
            assert_eq!(text.parse::<Spacing>().unwrap().to_string(), text);
        }
    }

    #[test]
    fn nonsense_is_refused() {
        for text in ["", "rook", "cross", "cross:0", "king:-1", "knight:2", "offsets:", "offsets:0,0"] {
            assert!(text.parse::<Rule>().is_err(), "{text}");
        }
        for text in ["", "0", "-1", "nan", "inf", "1km", "3x", "1,5"] {
            assert_eq!(text.parse::<Spacing>(), Err(NotationError::Spacing), "{text}");
        }
    }
}
