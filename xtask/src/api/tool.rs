//! The pinned cargo-semver-checks.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::workspace::{self, cargo};

const NAME: &str = "cargo-semver-checks";
const VERSION: &str = "0.51.0";

/// The one on the `PATH` if it has the right version, or else one in the user's cache folder.
pub(super) fn find_or_install() -> Result<PathBuf> {
    let home = std::env::home_dir().context("there is no home folder to keep the tool in")?;
    let cache = home.join(format!(".cache/taskflow/{NAME}-{VERSION}"));
    let cached = cache.join("bin").join(NAME);
    if let Some(found) =
        [NAME.into(), cached.clone()].into_iter().find(|path: &PathBuf| is_pinned(path))
    {
        return Ok(found);
    }
    // Its own manifest optimises every dependency even in a debug build.
    let mut install = cargo(&format!(
        "install --locked --debug --force --config profile.dev.debug=false \
         --config profile.dev.package.\"*\".opt-level=0 {NAME}@{VERSION} --root"
    ));
    workspace::run(install.arg(cache))?;
    Ok(cached)
}

fn is_pinned(program: &Path) -> bool {
    workspace::output(Command::new(program).arg("--version"))
        .is_ok_and(|answer| answer.trim() == format!("{NAME} {VERSION}"))
}
