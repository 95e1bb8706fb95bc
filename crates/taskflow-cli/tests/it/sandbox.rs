//! A scratch project, and the binary in a sealed environment.

use std::collections::BTreeMap;
use std::fmt;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub(crate) struct Sandbox(tempfile::TempDir);

/// The exit code and both streams. `Display` is for snapshots.
pub(crate) struct Run {
    pub(crate) code: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Sandbox {
    pub(crate) fn empty() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A project whose config has `keys` after its version.
    pub(crate) fn with_config(keys: &str) -> Self {
        let sandbox = Self::empty();
        sandbox.write(".taskflow/config.json", &format!("{{\"version\": 1, {keys}}}\n"));
        sandbox
    }

    pub(crate) fn root(&self) -> &Path {
        self.0.path()
    }

    pub(crate) fn path(&self, path: &str) -> PathBuf {
        self.root().join(path)
    }

    pub(crate) fn write(&self, path: &str, text: &str) {
        fs_err::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs_err::write(self.path(path), text).unwrap();
    }

    pub(crate) fn read(&self, path: &str) -> String {
        fs_err::read_to_string(self.path(path)).unwrap()
    }

    /// The names in the project's own folder, sorted.
    pub(crate) fn names(&self) -> Vec<String> {
        let entries = fs_err::read_dir(self.root()).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub(crate) fn files(&self) -> BTreeMap<String, Vec<u8>> {
        files_below(self.root())
    }

    /// The binary with `line` as its arguments, split as a shell would.
    pub(crate) fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_taskflow"));
        command.args(shlex::split(line).unwrap()).current_dir(self.root()).env_clear();
        command.env("PATH", std::env::var_os("PATH").unwrap_or_default());
        command
    }

    /// A shell that runs `script`, with the binary on its `PATH` and git's settings from `home`.
    pub(crate) fn shell(&self, script: &str, home: &Path) -> Command {
        let binary = Path::new(env!("CARGO_BIN_EXE_taskflow")).parent().unwrap();
        let path = format!("{}:{}", binary.display(), std::env::var("PATH").unwrap());
        let mut shell = Command::new("sh");
        shell.args(["-c", script]).current_dir(self.root()).env_clear();
        shell.env("PATH", path).env("HOME", home).env("GIT_CONFIG_NOSYSTEM", "1");
        shell
    }

    pub(crate) fn run(&self, line: &str) -> Run {
        Run::of(&mut self.command(line), "")
    }

    /// Runs a command that must succeed, and gives its stdout.
    #[track_caller]
    pub(crate) fn ok(&self, line: &str) -> String {
        let run = self.run(line);
        assert_eq!(run.code, 0, "taskflow {line}\n{run}");
        run.stdout
    }

    #[track_caller]
    pub(crate) fn json(&self, line: &str) -> serde_json::Value {
        let run = self.run(&format!("--json {line}"));
        assert_eq!(run.stderr, "");
        serde_json::from_str(&run.stdout).unwrap()
    }
}

/// The content of every file, by its path from `folder`.
pub(crate) fn files_below(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in fs_err::read_dir(folder).unwrap().map(Result::unwrap) {
        let (name, path) = (entry.file_name().into_string().unwrap(), entry.path());
        if path.is_dir() {
            let below = files_below(&path).into_iter();
            files.extend(below.map(|(rest, bytes)| (format!("{name}/{rest}"), bytes)));
        } else {
            files.insert(name, fs_err::read(path).unwrap());
        }
    }
    files
}

impl Run {
    pub(crate) fn of(command: &mut Command, stdin: &str) -> Self {
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        child.stdin.take().unwrap().write_all(stdin.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl fmt::Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "exit {}", self.code)?;
        let streams = [("stdout", &self.stdout), ("stderr", &self.stderr)];
        streams
            .iter()
            .filter(|(_, text)| !text.is_empty())
            .try_for_each(|(name, text)| write!(f, "[{name}]\n{text}"))
    }
}
