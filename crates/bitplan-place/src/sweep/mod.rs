//! The sweep: the exact method for any graph. Sites are visited in order, and the state is the set of
//! sites ahead that are already ruled out.
//!
//! A narrow graph is one strip, whose `diagram` of states holds every layout. A wide one is cut into
//! overlapping `strips` that `balance` the weights of the sites that they share. Their best values
//! then add up to a tight bound, and steer a `guided` sweep of the whole.

mod balance;
mod diagram;
mod guided;
mod route;
mod strips;

pub(crate) use guided::Quota;
pub(crate) use route::Route;
pub(crate) use strips::Strips;
