//! The `bitplan` command.
