//! Two npm packages: a launcher for all platforms, and this platform's binary, which the launcher
//! names as an optional dependency. npm picks by `os` and `cpu`, so neither has an install script.

use std::process::Command;

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};
use serde_json::{Map, Value, json};

use super::contents::start_package;
use crate::smoke;
use crate::workspace::{self, Binary, Scratch, VERSION, write_text};

/// `npm/taskflow.js` has this name too.
const NAME: &str = "taskflow-cli";

pub(super) fn pack(
    taskflow: &Binary,
    other_platforms: &[String],
    out: &Utf8Path,
) -> Result<[Utf8PathBuf; 2]> {
    let (scratch, platform) = (Scratch::new()?, ask_node("process.platform + '-' + process.arch")?);
    let (os, cpu) = platform.split_once('-').context("Node named no platform")?;
    let mut binary = json!({
        "name": format!("{NAME}-{platform}"),
        "description": format!("The taskflow binary for {platform}. Install {NAME} to use it."),
        "os": [os], "cpu": [cpu],
    });
    if cfg!(all(target_os = "linux", target_env = "gnu")) {
        binary["libc"] = json!(["glibc"]);
    }
    let platforms = other_platforms.iter().chain([&platform]);
    let binaries: Map<_, _> =
        platforms.map(|it| (format!("{NAME}-{it}"), json!(VERSION))).collect();
    let launcher = json!({
        "name": NAME,
        "description": "Keep the prompts, skills, hooks and MCP servers of coding agents in one place",
        "type": "module", "bin": { "taskflow": "taskflow.js" }, "engines": { "node": ">=18" },
        "optionalDependencies": binaries,
    });
    Ok([
        tarball(binary, &taskflow.path, &scratch.path.join("binary"), out)?,
        tarball(
            launcher,
            &workspace::root().join("npm/taskflow.js"),
            &scratch.path.join("launcher"),
            out,
        )?,
    ])
}

fn tarball(
    mut manifest: Value,
    program: &Utf8Path,
    folder: &Utf8Path,
    out: &Utf8Path,
) -> Result<Utf8PathBuf> {
    (manifest["version"], manifest["license"]) = (json!(VERSION), json!(env!("CARGO_PKG_LICENSE")));
    start_package(folder)?;
    fs_err::copy(program, folder.join(program.file_name().context("the program has no name")?))?;
    write_text(&folder.join("package.json"), &format!("{manifest:#}\n"))?;
    let args = ["pack", "--silent", "--pack-destination", out.as_str()];
    Ok(out.join(workspace::output(Command::new("npm").args(args).current_dir(folder))?.trim()))
}

/// Installs them as the manual says, with a `PATH` that then holds only Node.
pub(super) fn try_out(tarballs: &[Utf8PathBuf]) -> Result<()> {
    let prefix = Scratch::new()?;
    let args = ["install", "--global", "--offline", "--prefix", prefix.path.as_str()];
    workspace::output(Command::new("npm").args(args).args(tarballs).current_dir(&prefix.path))?;
    let bin = prefix.path.join("bin");
    workspace::run(
        Command::new("ln").args(["-s", &ask_node("process.execPath")?]).arg(bin.join("node")),
    )?;
    smoke::run(&bin.join("taskflow"))
}

fn ask_node(expression: &str) -> Result<String> {
    Ok(workspace::output(Command::new("node").args(["--print", expression]))?.trim().to_owned())
}
