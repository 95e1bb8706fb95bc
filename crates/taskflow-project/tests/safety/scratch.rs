//! A scratch project, and pictures of its disk.

use std::collections::BTreeMap;
use std::time::{Duration, SystemTime};

use camino::{Utf8Path, Utf8PathBuf};
use proptest::test_runner::{Config, RngSeed};
use taskflow_project::install::Action;
use taskflow_project::schema::Level;
use taskflow_project::{Editor, Error, Outcome, Project};

pub(crate) const SETTINGS: &str = ".claude/settings.json";
pub(crate) const TOML: &str = ".codex/config.toml";
pub(crate) const MARKDOWN: &str = "AGENTS.md";
pub(crate) const IGNORE: &str = ".cursorignore";
pub(crate) const MANIFEST: &str = ".taskflow/managed.json";

/// Its paths are those of a team's project at every level, so that one test serves them all.
pub(crate) struct Scratch {
    folder: tempfile::TempDir,
    pub(crate) level: Level,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Node {
    Folder,
    Link(Utf8PathBuf),
    File { text: String, mode: u32 },
}

pub(crate) type Tree = BTreeMap<String, Node>;

impl Scratch {
    pub(crate) fn empty() -> Self {
        Self::empty_at(Level::Team)
    }

    pub(crate) fn empty_at(level: Level) -> Self {
        Self { folder: tempfile::tempdir().unwrap(), level }
    }

    /// A project that installs all its own definitions for Claude Code.
    pub(crate) fn new() -> Self {
        Self::with_harnesses(&["claude"])
    }

    pub(crate) fn with_harnesses(harnesses: &[&str]) -> Self {
        Self::at(Level::Team, harnesses)
    }

    pub(crate) fn configure(&self, harnesses: &[&str], items: &[&str]) {
        let config =
            format!(r#"{{"version": 1, "harnesses": {harnesses:?}, "install": {items:?}}}"#);
        self.write(".taskflow/config.json", config);
    }

    pub(crate) fn root(&self) -> &Utf8Path {
        Utf8Path::from_path(self.folder.path()).unwrap()
    }

    pub(crate) fn path(&self, path: &str) -> Utf8PathBuf {
        self.root().join(self.real_name(path))
    }

    pub(crate) fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        fs_err::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs_err::write(self.path(path), bytes).unwrap();
    }

    pub(crate) fn read(&self, path: &str) -> Option<String> {
        fs_err::read_to_string(self.path(path)).ok()
    }

    #[track_caller]
    pub(crate) fn text(&self, path: &str) -> String {
        fs_err::read_to_string(self.path(path)).unwrap()
    }

    /// Replaces the first `from`, which must be there.
    #[track_caller]
    pub(crate) fn edit(&self, path: &str, from: &str, to: &str) {
        let text = self.text(path);
        assert!(text.contains(from), "no `{from}` in {text}");
        self.write(path, text.replacen(from, to, 1));
    }

    pub(crate) fn delete(&self, path: &str) {
        fs_err::remove_file(self.path(path)).unwrap();
    }

