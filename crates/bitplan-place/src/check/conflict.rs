//! The definition of a conflict, for one pair of units. It is symmetric in the two.

use std::sync::LazyLock;

use geographiclib_rs::{Geodesic, InverseGeodesic};

use crate::{Rule, Spacing, Surface, Unit};

static WGS84: LazyLock<Geodesic> = LazyLock::new(Geodesic::wgs84);
const EQUATORIAL_RADIUS: f64 = 6_378_137.0;
const ECCENTRICITY_SQUARED: f64 = 0.006_694_379_990_141_317;

/// No geodesic bends more sharply than a meridian does at the equator.
pub(super) const LEAST_RADIUS: f64 = EQUATORIAL_RADIUS * (1.0 - ECCENTRICITY_SQUARED);

/// The error of a coordinate that took a few operations, as a share of its size. Far from the
/// origin it outweighs the tolerance of a small spacing.
const NOISE: f64 = 4.0 * f64::EPSILON;

/// One of the reasons for which two units may conflict.
pub(super) enum Constraint<'a> {
    Rule(&'a Rule),
    Spacing(Spacing, Surface),
}

impl Constraint<'_> {
    pub(super) fn forbids(&self, a: &Unit, b: &Unit) -> bool {
        same_group(a, b)
            && match self {
                Constraint::Rule(rule) => a.cell.zip(b.cell).is_some_and(|(a, b)| attacks(rule, a, b)),
                Constraint::Spacing(spacing, Surface::Plane) => close_on_plane(spacing, a, b),
                Constraint::Spacing(spacing, Surface::Ellipsoid) => close_on_ellipsoid(spacing, a, b),
            }
    }
}

pub(super) fn same_group(a: &Unit, b: &Unit) -> bool {
    a.group.zip(b.group).is_none_or(|(a, b)| a == b)
}

/// The true distance: straight on a plane, geodesic on the ellipsoid.
pub(super) fn distance(surface: Surface, a: &Unit, b: &Unit) -> f64 {
    match surface {
        Surface::Plane => chord(surface, a, b),
        Surface::Ellipsoid => WGS84.inverse(a.position[1], a.position[0], b.position[1], b.position[0]),
    }
}

/// The distance straight through space, which the true one is never below.
pub(super) fn chord(surface: Surface, a: &Unit, b: &Unit) -> f64 {
    let (a, b) = (in_space(surface, a), in_space(surface, b));
    (0..3).map(|axis| (a[axis] - b[axis]).powi(2)).sum::<f64>().sqrt()
}

/// Cartesian coordinates. On a plane the first is 0.
pub(super) fn in_space(surface: Surface, unit: &Unit) -> [f64; 3] {
    let [x, y] = unit.position;
    match surface {
        Surface::Plane => [0.0, y, x],
        Surface::Ellipsoid => {
            let ((east, ahead), (north, out)) = (x.to_radians().sin_cos(), y.to_radians().sin_cos());
            let normal = EQUATORIAL_RADIUS / (1.0 - ECCENTRICITY_SQUARED * north * north).sqrt();
            [normal * (1.0 - ECCENTRICITY_SQUARED) * north, normal * out * ahead, normal * out * east]
        }
    }
}

/// Under every rule, two units in one cell conflict.
fn attacks(rule: &Rule, a: [i64; 2], b: [i64; 2]) -> bool {
    let (rows, cols) = (a[0].abs_diff(b[0]), a[1].abs_diff(b[1]));
    a == b
        || match rule {
            Rule::Cross(reach) => rows.min(cols) == 0 && rows.max(cols) <= u64::from(*reach),
            Rule::King(reach) => rows.max(cols) <= u64::from(*reach),
            Rule::Knight => (rows.min(cols), rows.max(cols)) == (1, 2),
            Rule::Offsets(offsets) => offsets.iter().any(|offset| {
                let moved =
                    |from: [i64; 2]| [0, 1].map(|axis| from[axis].saturating_add(offset[axis].into()));
                moved(a) == b || moved(b) == a
            }),
        }
}

fn close_on_plane(spacing: &Spacing, a: &Unit, b: &Unit) -> bool {
    let ([ax, ay], [bx, by]) = (a.position, b.position);
    let noise = NOISE * (ax.abs().max(bx.abs()) + ay.abs().max(by.abs()));
    let slack = (noise / spacing.along.min(spacing.across)).min(0.5);
    inside(spacing, bx - ax, by - ay, slack)
}

/// The pair lies at its geodesic length, in the direction of the mean of the geodesic's two azimuths.
fn close_on_ellipsoid(spacing: &Spacing, a: &Unit, b: &Unit) -> bool {
    let chord = chord(Surface::Ellipsoid, a, b);
    if chord >= spacing.along.max(spacing.across) {
        return false;
    }
    let longest = 2.0 * LEAST_RADIUS * (chord / (2.0 * LEAST_RADIUS)).asin();
    if chord < LEAST_RADIUS && longest < 0.999 * spacing.along.min(spacing.across) {
        return true;
    }
    let (length, leaving, arriving, _arc): (f64, f64, f64, f64) =
        WGS84.inverse(a.position[1], a.position[0], b.position[1], b.position[0]);
    let (east, north) = f64::midpoint(leaving, arriving).to_radians().sin_cos();
    let slack = (NOISE * EQUATORIAL_RADIUS / spacing.along.min(spacing.across)).min(0.5);
    inside(spacing, length * east, length * north, slack)
}

/// Whether an offset is inside the ellipse by more than the tolerance and this share of it.
fn inside(spacing: &Spacing, east: f64, north: f64, slack: f64) -> bool {
    let round = spacing.along == spacing.across;
    let (sin, cos) = if round { (0.0, 1.0) } else { spacing.bearing.to_radians().sin_cos() };
    let along = (east * sin + north * cos) / spacing.along;
    let across = (east * cos - north * sin) / spacing.across;
    along * along + across * across < (1.0 - Spacing::TOLERANCE - slack).powi(2)
}
