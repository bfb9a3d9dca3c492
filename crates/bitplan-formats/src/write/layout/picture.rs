//! A layout as a picture: the ground, the units with their spacing, a scale, and the result against
//! its bound. The template escapes every text.

use std::fmt::Write;

use askama::Template;
use bitplan_core::Figure;

use super::shade::Shade;
use super::view::View;
use super::{Ellipse, Objective, Placement, printable};
use crate::geo::Ground;

const WIDTH: f64 = 800.0;
const MARGIN: f64 = 24.0;

/// The space around the ground, into which the spacing of a unit at its edge may reach.
const RIM: f64 = 16.0;

/// The most room for the ground.
const ROOM: [f64; 2] = [WIDTH - 2.0 * (MARGIN + RIM), 640.0];

/// The heights of what stands above the map and below it.
const HEAD: f64 = 92.0;
const FOOT: f64 = 72.0;

/// More points than this are shaded, not drawn one by one.
const MOST_DOTS: usize = 10_000;

/// A line of the title has room for this many characters.
const LONGEST_LINE: usize = 100;

/// The width of a character of the legend, generously.
const CHARACTER: f64 = 7.2;

const GROUND: &str = "#b5d6a7";
const POINT: &str = "#a3acb5";
const UNIT: &str = "#14427a";
const FIXED: &str = "#7b3fa0";
const FAULT: &str = "#d1261b";

