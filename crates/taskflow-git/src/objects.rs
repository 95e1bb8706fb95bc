//! Reads commits from git's object store. No checkout is made, so no setting of line ends, links
//! or filters can change a byte.

use camino::Utf8Path;

use crate::GitError;
use crate::command::Git;

/// A file or link of a commit.
#[derive(Debug, Clone)]
pub(crate) struct Blob {
    pub(crate) id: String,
    pub(crate) size: u64,
    pub(crate) mode: Mode,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    File,
    Executable,
    Link,
}

/// Every file and link of `commit`, by path. Submodules are left out.
pub(crate) fn list(repository: &Utf8Path, commit: &str) -> Result<Vec<(String, Blob)>, GitError> {
    let args = ["ls-tree", "-r", "-z", "--long", "--full-tree", "--end-of-options", commit];
    listed(Git::new(repository, &args))
}

/// The files and links that a run of `ls-tree -r -z --long` lists.
pub(crate) fn listed(ls_tree: Git) -> Result<Vec<(String, Blob)>, GitError> {
    let listing = ls_tree.text()?;
    let blobs = listing.split('\0').filter_map(|line| {
        let (facts, path) = line.split_once('\t')?;
        let [mode, "blob", id, size] = facts.split_whitespace().collect::<Vec<_>>()[..] else {
            return None;
        };
        let mode = match mode {
            "120000" => Mode::Link,
            "100755" => Mode::Executable,
            _ => Mode::File,
        };
        Some((path.to_owned(), Blob { id: id.to_owned(), size: size.parse().ok()?, mode }))
    });
    Ok(blobs.collect())
}

/// The content of each of `blobs`, in their order, from one run of git.
pub(crate) fn read(repository: &Utf8Path, blobs: &[&Blob]) -> Result<Vec<Vec<u8>>, GitError> {
    if blobs.is_empty() {
        return Ok(Vec::new());
    }
    let ids: String = blobs.iter().flat_map(|blob| [&blob.id, "\n"]).collect();
    let output = Git::new(repository, &["cat-file", "--batch="]).output_for(ids.as_bytes())?;
    // With an empty format, each content stands between two line breaks.
    let mut rest = &output[..];
    let contents = blobs.iter().map(|blob| {
        let (framed, after) = rest.split_at_checked(usize::try_from(blob.size).ok()? + 2)?;
        rest = after;
        Some(framed.strip_prefix(b"\n")?.strip_suffix(b"\n")?.to_vec())
    });
    let contents: Option<_> = contents.collect();
    contents.ok_or_else(|| {
        GitError::Failed("a file of the commit is missing from the repository".to_owned())
    })
}
