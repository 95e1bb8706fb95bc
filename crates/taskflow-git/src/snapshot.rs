//! One commit of another repository, with the same files on every system.

use std::collections::BTreeMap;

use camino::Utf8Path;
use taskflow_schema::{ProjectPath, limits};

use crate::GitError;
use crate::command::Git;
use crate::objects::{self, Blob, Mode};
use crate::scratch::Scratch;

/// As many links as Linux follows for one path.
const MAX_LINKS: usize = 40;

/// One commit of a repository that has been cloned to a temporary folder.
#[derive(Debug)]
pub struct Snapshot {
    clone: Scratch,
    commit: String,
    blobs: BTreeMap<String, Blob>,
    /// Each link's path, with its target.
    links: BTreeMap<String, String>,
}

/// A file of a [`Snapshot`]. A link counts as the file that it leads to.
#[derive(Debug, Clone)]
pub struct SnapshotFile {
    /// Its path from the repository's top.
    pub path: ProjectPath,
    blob: Blob,
}

impl SnapshotFile {
    /// Its length in bytes.
    pub fn size(&self) -> u64 {
        self.blob.size
    }

    /// Whether it can be run.
    pub fn is_executable(&self) -> bool {
        self.blob.mode == Mode::Executable
    }
}

impl Snapshot {
    /// Clones `url`, where a relative path starts at `folder`, and takes `rev` or the default branch.
    pub fn fetch(folder: &Utf8Path, url: &str, rev: Option<&str>) -> Result<Self, GitError> {
        let clone = Scratch::new()?;
        // The user's settings may give a new clone's remote another name.
        let path = clone.path.as_str();
        let args = ["clone", "--quiet", "--no-checkout", "--origin=origin", "--", url, path];
        Git::new(folder, &args).stdin(clone.stdin_of_writer()?).output()?;

        let commit = commit_of(&clone.path, rev.unwrap_or("HEAD"))?;
        let blobs = BTreeMap::from_iter(objects::list(&clone.path, &commit)?);
        let (paths, links): (Vec<_>, Vec<_>) =
            blobs.iter().filter(|(_, blob)| blob.mode == Mode::Link).unzip();
        let targets = objects::read(&clone.path, &links)?;
        let targets = targets.iter().map(|target| String::from_utf8_lossy(target).into_owned());
        let links = paths.into_iter().cloned().zip(targets).collect();
        Ok(Self { clone, commit, blobs, links })
    }

    /// The commit's full hash.
    pub fn commit(&self) -> &str {
        &self.commit
    }

    /// The files at or below each top-level name that is `wanted`, in path order.
    ///
    /// The list stops once it is over the limit of source files, since links can multiply it.
    pub fn files(&self, wanted: impl Fn(&str) -> bool) -> Result<Vec<SnapshotFile>, GitError> {
        let is_wanted = |path: &&String| path.split('/').next().is_some_and(&wanted);
        // Each entry is a path as the caller will see it, the path in the commit, and the number of
        // links followed so far.
        let mut pending: Vec<_> =
            self.blobs.keys().filter(is_wanted).map(|path| (path.clone(), path, 0)).collect();
        let mut files = Vec::new();
        while let Some((seen, stored, links)) = pending.pop()
            && files.len() <= limits::SOURCE_FILES
        {
            let path = seen.parse().ok().filter(|_| !seen.contains('\u{fffd}'));
            let path: ProjectPath = path.ok_or_else(|| GitError::BadName(seen.clone()))?;
            let real = self.without_links(stored).filter(|_| links <= MAX_LINKS);
            let real = real.ok_or_else(|| GitError::BadLink(path.clone()))?;
            if let Some(blob) = self.blobs.get(&real) {
                files.push(SnapshotFile { path, blob: blob.clone() });
                continue;
            }
            let (folder, before) = (format!("{real}/"), pending.len());
            let inside = self.blobs.range(folder.clone()..).map_while(|(stored, _)| {
                Some((format!("{seen}/{}", stored.strip_prefix(&folder)?), stored, links + 1))
            });
            pending.extend(inside);
            if pending.len() == before || stored.starts_with(&folder) {
                return Err(GitError::BadLink(path));
            }
        }
        files.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(files)
    }

    /// The content of each of `files`, in their order.
    pub fn read(&self, files: &[SnapshotFile]) -> Result<Vec<Vec<u8>>, GitError> {
        objects::read(&self.clone.path, &files.iter().map(|file| &file.blob).collect::<Vec<_>>())
    }

    /// Resolves the links in `path`. Returns `None` if they leave the repository or form a cycle.
    fn without_links(&self, path: &str) -> Option<String> {
        let (mut reached, mut links) = (Vec::new(), 0);
        let mut ahead: Vec<_> = path.rsplit('/').collect();
        while let Some(segment) = ahead.pop() {
            match segment {
                "" | "." => continue,
                ".." => _ = reached.pop()?,
                name => reached.push(name),
            }
            if let Some(target) = self.links.get(&reached.join("/")) {
                links += 1;
                if links > MAX_LINKS || target.starts_with('/') {
                    return None;
                }
                reached.pop();
                ahead.extend(target.rsplit('/'));
            }
        }
        Some(reached.join("/"))
    }
}

fn commit_of(clone: &Utf8Path, rev: &str) -> Result<String, GitError> {
    let resolve = |prefix| {
        let commit = format!("{prefix}{rev}^{{commit}}");
        let args = ["rev-parse", "--verify", "--quiet", "--end-of-options", &commit];
        Git::new(clone, &args).line().ok()
    };
    // `rev-parse` also accepts ranges and exclusions, which do not name a single commit.
    let is_commit = |commit: &String| commit.bytes().all(|byte| byte.is_ascii_hexdigit());
    let commit = ["", "origin/"].into_iter().find_map(resolve).filter(is_commit);
    commit.ok_or_else(|| GitError::UnknownRevision(rev.to_owned()))
}
