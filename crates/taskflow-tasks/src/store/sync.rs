//! Exchanges events with other clones, through a git remote.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use taskflow_fs::FsError;
use taskflow_git::{Exchange, GitError, RemoteFile};
use taskflow_schema::{Code, Diagnostic, Subcommand, TaskId, hint, secrets};

use super::contents::KnownFile;
use super::places::{self, Store};
use crate::error::TaskError;
use crate::event::legacy::Legacy;
use crate::event::{Damage, EventFile, Hash, MAX_FILE_BYTES};

/// How often a push is tried. Each failed try means that another clone's push succeeded, so this
/// many clones can sync at once.
const MAX_ATTEMPTS: usize = 50;

/// What a sync exchanged.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct Synced {
    /// The remote, with any credential masked.
    pub remote: String,
    /// How many events came from it.
    pub received: usize,
    /// How many went to it.
    pub sent: usize,
    /// The files, here or there, that hold no event and were left where they are.
    pub warnings: Vec<Diagnostic>,
}

/// The files of all tasks, by folder and hash.
type Files<T> = BTreeMap<(TaskId, Hash), T>;

impl Store<'_> {
    /// Takes the events that `remote` has, and gives it those that it lacks.
    pub(crate) fn sync(&self, remote: Option<&str>) -> Result<Synced, TaskError> {
        let remote = remote.filter(|name| !name.is_empty() && !name.starts_with('-'));
        let remote = remote.ok_or_else(|| {
            Diagnostic::error(Code::NoRemote, "there is no remote to sync tasks with").help(hint![
                "Name one, as in ",
                Subcommand::Task.with("sync origin"),
                ", or set `\"taskRemote\": \"origin\"` in the config."
            ])
        })?;
        let repository = self.repository.as_ref().ok_or_else(|| {
            Diagnostic::error(Code::NoRepository, "the project is not in a git repository")
                .help("Run `git init`, and add a remote.")
        })?;
        let mut synced = Synced { remote: secrets::mask(remote), ..Synced::default() };
        let failure = |cause: &dyn std::fmt::Display| {
            let message = format!("could not sync tasks with `{}`: {cause}", secrets::mask(remote));
            Diagnostic::error(Code::Sync, message).help(
                "No event was lost. Check that you can fetch from it and push to it, and that no \
                 `pre-push` hook refuses, and sync again.",
            )
        };

        let (key, mut files) = (places::project_key(repository.prefix()), Files::new());
        let clone_lock = self.lock_clone();
        for task in self.folders()?.0 {
            let contents = self.read(&task);
            // Events that came with a `git pull` are not fetched again, so they are copied to the
            // shared folder to survive a branch switch.
            let _ = self.share_missing(&task, &contents);
            files.extend(contents.files.into_iter().map(|(id, file)| ((task.clone(), id), file)));
            synced.warnings.extend(contents.damage.into_iter().map(Diagnostic::into_warning));
        }
        drop(clone_lock);
        for _ in 0..MAX_ATTEMPTS {
            let exchange = repository.exchange_with(remote).map_err(|error| failure(&error))?;
            let RemoteEvents { held, mut new, refused } =
                read_remote(&exchange, &key, &files).map_err(|error| failure(&error))?;
            for former in self.other_prefixes.iter().map(|prefix| places::project_key(prefix)) {
                let events = read_remote(&exchange, &former, &files);
                new.extend(events.map_err(|error| failure(&error))?.new);
            }
            if !new.is_empty() {
                let _clone_lock = self.lock_clone();
                new.iter()
                    .try_for_each(|((task, _), file)| self.share(task, file))
                    .map_err(FsError::from)?;
            }
            synced.received += new.len();
            files.extend(new.into_iter().map(|(key, EventFile { name, bytes })| {
                (key, KnownFile { name, length: bytes.len(), bytes: None, is_shared: true })
            }));

            let lacking = files.iter().filter(|(file_key, _)| !held.contains(*file_key));
            let lacking = lacking.map(|((task, _), file)| {
                let path = places::event_path(&format!("{key}/{task}"), &file.name);
                Ok((path, self.load(task, file)?.bytes))
            });
            let lacking = lacking.collect::<Result<Vec<_>, FsError>>()?;
            let lacking: Vec<_> =
                lacking.iter().map(|(path, bytes)| (path.clone(), &bytes[..])).collect();
            if lacking.is_empty() || exchange.send(&lacking).map_err(|error| failure(&error))? {
                synced.sent = lacking.len();
                synced.warnings.extend(refused);
                return Ok(synced);
            }
        }
        Err(failure(&"other clones kept pushing first").into())
    }
}

/// The events that a remote has for one project.
#[derive(Default)]
struct RemoteEvents {
    /// The events that the remote holds, and that are intact as far as is known.
    held: BTreeSet<(TaskId, Hash)>,
    /// The remote's events that this clone lacks.
    new: Files<EventFile>,
    /// A warning for each file that is not an event.
    refused: Vec<Diagnostic>,
}

fn read_remote(
    exchange: &Exchange<'_>,
    project: &str,
    known: &Files<KnownFile>,
) -> Result<RemoteEvents, GitError> {
    let (mut events, mut wanted) = (RemoteEvents::default(), Vec::new());
    for file in exchange.files() {
        let Some(path) = file.path.strip_prefix(project).and_then(|rest| rest.strip_prefix('/'))
        else {
            continue;
        };
        // The path is rebuilt from a task id and an event's name, so it cannot lead elsewhere.
        let place = places::split_event_path(path).filter(|_| file.is_plain(MAX_FILE_BYTES));
        match place.and_then(|(task, name)| Some(((task, EventFile::id_in(name).ok()?), name))) {
            // A known event of the same length is not read. One of another length is, so that a
            // damaged copy is sent again.
            Some((key, _)) if known.get(&key).is_some_and(|own| file.has_length(own.length)) => {
                events.held.insert(key);
            }
            Some((key, name)) => wanted.push((file, key, name)),
            None => events.refused.push(skipped_file_warning(file, &Damage::Name)),
        }
    }
    let contents = exchange.read(&wanted.iter().map(|(file, ..)| *file).collect::<Vec<_>>())?;
    for ((remote, key, name), bytes) in wanted.into_iter().zip(contents) {
        match EventFile::verified(name, bytes).and_then(|file| accepted(file, &key.0)) {
            Ok(file) => {
                events.held.insert(key.clone());
                events.new.extend((!known.contains_key(&key)).then_some((key, file)));
            }
            Err(_) if known.get(&key).is_some_and(|own| own.name == name) => {}
            Err(damage) => events.refused.push(skipped_file_warning(remote, &damage)),
        }
    }
    Ok(events)
}

/// Returns `file` if it is an event of `task`, or a copy of a `task.json`.
fn accepted(file: EventFile, task: &TaskId) -> Result<EventFile, Damage> {
    if Legacy::is_copy(&file) {
        Legacy::read_copy(&file).map(|_| file)
    } else {
        file.accepted_for(task)
    }
}

fn skipped_file_warning(file: &RemoteFile, damage: &Damage) -> Diagnostic {
    let message =
        format!("the remote's `{}` is skipped, because {damage}", file.path.escape_debug());
    Diagnostic::warning(Code::DamagedEvent, message).help(format!(
        "It does no harm. To be rid of it, delete the remote's ref `{}`, and sync again.",
        taskflow_git::SYNC_REF
    ))
}
