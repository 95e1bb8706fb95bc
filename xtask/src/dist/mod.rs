//! Packs the binary for people who have no Rust, and tries what it has packed. It publishes nothing.

mod archive;
mod contents;
mod npm;

use anyhow::Result;
use camino::Utf8Path;

use crate::workspace::{self, Binary};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Further platforms for the npm package to name, such as `darwin-arm64`. Run this task on
    /// each, for its binary's package
    #[arg(long, value_delimiter = ',', value_name = "OS-CPU")]
    also: Vec<String>,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let out = workspace::target().join("release-files");
    pack(&Binary::dist()?, &args.also, &out)?;
    println!("The archive and the npm packages are in {out}.");
    Ok(())
}

pub(crate) fn pack(taskflow: &Binary, other_platforms: &[String], out: &Utf8Path) -> Result<()> {
    if out.exists() {
        fs_err::remove_dir_all(out)?;
    }
    fs_err::create_dir_all(out)?;
    archive::try_out(&archive::pack(taskflow, out)?)?;
    npm::try_out(&npm::pack(taskflow, other_platforms, out)?)
}
