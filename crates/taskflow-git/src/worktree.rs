//! The working tree that a folder lies in.

use std::collections::HashSet;

use camino::{Utf8Path, Utf8PathBuf};
use taskflow_schema::ProjectPath;

use crate::GitError;
use crate::command::Git;

/// A checkout of a repository, as seen from a folder inside it.
#[derive(Debug, Clone)]
pub struct Worktree {
    top: Utf8PathBuf,
    folder: Utf8PathBuf,
}

impl Worktree {
    /// The nearest working tree at or above `folder`, an absolute path. Git is not started for this.
    pub fn around(folder: &Utf8Path) -> Option<Self> {
        let top = folder.ancestors().find(|above| above.join(".git").exists())?;
        Some(Self { top: top.to_owned(), folder: folder.to_owned() })
    }

    /// Its top folder.
    pub fn top(&self) -> &Utf8Path {
        &self.top
    }

    pub(crate) fn folder(&self) -> &Utf8Path {
        &self.folder
    }

    /// The files at or below `paths` that git ignores and does not track, so that no clone has them.
    pub fn ignored(&self, paths: &[&str]) -> Result<HashSet<ProjectPath>, GitError> {
        self.files(&[&["--others", "--ignored", "--exclude-standard", "--"], paths].concat())
    }

    /// The files and submodules that git tracks.
    pub fn tracked(&self) -> Result<HashSet<ProjectPath>, GitError> {
        self.files(&["--cached"])
    }

    /// The files that git neither tracks nor ignores, and so shows in `git status`.
    pub fn untracked(&self) -> Result<HashSet<ProjectPath>, GitError> {
        self.files(&["--others", "--exclude-standard"])
    }

    /// The files that git does not track, and that no `.gitignore` names.
    pub fn untracked_by_gitignore_alone(&self) -> Result<HashSet<ProjectPath>, GitError> {
        self.files(&["--others", "--exclude-per-directory=.gitignore"])
    }

    /// Whether `folder` holds tracked files that a sparse checkout leaves out.
    pub fn leaves_out(&self, folder: &ProjectPath) -> Result<bool, GitError> {
        let args = ["ls-files", "-z", "-t", "--", &format!(":(literal){folder}")];
        let listing = Git::new(&self.folder, &args).output()?;
        Ok(listing.split(|byte| *byte == 0).any(|line| line.starts_with(b"S ")))
    }

    /// The text files that contain one of `texts`, apart from those that git ignores.
    pub fn files_containing(&self, texts: &[&str]) -> Result<HashSet<ProjectPath>, GitError> {
        let search = ["grep", "-lIzF", "--untracked", "--no-full-name", "--no-color", "-f", "-"];
        let listing =
            unless_none(Git::new(&self.folder, &search).output_for(texts.join("\n").as_bytes()))?;
        Ok(listing.split('\0').flat_map(str::parse).collect())
    }

    fn files(&self, args: &[&str]) -> Result<HashSet<ProjectPath>, GitError> {
        let listing = Git::new(&self.folder, &[&["ls-files", "-z"], args].concat()).text()?;
        Ok(listing.split('\0').flat_map(str::parse).collect())
    }

    /// The outermost submodule or other repository that `path` lies in, if that is not this one.
    pub fn inner_repository(&self, path: &ProjectPath) -> Option<ProjectPath> {
        let tops = path.folders().filter(|folder| self.folder.join(folder).join(".git").exists());
        tops.last()?.parse().ok()
    }

    /// The `paths` that git does not track and would ignore. They need not exist. Git fails if one
    /// lies beyond a link or in a submodule.
    pub fn would_ignore(&self, paths: &[&str]) -> Result<HashSet<ProjectPath>, GitError> {
        // The `./` keeps git from reading a leading `:` in a name as pathspec magic.
        let input: String = paths.iter().map(|path| format!("./{path}\0")).collect();
        let check = Git::new(&self.folder, &["check-ignore", "-z", "--stdin"]);
        let listing = unless_none(check.output_for(input.as_bytes()))?;
        Ok(listing.split('\0').filter_map(|path| path.strip_prefix("./")?.parse().ok()).collect())
    }
}

/// The output of a search. Git fails with no error output when it finds nothing.
fn unless_none(output: Result<Vec<u8>, GitError>) -> Result<String, GitError> {
    match output {
        Err(GitError::Failed(stderr)) if stderr.is_empty() => Ok(String::new()),
        other => Ok(String::from_utf8_lossy(&other?).into_owned()),
    }
}
