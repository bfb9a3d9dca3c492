//! How distances on a map are measured: flat where that is true to 1%, else on the ellipsoid.
//!
//! Users give and get lengths in the [unit](Space::unit) of the map. The engine works with
//! [measured](Space::measured) positions, in which one such unit has the length [`Space::scale`].

use bitplan_place::Surface;
use geographiclib_rs::{DirectGeodesic, Geodesic, InverseGeodesic};
use serde::{Deserialize, Serialize};

use super::Crs;

/// A projection whose scale is off by more than this share is not measured on.
const MOST_DISTORTION: f64 = 0.01;

/// The scale is tried at this many places along each side of the map.
const SAMPLES: u32 = 5;

/// The length, in metres, over which a scale is taken.
const PACE: f64 = 10.0;

/// A map's coordinate system, and what its distances are measured on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Space {
    /// A plain grid.
    Cells,
    /// Coordinates of no known system.
    Unknown,
    /// A projection that is measured on.
    Projected(Crs),
    /// A projection that is too far off to measure on.
    Distorted(Crs),
    /// Longitude and latitude.
    Geographic(Crs),
}

/// A box along the axes of a map.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The least x and y.
    pub low: [f64; 2],
    /// The greatest x and y.
    pub high: [f64; 2],
}

impl Space {
    /// The space of a map that covers `bounds` in the system `crs`.
    pub fn new(crs: Option<Crs>, bounds: Bounds) -> Self {
        match crs {
            None => Space::Unknown,
            Some(crs) if crs.is_geographic() => Space::Geographic(crs),
            Some(crs) if distortion(&crs, bounds) > MOST_DISTORTION => Space::Distorted(crs),
            Some(crs) => Space::Projected(crs),
        }
    }

    /// The coordinate system, if it is known.
    pub fn crs(&self) -> Option<&Crs> {
        match self {
            Space::Cells | Space::Unknown => None,
            Space::Projected(crs) | Space::Distorted(crs) | Space::Geographic(crs) => Some(crs),
        }
    }

    /// Whether distances are taken straight from x and y.
    pub fn is_flat(&self) -> bool {
        !matches!(self, Space::Distorted(_) | Space::Geographic(_))
    }

    /// What the engine measures on.
    pub fn surface(&self) -> Surface {
        if self.is_flat() { Surface::Plane } else { Surface::Ellipsoid }
    }

    /// The name of the unit of lengths, in the plural.
    pub fn unit(&self) -> String {
        match self {
            Space::Cells => "cells".to_owned(),
            Space::Unknown => "map units".to_owned(),
            Space::Geographic(_) => "metres".to_owned(),
            Space::Projected(crs) | Space::Distorted(crs) => crs.unit(),
        }
    }

    /// The length of that unit for the engine, which measures the ellipsoid in metres.
    pub fn scale(&self) -> f64 {
        if let Space::Distorted(crs) = self { crs.metres_per_unit() } else { 1.0 }
    }

    /// A position on the engine's surface, unless it is off the Earth.
    pub fn measured(&self, position: [f64; 2]) -> Option<[f64; 2]> {
        match self {
            Space::Distorted(crs) => crs.lonlat(position),
            Space::Geographic(_) => (position[1].abs() <= 90.0).then_some(position),
            _ => Some(position),
        }
    }

    /// What a step of one unit along a compass bearing adds to x and y, at a position.
    pub fn stride(&self, position: [f64; 2], bearing: f64) -> Option<[f64; 2]> {
        if self.is_flat() {
            return Some(bearing.to_radians().sin_cos().into());
        }
        let [lon, lat] = self.measured(position)?;
        let (ahead_lat, ahead_lon): (f64, f64) = Geodesic::wgs84().direct(lat, lon, bearing, PACE);
        let [east, north] = match self {
            Space::Distorted(crs) => {
                let ahead = Crs::wgs84().convert(crs, [ahead_lon, ahead_lat])?;
                [ahead[0] - position[0], ahead[1] - position[1]]
            }
            _ => [(ahead_lon - lon + 180.0).rem_euclid(360.0) - 180.0, ahead_lat - lat],
        };
        Some([east, north].map(|change| change * self.scale() / PACE))
    }
}

/// The greatest share by which a short length on the map differs from the true one, in any direction.
fn distortion(crs: &Crs, bounds: Bounds) -> f64 {
    let (earth, pace) = (Geodesic::wgs84(), PACE / crs.metres_per_unit());
    let error = |[x, y]: [f64; 2], direction: f64| {
        let (east, north) = direction.to_radians().sin_cos();
        let (from, to) = (crs.lonlat([x, y])?, crs.lonlat([x + pace * east, y + pace * north])?);
        let length: f64 = earth.inverse(from[1], from[0], to[1], to[0]);
        Some((PACE / length - 1.0).abs())
    };
    let places = bounds.samples(SAMPLES);
    let errors = places.flat_map(|place| [0.0, 45.0, 90.0, 135.0].map(|direction| error(place, direction)));
    errors.flatten().fold(0.0, f64::max)
}

impl Bounds {
    /// The least box around some positions, or around the origin if there are none.
    pub fn around(positions: impl IntoIterator<Item = [f64; 2]>) -> Self {
        let mut positions = positions.into_iter();
        let first = positions.next().unwrap_or_default();
        positions.fold(Self { low: first, high: first }, |Self { low, high }, [x, y]| Self {
            low: [low[0].min(x), low[1].min(y)],
            high: [high[0].max(x), high[1].max(y)],
        })
    }

    /// The width and the height.
    pub fn size(&self) -> [f64; 2] {
        [self.high[0] - self.low[0], self.high[1] - self.low[1]]
    }

    /// The position at these shares of the width and the height.
    pub fn at(&self, shares: [f64; 2]) -> [f64; 2] {
        [0, 1].map(|axis| self.low[axis] + shares[axis] * self.size()[axis])
    }

    /// Evenly spaced positions over the box, so many along each side, its corners included.
    pub fn samples(self, along: u32) -> impl Iterator<Item = [f64; 2]> {
        let share = move |step: u32| f64::from(step) / f64::from(along - 1);
        (0..along * along).map(move |at| self.at([share(at % along), share(at / along)]))
    }

    /// Of the longitudes that name one meridian, the one nearest to this box of degrees.
    pub fn nearest_turn(&self, [lon, lat]: [f64; 2]) -> [f64; 2] {
        let is_within = (self.low[0]..=self.high[0]).contains(&lon);
        let turns = if is_within { 0.0 } else { ((lon - self.at([0.5; 2])[0]) / 360.0).round() };
        [lon - 360.0 * turns, lat]
    }

    /// Whether every x could be a longitude, and every y a latitude.
    pub fn could_be_degrees(&self) -> bool {
        self.low[0] >= -360.0 && self.high[0] <= 360.0 && self.low[1] >= -90.0 && self.high[1] <= 90.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_projection_that_is_far_off_is_measured_on_the_ellipsoid() {
        let is_flat = |crs: &str, y: f64| {
            Space::new(crs.parse().ok(), Bounds::around([[5e5, y], [5.1e5, y + 1e4]])).is_flat()
        };
        assert!(is_flat("EPSG:32632", 5.6e6));
        assert!(is_flat("EPSG:3857", 0.0));
        assert!(!is_flat("EPSG:3857", 6.5e6));
    }
}
