//! Exact plans of questions and layouts of units, each with a proven bound.
