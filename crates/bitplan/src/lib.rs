//! Exact plans of questions and layouts of units, each checked and with a proven bound.
//!
//! | Call | Takes | Gives |
//! |---|---|---|
//! | [`ask()`] | a table and [`AskOptions`] | a [`Key`] |
//! | [`place()`] | a map and [`PlaceOptions`] | a [`Placement`] |
//! | [`judge`] | a contest file | a number for each dataset |
//!
//! Each spends a [`Budget`], and at its end returns the best result so far. The default budget has no
//! time limit; the command's has 30 seconds.

mod ask;
mod error;
pub mod judge;
mod limits;
mod place;

pub use ask::{AskJob, AskOptions, ask};
pub use bitplan_ask::{Answer, Inapplicable, Lead, Node, Objective, Plan, Question, Score, Walk};
pub use bitplan_core::{Budget, Figure, Outcome, Status, Stop};
pub use bitplan_formats::geo::{Bounds, Crs, Lattice};
pub use bitplan_formats::read::map::{Column, MapOptions, Raster, Sample, Source};
pub use bitplan_formats::read::plan::SavedPlan;
pub use bitplan_formats::read::sheet::Sheet;
pub use bitplan_formats::read::table::{Account, Blank, LeftOut, Reason, TableOptions, TableSource};
pub use bitplan_formats::write::layout::{
    Findings, LayoutFormat, PlacedUnit, Placement, Spot, UnitPair, Units, Verdict,
};
pub use bitplan_formats::write::plan::{Key, KeyFormat, wording};
pub use bitplan_formats::{Error as FileError, Input};
pub use bitplan_place::{Rule, Spacing};
pub use error::Error;
pub use limits::Limits;
pub use place::{Mosaic, PlaceJob, PlaceOptions, place};

/// The manual's programs must compile.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/ask.md")]
#[doc = include_str!("../../../docs/place.md")]
struct Manual;
