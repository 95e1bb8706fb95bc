//! A temporary folder that goes away even if taskflow is interrupted or killed.

use std::io;
use std::process::{Child, Stdio};

use camino::Utf8PathBuf;

#[derive(Debug)]
pub(crate) struct Scratch {
    pub(crate) path: Utf8PathBuf,
    /// A process that removes the folder once nobody holds its stdin open.
    sweeper: Option<(Child, io::PipeWriter)>,
    _folder: tempfile::TempDir,
}

impl Scratch {
    pub(crate) fn new() -> io::Result<Self> {
        let folder = tempfile::Builder::new().prefix("taskflow-").tempdir()?;
        let path = Utf8PathBuf::try_from(std::path::absolute(folder.path())?)
            .map_err(|error| error.into_io_error())?;
        Ok(Self { sweeper: sweeper(&path), path, _folder: folder })
    }

    /// The stdin of a program that writes in the folder: the sweeper waits for it too.
    pub(crate) fn stdin_of_writer(&self) -> io::Result<Stdio> {
        self.sweeper.as_ref().map_or(Ok(Stdio::null()), |(_, pipe)| Ok(pipe.try_clone()?.into()))
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // This is an orderly end, in which `TempDir` removes the folder.
        if let Some((sweeper, _)) = &mut self.sweeper {
            let _ = sweeper.kill();
            let _ = sweeper.wait();
        }
    }
}

/// A library must not take over its program's signals, and nothing can catch a kill.
#[cfg(unix)]
fn sweeper(folder: &Utf8PathBuf) -> Option<(Child, io::PipeWriter)> {
    use std::os::unix::process::CommandExt;

    let (reader, writer) = io::pipe().ok()?;
    let mut command = std::process::Command::new("sh");
    command.args(["-c", r#"read -r _; rm -rf -- "$0""#, folder.as_str()]);
    // In a process group of its own, it does not get the terminal's Ctrl-C.
    command.process_group(0).stdin(reader).stdout(Stdio::null()).stderr(Stdio::null());
    Some((command.spawn().ok()?, writer))
}

#[cfg(not(unix))]
fn sweeper(_: &Utf8PathBuf) -> Option<(Child, io::PipeWriter)> {
    None
}
