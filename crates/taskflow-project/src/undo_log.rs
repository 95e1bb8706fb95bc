//! Lets the next writer undo a run that was killed while it wrote definitions.
//!
//! Half a skill or half a pack would pass for a whole one, and nothing could finish it. So the run
//! first stores how to undo each of its writes, and removes that log as its last step. The log has
//! a line for each step, followed by the bytes that the step replaces:
//!
//! ```text
//! HASH-OF-NEW-BYTES LENGTH-OF-OLD-BYTES OLD-MODE PATH
//! ```
//!
//! `-` stands for no file, the mode is `x` or `-`, and a new folder is `folder - - PATH`.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use taskflow_fs::{File, LOCAL_FOLDER, Root, Transaction, UNDO_LOG};
use taskflow_install::Digest;
use taskflow_schema::{Code, Diagnostic, ProjectPath};

use crate::Error;

const NONE: &str = "-";
const FOLDER: &str = "folder";

/// One line of the log.
struct Step<'a> {
    path: ProjectPath,
    /// The hash of what the step leaves, [`NONE`] or [`FOLDER`].
    hash_after: &'a str,
    before: Option<File>,
}

/// Wraps `transaction` so that it first writes its undo log and last removes it.
pub(crate) fn with_undo_log(root: &Root, transaction: Transaction) -> Result<Transaction, Error> {
    if transaction.is_empty() {
        return Ok(transaction);
    }
    let (reader, backups) = (root.reader(), format!("{LOCAL_FOLDER}/backups/"));
    let (mut log, mut folders) = (Vec::new(), BTreeSet::new());
    // Backups are left out of the log, so that an undo never removes one.
    let changes = transaction.changes().filter(|(path, ..)| !path.as_str().starts_with(&backups));
    for (path, before, after) in changes {
        let length = before.map_or(NONE.to_owned(), |file| file.bytes().len().to_string());
        let mode = if before.is_some_and(File::is_executable) { "x" } else { NONE };
        log.extend(format!("{} {length} {mode} {path}\n", hash(after)).bytes());
        log.extend(before.map_or(&[][..], File::bytes));
        folders.extend(reader.missing_folders(path)?);
    }
    for folder in folders {
        log.extend(format!("{FOLDER} {NONE} {NONE} {folder}\n").bytes());
    }

    let (path, log) = (reader.real(&ProjectPath::literal(UNDO_LOG))?, File::new(log));
    let mut guarded = Transaction::default();
    guarded.write_durably(path.clone(), None, log.clone());
    guarded.append(transaction);
    guarded.remove(path, log);
    Ok(guarded)
}

/// If a run was killed, returns the writes that undo it, with a warning unless the run had finished
/// its work. A file that someone has changed since then is left as it is.
pub(crate) fn recovery(root: &Root) -> Result<Option<(Transaction, Option<Diagnostic>)>, Error> {
    let reader = root.reader();
    let place = reader.resolve(&ProjectPath::literal(UNDO_LOG))?;
    let Some(log) = reader.read_resolved(&place, u64::MAX - 1)? else { return Ok(None) };
    let steps = parse(log.bytes()).ok_or_else(|| {
        let message = format!("`{UNDO_LOG}`, which a killed run left, is damaged");
        Diagnostic::error(Code::Syntax, message)
            .help("Delete it, and look for half-written definitions with `git status .taskflow`.")
    })?;
    let (folders, steps): (Vec<_>, Vec<_>) =
        steps.into_iter().partition(|step| step.hash_after == FOLDER);

    // Each file's current content and its restored content, last written first.
    let (mut files, mut was_finished) = (IndexMap::new(), true);
    for Step { path, hash_after, before } in steps.into_iter().rev() {
        if !files.contains_key(&path) {
            let found = reader.read(&path)?;
            was_finished &= hash(found.as_ref()) == hash_after;
            files.insert(path.clone(), (found.clone(), found));
        }
        let (_, restored) = &mut files[&path];
        if hash(restored.as_ref()) == hash_after {
            *restored = before;
        }
    }

    let mut undo = Transaction::default();
    if was_finished {
        // The run had finished its writes, so only the folders that it emptied may be left to
        // remove.
        let removed = files.iter().filter(|(_, (found, _))| found.is_none());
        let above =
            removed.flat_map(|(path, _)| std::iter::successors(path.parent(), ProjectPath::parent));
        BTreeSet::from_iter(above).into_iter().rev().for_each(|folder| undo.remove_folder(folder));
    } else {
        for (path, (found, restored)) in files {
            match (found, restored) {
                (Some(found), None) => undo.remove(path, found),
                (Some(found), Some(old)) => {
                    let old =
                        found.with_bytes(old.shared_bytes()).with_executable(old.is_executable());
                    if old != found {
                        undo.write_durably(path, Some(found), old);
                    }
                }
                (None, Some(old)) => undo.write_durably(path, None, old),
                (None, None) => {}
            }
        }
        folders.into_iter().rev().for_each(|folder| undo.remove_folder(folder.path));
    }
    undo.remove(place.path().clone(), log);
    let message = "an earlier command was stopped while it wrote definitions, and has been undone";
    let notice = Diagnostic::warning(Code::Undone, message)
        .help("If it was not this command, run it again.");
    Ok(Some((undo, (!was_finished).then_some(notice))))
}

fn hash(file: Option<&File>) -> String {
    file.map_or(NONE.to_owned(), |file| Digest::of_file(file.bytes()).to_string())
}

fn parse(mut log: &[u8]) -> Option<Vec<Step<'_>>> {
    let mut steps = Vec::new();
    while !log.is_empty() {
        let (line, rest) = log.split_at(log.iter().position(|byte| *byte == b'\n')? + 1);
        let mut words = str::from_utf8(line).ok()?.trim_end_matches('\n').splitn(4, ' ');
        let (hash_after, length, mode) = (words.next()?, words.next()?, words.next()?);
        let length = if length == NONE { None } else { Some(length.parse().ok()?) };
        let (bytes, rest) = rest.split_at_checked(length.unwrap_or(0))?;
        let before = length.map(|_| File::new(bytes).with_executable(mode != NONE));
        steps.push(Step { path: words.next()?.parse().ok()?, hash_after, before });
        log = rest;
    }
    Some(steps)
}
