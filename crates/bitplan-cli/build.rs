//! Shortens the command's start on Linux, where it is a large part of a small job.

use std::env::var;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let is_static = var("CARGO_CFG_TARGET_FEATURE").is_ok_and(|features| features.contains("crt-static"));
    if var("TARGET").is_ok_and(|target| target == "x86_64-unknown-linux-gnu") && !is_static {
        // At a fixed address, the 15,000 pointers in our libraries' tables are not rewritten at each start.
        // All parsers are Rust, and libc, the heap and the stack are still placed at random.
        println!("cargo::rustc-link-arg-bins=-no-pie");
        // With the unwinder linked in, there is one shared library less to load.
        println!("cargo::rustc-link-arg-bins=-Wl,--push-state,--whole-archive,-lgcc_eh,--pop-state");
    }
}
