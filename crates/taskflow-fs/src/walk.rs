//! Lists what lies below a folder.

use taskflow_schema::{ProjectPath, limits};

use crate::{File, FsError, Reader, Resolved};

/// Something that a walk came upon.
#[derive(Debug)]
#[non_exhaustive]
pub struct Listed {
    /// Its path, through any links. For a name that is not portable, its folder's.
    pub path: ProjectPath,
    /// Where it is, or why it cannot be reached.
    pub found: Result<Resolved, FsError>,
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
            return Err(FsError::NotAFolder { path: folder.to_string() });
        }
        self.remember_folder(folder, resolved.path());
        let entries =
            fs_err::read_dir(self.absolute(resolved.path()))?.map(|entry| Ok(entry?.file_name()));
        let mut names =
            entries.take(limits::SOURCE_FILES + 1).collect::<Result<Vec<_>, FsError>>()?;
        if names.len() > limits::SOURCE_FILES {
            return Err(FsError::TooMany { path: folder.clone() });
        }
        names.sort_unstable();
        let paths =
            names.into_iter().filter(|name| !name.eq_ignore_ascii_case(".git")).map(|name| {
                let path = name.to_str().and_then(|name| folder.join(name).ok());
                path.ok_or_else(|| FsError::BadName {
                    path: folder.as_path().join(&*name.to_string_lossy()),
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
        let mut listed = Vec::new();
        let top = self.resolve(folder)?;
        // Each folder comes with the real paths of those above it, to notice a link back up.
        let mut pending = vec![(folder.clone(), vec![top.path().clone()], top)];
        let mut folders = 0;
        while let Some((current, above, resolved)) = pending.pop() {
            folders += 1;
            if current != *folder {
                self.remember_folder(&current, resolved.path());
                let file = |name: &&str| {
                    let path = current.join(name).ok()?;
                    let found = self.resolve(&path).ok()?;
                    (found.exists() && !found.is_folder())
                        .then_some(Listed { path, found: Ok(found) })
                };
                if let Some(first) = names.first().and_then(file) {
                    listed.extend([first].into_iter().chain(names[1..].iter().filter_map(file)));
                    continue;
                }
            }
            let children = match self.list_resolved(&current, &resolved) {
                Err(error) if current == *folder || matches!(error, FsError::TooMany { .. }) => {
                    return Err(error);
                }
                Err(error) => vec![Err(error)],
                Ok(children) => children,
            };
            for child in children {
                let path = child.as_ref().unwrap_or(&current).clone();
                let found = match child.and_then(|path| self.resolve(&path)) {
                    Ok(found) if !found.exists() => Err(FsError::Dangling { path: path.clone() }),
                    Ok(found) if above.contains(found.path()) => {
                        Err(FsError::LinkLoop { path: path.to_string() })
                    }
                    Ok(found) if found.is_folder() => {
                        pending.push((path, [&above[..], &[found.path().clone()]].concat(), found));
                        continue;
                    }
                    found => found,
                };
                listed.push(Listed { path, found });
            }
            if listed.len().max(folders) > limits::SOURCE_FILES {
                return Err(FsError::TooMany { path: folder.clone() });
            }
        }
        listed.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(listed)
    }

    /// The file that a walk found.
    pub fn read_listed(&self, listed: Listed, limit: u64) -> Result<File, FsError> {
        self.read_resolved(&listed.found?, limit)?.ok_or(FsError::Dangling { path: listed.path })
    }
}
