//! The files that bitplan reads and writes.
