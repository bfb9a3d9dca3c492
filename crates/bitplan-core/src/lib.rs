//! What bitplan's two engines share: the [`Budget`] that they spend, the [`Outcome`] that they
//! reach, and the [`Scale`] that turns fractions into the integers that they add up.

mod budget;
mod machine;
mod outcome;
mod scale;
mod shortage;
mod wording;

pub use budget::{Budget, Stop};
pub use outcome::{Figure, Outcome, Status};
pub use scale::Scale;
pub use shortage::Shortage;
pub use wording::list;
