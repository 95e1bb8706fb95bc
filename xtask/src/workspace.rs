//! The checkout, scratch folders, and running other programs.

use std::collections::BTreeMap;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use taskflow_project::fs::{File, Root};

pub(crate) const VERSION: &str = env!("CARGO_PKG_VERSION");
pub(crate) const IN_EVERY_PACKAGE: [&str; 3] = ["LICENSE-MIT", "LICENSE-APACHE", "README.md"];

pub(crate) fn root() -> &'static Utf8Path {
    Utf8Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is inside the workspace")
}

/// The folder that cargo builds in.
pub(crate) fn target() -> Utf8PathBuf {
    root().join(std::env::var("CARGO_TARGET_DIR").as_deref().unwrap_or("target"))
}

/// Cargo, in the workspace.
pub(crate) fn cargo(args: &str) -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or(env!("CARGO").into()));
    command.args(args.split(' ')).current_dir(root());
    command
}

/// Runs `command` with its output shown, and fails if it does.
pub(crate) fn run(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| format!("could not start {command:?}"))?;
    ensure!(status.success(), "{command:?} failed with {status}");
    Ok(())
}

/// The stdout of `command`, which must succeed.
pub(crate) fn output(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("could not start {command:?}"))?;
    let [stdout, stderr] =
        [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    ensure!(
        output.status.success(),
        "{command:?} failed with {}:\n{stdout}{stderr}",
        output.status
    );
    Ok(stdout.into_owned())
}

/// Empties the environment of `command` but for the `PATH`, since xtask may run in an agent's shell.
pub(crate) fn as_a_person(command: &mut Command) -> &mut Command {
    command.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)))
}

/// Keeps this machine's git settings, such as its user's name, from `command` and what it starts.
pub(crate) fn without_git_config(command: &mut Command) -> &mut Command {
    command
        .env("GIT_CONFIG_GLOBAL", "/dev/null")
        .env("GIT_CONFIG_NOSYSTEM", "1")
        .env_remove("GIT_CONFIG_COUNT")
}

/// Makes `folder` a repository with one commit, whatever git's configuration on this machine is.
pub(crate) fn commit_all(folder: &Utf8Path) -> Result<()> {
    for args in
        ["init", "add .", "-c user.name=test -c user.email=test@example.com commit -m Start"]
    {
        let mut git = Command::new("git");
        output(without_git_config(&mut git).args(args.split(' ')).current_dir(folder))?;
    }
    Ok(())
}

/// A built `taskflow`.
pub(crate) struct Binary {
    pub(crate) path: Utf8PathBuf,
}

impl Binary {
    pub(crate) fn debug() -> Result<Self> {
        run(&mut cargo("build --quiet --locked --package taskflow-cli"))?;
        Ok(Self::at(&target().join("debug/taskflow")))
    }

    pub(crate) fn dist() -> Result<Self> {
        run(&mut cargo("build --quiet --locked --package taskflow-cli --profile dist"))?;
        Ok(Self::at(&target().join("dist/taskflow")))
    }

    pub(crate) fn at(path: &Utf8Path) -> Self {
        Self { path: path.to_owned() }
    }

    pub(crate) fn command(&self, folder: &Utf8Path, args: &[&str]) -> Command {
        let mut command = Command::new(&self.path);
        as_a_person(&mut command).args(args).current_dir(folder);
        command
    }

    pub(crate) fn output(&self, folder: &Utf8Path, args: &[&str]) -> Result<String> {
        output(&mut self.command(folder, args))
    }
}

/// A folder outside the checkout, removed when dropped.
pub(crate) struct Scratch {
    pub(crate) path: Utf8PathBuf,
    _guard: tempfile::TempDir,
}

impl Scratch {
    pub(crate) fn new() -> Result<Self> {
        let guard = tempfile::tempdir()?;
        Ok(Self { path: Utf8PathBuf::try_from(guard.path().to_owned())?, _guard: guard })
    }
}

/// Every file below `folder`, by its path from there.
pub(crate) fn read_tree(folder: &Utf8Path) -> Result<BTreeMap<String, File>> {
    let root = Root::open(folder.parent().context("the folder has no parent")?)?;
    let (reader, name) = (root.reader(), folder.file_name().context("the folder has no name")?);
    let files = reader.walk(&name.parse()?)?.into_iter().map(|listed| {
        let path = listed.path.below(name).context("a walk stays below its folder")?;
        Ok((path.to_string(), reader.read_listed(listed, u64::from(u32::MAX))?))
    });
    files.collect()
}

pub(crate) fn write_text(path: &Utf8Path, text: &str) -> Result<()> {
    write(path, &File::new(text.as_bytes()))
}

/// Writes `file` at `path`, with the folders above it.
pub(crate) fn write(path: &Utf8Path, file: &File) -> Result<()> {
    use taskflow_project::fs::{Disk, RealDisk};
    fs_err::create_dir_all(path.parent().context("the file has no folder")?)?;
    if path.exists() {
        fs_err::remove_file(path)?;
    }
    Ok(RealDisk.create_file(path, file, false)?)
}
