//! Exchanges files between clones through one git ref.

use std::io::Write;

use taskflow_schema::ProjectPath;

use crate::objects::{self, Blob, Mode};
use crate::{CommitId, GitError, Listing, Patience, Remote, SYNC_REF};

/// What a remote had under [`SYNC_REF`] when it was asked.
#[derive(Debug, Clone)]
pub struct Exchange<'a> {
    remote: Remote<'a>,
    tip: Option<CommitId>,
}

/// A file that the remote has. Its path is untrusted, and may be anything.
#[derive(Debug)]
pub struct RemoteFile {
    /// Its path in the ref's tree.
    pub path: String,
    blob: Blob,
}

/// What one push changes on the remote.
#[derive(Debug, Clone, Default)]
pub struct Outgoing {
    /// The files to add.
    pub added: Vec<(ProjectPath, Vec<u8>)>,
    /// The files to take away. The ref then starts a new history, so that no commit has them.
    pub purged: Vec<ProjectPath>,
}

impl Outgoing {
    /// Whether there is nothing to push.
    pub fn is_empty(&self) -> bool {
        self.added.is_empty() && self.purged.is_empty()
    }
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

impl Listing {
    /// The commit of [`SYNC_REF`].
    pub fn tasks(&self) -> Option<&CommitId> {
        self.refs.get(SYNC_REF)
    }
}

impl<'a> Remote<'a> {
    /// Fetches [`SYNC_REF`], if `listing` has news of it. No branch, index or working file changes.
    pub fn exchange(self, listing: &Listing) -> Result<Exchange<'a>, GitError> {
        let mut tip = listing.tasks().cloned();
        if tip.is_some() && self.repository.commit_named(SYNC_REF)? != tip {
            self.fetch(&["--no-filter"], &[format!("+{SYNC_REF}:{SYNC_REF}")])?;
            tip = self.repository.commit_named(SYNC_REF)?;
        }
        Ok(Exchange { remote: self, tip })
    }
}

impl<'a> Exchange<'a> {
    /// The name or address of the remote.
    pub fn remote_name(&self) -> &'a str {
        self.remote.name
    }

    /// The remote's commit, unless it has no tasks yet.
    pub fn tip(&self) -> Option<&CommitId> {
        self.tip.as_ref()
    }

    /// The paths that differ from the commit `since`, unless git cannot tell.
    pub fn changed_since(&self, since: &CommitId) -> Option<Vec<String>> {
        match self.tip()? {
            tip if tip == since => Some(Vec::new()),
            tip => self.remote.repository.changed_paths(since, tip).ok(),
        }
    }

    /// The remote's files in `folders`.
    pub fn files(&self, folders: &[String]) -> Result<Vec<RemoteFile>, GitError> {
        let Some(tip) = self.tip().filter(|_| !folders.is_empty()) else { return Ok(Vec::new()) };
        let args = ["ls-tree", "-r", "-z", "--long", "--full-tree", tip.as_str(), "--"];
        let args: Vec<_> = args.into_iter().chain(folders.iter().map(String::as_str)).collect();
        let listed = objects::listed(self.remote.repository.git(&args))?;
        Ok(listed.into_iter().map(|(path, blob)| RemoteFile { path, blob }).collect())
    }

    /// The content of each of `files`, in their order.
    pub fn read(&self, files: &[&RemoteFile]) -> Result<Vec<Vec<u8>>, GitError> {
        let blobs: Vec<_> = files.iter().map(|file| &file.blob).collect();
        objects::read(self.remote.repository.top(), &blobs)
    }

    /// Makes the commit that has `outgoing` on top of the remote's. No ref moves.
    pub fn commit(&self, outgoing: &Outgoing) -> Result<CommitId, GitError> {
        let (repository, message) = (self.remote.repository, "Add task events\n");
        let start = match self.tip() {
            None => String::new(),
            Some(tip) if outgoing.purged.is_empty() => format!("from {tip}\n"),
            Some(tip) => {
                let tree = repository.git(&["rev-parse", &format!("{tip}^{{tree}}")]).line()?;
                format!("M 040000 {tree} \"\"\n")
            }
        };
        let mut script = format!(
            "commit {SYNC_REF}\nmark :1\ncommitter taskflow <> now\ndata {}\n{message}{start}",
            message.len()
        )
        .into_bytes();
        outgoing.purged.iter().try_for_each(|path| writeln!(script, "D {path}"))?;
        for (path, bytes) in &outgoing.added {
            writeln!(script, "M 100644 inline {path}\ndata {}", bytes.len())?;
            script.extend(bytes);
        }
        // A `reset` with no commit makes git forget the ref that it would have moved.
        writeln!(script, "\nget-mark :1\nreset {SYNC_REF}")?;
        let import = repository.git(&["fast-import", "--quiet", "--date-format=now"]);
        String::from_utf8_lossy(&import.output_for(&script)?).parse()
    }

    /// Pushes `commit`, unless another clone has pushed first. The ref carries no code, so no
    /// `pre-push` hook runs.
    pub fn send(&mut self, commit: CommitId, patience: Patience) -> Result<(), GitError> {
        let tip = self.tip().map_or("", CommitId::as_str);
        let options = ["--no-verify", &format!("--force-with-lease={SYNC_REF}:{tip}")];
        Remote { patience, ..self.remote }.push(&options, &[format!("{commit}:{SYNC_REF}")])?;
        self.note_pushed(commit);
        Ok(())
    }

    /// Notes that the remote has `commit` now.
    pub fn note_pushed(&mut self, commit: CommitId) {
        // The local ref only saves the next fetch some work.
        let _ = self.remote.repository.git(&["update-ref", SYNC_REF, commit.as_str()]).output();
        self.tip = Some(commit);
    }
}
