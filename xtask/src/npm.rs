//! Other people's programs, installed privately from npm.

use std::process::Command;

use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};

use crate::workspace;

const NODE_MAJOR: u32 = 22;

/// Installs `package` below `prefix`, unless it is there. None of its code runs for that.
pub(crate) fn install(prefix: &Utf8Path, package: &str) -> Result<()> {
    // Written last, so that an install that was cut short is made again.
    let finished = prefix.join("installed");
    if finished.exists() {
        return Ok(());
    }
    eprintln!("Installing {package} in {prefix}");
    fs_err::create_dir_all(prefix)?;
    let mut npm = Command::new("npm");
    npm.args(["install", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"]);
    workspace::output(npm.arg("--prefix").arg(prefix).arg(package))?;
    Ok(fs_err::write(finished, package)?)
}

/// The binary itself, since a version manager's shim does not work in an empty environment.
pub(crate) fn recent_node() -> Result<Utf8PathBuf> {
    let script = "process.versions.node + ' ' + process.execPath";
    let answer = workspace::output(Command::new("node").args(["--print", script]))?;
    let (version, path) = answer.trim().split_once(' ').context("`node` gave no version")?;
    let major: u32 = version.split('.').next().unwrap_or_default().parse()?;
    ensure!(major >= NODE_MAJOR, "{path} is {version}, and not {NODE_MAJOR} or later");
    Ok(path.into())
}
