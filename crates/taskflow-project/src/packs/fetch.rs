//! Gets a pack's files from its repository.

use camino::Utf8Path;
use taskflow_fs::FsError;
use taskflow_git::{GitError, Snapshot};
use taskflow_schema::{
    Code, DefinitionKind, Diagnostic, Diagnostics, PackName, PackPin, ProjectPath, SourceFile,
    limits, secrets,
};

use super::PackError;
use crate::Error;
use crate::pack_copy::{MANIFEST, PackCopy};
use crate::tree::{Roles, Tree};

/// The folder under which a pack's files are held until the pack has a name.
const UNNAMED: &str = "pack";

const NOTICES: [&str; 4] = ["LICENSE", "LICENCE", "NOTICE", "COPYING"];

/// A pack at one commit, in memory.
pub(super) struct Checkout {
    pub(super) pin: PackPin,
    content: PackCopy,
}

pub(super) fn fetch(project: &Utf8Path, url: &str, rev: Option<&str>) -> Result<Checkout, Error> {
    let snapshot = snapshot(project, url, rev)?;
    let content = read(&snapshot, url)?;
    let mut pin = PackPin::new(url.to_owned(), snapshot.commit().to_owned(), content.hash());
    pin.rev = rev.map(str::to_owned);
    Ok(Checkout { pin, content })
}

pub(super) fn snapshot(
    project: &Utf8Path,
    url: &str,
    rev: Option<&str>,
) -> Result<Snapshot, Error> {
    let is_bad = |word: &&str| word.is_empty() || word.starts_with('-');
    if let Some(word) = [Some(url), rev].into_iter().flatten().find(is_bad) {
        return Err(PackError::BadArgument(word.to_owned()).into());
    }
    if secrets::url_holds_secret(url) {
        return Err(PackError::Credential(without_credential(url)).into());
    }
    Snapshot::fetch(project, url, rev).map_err(|error| failure(url, error))
}

pub(super) fn without_credential(url: &str) -> String {
    if !secrets::url_holds_secret(url) {
        return url.to_owned();
    }
    secrets::mask_remote(url.rsplit('@').next().unwrap_or_default())
}

/// Reads the pack's definition folders, its `pack.json`, and the licence files that a copy must
/// carry.
pub(super) fn read(snapshot: &Snapshot, url: &str) -> Result<PackCopy, Error> {
    let is_definitions = |name: &str| DefinitionKind::ALL.iter().any(|kind| kind.folder() == name);
    let is_notice =
        |name: &str| NOTICES.iter().any(|start| name.to_ascii_uppercase().starts_with(start));
    let mut files = snapshot
        .files(|name| is_definitions(name) || is_notice(name) || name == MANIFEST)
        .map_err(|error| failure(url, error))?;
    let base = ProjectPath::literal(UNNAMED);
    if files.len() > limits::SOURCE_FILES {
        return Err(FsError::TooMany(base).into());
    }

    let roles = Roles::of(files.iter().map(|file| &file.path));
    let mut oversized = Vec::new();
    files.retain(|file| {
        let is_taken = file.path.folders().last().is_none_or(is_definitions);
        let Some(limit) = roles.byte_limit(&file.path, "").filter(|_| is_taken) else {
            return false;
        };
        if file.size() > limit {
            let message = format!("`{}` is over the limit of {} MiB", file.path, limit >> 20);
            let help = "Split the file, or take it out of the pack.";
            oversized.push(Diagnostic::error(Code::Limit, message).help(help));
        }
        true
    });
    Diagnostics::check(oversized)?;
    if files.iter().all(|file| file.path.parent().is_none()) {
        return Err(PackError::NotAPack(url.to_owned()).into());
    }

    let contents = snapshot.read(&files).map_err(|error| failure(url, error))?;
    let files = files.iter().zip(contents).filter_map(|(file, bytes)| {
        let mut source = SourceFile::new(base.join(&file.path).ok()?, bytes);
        source.executable = file.is_executable();
        Some(source)
    });
    let files = files.collect();
    Ok(PackCopy { tree: Tree::of(base, files) })
}

fn failure(url: &str, error: GitError) -> Error {
    let url = url.to_owned();
    match error {
        GitError::UnknownRevision(rev) => PackError::UnknownRevision { url, rev }.into(),
        GitError::BadLink(path) => PackError::BadLink { url, path }.into(),
        GitError::BadName(path) => FsError::BadName(path.into()).into(),
        GitError::Io(_) | GitError::Failed(_) | GitError::TimedOut | GitError::TooOld(_) => {
            PackError::Fetch { url, cause: error.to_string() }.into()
        }
    }
}

impl Checkout {
    pub(super) fn suggested_name(&self) -> Option<PackName> {
        self.content.manifest().ok()?.0.name
    }

    /// The pack's files, at the paths that they will have in the project.
    pub(super) fn pack_copy(&self, name: &PackName) -> PackCopy {
        let mut copy = PackCopy::empty(name);
        let moved = self.content.tree.files.iter().filter_map(|file| {
            let mut moved: SourceFile = file.clone();
            moved.path = copy.tree.base.join(file.path.below(UNNAMED)?).ok()?;
            Some(moved)
        });
        copy.tree.files = moved.collect();
        copy
    }
}
