//! Coordinate systems, and the way between each and WGS 84 longitude and latitude.

use std::fmt;
use std::str::FromStr;
use std::sync::{Arc, LazyLock};

use proj4rs::Proj;
use proj4rs::adaptors::transform_xy;
use serde::{Deserialize, Serialize};

/// A line for each code, with its PROJ string.
static EPSG: &str = include_str!(concat!(env!("OUT_DIR"), "/epsg.txt"));

const WGS84: &str = "+proj=longlat +datum=WGS84 +no_defs";
static LONLAT: LazyLock<Crs> = LazyLock::new(|| Crs::new("EPSG:4326", WGS84).expect("a sound definition"));

/// Two datums are defined by grids of shifts, which we do not carry. Their mean shifts stand in.
const WITHOUT_GRIDS: [(&str, &str); 2] =
    [("+datum=NAD27", "+ellps=clrk66 +towgs84=-8,160,176"), ("+nadgrids=nzgd2kgrid0005.gsb", "")];

/// A coordinate system, from its EPSG code or a PROJ string. x comes first: east, or longitude.
///
/// ```
/// let utm: bitplan_formats::geo::Crs = "EPSG:32632".parse()?;
/// let [lon, lat] = utm.lonlat([500_000.0, 0.0]).unwrap();
/// assert!((lon - 9.0).abs() < 1e-9 && lat.abs() < 1e-9);
/// # Ok::<(), bitplan_formats::geo::CrsError>(())
/// ```
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Crs {
    name: String,
    proj: Arc<Proj>,
    is_wgs84: bool,
}

/// Text that names no coordinate system that bitplan knows.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0} is not a known system of map coordinates; give a code such as EPSG:4326, or a PROJ string")]
pub struct CrsError(String);

impl Crs {
    /// Longitude and latitude on WGS 84.
    pub fn wgs84() -> Self {
        LONLAT.clone()
    }

    /// Whether it is known by an EPSG code, and not only by its parameters.
    pub fn has_code(&self) -> bool {
        self.name.starts_with("EPSG")
    }

    /// Whether x and y are longitude and latitude.
    pub fn is_geographic(&self) -> bool {
        self.proj.is_latlong()
    }

    /// The length of a projected system's unit.
    pub fn metres_per_unit(&self) -> f64 {
        self.proj.to_meter()
    }

    /// The name of a projected system's unit, in the plural.
    pub fn unit(&self) -> String {
        let named =
            [(1.0, "metres"), (1e3, "kilometres"), (0.3048, "feet"), (1200.0 / 3937.0, "US survey feet")];
        let metres = self.metres_per_unit();
        let name = named.iter().find(|(length, _)| (length / metres - 1.0).abs() < 1e-9);
        name.map_or_else(|| format!("units of {metres} m"), |(_, name)| (*name).to_owned())
    }

    /// The longitude, from -180 to 180, and the latitude of a position, unless it is off the Earth.
    pub fn lonlat(&self, position: [f64; 2]) -> Option<[f64; 2]> {
        let [lon, lat] = self.convert(&LONLAT, position)?;
        let lon = if lon.abs() > 180.0 { (lon + 180.0).rem_euclid(360.0) - 180.0 } else { lon };
        (lat.abs() <= 90.0).then_some([lon, lat])
    }

    /// The same place in another system, unless one of the two does not reach there.
    pub fn convert(&self, target: &Crs, position: [f64; 2]) -> Option<[f64; 2]> {
        if self == target {
            return Some(position);
        }
        let [x, y] = if self.is_geographic() { position.map(f64::to_radians) } else { position };
        let converted: [f64; 2] = transform_xy(&self.proj, &target.proj, x, y).ok()?.into();
        let converted = if target.is_geographic() { converted.map(f64::to_degrees) } else { converted };
        converted.iter().all(|coordinate| coordinate.is_finite()).then_some(converted)
    }

    /// The PROJ string of an EPSG code.
    pub(crate) fn definition(code: u16) -> Option<&'static str> {
        EPSG.split_once(&format!("\n{code} "))?.1.lines().next()
    }

    fn new(name: &str, definition: &str) -> Option<Self> {
        let usable =
            WITHOUT_GRIDS.iter().fold(definition.to_owned(), |text, (grid, mean)| text.replace(grid, mean));
        let proj = Proj::from_proj_string(&usable).ok()?;
        let is_map = !proj.is_geocent() && proj.has_inverse() && proj.to_meter().is_normal();
        is_map.then(|| Self { name: name.to_owned(), proj: Arc::new(proj), is_wgs84: definition == WGS84 })
    }
}

/// Takes `EPSG:3035`, `3035`, the URNs of GeoJSON, and PROJ strings.
impl FromStr for Crs {
    type Err = CrsError;

    fn from_str(text: &str) -> Result<Self, CrsError> {
        let (text, upper) = (text.trim(), text.trim().to_uppercase());
        let (authority, code) = upper.rsplit_once([':', '/']).unwrap_or(("EPSG", &upper));
        let crs = match code.trim().parse() {
            _ if text.starts_with('+') => Self::new(text, text),
            Ok(code) if authority.contains("EPSG") => {
                Self::definition(code).and_then(|definition| Self::new(&format!("EPSG:{code}"), definition))
            }
            _ => matches!(code, "CRS84" | "WGS84").then(Self::wgs84),
        };
        crs.ok_or_else(|| CrsError(text.to_owned()))
    }
}

impl PartialEq for Crs {
    fn eq(&self, other: &Self) -> bool {
        (self.is_wgs84 && other.is_wgs84) || self.name == other.name
    }
}

impl TryFrom<String> for Crs {
    type Error = CrsError;

    fn try_from(text: String) -> Result<Self, CrsError> {
        text.parse()
    }
}

impl From<Crs> for String {
    fn from(crs: Crs) -> Self {
        crs.name
    }
}

impl fmt::Display for Crs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

impl fmt::Debug for Crs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Crs({self})")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn codes_are_read_in_their_usual_spellings() {
        for text in ["EPSG:3857", "epsg:3857", " 3857", "urn:ogc:def:crs:EPSG::3857"] {
            assert_eq!(text.parse::<Crs>().unwrap().to_string(), "EPSG:3857");
        }
        assert_eq!("urn:ogc:def:crs:OGC:1.3:CRS84".parse(), Ok(Crs::wgs84()));
        for text in ["", "EPSG:1", "ESRI:3857", "EPSG:4978", "+proj=none"] {
            assert!(text.parse::<Crs>().is_err(), "{text}");
        }
    }

    #[test]
    fn feet_are_not_taken_for_metres() {
        assert_eq!("EPSG:2263".parse::<Crs>().unwrap().unit(), "US survey feet");
    }
}
