//! The checks that need only Rust, cheapest first.

use anyhow::Result;

use crate::workspace::{self, cargo};

pub(crate) fn run() -> Result<()> {
    for args in [
        "fmt --all --check",
        "check --workspace --all-targets --locked",
        "clippy --workspace --all-targets --all-features --locked -- -D warnings",
        "doc --workspace --no-deps --all-features --locked",
        "test --workspace --locked",
        "xtask golden --check",
    ] {
        eprintln!("$ cargo {args}");
        workspace::run(cargo(args).env("RUSTDOCFLAGS", "-D warnings"))?;
    }
    Ok(())
}
