//! Marked blocks in `info/exclude`, which keep one person's installed files out of `git status`.
//!
//! All worktrees of a clone share that file, so each project in each worktree has its own block.

use std::collections::BTreeSet;
use std::io;

use camino::Utf8PathBuf;
use taskflow_schema::ProjectPath;

use crate::Repository;

const BEGIN: &str = "# taskflow:begin ";
const END: &str = "# taskflow:end";
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// The `info/exclude` file, as one project in one worktree uses it.
#[derive(Debug, Clone)]
pub struct Exclude {
    repository: Repository,
    file: Utf8PathBuf,
}

/// The patterns that one project in one worktree has added.
#[derive(Debug, PartialEq)]
struct Block {
    /// The worktree's git directory relative to the common directory, then ` /`, then the project's
    /// folder, as in `worktrees/fix /services/api/`.
    name: String,
    patterns: BTreeSet<String>,
}

impl Repository {
    /// The file of ignore rules that is never committed.
    pub fn exclude(&self) -> Exclude {
        let file = self.common_directory.join("info/exclude");
        Exclude { repository: self.clone(), file: taskflow_fs::canonical(&file).unwrap_or(file) }
    }
}

impl Exclude {
    /// Whether this project's block lists `paths`, and nothing else.
    pub fn lists(&self, paths: &BTreeSet<ProjectPath>) -> io::Result<bool> {
        let own = parse(&self.read()?).0.into_iter().find(|block| block.name == self.name());
        Ok(own.map(|block| block.patterns).unwrap_or_default() == self.patterns(paths))
    }

    /// The `paths` that another block lists. Git ignores them in this worktree too.
    pub fn hidden_by_others<'a>(
        &self,
        paths: impl Iterator<Item = &'a ProjectPath>,
    ) -> io::Result<BTreeSet<&'a ProjectPath>> {
        let (mut blocks, _) = parse(&self.read()?);
        blocks.retain(|block| block.name != self.name());
        let is_hidden = |path: &&ProjectPath| {
            blocks.iter().any(|block| block.patterns.contains(&self.pattern(path)))
        };
        Ok(paths.filter(is_hidden).collect())
    }

    /// The paths that this same project has listed from its other worktrees.
    pub fn listed_by_other_worktrees(&self) -> io::Result<BTreeSet<ProjectPath>> {
        let (name, prefix) = (self.name(), format!("/{}", self.prefix()));
        let folder = |name: &str| name.split_once(" /").map(|(_, folder)| folder.to_owned());
        let (mut blocks, _) = parse(&self.read()?);
        blocks.retain(|block| block.name != name && folder(&block.name) == folder(&name));
        let paths = blocks.iter().flat_map(|block| &block.patterns).map(|line| unescaped(line));
        Ok(paths.filter_map(|path| path.strip_prefix(&prefix)?.parse().ok()).collect())
    }

    /// Makes this project's block list `paths`, and drops the blocks of removed worktrees.
    /// The blocks come first in the file, so every other byte can stay as it is.
    pub fn set(&self, paths: &BTreeSet<ProjectPath>) -> io::Result<()> {
        if self.lists(paths)? {
            return Ok(());
        }
        let own_folder = self.repository.shared_folder("exclude");
        fs_err::create_dir_all(own_folder.path())?;
        let lock = fs_err::File::create(own_folder.path().join("lock"))?;
        lock.file().lock()?;

        let old = self.read()?;
        let (mut blocks, rest) = parse(&old);
        blocks.retain(|block| block.name != self.name() && self.has_worktree_of(block));
        blocks.push(Block { name: self.name(), patterns: self.patterns(paths) });
        blocks.sort_by(|a, b| a.name.cmp(&b.name));
        let mut new = if old.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK } else { &[] }.to_vec();
        for Block { name, patterns } in blocks.iter().filter(|block| !block.patterns.is_empty()) {
            let lines: String = patterns.iter().map(|pattern| format!("{pattern}\n")).collect();
            new.extend(format!("{BEGIN}{name}\n{lines}{END}\n").bytes());
        }
        new.extend(rest);

        self.file.parent().into_iter().try_for_each(fs_err::create_dir_all)?;
        let staged = self.file.with_file_name(".taskflow-staged");
        fs_err::write(&staged, new)?;
        if let Ok(found) = self.file.metadata() {
            fs_err::set_permissions(&staged, found.permissions())?;
        }
        fs_err::rename(staged, &self.file)
    }

    fn read(&self) -> io::Result<Vec<u8>> {
        match fs_err::read(&self.file) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
            outcome => outcome,
        }
    }

    /// The name of this project's block. It holds no absolute path, so a clone or a worktree can be
    /// moved.
    fn name(&self) -> String {
        let Repository { git_directory, common_directory, .. } = &self.repository;
        let linked = git_directory.file_name().filter(|_| git_directory != common_directory);
        let worktree = linked.map_or(".".to_owned(), |name| format!("worktrees/{name}"));
        format!("{worktree} /{}", self.prefix()).replace(['\r', '\n'], "?")
    }

    fn has_worktree_of(&self, block: &Block) -> bool {
        let worktree = block.name.split(" /").next().unwrap_or_default();
        self.repository.common_directory.join(worktree).exists()
    }

    fn prefix(&self) -> String {
        self.repository.prefix().iter().map(|folder| format!("{folder}/")).collect()
    }

    fn patterns(&self, paths: &BTreeSet<ProjectPath>) -> BTreeSet<String> {
        paths.iter().map(|path| self.pattern(path)).collect()
    }

    /// The pattern that matches `path` alone. No pattern can hold a line end, so `?` stands in.
    fn pattern(&self, path: &ProjectPath) -> String {
        let mut pattern = String::from("/");
        for c in self.prefix().chars().chain(path.as_str().chars()) {
            pattern.extend("*?[\\ ".contains(c).then_some('\\'));
            pattern.push(if matches!(c, '\r' | '\n') { '?' } else { c });
        }
        pattern
    }
}

fn unescaped(pattern: &str) -> String {
    let mut chars = pattern.chars();
    std::iter::from_fn(|| chars.next().and_then(|c| if c == '\\' { chars.next() } else { Some(c) }))
        .collect()
}

/// Splits `file` into taskflow's blocks and all other bytes. If a block has lost its end marker,
/// only its first line is dropped, because the lines after it may be the user's.
fn parse(file: &[u8]) -> (Vec<Block>, Vec<u8>) {
    let file = file.strip_prefix(BYTE_ORDER_MARK).unwrap_or(file);
    let text = |line| str::from_utf8(line).unwrap_or_default().trim_end_matches(['\r', '\n']);
    let lines: Vec<_> = file.split_inclusive(|byte| *byte == b'\n').collect();
    let (mut blocks, mut rest, mut ahead) = (Vec::new(), Vec::new(), &lines[..]);
    while let [line, after @ ..] = ahead {
        ahead = after;
        let Some(name) = text(line).strip_prefix(BEGIN) else {
            rest.extend(*line);
            continue;
        };
        let patterns = after.iter().map(|line| text(line)).take_while(|line| line.starts_with('/'));
        let patterns: Vec<_> = patterns.map(str::to_owned).collect();
        if after.get(patterns.len()).is_some_and(|line| text(line) == END) {
            ahead = &after[patterns.len() + 1..];
            blocks.push(Block { name: name.to_owned(), patterns: patterns.into_iter().collect() });
        }
    }
    (blocks, rest)
}
