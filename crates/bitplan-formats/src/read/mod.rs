//! From files to tables and placement problems.
