//! Whether two positions are closer than the spacings allow, on a plane or on the ellipsoid.
//!
//! Positions are embedded in space, where poles and the date line are nothing special. The straight
//! chord settles nearly every pair, and only the rest pay for a geodesic.

use std::f64::consts::PI;
use std::sync::LazyLock;

use geographiclib_rs::{Geodesic, InverseGeodesic};

use crate::{Spacing, Surface};

static WGS84: LazyLock<Geodesic> = LazyLock::new(Geodesic::wgs84);
const EQUATOR: f64 = 6_378_137.0;
const POLE: f64 = 6_356_752.314_245_179;

/// The least radius of curvature of the ellipsoid.
const TIGHTEST: f64 = POLE * POLE / EQUATOR;

/// More than rounding can change a chord of the Earth by, in metres.
const CHORD_NOISE: f64 = 1e-6;

/// A position, and its coordinates in space.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub position: [f64; 2],
    pub space: [f64; 3],
}

/// The positions that one spacing rules out around a unit.
#[derive(Clone, Copy)]
pub(super) struct Ellipse {
    surface: Surface,
    /// Half the axes, less the tolerance.
    along: f64,
    across: f64,
    /// East and north of a step along the bearing.
    heading: (f64, f64),
    /// A pair whose chord is shorter than this conflicts.
    pub near: f64,
    /// A pair whose chord is longer than this does not.
    pub far: f64,
}

impl Spot {
    pub fn new(surface: Surface, position: [f64; 2]) -> Self {
        let [x, y] = position;
        if surface == Surface::Plane {
            return Self { position, space: [x, y, 0.0] };
        }
        let ((sin_lon, cos_lon), (sin_lat, cos_lat)) = (x.to_radians().sin_cos(), y.to_radians().sin_cos());
        let (out, up) = (EQUATOR * cos_lat, POLE * sin_lat);
        let length = (out * out + up * up).sqrt();
        let (out, up) = (EQUATOR * out / length, POLE * up / length);
        Self { position, space: [out * cos_lon, out * sin_lon, up] }
    }
}

impl Ellipse {
    pub fn new(surface: Surface, spacing: &Spacing) -> Self {
        let [along, across] = [spacing.along, spacing.across].map(|axis| axis * (1.0 - Spacing::TOLERANCE));
        let (mut near, mut far) = (along.min(across), along.max(across));
        if surface == Surface::Ellipsoid {
            let chord = |arc: f64, radius: f64| 2.0 * radius * ((arc / radius).min(PI) / 2.0).sin();
            // No geodesic bends more than the tightest circle, or is shorter than its shadow on the
            // sphere through the poles.
            near = (chord(near, TIGHTEST) - CHORD_NOISE).max(0.0);
            far = far.min((EQUATOR - POLE).hypot(chord(far, POLE) * EQUATOR / POLE)) + CHORD_NOISE;
        }
        let bearing = if along == across { 0.0 } else { spacing.bearing };
        Self { surface, along, across, heading: bearing.to_radians().sin_cos(), near, far }
    }

    pub fn is_circle(&self) -> bool {
        self.along == self.across
    }

    /// The most by which the y, or the latitude, of a conflicting pair can differ.
    pub fn reach_north(&self) -> f64 {
        let longest = self.along.max(self.across);
        if self.surface == Surface::Plane { longest } else { (longest / TIGHTEST).to_degrees() }
    }

    /// On a plane, how far east of the centre the ellipse's slice at `north` has its middle.
    pub fn middle(&self, north: f64) -> f64 {
        let ((sin, cos), squash) = (self.heading, (self.across / self.along).powi(2));
        north * sin * cos * (1.0 - squash) / (cos * cos + squash * sin * sin)
    }

    /// The squared length of an offset, as a share of the ellipse's in that direction.
    pub fn share(&self, east: f64, north: f64) -> f64 {
        let (sin, cos) = self.heading;
        ((east * sin + north * cos) / self.along).powi(2) + ((east * cos - north * sin) / self.across).powi(2)
    }

    pub fn conflict(&self, a: &Spot, b: &Spot) -> bool {
        let offset = [0, 1, 2].map(|axis| b.space[axis] - a.space[axis]);
        if self.surface == Surface::Plane {
            return self.share(offset[0], offset[1]) < 1.0;
        }
        let chord = offset.iter().map(|step| step * step).sum::<f64>().sqrt();
        if chord < self.near || chord > self.far {
            return chord < self.near;
        }
        self.conflict_on_tangent(a, offset, chord).unwrap_or_else(|| {
            let ([lon_a, lat_a], [lon_b, lat_b]) = (a.position, b.position);
            let (length, leaving, arriving, _): (f64, f64, f64, f64) =
                WGS84.inverse(lat_a, lon_a, lat_b, lon_b);
            let (east, north) = f64::midpoint(leaving, arriving).to_radians().sin_cos();
            self.share(length * east, length * north) < 1.0
        })
    }

    /// The answer on the plane that touches the ellipsoid at `a`, if its error cannot matter. That
    /// error is at most the turn of north between the two, times the ellipse's elongation.
    fn conflict_on_tangent(&self, a: &Spot, [x, y, z]: [f64; 3], chord: f64) -> Option<bool> {
        let [(sin_lon, cos_lon), (sin_lat, cos_lat)] = a.position.map(|angle| angle.to_radians().sin_cos());
        let east = y * cos_lon - x * sin_lon;
        let north = z * cos_lat - (x * cos_lon + y * sin_lon) * sin_lat;
        let elongation = (self.along / self.across).max(self.across / self.along);
        let error = elongation * (2.0 * chord / (TIGHTEST * cos_lat) + CHORD_NOISE / chord);
        let beyond = self.share(east, north).sqrt() - 1.0;
        (error < 0.1 && beyond.abs() > error).then_some(beyond < 0.0)
    }
}