#[derive(Template)]
#[template(path = "layout.svg")]
struct Picture {
    height: f64,
    title: String,
    subtitle: String,
    /// The length of the bar that shows the value, where that of the bound is the full width.
    reached: Option<f64>,
    /// The x, y, width and height of the frame around the map.
    frame: [f64; 4],
    /// The ellipses of half the spacing, each as a matrix that makes it of a unit circle.
    halos: Vec<(&'static str, String)>,
    ground: Layer,
    layers: Vec<Layer>,
    /// The x, the colour and the meaning of each entry.
    legend: Vec<(f64, &'static str, &'static str)>,
    /// The length of the scale bar, and its label.
    scale: Option<(f64, String)>,
}

struct Layer {
    colour: &'static str,
    meaning: &'static str,
    marks: Marks,
}

enum Marks {
    /// Their diameter, and a path of lines with no length.
    Dots(f64, String),
    Shaded(Shade),
}

pub(super) fn svg(placement: &Placement) -> String {
    let (setting, view) = (&placement.setting, View::new(placement, ROOM));
    let units: Vec<_> = placement.units.iter().map(|unit| unit.position).collect();
    let ellipses = ellipses(placement);
    let centre = view.bounds.at([0.5; 2]);
    let per_unit = setting.space.stride(centre, 90.0).map(|stride| view.along(stride)[0].abs());

    // A dot is smaller than the gap to the next, and on a grid under a rule than a cell.
    let spacing = ellipses.iter().map(|ellipse| ellipse.along.min(ellipse.across)).reduce(f64::max);
    let diameter = match (&setting.ground, spacing.zip(per_unit)) {
        (_, Some((spacing, per_unit))) => (0.3 * spacing * per_unit).clamp(2.5, 12.0),
        (Ground::Grid { lattice, .. }, None) => (0.7 * view.along(lattice.step)[0].abs()).clamp(2.0, 28.0),
        (Ground::Points(_), None) => 6.0,
    };
    let layer = |colour, meaning, points: &[_], diameter| Layer {
        colour,
        meaning,
        marks: marks(&view, points, diameter),
    };
    let ground = match &setting.ground {
        Ground::Grid { lattice, free } => Layer {
            colour: GROUND,
            meaning: "free ground",
            marks: Marks::Shaded(Shade::of_cells(&view, lattice, free)),
        },
        Ground::Points(points) => layer(POINT, "site", points, (0.7 * diameter).max(2.0)),
    };
    let standing = [
        (FIXED, "fixed unit", &setting.fixed, diameter),
        (UNIT, if units.len() > MOST_DOTS { "units, by density" } else { "unit" }, &units, diameter),
        (FAULT, "at fault", &placement.faults(), diameter.max(6.0)),
    ];
    let standing = standing.into_iter().filter(|(_, _, points, _)| !points.is_empty());
    let layers: Vec<_> = standing
        .map(|(colour, meaning, points, diameter)| layer(colour, meaning, points, diameter))
        .collect();

    let mut halos = Vec::new();
    for (colour, points) in
        [(FIXED, &setting.fixed), (UNIT, &units)].into_iter().filter(|(_, points)| points.len() <= MOST_DOTS)
    {
        let each = points.iter().flat_map(|&point| ellipses.iter().map(move |ellipse| (point, ellipse)));
        halos.extend(
            each.filter_map(|(point, ellipse)| Some((colour, halo(placement, &view, point, ellipse)?))),
        );
    }
    let mut x = MARGIN;
    let entry = |layer: &Layer| {
        let next = x + 36.0 + CHARACTER * layer.meaning.len() as f64;
        (std::mem::replace(&mut x, next), layer.colour, layer.meaning)
    };
    let [width, height] = view.size.map(|length| length.round() + 2.0 * RIM);
    let conflicts = setting.conflicts().map(|[label, text]| format!("{} {text}", label.to_lowercase()));
    let name = setting.name.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
    let subtitle = printable(&[name].into_iter().chain(conflicts).collect::<Vec<_>>().join("; "));
    let picture = Picture {
        height: HEAD + height + FOOT,
        title: placement.headline(),
        subtitle: format!("{subtitle:.LONGEST_LINE$}"),
        reached: placement.outcome().map(|outcome| (1.0 - outcome.gap()) * (WIDTH - 2.0 * MARGIN)),
        frame: [((WIDTH - width) / 2.0).round(), HEAD, width, height],
        legend: [&ground].into_iter().chain(&layers).map(entry).collect(),
        scale: per_unit
            .filter(|length| length.is_normal())
            .map(|per_unit| scale(per_unit, &setting.space.unit())),
        halos,
        ground,
        layers,
    };
    picture.to_string()
}

/// The spacings that the units keep: for a spread, the one that they reach.
fn ellipses(placement: &Placement) -> Vec<Ellipse> {
    let reached = Ellipse { along: placement.value(), across: placement.value(), bearing: 0.0 };
    let is_spread = placement.setting.objective == Objective::Spread;
    if is_spread { vec![reached] } else { placement.setting.spacings.clone() }
}

fn marks(view: &View, points: &[[f64; 2]], diameter: f64) -> Marks {
    if points.len() > MOST_DOTS {
        return Marks::Shaded(Shade::of_points(view, points));
    }
    let mut path = String::new();
    for [x, y] in points.iter().map(|&point| view.at(point)).filter(|&place| is_near(place)) {
        _ = write!(path, "M{x:.1} {y:.1}h0");
    }
    Marks::Dots(diameter, path)
}

/// Half the spacing around a unit, so that two touch when they are exactly far enough apart.
fn halo(placement: &Placement, view: &View, point: [f64; 2], ellipse: &Ellipse) -> Option<String> {
    let axis = |bearing: f64, length: f64| {
        let stride = placement.setting.space.stride(point, bearing)?;
        Some(view.along(stride.map(|step| step * length / 2.0))).filter(|&axis| is_near(axis))
    };
    let ([a, b], [c, d]) =
        (axis(ellipse.bearing, ellipse.along)?, axis(ellipse.bearing + 90.0, ellipse.across)?);
    let [x, y] = Some(view.at(point)).filter(|&place| is_near(place))?;
    (a.hypot(b).max(c.hypot(d)) >= 2.0).then(|| format!("{a:.2} {b:.2} {c:.2} {d:.2} {x:.1} {y:.1}"))
}

/// Whether a place could matter to the picture.
fn is_near(place: [f64; 2]) -> bool {
    place.iter().all(|length| length.abs() < 4.0 * WIDTH)
}

/// The longest bar of 1, 2 or 5 times a power of ten that is under a fifth of the picture.
fn scale(per_unit: f64, unit: &str) -> (f64, String) {
    let most = WIDTH / 5.0 / per_unit;
    let power = 10f64.powf(most.log10().floor());
    let length = power * [5.0, 2.0].into_iter().find(|factor| factor * power <= most).unwrap_or(1.0);
    let label = match unit {
        "metres" if length >= 1000.0 => format!("{} km", Figure(length / 1000.0)),
        "metres" => format!("{} m", Figure(length)),
        _ if length == 1.0 => format!("1 {}", unit.trim_end_matches('s')),
        _ => format!("{} {unit}", Figure(length)),
    };
    (length * per_unit, label)
}
