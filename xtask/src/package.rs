//! Shows that the packages, and a clone of the repository, each hold all that the binary needs.

use std::process::Command;

use anyhow::{Result, ensure};

use crate::workspace::{self, Binary, IN_EVERY_PACKAGE, Scratch, VERSION, cargo, write_text};
use crate::{dist, smoke};

/// Works on the last commit, and builds in a folder of its own.
pub(crate) fn run() -> Result<()> {
    let scratch = Scratch::new()?;
    let build = workspace::target().join("packaging");
    workspace::run(
        cargo("package --workspace --exclude xtask --locked --no-verify")
            .env("CARGO_TARGET_DIR", &build),
    )?;

    // Cargo takes a git source for unchanged, and would reuse these crates as an older commit had them.
    for entry in build.join("debug/.fingerprint").read_dir_utf8().into_iter().flatten().flatten() {
        if entry.file_name().starts_with("taskflow-") {
            fs_err::remove_dir_all(entry.path())?;
        }
    }

    let mut patches = "[patch.crates-io]\n".to_owned();
    for entry in workspace::root().join("crates").read_dir_utf8()? {
        let name = entry?.file_name().to_owned();
        let archive = build.join(format!("package/{name}-{VERSION}.crate"));
        workspace::run(Command::new("tar").arg("-xzf").arg(archive).current_dir(&scratch.path))?;
        let folder = format!("{name}-{VERSION}");
        for file in IN_EVERY_PACKAGE {
            ensure!(scratch.path.join(&folder).join(file).is_file(), "{name} lacks {file}");
        }
        patches += &format!("{name} = {{ path = \"{folder}\" }}\n");
    }
    write_text(&scratch.path.join(".cargo/config.toml"), &patches)?;

    let install = |source: &str| {
        let mut install = cargo(&format!("install --debug --force --root . {source}"));
        workspace::run(install.current_dir(&scratch.path).env("CARGO_TARGET_DIR", &build))?;
        smoke::run(&scratch.path.join("bin/taskflow"))
    };
    install(&format!("--path taskflow-cli-{VERSION}"))?;
    fs_err::remove_dir_all(scratch.path.join(".cargo"))?;
    fs_err::create_dir(scratch.path.join("clone"))?;
    workspace::run(
        Command::new("git")
            .args(["clone", "--quiet"])
            .arg(workspace::root())
            .arg(scratch.path.join("clone")),
    )?;
    install(&format!("--locked --git file://{}/clone taskflow-cli", scratch.path))?;
    dist::pack(&Binary::at(&scratch.path.join("bin/taskflow")), &[], &scratch.path.join("dist"))
}
