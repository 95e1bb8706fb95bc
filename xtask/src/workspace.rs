//! The checkout, scratch folders, and running other programs.

use std::collections::BTreeMap;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use taskflow_project::fs::{File, Root};

pub(crate) fn root() -> &'static Utf8Path {
    Utf8Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is inside the workspace")
}

/// Cargo, in the workspace.
pub(crate) fn cargo(args: &str) -> Command {
    let mut command = Command::new(env!("CARGO"));
    command.args(args.split(' ')).current_dir(root());
    command
}

/// Runs `command` with its output shown, and fails if it does.
pub(crate) fn run(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| format!("could not start {command:?}"))?;
    ensure!(status.success(), "{command:?} failed with {status}");
    Ok(())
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

/// Writes `file` at `path`, with the folders above it.
pub(crate) fn write(path: &Utf8Path, file: &File) -> Result<()> {
    use taskflow_project::fs::{Disk, RealDisk};
    fs_err::create_dir_all(path.parent().context("the file has no folder")?)?;
    if path.exists() {
        fs_err::remove_file(path)?;
    }
    Ok(RealDisk.create_file(path, file, false)?)
}
