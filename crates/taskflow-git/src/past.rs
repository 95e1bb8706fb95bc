//! What this clone has had checked out before: the files of a folder, and the place of a file.

use std::collections::BTreeSet;
use std::fmt::Write;

use camino::{Utf8Path, Utf8PathBuf};

use crate::command::Git;
use crate::objects::{self, Blob, Mode};
use crate::{GitError, Repository};

/// How far back the reflog is read.
const MAX_CHECKOUTS: &str = "--max-count=1000";

/// How many bytes of files are read from git at once, unless one file is larger.
const BYTES_AT_ONCE: u64 = 16 << 20;

/// The files of a worktree's git directory, of which one changes with each pull, commit or switch.
const TRACES: [&str; 5] =
    ["HEAD", "logs/HEAD", "ORIG_HEAD", "reftable/tables.list", "info/sparse-checkout"];

/// Takes the files that [`Repository::read_trees`] finds.
pub trait TreeReader {
    /// Whether the file at `path` is to be read.
    fn wants(&self, path: &str) -> bool;

    /// Takes a wanted file.
    fn take(&mut self, path: &str, bytes: Vec<u8>) -> std::io::Result<()>;
}

impl Repository {
    /// A line that changes whenever a worktree of the clone comes to another commit. Git is not
    /// started for this.
    pub fn checkout_stamp(&self) -> String {
        let linked = self.worktree_records().read_dir_utf8().into_iter().flatten().flatten();
        let mut folders: Vec<_> = linked.map(|entry| entry.into_path()).collect();
        folders.sort();
        let mut stamp = String::new();
        for folder in folders.iter().chain([&self.common_directory]) {
            for file in TRACES.iter().flat_map(|name| folder.join(name).metadata()) {
                let _ = write!(stamp, "{} {:?} ", file.len(), file.modified().ok());
            }
        }
        stamp
    }

    /// The trees that `folder` is in the tip of each local branch, and has been in this worktree.
    pub fn trees_of(&self, folder: &str) -> Result<BTreeSet<String>, GitError> {
        let mut commits = Git::new(self.top(), &["rev-list", "--no-walk", "--branches"]).text()?;
        // Before the first commit there is no reflog, and git fails.
        for args in [&["--walk-reflogs", MAX_CHECKOUTS][..], &["--no-walk"]] {
            let list = Git::new(self.top(), &[&["rev-list"], args, &["HEAD", "--"]].concat());
            commits += &list.text().unwrap_or_default();
        }
        let commits: BTreeSet<_> = commits.lines().collect();
        let names: String = commits.iter().map(|id| format!("{id}:./{folder}\n")).collect();
        let args = ["cat-file", "--batch-check=%(objecttype) %(objectname)"];
        let found =
            Git::new(self.worktree.folder(), &args).offline().output_for(names.as_bytes())?;
        let found = String::from_utf8_lossy(&found);
        Ok(found.lines().filter_map(|line| line.strip_prefix("tree ")).map(String::from).collect())
    }

    /// Hands `reader` the files of up to `limit` bytes that are in `trees` and in none of `known`.
    /// Returns whether all were there, which in a partial clone they need not be.
    pub fn read_trees(
        &self,
        trees: &BTreeSet<String>,
        known: &BTreeSet<String>,
        limit: u64,
        reader: &mut dyn TreeReader,
    ) -> Result<bool, GitError> {
        let new: String = trees.difference(known).map(|id| format!("{id}\n")).collect();
        if new.is_empty() {
            return Ok(true);
        }
        let input = known.iter().fold(new, |input, id| input + "^" + id + "\n");
        let args = ["rev-list", "--objects", "--ignore-missing", "--missing=print", "--stdin"];
        let listing = Git::new(self.top(), &args).offline().output_for(input.as_bytes())?;
        let listing = String::from_utf8_lossy(&listing);
        let wanted = listing
            .lines()
            .filter(|it| it.split_once(' ').is_some_and(|(_, path)| reader.wants(path)));
        let wanted: String = wanted.flat_map(|line| [line, "\n"]).collect();

        let args = ["cat-file", "--batch-check=%(objecttype) %(objectname) %(objectsize) %(rest)"];
        let sized = Git::new(self.top(), &args).offline().output_for(wanted.as_bytes())?;
        let sized = String::from_utf8_lossy(&sized);
        let files = sized.lines().filter_map(|line| {
            let ["blob", id, size, path] = line.splitn(4, ' ').collect::<Vec<_>>()[..] else {
                return None;
            };
            let size = size.parse().ok().filter(|size| *size <= limit)?;
            Some((path, Blob { id: id.to_owned(), size, mode: Mode::File }))
        });
        let mut files = files.peekable();
        while files.peek().is_some() {
            let mut room = BYTES_AT_ONCE;
            let some: Vec<_> = std::iter::from_fn(|| {
                let file = files.next_if(|_| room > 0)?;
                room = room.saturating_sub(file.1.size);
                Some(file)
            })
            .collect();
            let blobs: Vec<_> = some.iter().map(|(_, blob)| blob).collect();
            for ((path, _), bytes) in some.iter().zip(objects::read(self.top(), &blobs)?) {
                reader.take(path, bytes)?;
            }
        }
        Ok(!listing.lines().any(|line| line.starts_with('?')))
    }

    /// The folders, from the worktree's top, that held `file` before it was moved to the folder of
    /// [`around`](Self::around). The latest is first.
    pub fn former_folders(&self, file: &str) -> Vec<Utf8PathBuf> {
        let fields = |args: &[&str]| -> Vec<String> {
            let output = Git::new(self.top(), args).offline().text().unwrap_or_default();
            output
                .split_terminator('\0')
                .map(|field| field.trim_start_matches('\n').into())
                .collect()
        };
        let anywhere = format!(":(glob)**/{file}");
        let only_deleted = |command: &[&str]| {
            let options = ["-z", "--name-only", "--no-renames", "--diff-filter=D", "--", &anywhere];
            <[String; 1]>::try_from(fields(&[command, &options].concat())).ok().map(|[path]| path)
        };
        let mut path = self.prefix().join(file).iter().collect::<Vec<_>>().join("/");
        let (mut former, mut start) = (Vec::new(), "HEAD".to_owned());
        if fields(&["ls-tree", "-z", "--name-only", "HEAD", "--", &path]).is_empty() {
            // The move is not committed yet, or the file is new.
            let Some(gone) = only_deleted(&["diff-index", "HEAD"]) else { return Vec::new() };
            former.push(gone.clone());
            path = gone;
        }
        let log = ["log", "-1", "-z", "--follow", "--no-show-signature", "--format=%H"];
        let log = [&log[..], &["--name-status", "--diff-filter=ACR"]].concat();
        while let [commit, status, old, ..] =
            &fields(&[&log[..], &[&start, "--", &format!(":(literal){path}")]].concat())[..]
            // Git sees no rename where the same commit has changed much of the file.
            && let Some(old) = (status.starts_with('R').then(|| old.clone()))
                .or_else(|| only_deleted(&["diff-tree", "-r", "--no-commit-id", commit]))
        {
            (start, path) = (format!("{commit}^"), old);
            former.push(path.clone());
        }
        let folders = former.iter().filter_map(|path| path.strip_suffix(file));
        folders.map(|folder| Utf8Path::new(folder.trim_end_matches('/')).to_owned()).collect()
    }
}
