//! A temporary folder that goes away even if taskflow is interrupted or killed.

use std::io;
use std::process::{Child, Stdio};

use camino::Utf8PathBuf;

#[derive(Debug)]
pub(crate) struct Scratch {
    pub(crate) path: Utf8PathBuf,
    /// A process that removes the folder once nobody holds its stdin open.
    cleaner: Option<(Child, io::PipeWriter)>,
    _folder: tempfile::TempDir,
}

impl Scratch {
    pub(crate) fn new() -> io::Result<Self> {
        let folder = tempfile::Builder::new().prefix("taskflow-").tempdir()?;
        let path = Utf8PathBuf::try_from(std::path::absolute(folder.path())?)
            .map_err(|error| error.into_io_error())?;
        Ok(Self { cleaner: cleaner(&path), path, _folder: folder })
    }

    /// The stdin for a child process that writes in the folder. It holds the pipe open, so the
    /// folder is not removed until that child has ended too.
    pub(crate) fn stdin_of_writer(&self) -> io::Result<Stdio> {
        self.cleaner.as_ref().map_or(Ok(Stdio::null()), |(_, pipe)| Ok(pipe.try_clone()?.into()))
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // On a normal drop `TempDir` removes the folder, so the cleanup process is not needed.
        if let Some((cleaner, _)) = &mut self.cleaner {
            let _ = cleaner.kill();
            let _ = cleaner.wait();
        }
    }
}

/// Starts a process that removes `folder` once the returned pipe is closed. A signal handler would
/// not do: a library must not take over its program's signals, and nothing can catch a kill.
#[cfg(unix)]
fn cleaner(folder: &Utf8PathBuf) -> Option<(Child, io::PipeWriter)> {
    use std::os::unix::process::CommandExt;

    let (reader, writer) = io::pipe().ok()?;
    let mut command = std::process::Command::new("sh");
    command.args(["-c", r#"read -r _; rm -rf -- "$0""#, folder.as_str()]);
    // The process gets its own process group, so that the terminal's Ctrl-C does not reach it.
    command.process_group(0).stdin(reader).stdout(Stdio::null()).stderr(Stdio::null());
    Some((command.spawn().ok()?, writer))
}

#[cfg(not(unix))]
fn cleaner(_: &Utf8PathBuf) -> Option<(Child, io::PipeWriter)> {
    None
}
