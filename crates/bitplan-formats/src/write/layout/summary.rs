//! A layout in words for people: a drawing or a list of its units, how the map was read, and the result.

use std::fmt::{self, Write};

use bitplan_core::{Figure, Status};

use super::table::{self, Exact};
use super::{Ellipse, Findings, Objective, Placement, Setting, UnitPair, drawing, printable};
use crate::geo::{Ground, Space};
use crate::write::prose::counted;

/// The terminal shows this many units, pairs or faults of a list.
const MOST_LISTED: usize = 20;

/// It shows this many of the user's columns, and this much of each text.
const MOST_COLUMNS: usize = 4;
const LONGEST_TEXT: usize = 24;

impl fmt::Display for Placement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write(f, self, false)
    }
}

/// The summary with nothing left out for its size.
pub(super) fn in_full(placement: &Placement) -> impl fmt::Display {
    fmt::from_fn(|f| write(f, placement, true))
}

fn write(out: &mut dyn Write, placement: &Placement, in_full: bool) -> fmt::Result {
    let Setting { ground, space, .. } = &placement.setting;
    let most = if in_full { usize::MAX } else { MOST_LISTED };
    let drawing = drawing::draw(placement, in_full);
    if let Some(drawing) = &drawing {
        writeln!(out, "{drawing}")?;
    }
    let drawing_tells_all = drawing.is_some() && *space == Space::Cells && placement.setting.subdivide == 1;
    if !drawing_tells_all && !placement.units.is_empty() && placement.findings().is_none() {
        list_units(out, placement, most)?;
    }
    let mut line = |label: &str, text: &str| writeln!(out, "{label:<10} {}", printable(text));
    for [label, text] in placement.setting.lines() {
        line(&label, &text)?;
    }
    if let Some(findings) = placement.findings() {
        for [label, text] in audit_lines(placement, findings, most) {
            line(&label, &text)?;
        }
    }
    let sites = match (ground, placement.setting.subdivide) {
        (Ground::Points(_), _) => "these points".to_owned(),
        (_, 1) => "the centres of free cells".to_owned(),
        (_, parts) => format!("the centres of {parts} x {parts} parts of each free cell"),
    };
    let goes_by_distance = !placement.setting.spacings.is_empty() || placement.setting.rules.is_empty();
    if placement.outcome().is_some() && goes_by_distance {
        line("Sites", &format!("{sites}; the bound speaks of these sites only"))?;
    }
    line("Result", &placement.headline())
}

impl Placement {
    /// `optimal` or `feasible`; after an audit, `sound` or `faulty`.
    pub fn status(&self) -> String {
        match (self.outcome(), self.findings().is_some_and(Findings::is_sound)) {
            (Some(outcome), _) => outcome.status().to_string(),
            (None, true) => "sound".to_owned(),
            (None, false) => "faulty".to_owned(),
        }
    }

    /// The number of units, their total value, or the distance of the closest two.
    pub fn value(&self) -> f64 {
        match self.verdict {
            super::Verdict::Solved { value, .. } | super::Verdict::Audited(Findings { value, .. }) => value,
        }
    }

    /// The result in one line.
    pub fn headline(&self) -> String {
        let (units, value) = (counted(self.units.len(), "unit"), Figure(self.value()));
        let result = match self.setting.objective {
            Objective::Count => units,
            Objective::Total => format!("{units} worth {value}"),
            Objective::Spread => format!("{units} at least {value} {} apart", self.setting.space.unit()),
        };
        match self.outcome().filter(|outcome| outcome.status() == Status::Feasible) {
            Some(outcome) => {
                let gap = Figure((outcome.gap() * 1e4).ceil() / 1e2);
                format!("{result}: feasible, bound {}, gap {gap}%", Figure(outcome.bound))
            }
            None => format!("{result}: {}", self.status()),
        }
    }
}

impl Setting {
    /// What makes units conflict, as labelled lines.
    pub(super) fn conflicts(&self) -> impl Iterator<Item = [String; 2]> {
        let spacing = |&Ellipse { along, across, bearing }: &Ellipse| {
            let ellipse = format!(" along the bearing {bearing}°, {across} across");
            format!("{along} {}{}", self.space.unit(), if along == across { "" } else { &ellipse })
        };
        let rules = self.rules.iter().map(|rule| ["Rule".to_owned(), rule.clone()]);
        rules.chain(self.spacings.iter().map(move |ellipse| ["Spacing".to_owned(), spacing(ellipse)]))
    }

