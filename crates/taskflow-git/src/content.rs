//! What is uncommitted in a working tree, and a listing of its files, committed or not, that
//! changes only when the files do.

use std::borrow::Cow;

use crate::command::Git;
use crate::{CommitId, GitError, Repository};

/// The mode that git gives a submodule.
const SUBMODULE: &[u8] = b"160000";

/// What `git status` lists, less the paths that the caller leaves out.
#[derive(Debug, Clone, Default)]
pub struct Uncommitted {
    entries: Vec<Vec<u8>>,
    /// Whether there are files that git has been told not to look at.
    has_marked: bool,
}

impl Uncommitted {
    /// Each path from the worktree's top, and whether git does not track it.
    pub fn files(&self) -> impl Iterator<Item = (Cow<'_, str>, bool)> {
        self.entries.iter().map(|entry| (path_in(&entry[3..]), entry[0] == b'?'))
    }

    /// The paths that git does not track.
    pub fn untracked(&self) -> Vec<String> {
        self.files().filter(|(_, is_new)| *is_new).map(|(path, _)| path.into_owned()).collect()
    }

    /// Whether the working tree's content is that of its commit.
    pub fn is_surely_empty(&self) -> bool {
        self.entries.is_empty() && !self.has_marked
    }

    /// The paths whose files differ from the index, each with its terminator. Git lists new files
    /// last, so a file that has become a folder comes before the files in that folder.
    fn unstaged(&self) -> impl Iterator<Item = &[u8]> {
        self.entries.iter().filter(|entry| entry[1] != b' ').map(|entry| &entry[3..])
    }
}

impl Repository {
    /// The files that differ from the last commit, less those whose path `is_left_out`.
    pub fn uncommitted(&self, is_left_out: fn(&str) -> bool) -> Result<Uncommitted, GitError> {
        let status = ["--no-optional-locks", "status", "--porcelain", "-z", "--no-renames"];
        let everything = ["--untracked-files=all", "--ignore-submodules=none"];
        let listing = self.git(&[&status[..], &everything].concat()).output()?;
        // A name that ends in a slash is another repository or worktree, with content of its own.
        let counts = |entry: &&[u8]| {
            entry
                .get(3..)
                .is_some_and(|path| !path.ends_with(b"/\0") && !is_left_out(&path_in(path)))
        };
        let entries = entries(&listing).filter(counts).map(<[u8]>::to_vec).collect();
        Ok(Uncommitted { entries, has_marked: false })
    }

    /// The mode, content hash and path of each file that a commit of everything would hold, less
    /// those whose path `is_left_out`, and which are uncommitted. Nothing is written to the
    /// repository.
    pub fn content(
        &self,
        is_left_out: fn(&str) -> bool,
    ) -> Result<(Vec<u8>, Uncommitted), GitError> {
        let (tagged, uncommitted) = std::thread::scope(|scope| {
            let tagged = scope.spawn(|| self.git(&["ls-files", "-z", "--stage", "-v"]).output());
            let uncommitted = self.uncommitted(is_left_out);
            (tagged.join().expect("running git does not panic"), uncommitted)
        });
        let (tagged, mut uncommitted) = (tagged?, uncommitted?);
        // Git never reads a file that is marked `skip-worktree` or `assume-unchanged`.
        let marked = entries(&tagged).filter(|entry| !entry.starts_with(b"H ")).map(after_tab);
        let marked: Vec<_> =
            marked.filter(|path| self.top().join(&*path_in(path)).is_file()).collect();
        uncommitted.has_marked = !marked.is_empty();
        let restaged = match (&marked[..], uncommitted.unstaged().next()) {
            ([], None) => None,
            _ => Some(self.restaged(&marked, &uncommitted)?),
        };
        let (listing, tag) = restaged.as_ref().map_or((&tagged, 2), |listing| (listing, 0));
        let files = entries(listing).map(|entry| &entry[tag..]);
        let inner = |inner: &Self, _: &[u8]| Ok(inner.content(is_left_out)?.0);
        Ok((self.with_submodules(files, is_left_out, &inner)?, uncommitted))
    }

