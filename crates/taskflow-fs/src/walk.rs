//! Lists what lies below a folder.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use taskflow_schema::{ProjectPath, Threads, limits};

use crate::{File, FsError, Reader, Resolved};

/// A file that a walk found, or a name that it could not follow.
#[derive(Debug)]
pub struct Listed {
    /// Its path, through any links. For a name that is not portable, its folder's.
    pub path: ProjectPath,
    /// Where it is, or why it cannot be reached.
    pub found: Result<Resolved, FsError>,
}

/// A folder that a walk has yet to visit.
struct Pending {
    path: ProjectPath,
    /// The real paths from the walk's top down to this folder, to notice a link back up.
    chain: Vec<ProjectPath>,
    resolved: Resolved,
}

impl Reader<'_> {
    /// The names in `folder`, sorted, less `.git`. An absent folder has none.
    pub fn list(&self, folder: &ProjectPath) -> Result<Vec<Result<ProjectPath, FsError>>, FsError> {
        self.list_resolved(folder, &self.resolve(folder)?)
    }

    fn list_resolved(
        &self,
        folder: &ProjectPath,
        resolved: &Resolved,
    ) -> Result<Vec<Result<ProjectPath, FsError>>, FsError> {
        if !resolved.exists() {
            return Ok(Vec::new());
        }
        if !resolved.is_folder() {
            return Err(FsError::NotAFolder(folder.to_string()));
        }
        self.remember_folder(folder, resolved.path());
        let entries =
            fs_err::read_dir(self.absolute(resolved.path()))?.map(|entry| Ok(entry?.file_name()));
        let mut names =
            entries.take(limits::SOURCE_FILES + 1).collect::<Result<Vec<_>, FsError>>()?;
        if names.len() > limits::SOURCE_FILES {
            return Err(FsError::TooMany(folder.clone()));
        }
        names.sort_unstable();
        let paths =
            names.into_iter().filter(|name| !name.eq_ignore_ascii_case(".git")).map(|name| {
                let path = name.to_str().and_then(|name| folder.join(name).ok());
                path.ok_or_else(|| {
                    FsError::BadName(folder.as_path().join(&*name.to_string_lossy()))
                })
            });
        Ok(paths.collect())
    }

    /// Everything below `folder` but the folders themselves, in path order. Nothing is read yet.
    pub fn walk(&self, folder: &ProjectPath) -> Result<Vec<Listed>, FsError> {
        self.walk_pruned(folder, &[])
    }

    /// Like [`walk`](Self::walk), but of an inner folder that has a file called as the first of
    /// `names`, it takes only the files with those names, and looks no deeper.
    pub fn walk_pruned(
        &self,
        folder: &ProjectPath,
        names: &[&str],
    ) -> Result<Vec<Listed>, FsError> {
        let too_many = || FsError::TooMany(folder.clone());
        let resolved = self.resolve(folder)?;
        let top = Pending { path: folder.clone(), chain: vec![resolved.path().clone()], resolved };
        let (mut listed, mut pending, mut folders) = (Vec::new(), vec![top], 1);
        // Links can make one level of folders huge, so the threads stop as soon as it is too large.
        let seen = AtomicUsize::new(0);
        while !pending.is_empty() {
            let visits = self.threads().map(std::mem::take(&mut pending), |current| {
                if seen.load(Relaxed) > 2 * limits::SOURCE_FILES {
                    return Err(too_many());
                }
                let children = self.visit(&current, names)?;
                seen.fetch_add(children.len(), Relaxed);
                Ok((current.chain, children))
            });
            for visit in visits {
                let (chain, children) = visit?;
                for Listed { path, found } in children {
                    match found {
                        Ok(resolved) if resolved.is_folder() => {
                            let chain = [&chain[..], &[resolved.path().clone()]].concat();
                            pending.push(Pending { path, chain, resolved });
                        }
                        found => listed.push(Listed { path, found }),
                    }
                }
            }
            folders += pending.len();
            if listed.len().max(folders) > limits::SOURCE_FILES {
                return Err(too_many());
            }
        }
        listed.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(listed)
    }

    /// The files and folders that are directly in `folder`.
    fn visit(&self, folder: &Pending, names: &[&str]) -> Result<Vec<Listed>, FsError> {
        let is_top = folder.chain.len() == 1;
        if !is_top && !names.is_empty() {
            self.remember_folder(&folder.path, folder.resolved.path());
            let file = |name: &&str| {
                let path = folder.path.join(name).ok()?;
                let found = self.resolve(&path).ok()?;
                (found.exists() && !found.is_folder()).then_some(Listed { path, found: Ok(found) })
            };
            if let Some(first) = names.first().and_then(file) {
                return Ok([first].into_iter().chain(names[1..].iter().filter_map(file)).collect());
            }
        }
        let children = match self.list_resolved(&folder.path, &folder.resolved) {
            Err(error) if is_top || matches!(error, FsError::TooMany(_)) => return Err(error),
            Err(error) => vec![Err(error)],
            Ok(children) => children,
        };
        // Inner folders are already spread over the threads.
        let threads = if is_top { self.threads() } else { Threads::ONE };
        Ok(threads.map(children, |child| {
            let path = child.as_ref().unwrap_or(&folder.path).clone();
            let found = match child.and_then(|path| self.resolve(&path)) {
                Ok(found) if !found.exists() => Err(FsError::Dangling(path.clone())),
                Ok(found) if folder.chain.contains(found.path()) => {
                    Err(FsError::LinkLoop { path: path.to_string() })
                }
                found => found,
            };
            Listed { path, found }
        }))
    }

    /// The file that a walk found.
    pub fn read_listed(&self, listed: Listed, limit: u64) -> Result<File, FsError> {
        self.read_resolved(&listed.found?, limit)?.ok_or(FsError::Dangling(listed.path))
    }
}