    fn lines(&self) -> impl Iterator<Item = [String; 2]> {
        let system = match &self.space {
            Space::Cells => None,
            Space::Unknown => {
                Some("not known, so lengths are in the map's own units; --crs names it".to_owned())
            }
            Space::Projected(crs) => Some(format!("{crs}, in {}", crs.unit())),
            Space::Distorted(crs) => {
                Some(format!("{crs}, whose scale is off here; measured on the ellipsoid"))
            }
            Space::Geographic(crs) => Some(format!("{crs}, in degrees; measured on the ellipsoid")),
        };
        [["Map".to_owned(), format!("{}: {}", self.name, self.account)]]
            .into_iter()
            .chain(system.map(|text| ["System".to_owned(), text]))
            .chain(self.conflicts())
            .chain(self.remarks.iter().cloned())
    }
}

fn audit_lines(placement: &Placement, findings: &Findings, most: usize) -> Vec<[String; 2]> {
    let Placement { units, setting, .. } = placement;
    let place = |[x, y]: [f64; 2]| format!("({}, {})", rounded(x), rounded(y));
    let unit = |at: usize| match units.spot(at).cell.filter(|_| setting.space == Space::Cells) {
        Some([row, col]) => format!("unit {at} (row {row}, col {col})"),
        None => format!("unit {at} {}", place(units.spot(at).position)),
    };
    let pair = |pair: &UnitPair| {
        let other = if pair.fixed {
            format!("fixed unit {} {}", pair.other, place(setting.fixed[pair.other]))
        } else {
            unit(pair.other)
        };
        format!("{} {}: {} and {other}", Figure(pair.distance), setting.space.unit(), unit(pair.unit))
    };
    let mut lines = Vec::new();
    let mut section = |label: &str, total: u64, noun: &str, details: &mut dyn Iterator<Item = String>| {
        lines.push([label.to_owned(), if total == 0 { "none".to_owned() } else { counted(total, noun) }]);
        let before = lines.len();
        lines.extend(details.take(most).map(|detail| [String::new(), detail]));
        let left = total - (lines.len() - before) as u64;
        lines.extend((left > 0).then(|| [String::new(), format!("and {left} more")]));
    };
    section("Conflicts", findings.conflicts, "pair", &mut findings.pairs.iter().map(pair));
    let off = if matches!(setting.ground, Ground::Grid { .. }) { "Blocked" } else { "Off sites" };
    section(off, findings.blocked.len() as u64, "unit", &mut findings.blocked.iter().map(|&at| unit(at)));
    lines.extend(findings.closest.map(|closest| ["Closest".to_owned(), pair(&closest)]));
    lines.extend(
        findings.allowed.map(|allowed| {
            ["Count".to_owned(), format!("{} units, where --units says {allowed}", units.len())]
        }),
    );
    lines
}

/// The first units, in columns.
fn list_units(out: &mut dyn Write, placement: &Placement, most: usize) -> fmt::Result {
    let shown: Vec<_> = placement.units.stream().take(most).collect();
    let is_needed = |name| match name {
        "value" => placement.setting.objective == Objective::Total,
        "x" | "y" => !matches!(placement.setting.space, Space::Geographic(_)),
        _ => true,
    };
    let own = table::fields(placement).into_iter().filter(|field| is_needed(field.name)).map(|field| {
        let cells = shown
            .iter()
            .map(|unit| (field.of)(unit).map_or(String::new(), |value| rounded(value).to_string()));
        [field.name.to_owned()].into_iter().chain(cells).collect()
    });
    let passed = placement.columns.iter().take(MOST_COLUMNS).map(|column| {
        let texts = [&column.name].into_iter().chain(&column.cells[..shown.len()]);
        texts.map(|text| format!("{:.LONGEST_TEXT$}", printable(text))).collect()
    });
    let columns: Vec<Vec<String>> = own.chain(passed).collect();
    let width = |column: &Vec<String>| column.iter().map(|text| text.chars().count()).max().unwrap_or(0);
    let widths: Vec<usize> = columns.iter().map(width).collect();
    for row in 0..=shown.len() {
        let cells: Vec<_> =
            columns.iter().zip(&widths).map(|(column, width)| format!("{:>width$}", column[row])).collect();
        writeln!(out, "{}", cells.join("  "))?;
    }
    match placement.units.len() - shown.len() {
        0 => writeln!(out),
        more => writeln!(out, "and {more} more; -o FILE.csv writes them all\n"),
    }
}

/// To six decimals, which in degrees is a hand's breadth.
fn rounded(number: f64) -> Exact {
    Exact(if number.abs() < 1e9 { (number * 1e6).round() / 1e6 } else { number })
}
