//! What bitplan's two engines share: the [`Budget`] that they spend, the [`Outcome`] that they
//! reach, and the [`Scale`] that turns fractions into the integers that they add up.

mod budget;
mod machine;
mod outcome;
mod scale;
mod wording;

pub use budget::{Budget, Shortage, Stop};
pub use outcome::{Figure, Outcome, Status};
pub use scale::Scale;
pub use wording::list;
