//! Finds other programs on the `PATH`, and asks them for their versions.

use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use serde::Serialize;

/// Some harnesses take seconds to start.
const PATIENCE: Duration = Duration::from_secs(10);
const MAX_ANSWER_BYTES: u64 = 200;

#[derive(Serialize)]
pub(crate) struct Program {
    pub(crate) path: String,
    /// `None` if `--version` printed no version in time.
    pub(crate) version: Option<String>,
}

impl Program {
    pub(crate) fn find(name: &str) -> Option<Self> {
        let path = which::which_global(name).ok()?;
        Some(Self { version: version_of(&path), path: path.display().to_string() })
    }
}

/// The first word of the first line that starts with a digit, as in `codex-cli 0.177.3`.
fn version_of(program: &Path) -> Option<String> {
    let mut command = Command::new(program);
    command.arg("--version").stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = command.spawn().ok()?;
    let (stdout, (sender, receiver)) = (child.stdout.take()?, mpsc::channel());
    std::thread::spawn(move || {
        sender.send(BufReader::new(stdout.take(MAX_ANSWER_BYTES)).lines().next())
    });
    let line = receiver.recv_timeout(PATIENCE);
    // Both fail only if the program has already ended.
    let _ = child.kill().and_then(|()| child.wait());
    let line = line.ok()??.ok()?;
    let mut words = line.split_whitespace().map(|word| word.trim_matches(['v', '.']));
    words.find(|word| word.starts_with(|c: char| c.is_ascii_digit())).map(str::to_owned)
}
