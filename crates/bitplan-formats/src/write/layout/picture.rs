//! A layout as a picture: the ground, the units with their spacing, a scale, and the result against
//! its bound. The template escapes every text.

use askama::Template;
use bitplan_core::{Figure, Outcome};

use super::shade::Shade;
use super::view::View;
use super::{Ellipse, Objective, Placement, Setting, printable};
use crate::geo::Ground;

const WIDTH: f64 = 800.0;
const MARGIN: f64 = 24.0;

/// The space around the ground, into which the spacing of a unit at its edge may reach.
const RIM: f64 = 16.0;

/// The most room for the ground.
const ROOM: [f64; 2] = [WIDTH - 2.0 * (MARGIN + RIM), 640.0];

/// The heights of what stands above the map and below it.
const HEAD: f64 = 104.0;
const FOOT: f64 = 72.0;

/// More points than this are shaded, not drawn one by one.
const MOST_DOTS: usize = 10_000;

/// A line of the title has room for this many characters.
const LONGEST_LINE: usize = 100;

/// The width of a character of the legend, generously, and the room for the colour of an entry.
const CHARACTER: f64 = 7.2;
const SWATCH: f64 = 36.0;

/// The diameter of a dot that is easy to see.
const PLAIN_DOT: f64 = 6.0;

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
    /// Shown as a bar, which the value fills as far as it reaches the bound.
    outcome: Option<Outcome>,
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
    let painter = Painter::new(placement);
    let (ground, layers) = (painter.ground(), painter.layers());
    let mut x = MARGIN;
    let entry = |layer: &Layer| {
        let next = x + SWATCH + CHARACTER * layer.meaning.len() as f64;
        (std::mem::replace(&mut x, next), layer.colour, layer.meaning)
    };
    let [width, height] = painter.view.size.map(|length| length.round() + 2.0 * RIM);
    let picture = Picture {
        height: HEAD + height + FOOT,
        title: placement.headline(),
        subtitle: subtitle(&placement.setting),
        outcome: placement.outcome(),
        frame: [((WIDTH - width) / 2.0).round(), HEAD, width, height],
        legend: [&ground].into_iter().chain(&layers).map(entry).collect(),
        scale: painter.per_unit.map(|per_unit| scale(per_unit, &placement.setting.space.unit())),
        halos: painter.halos(),
        ground,
        layers,
    };
    picture.to_string()
}

struct Painter<'a> {
    placement: &'a Placement,
    view: View,
    units: Vec<[f64; 2]>,
    /// The spacings that the units keep: for a spread, the one that they reach.
    ellipses: Vec<Ellipse>,
    /// How long one of the map's units is in the middle of the picture.
    per_unit: Option<f64>,
}

impl<'a> Painter<'a> {
    fn new(placement: &'a Placement) -> Self {
        let (setting, view) = (&placement.setting, View::new(placement, ROOM));
        let reached = Ellipse { along: placement.value(), across: placement.value(), bearing: 0.0 };
        let is_spread = setting.objective == Objective::Spread;
        let eastward = setting.space.stride(view.bounds.at([0.5; 2]), 90.0);
        Self {
            placement,
            units: placement.units.spots().map(|spot| spot.position).collect(),
            ellipses: if is_spread { vec![reached] } else { setting.spacings.clone() },
            per_unit: eastward.map(|step| view.along(step)[0].abs()).filter(|length| length.is_normal()),
            view,
        }
    }

    /// The size of a unit's dot: well within the spacing, or under a rule within a cell.
    fn diameter(&self) -> f64 {
        let spacing = self.ellipses.iter().map(|ellipse| ellipse.along.min(ellipse.across)).reduce(f64::max);
        match (&self.placement.setting.ground, spacing.zip(self.per_unit)) {
            (_, Some((spacing, per_unit))) => (0.3 * spacing * per_unit).clamp(2.5, 12.0),
            (Ground::Grid { lattice, .. }, _) => {
                (0.7 * self.view.along(lattice.step)[0].abs()).clamp(2.0, 28.0)
            }
            (Ground::Points(_), _) => PLAIN_DOT,
        }
    }

    fn ground(&self) -> Layer {
        match &self.placement.setting.ground {
            Ground::Grid { lattice, free } => {
                let marks = Marks::Shaded(Shade::of_cells(&self.view, lattice, free));
                Layer { colour: GROUND, meaning: "free ground", marks }
            }
            Ground::Points(points) => self.layer(POINT, "site", points, (0.7 * self.diameter()).max(2.0)),
        }
    }

    /// What stands on the ground, the most important last.
    fn layers(&self) -> Vec<Layer> {
        let layer = |colour, meaning, points: &[_], least: f64| {
            (!points.is_empty()).then(|| self.layer(colour, meaning, points, self.diameter().max(least)))
        };
        let layers = [
            layer(FIXED, "fixed unit", &self.placement.setting.fixed, 0.0),
            layer(
                UNIT,
                if self.units.len() > MOST_DOTS { "units, by density" } else { "unit" },
                &self.units,
                0.0,
            ),
            layer(FAULT, "at fault", &self.placement.faults(), PLAIN_DOT),
        ];
        layers.into_iter().flatten().collect()
    }

    fn layer(
        &self,
        colour: &'static str,
        meaning: &'static str,
        points: &[[f64; 2]],
        diameter: f64,
    ) -> Layer {
        if points.len() > MOST_DOTS {
            return Layer { colour, meaning, marks: Marks::Shaded(Shade::of_points(&self.view, points)) };
        }
        let places = points.iter().map(|&point| self.view.at(point)).filter(|&place| is_near(place));
        let dots: Vec<_> = places.map(|[x, y]| format!("M{x:.1} {y:.1}h0")).collect();
        Layer { colour, meaning, marks: Marks::Dots(diameter, dots.concat()) }
    }

    fn halos(&self) -> Vec<(&'static str, String)> {
        let mut halos = Vec::new();
        for (colour, points) in [(FIXED, &self.placement.setting.fixed), (UNIT, &self.units)] {
            for ellipse in self.ellipses.iter().filter(|_| points.len() <= MOST_DOTS) {
                halos.extend(points.iter().filter_map(|&point| Some((colour, self.halo(point, ellipse)?))));
            }
        }
        halos
    }

    /// Half the spacing around a unit, so that two touch when they are exactly far enough apart.
    /// There is none if the unit's dot would hide it.
    fn halo(&self, point: [f64; 2], ellipse: &Ellipse) -> Option<String> {
        let axis = |turn: f64, length: f64| {
            let stride = self.placement.setting.space.stride(point, ellipse.bearing + turn)?;
            Some(self.view.along(stride.map(|step| step * length / 2.0))).filter(|&axis| is_near(axis))
        };
        let ([a, b], [c, d]) = (axis(0.0, ellipse.along)?, axis(90.0, ellipse.across)?);
        let [x, y] = Some(self.view.at(point)).filter(|&place| is_near(place))?;
        let shows = a.hypot(b).max(c.hypot(d)) > self.diameter();
        shows.then(|| format!("{a:.2} {b:.2} {c:.2} {d:.2} {x:.1} {y:.1}"))
    }
}

fn subtitle(setting: &Setting) -> String {
    let name = setting.name.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
    let conflicts = setting.conflicts().map(|[label, text]| format!("{} {text}", label.to_lowercase()));
    let parts: Vec<_> = [name].into_iter().chain(conflicts).collect();
    format!("{:.LONGEST_LINE$}", printable(&parts.join("; ")))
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