    /// The listing that [`content`](Self::content) gives for a clean checkout of `commit`.
    pub fn content_of(
        &self,
        commit: &CommitId,
        is_left_out: fn(&str) -> bool,
    ) -> Result<Vec<u8>, GitError> {
        let tree = self.git(&["ls-tree", "-r", "-z", "--full-tree", commit.as_str()]).output()?;
        let as_staged = |entry: &[u8]| {
            let path = after_tab(entry);
            let mut facts = entry[..entry.len() - path.len() - 1].split(|byte| *byte == b' ');
            Some([facts.next()?, b" ", facts.nth(1)?, b" 0\t", path].concat())
        };
        let files: Vec<_> = entries(&tree).filter_map(as_staged).collect();
        let inner = |inner: &Self, entry: &[u8]| {
            let commit = String::from_utf8_lossy(entry);
            let commit = commit.split(' ').nth(1).unwrap_or_default().parse()?;
            inner.content_of(&commit, is_left_out).or_else(|_| Ok(entry.to_vec()))
        };
        self.with_submodules(files.iter().map(Vec::as_slice), is_left_out, &inner)
    }

    /// Joins the entries of `files`. The files of a submodule count in the place of its commit.
    fn with_submodules<'a>(
        &self,
        files: impl Iterator<Item = &'a [u8]>,
        is_left_out: fn(&str) -> bool,
        content_of: &ContentOf<'_>,
    ) -> Result<Vec<u8>, GitError> {
        let mut content = Vec::new();
        for entry in files {
            let path = after_tab(entry);
            let inner = entry.starts_with(SUBMODULE).then(|| {
                let top = self.top().join(&*path_in(path));
                Self::around(&top).filter(|inner| inner.top() == top)
            });
            match inner.flatten() {
                Some(inner) => content.extend([path, &content_of(&inner, entry)?, path].concat()),
                None if is_left_out(&path_in(path)) => {}
                None => content.extend(entry),
            }
        }
        Ok(content)
    }

    /// The listing of a copy of the index, into which git has read the `marked` and changed files.
    fn restaged(&self, marked: &[&[u8]], uncommitted: &Uncommitted) -> Result<Vec<u8>, GitError> {
        let scratch = tempfile::tempdir()?;
        let index = scratch.path().join("index");
        if let Ok(mut original) = std::fs::File::open(self.git_directory.join("index")) {
            let mut copy = std::fs::File::create(&index)?;
            std::io::copy(&mut original, &mut copy)?;
            // The copy keeps the index's time, because git uses that time to spot files whose
            // cached state may be stale.
            copy.set_modified(original.metadata()?.modified()?)?;
        }
        let git = |args: &[&str]| {
            let settings = ["-c", "core.splitIndex=false", "-c", "core.safecrlf=false"];
            Git::new(self.top(), &[&settings, args].concat()).index(&index)
        };
        if !marked.is_empty() {
            git(&["update-index", "--force-remove", "-z", "--stdin"])
                .output_for(&marked.concat())?;
        }
        let changed: Vec<_> = uncommitted.unstaged().chain(marked.iter().copied()).collect();
        git(&["update-index", "--info-only", "--add", "--remove", "--replace", "-z", "--stdin"])
            .output_for(&changed.concat())?;
        git(&["ls-files", "-z", "--stage"]).output()
    }
}

/// Gives the listing of a submodule, from its repository and its entry.
type ContentOf<'a> = dyn Fn(&Repository, &[u8]) -> Result<Vec<u8>, GitError> + 'a;

/// Each entry of what git prints with `-z`, with its terminator.
fn entries(listing: &[u8]) -> impl Iterator<Item = &[u8]> {
    listing.split_inclusive(|byte| *byte == 0)
}

fn after_tab(entry: &[u8]) -> &[u8] {
    entry.splitn(2, |byte| *byte == b'\t').last().unwrap_or_default()
}

fn path_in(terminated: &[u8]) -> Cow<'_, str> {
    String::from_utf8_lossy(terminated.strip_suffix(b"\0").unwrap_or(terminated))
}
