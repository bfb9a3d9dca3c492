//! A map fitted into a picture or a terminal, with north up and shapes as they are at its centre.

use super::Placement;
use crate::geo::{Bounds, Ground, Space};

/// From the map's x and y to distances right and down from the picture's top left corner.
pub(super) struct View {
    /// What is shown of the map.
    pub(super) bounds: Bounds,
    /// The width and the height in the picture.
    pub(super) size: [f64; 2],
    /// What a step in x and in y adds.
    scale: [f64; 2],
    is_geographic: bool,
}

impl View {
    /// The whole ground, as large as fits into `room`.
    pub(super) fn new(placement: &Placement, room: [f64; 2]) -> Self {
        let is_geographic = matches!(placement.setting.space, Space::Geographic(_));
        let mut bounds = placement.setting.ground.bounds();
        if let (Ground::Points(points), true) = (&placement.setting.ground, is_geographic) {
            // Points on both sides of the date line are closer together when counted from 0 to 360.
            let eastward = Bounds::around(points.iter().map(|&[lon, lat]| [lon.rem_euclid(360.0), lat]));
            bounds = if eastward.size()[0] < bounds.size()[0] - 1.0 { eastward } else { bounds };
        }
        let squeeze = if is_geographic { bounds.at([0.5; 2])[1].to_radians().cos().max(0.05) } else { 1.0 };
        let [width, height] = bounds.size();
        let zoom = (room[0] / (width * squeeze)).min(room[1] / height);
        let zoom = if zoom.is_normal() { zoom } else { 1.0 };
        let size = [(width * squeeze * zoom).min(room[0]), (height * zoom).min(room[1])];
        Self { bounds, size, scale: [squeeze * zoom, -zoom], is_geographic }
    }

    /// Where a position of the map is shown.
    pub(super) fn at(&self, position: [f64; 2]) -> [f64; 2] {
        let [x, y] = if self.is_geographic { self.bounds.nearest_turn(position) } else { position };
        self.along([x - self.bounds.low[0], y - self.bounds.high[1]])
    }

    /// How a step on the map is shown.
    pub(super) fn along(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        [x * self.scale[0], y * self.scale[1]]
    }
}
