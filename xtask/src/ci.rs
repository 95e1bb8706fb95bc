//! The checks that need only Rust and git, cheapest first.

use anyhow::Result;

use crate::workspace::{self, cargo};
use crate::{circles, edges, examples};

pub(crate) fn run() -> Result<()> {
    edges::run()?;
    circles::run()?;
    for args in [
        "fmt --all --check",
        "check --workspace --all-targets --locked",
        "clippy --workspace --all-targets --all-features --locked -- -D warnings",
        "doc --workspace --no-deps --all-features --locked",
        "test --workspace --locked",
        "xtask golden --check",
        // Any crate in an embedder's build can turn this on, and no byte may depend on it.
        "test --package xtask --locked --features serde_json/preserve_order",
    ] {
        eprintln!("$ cargo {args}");
        workspace::run(cargo(args).env("RUSTDOCFLAGS", "-D warnings"))?;
    }
    examples::run()
}
