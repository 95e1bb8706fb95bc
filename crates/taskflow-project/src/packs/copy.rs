//! Stages the writes that replace the project's copy of a pack with another.

use std::collections::{BTreeMap, BTreeSet};

use taskflow_fs::{File, LOCAL_FOLDER, Reader};
use taskflow_install::{Action, Change};
use taskflow_schema::{PackPin, ProjectPath};

use super::PackError;
use crate::Error;
use crate::pack_copy::PackCopy;
use crate::staging::Staged;
use crate::tree::FOLDER;

/// Stages the writes that turn `old` into `new`. If `old` does not match `pin`, it may have been
/// edited by hand, so each file is backed up before it is changed or removed.
pub(super) fn replace(
    reader: &Reader<'_>,
    old: &PackCopy,
    pin: Option<&PackPin>,
    new: &PackCopy,
    staged: &mut Staged,
) -> Result<(), Error> {
    let edited = Some(old.hash()).filter(|hash| pin.is_none_or(|pin| pin.hash != *hash));
    let mut files: BTreeMap<_, _> = old.tree.files.iter().map(|file| (&file.path, None)).collect();
    files.extend(new.tree.files.iter().map(|file| (&file.path, Some(file))));

    let mut emptied = BTreeSet::new();
    for (path, source) in files {
        if reader.resolve(path)?.path() != path {
            return Err(PackError::Linked(path.clone()).into());
        }
        let before = reader.read(path)?;
        let after = source.map(|source| {
            let old = before.clone().unwrap_or(File::new([]));
            old.with_bytes(source.bytes.clone()).with_executable(source.executable)
        });
        if before == after {
            continue;
        }
        let mut change = Change::new(Action::Create, path.clone());
        if let Some((before, hash)) = before.as_ref().zip(edited.as_deref()) {
            let name = path.below(FOLDER).unwrap_or(path.clone());
            let copy = format!("{LOCAL_FOLDER}/backups/{hash:.16}/{name}");
            let copy = copy.parse().expect("every segment is valid");
            let real = reader.real(&copy)?;
            staged.transaction.write_durably(real, reader.read(&copy)?, before.clone());
            change.backup = Some(copy);
        }
        match (before, after) {
            (None, None) => continue,
            (None, Some(after)) => staged.transaction.write(path.clone(), None, after),
            (before, Some(after)) => {
                change.action = Action::Update;
                staged.transaction.write(path.clone(), before, after);
            }
            (Some(before), None) => {
                change.action = Action::Remove;
                staged.transaction.remove(path.clone(), before);
                let folders = std::iter::successors(path.parent(), ProjectPath::parent);
                emptied.extend(folders.filter(|folder| *folder != FOLDER));
            }
        }
        staged.outcome.changes.push(change);
    }
    emptied.into_iter().rev().for_each(|folder| staged.transaction.remove_folder(folder));
    Ok(())
}
