//! The `bitplan` command.

fn main() {}