    /// Defines `custom:ID`, with the JSON members in `rest`.
    pub(crate) fn module(&self, id: &str, rest: &str) {
        let text = format!(r#"{{"id": "custom:{id}", "title": "T", {rest}}}"#);
        self.write(&format!(".taskflow/modules/{id}.json"), text);
    }

    pub(crate) fn editor(&self) -> Editor {
        self.open().into()
    }

    #[track_caller]
    pub(crate) fn install(&self) -> Outcome {
        self.editor().install(&[]).unwrap()
    }

    #[track_caller]
    pub(crate) fn force(&self) -> Outcome {
        self.editor().force(true).install(&[]).unwrap()
    }

    #[track_caller]
    pub(crate) fn uninstall(&self) -> Outcome {
        self.editor().uninstall_all().unwrap()
    }

    #[track_caller]
    pub(crate) fn is_clean(&self) -> bool {
        Project::open_and_check(&self.open()).unwrap().is_clean()
    }

    /// Runs an install that must fail and touch nothing, and gives its messages.
    #[track_caller]
    pub(crate) fn refused(&self) -> String {
        messages(&self.untouched(|| self.editor().install(&[])).unwrap_err())
    }

    /// Runs `action`, which must change no byte, mode or modification time.
    #[track_caller]
    pub(crate) fn untouched<T>(&self, action: impl FnOnce() -> T) -> T {
        let before = self.age();
        let value = action();
        assert!(self.is_as_aged(&before), "{before:#?}\nbecame\n{:#?}", self.tree());
        value
    }

    /// Backdates everything, so that any later write shows however coarse the clock is.
    pub(crate) fn age(&self) -> Tree {
        let tree = self.tree();
        for path in self.datable(&tree) {
            let file = std::fs::File::options().read(true).write(!cfg!(unix)).open(path);
            file.unwrap().set_modified(long_ago()).unwrap();
        }
        tree
    }

    pub(crate) fn is_as_aged(&self, aged: &Tree) -> bool {
        let is_old = |path| fs_err::metadata(path).unwrap().modified().unwrap() == long_ago();
        self.tree() == *aged && self.datable(aged).all(is_old)
    }

    fn datable(&self, tree: &Tree) -> impl Iterator<Item = Utf8PathBuf> {
        let datable = tree.iter().filter(|(_, node)| match node {
            Node::File { .. } => true,
            Node::Folder => cfg!(unix),
            Node::Link(_) => false,
        });
        datable.map(|(path, _)| self.path(path))
    }

    pub(crate) fn tree(&self) -> Tree {
        let tree = self.real_tree().into_iter();
        tree.filter_map(|(path, node)| Some((self.team_name(&path)?, node))).collect()
    }

    fn real_tree(&self) -> Tree {
        let (mut tree, mut pending) = (Tree::new(), vec![self.root().to_owned()]);
        while let Some(folder) = pending.pop() {
            for entry in folder.read_dir_utf8().unwrap() {
                let path = entry.unwrap().into_path();
                let metadata = path.symlink_metadata().unwrap();
                let node = if metadata.is_symlink() {
                    Node::Link(path.read_link_utf8().unwrap())
                } else if metadata.is_dir() {
                    pending.push(path.clone());
                    Node::Folder
                } else {
                    let text = String::from_utf8_lossy(&fs_err::read(&path).unwrap()).into_owned();
                    Node::File { text, mode: mode(&metadata) }
                };
                let name = path.strip_prefix(self.root()).unwrap().as_str().replace('\\', "/");
                tree.insert(name, node);
            }
        }
        tree
    }

    /// The tree, less what lies below `prefix`.
    pub(crate) fn tree_without(&self, prefix: &str) -> Tree {
        self.tree().into_iter().filter(|(path, _)| !path.starts_with(prefix)).collect()
    }

    pub(crate) fn outer_tree(&self) -> Tree {
        self.tree_without(".taskflow")
    }

    /// The files that contain `needle`.
    pub(crate) fn files_with(&self, needle: &str) -> Vec<String> {
        let has = |node: &Node| matches!(node, Node::File { text, .. } if text.contains(needle));
        self.tree().into_iter().filter(|(_, node)| has(node)).map(|(path, _)| path).collect()
    }

    /// A project with the same files and folders.
    pub(crate) fn copy(&self) -> Self {
        let copy = Self::empty_at(self.level);
        copy.reset_to(self);
        copy
    }

    /// Takes on the files and folders of `other`, in its own place, which installed files may name.
    pub(crate) fn reset_to(&self, other: &Self) {
        fs_err::remove_dir_all(self.root()).unwrap();
        fs_err::create_dir(self.root()).unwrap();
        for (path, node) in other.real_tree() {
            match node {
                Node::Folder => fs_err::create_dir(self.root().join(path)).unwrap(),
                _ => drop(fs_err::copy(other.root().join(&path), self.root().join(path)).unwrap()),
            }
        }
    }

    /// Runs the real git in a sealed environment, and gives what it printed.
    #[track_caller]
    pub(crate) fn run_git(&self, line: &str) -> String {
        let mut git = std::process::Command::new("git");
        git.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).current_dir(self.root());
        let output = git.args(line.split(' ')).output().unwrap();
        assert!(output.status.success(), "git {line}: {output:?}");
        String::from_utf8(output.stdout).unwrap()
    }
}

fn long_ago() -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000)
}

#[cfg(unix)]
fn mode(metadata: &std::fs::Metadata) -> u32 {
    std::os::unix::fs::MetadataExt::mode(metadata) & 0o777
}

#[cfg(not(unix))]
fn mode(_: &std::fs::Metadata) -> u32 {
    0
}

pub(crate) fn messages(error: &Error) -> String {
    error.diagnostics().iter().map(|problem| format!("{problem}\n")).collect()
}

pub(crate) fn actions(outcome: &Outcome) -> Vec<Action> {
    let outer = outcome.changes.iter().filter(|change| !change.path.as_str().starts_with(".task"));
    outer.map(|change| change.action).collect()
}

pub(crate) fn warns(outcome: &Outcome, code: &str) -> bool {
    outcome.warnings.iter().any(|warning| warning.code == code)
}

/// `PROPTEST_CASES` asks for a longer run.
pub(crate) fn seeded(cases: u32) -> Config {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |cases| cases.parse().unwrap());
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}
