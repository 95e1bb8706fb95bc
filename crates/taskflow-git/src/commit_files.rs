//! A few files of a commit, without a checkout. Paths start at the folder that the repository was
//! opened in.

use camino::Utf8Path;
use taskflow_schema::{ProjectPath, limits};

use crate::command::Git;
use crate::objects::{self, Mode};
use crate::scratch::Scratch;
use crate::{CommitId, GitError, Repository};

/// Some files of a commit, in a temporary folder.
#[derive(Debug)]
pub struct CommitFiles(Scratch);

impl CommitFiles {
    /// The folder that stands for the one that the repository was opened in.
    pub fn path(&self) -> &Utf8Path {
        &self.0.path
    }
}

impl Repository {
    /// Whether `tip` has a change to `paths` that none of `known` has.
    pub fn has_news(
        &self,
        tip: &CommitId,
        known: &[&CommitId],
        paths: &[&str],
    ) -> Result<bool, GitError> {
        if known.contains(&tip) {
            return Ok(false);
        }
        let known: Vec<_> = known.iter().map(|commit| commit.as_str()).collect();
        let args = [&["rev-list", "-1", tip.as_str(), "--not"], &known[..], &["--"], paths];
        Ok(!Git::new(self.worktree.folder(), &args.concat()).line()?.is_empty())
    }

    /// The bytes of the file at `path` in `commit`, if it has one.
    pub fn file_at(&self, commit: &CommitId, path: &str) -> Result<Option<Vec<u8>>, GitError> {
        Ok(self.read_at(commit, &[path])?.pop().map(|(_, bytes)| bytes))
    }

    /// The same for a `path` from the top of the repository, whatever the file's size.
    pub fn blob_at(&self, commit: &CommitId, path: &str) -> Option<Vec<u8>> {
        self.git(&["cat-file", "blob", &format!("{commit}:{path}")]).output().ok()
    }

    /// The files at `paths` as `commit` has them.
    pub fn files_at(&self, commit: &CommitId, paths: &[&str]) -> Result<CommitFiles, GitError> {
        let scratch = Scratch::new()?;
        for (path, bytes) in self.read_at(commit, paths)? {
            let Ok(path) = path.parse::<ProjectPath>() else { continue };
            let path = scratch.path.join(path.as_str());
            path.parent().into_iter().try_for_each(fs_err::create_dir_all)?;
            fs_err::write(path, bytes)?;
        }
        Ok(CommitFiles(scratch))
    }

    fn read_at(
        &self,
        commit: &CommitId,
        paths: &[&str],
    ) -> Result<Vec<(String, Vec<u8>)>, GitError> {
        let args = [&["ls-tree", "-r", "-z", "--long", "--", commit.as_str()], paths].concat();
        let mut files = objects::listed(Git::new(self.worktree.folder(), &args))?;
        files.retain(|(_, it)| it.mode != Mode::Link && it.size <= limits::DEFINITION_BYTES);
        let contents = objects::read(self.top(), &Vec::from_iter(files.iter().map(|it| &it.1)))?;
        Ok(files.into_iter().map(|(path, _)| path).zip(contents).collect())
    }
}
