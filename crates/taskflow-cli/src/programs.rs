//! Finds other programs on the `PATH`, and asks them for their versions.

use std::io::{self, Read, Seek};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde::Serialize;

/// Some harnesses take seconds to start.
const TIMEOUT: Duration = Duration::from_secs(10);
const POLL: Duration = Duration::from_millis(10);
const MAX_ANSWER_BYTES: u64 = 1024;

#[derive(Clone, Serialize)]
pub(crate) struct Program {
    pub(crate) path: String,
    /// `None` if `--version` failed, hung, or printed no version.
    pub(crate) version: Option<String>,
}

impl Program {
    pub(crate) fn find(name: &str) -> Option<Self> {
        let path = which::which_global(name).ok()?;
        let version = ask_for_version(&path).ok().and_then(|answer| version_in(&answer));
        Some(Self { version, path: path.display().to_string() })
    }
}

fn ask_for_version(program: &Path) -> io::Result<String> {
    // A pipe would stay open for as long as anything that the program has started lives.
    let mut answer = tempfile::tempfile()?;
    let mut command = Command::new(program);
    command.arg("--version").stdin(Stdio::null()).stdout(answer.try_clone()?).stderr(Stdio::null());
    let (mut child, deadline) = (command.spawn()?, Instant::now() + TIMEOUT);
    while child.try_wait()?.is_none() && Instant::now() < deadline {
        std::thread::sleep(POLL);
    }
    child.kill()?;
    if !child.wait()?.success() {
        return Err(io::Error::other("`--version` failed"));
    }
    answer.rewind()?;
    io::read_to_string(answer.take(MAX_ANSWER_BYTES))
}

/// The first word that looks like a version, as in `codex-cli 0.177.3`.
fn version_in(answer: &str) -> Option<String> {
    let answer = anstream::adapter::strip_str(answer).to_string();
    let mut words = answer.split_whitespace().map(|word| word.trim_matches(['v', '.']));
    let is_version =
        |word: &&str| word.starts_with(|c: char| c.is_ascii_digit()) && word.contains('.');
    words.find(is_version).map(str::to_owned)
}
