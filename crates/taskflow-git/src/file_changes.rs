//! A change as a list of files, each of which can be read by itself.

use crate::change::CODE;
use crate::{Change, CommitId, GitError, Merger, Repository};

/// The two states of the files between which a change lies.
#[derive(Debug)]
pub struct Span<'a> {
    merger: Merger<'a>,
    from: String,
    to: CommitId,
}

/// A file that differs. It has no `old` if it is added, and no `new` if it is deleted.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FileChange {
    /// What it was.
    pub old: Option<FileVersion>,
    /// What it is.
    pub new: Option<FileVersion>,
    /// How many lines are added and removed, where git has counted them.
    pub lines: Option<[u32; 2]>,
}

/// A file, a link or a submodule in a tree.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FileVersion {
    /// From the repository's top, in any encoding.
    pub path: Vec<u8>,
    /// As git spells it, such as `100644`.
    pub mode: String,
    /// The hash of its content, or a submodule's commit.
    pub id: String,
}

impl FileVersion {
    /// The size above which git is not asked to count a file's lines.
    pub const MAX_COUNTED_BYTES: u64 = 2 << 20;

    /// Whether it is a symbolic link, whose content is its target.
    pub fn is_link(&self) -> bool {
        self.mode == "120000"
    }

    /// Whether it is a commit of another repository, and so has no content here.
    pub fn is_submodule(&self) -> bool {
        self.mode == "160000"
    }
}

impl Repository {
    /// From the commit `from` to `to`.
    pub fn span(&self, from: &CommitId, to: &CommitId) -> Span<'_> {
        Span { merger: self.merger(), from: from.to_string(), to: to.clone() }
    }

    /// What `now` has beyond `before` and the base.
    pub fn span_since(&self, before: &Change, now: &Change) -> Result<Span<'_>, GitError> {
        if before.fork == now.fork {
            return Ok(self.span(&before.commit, &now.commit));
        }
        let merger = self.trial_merger()?;
        let from = merger.merge(before, &now.fork)?.tree.0;
        Ok(Span { merger, from, to: now.commit.clone() })
    }
}

impl Span<'_> {
    /// Every file that differs, with renames found and lines counted. Task files are left out.
    pub fn files(&self) -> Result<Vec<FileChange>, GitError> {
        self.list(&["-M", "--numstat"])
    }

    /// The same without reading any file, so that a rename is a deletion and an addition.
    pub fn entries(&self) -> Result<Vec<FileChange>, GitError> {
        self.list(&["--no-renames"])
    }

    /// The size of `file` in bytes.
    pub fn size(&self, file: &FileVersion) -> Result<u64, GitError> {
        let size = self.merger.git(&["cat-file", "-s", &file.id]).line()?;
        size.parse().map_err(|_| GitError::UnknownRevision(file.id.clone()))
    }

    /// The content of `file`.
    pub fn read(&self, file: &FileVersion) -> Result<Vec<u8>, GitError> {
        self.merger.git(&["cat-file", "blob", &file.id]).output()
    }

    fn list(&self, options: &[&str]) -> Result<Vec<FileChange>, GitError> {
        let threshold = format!("core.bigFileThreshold={}", FileVersion::MAX_COUNTED_BYTES);
        let command = ["-c", &threshold, "diff-tree", "-r", "-z", "--raw", "--no-abbrev"];
        // A `.gitmodules` can ask git to say nothing of a submodule.
        let rest =
            ["--ignore-submodules=none", "--no-textconv", &self.from, self.to.as_str(), "--"];
        let output = self.merger.git(&[&command[..], options, &rest, &CODE].concat()).output()?;
        parse(&output).ok_or_else(|| GitError::Failed("git's list of changes is cut off".into()))
    }
}

/// Git prints a record for each file, and then the counts of each in the same order.
fn parse(output: &[u8]) -> Option<Vec<FileChange>> {
    let (mut fields, mut files) = (output.split(|byte| *byte == 0).peekable(), Vec::new());
    while let Some(record) = fields.next_if(|field| field.starts_with(b":")) {
        let record: Vec<_> = str::from_utf8(&record[1..]).ok()?.split(' ').collect();
        let [old_mode, new_mode, old_id, new_id, status] = record[..] else { return None };
        let old_path = fields.next()?;
        let new_path = if status.starts_with('R') { fields.next()? } else { old_path };
        let version = |path: &[u8], mode: &str, id: &str| {
            (mode != "000000").then(|| FileVersion {
                path: path.into(),
                mode: mode.into(),
                id: id.into(),
            })
        };
        let (old, new) = (version(old_path, old_mode, old_id), version(new_path, new_mode, new_id));
        files.push(FileChange { old, new, lines: None });
    }
    for file in &mut files {
        let Some(counts) = fields.next().map(String::from_utf8_lossy) else { break };
        let [added, removed, path] = counts.splitn(3, '\t').collect::<Vec<_>>()[..] else { break };
        file.lines = added.parse().ok().zip(removed.parse().ok()).map(Into::into);
        if path.is_empty() {
            // The two paths of a rename follow.
            fields.nth(1)?;
        }
    }
    Some(files)
}
