//! Exchanges files between clones through one git ref. Files are only ever added to that ref.

use std::io::Write;

use camino::Utf8Path;
use taskflow_schema::ProjectPath;

use crate::command::Git;
use crate::objects::{self, Blob, Mode};
use crate::{GitError, Repository};

/// The name of the ref, both locally and on the remote. It is not a branch, and is never checked
/// out.
pub const SYNC_REF: &str = "refs/taskflow/tasks";

/// What a remote had under [`SYNC_REF`] when it was asked.
#[derive(Debug)]
pub struct Exchange<'a> {
    folder: &'a Utf8Path,
    remote: &'a str,
    tip: Option<String>,
    files: Vec<RemoteFile>,
}

/// A file that the remote has. Its path is untrusted, and may be anything.
#[derive(Debug)]
pub struct RemoteFile {
    /// Its path in the ref's tree.
    pub path: String,
    blob: Blob,
}

impl RemoteFile {
    /// Whether it is a regular file of at most `limit` bytes.
    pub fn is_plain(&self, limit: u64) -> bool {
        self.blob.mode != Mode::Link && self.blob.size <= limit
    }

    /// Whether it is `length` bytes long.
    pub fn has_length(&self, length: usize) -> bool {
        self.blob.size == length as u64
    }
}

impl Repository {
    /// Fetches [`SYNC_REF`] from `remote`, a name or a URL. No branch, index or working file
    /// changes.
    pub fn exchange_with<'a>(&'a self, remote: &'a str) -> Result<Exchange<'a>, GitError> {
        let folder = self.top();
        let tip = remote_tip(folder, remote)?;
        let mut files = Vec::new();
        if let Some(tip) = &tip {
            let known = Git::new(folder, &["rev-parse", "--verify", "--quiet", SYNC_REF]).line();
            if known.ok().as_ref() != Some(tip) {
                let quiet =
                    ["--quiet", "--no-write-fetch-head", "--no-auto-maintenance", "--refmap="];
                let only_this_ref = ["--no-tags", "--no-recurse-submodules", "--no-filter"];
                let fetch = [&["fetch"][..], &quiet, &only_this_ref, &["--", remote, SYNC_REF]];
                Git::new(folder, &fetch.concat()).output()?;
                update_local_ref(folder, tip);
            }
            let listed = objects::list(folder, tip)?;
            files.extend(listed.into_iter().map(|(path, blob)| RemoteFile { path, blob }));
        }
        Ok(Exchange { folder, remote, tip, files })
    }
}

impl Exchange<'_> {
    /// The remote's files.
    pub fn files(&self) -> &[RemoteFile] {
        &self.files
    }

    /// The content of each of `files`, in their order.
    pub fn read(&self, files: &[&RemoteFile]) -> Result<Vec<Vec<u8>>, GitError> {
        objects::read(self.folder, &files.iter().map(|file| &file.blob).collect::<Vec<_>>())
    }

    /// Pushes a commit that adds `files`. Returns `false`, and adds nothing, if another clone
    /// pushed first.
    pub fn send(&self, files: &[(ProjectPath, &[u8])]) -> Result<bool, GitError> {
        let commit = self.commit(files)?;
        let refspec = format!("{commit}:{SYNC_REF}");
        let only_this_ref = ["--no-follow-tags", "--recurse-submodules=no"];
        let push =
            [&["push", "--quiet"][..], &only_this_ref, &["--", self.remote, &refspec]].concat();
        match Git::new(self.folder, &push).output() {
            Ok(_) => {
                update_local_ref(self.folder, &commit);
                Ok(true)
            }
            Err(_) if remote_tip(self.folder, self.remote)? != self.tip => Ok(false),
            Err(error) => Err(error),
        }
    }

    /// Makes a commit that adds `files` on top of the remote's commit, and returns its hash. No ref
    /// moves.
    fn commit(&self, files: &[(ProjectPath, &[u8])]) -> Result<String, GitError> {
        let message = "Add task events\n";
        let parent = self.tip.as_ref().map(|tip| format!("from {tip}\n")).unwrap_or_default();
        let mut script = format!(
            "commit {SYNC_REF}\nmark :1\ncommitter taskflow <> now\ndata {}\n{message}{parent}",
            message.len()
        )
        .into_bytes();
        for (path, bytes) in files {
            writeln!(script, "M 100644 inline {path}\ndata {}", bytes.len())?;
            script.extend(*bytes);
        }
        // A `reset` with no commit makes git forget the ref that it would have moved.
        writeln!(script, "\nget-mark :1\nreset {SYNC_REF}")?;
        let import = Git::new(self.folder, &["fast-import", "--quiet", "--date-format=now"]);
        Ok(String::from_utf8_lossy(&import.output_for(&script)?).trim().to_owned())
    }
}

fn remote_tip(folder: &Utf8Path, remote: &str) -> Result<Option<String>, GitError> {
    let refs = Git::new(folder, &["ls-remote", "--", remote, SYNC_REF]).text()?;
    let mut refs = refs.lines().filter_map(|line| line.split_once('\t'));
    Ok(refs.find(|(_, name)| *name == SYNC_REF).map(|(commit, _)| commit.to_owned()))
}

/// Points the local ref at `commit`. A failure is ignored, because the ref only saves the next
/// fetch some work.
fn update_local_ref(folder: &Utf8Path, commit: &str) {
    let _ = Git::new(folder, &["update-ref", SYNC_REF, commit]).output();
}
