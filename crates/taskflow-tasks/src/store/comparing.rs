//! Compares this clone's events with a remote's: takes those that are new, and names those that the
//! remote lacks.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use taskflow_fs::FsError;
use taskflow_git::{CommitId, Exchange, Outgoing, RemoteFile};
use taskflow_schema::{Code, Diagnostic, ProjectPath, TaskId};

use super::contents::Contents;
use super::index::Index;
use super::marks::Marks;
use super::paths::{OUTBOX, SYNCED, event_path, project_key, split_event_path};
use super::places::Store;
use crate::error::TaskError;
use crate::event::legacy::Legacy;
use crate::event::{Damage, EventFile, Hash, MAX_FILE_BYTES};

/// With more tasks than this, git is asked for all of them and not for each by name.
const MAX_NAMED: usize = 100;

/// The name of the index of the tasks whose events a remote has.
const FACT: &str = "synced";

/// The tasks to compare.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) enum Scope {
    #[default]
    All,
    Only(BTreeSet<TaskId>),
}

#[derive(Default)]
pub(crate) struct Comparison {
    pub(crate) scope: Scope,
    /// Whether no task can differ outside that.
    pub(crate) is_whole: bool,
    /// The tasks that have a `task.json`.
    legacy: BTreeSet<TaskId>,
    /// How many events were taken.
    pub(crate) received: usize,
    pub(crate) outgoing: Outgoing,
    /// One for each file, here or there, that holds no event and was left where it is.
    pub(crate) warnings: Vec<Diagnostic>,
    /// The tasks that will be in step once `outgoing` has been sent.
    in_step: Option<Index>,
    /// Those that were taken for it, if they still hold.
    pub(crate) marks: Option<Marks>,
}

/// The last sync that left nothing to exchange. It is a cache: without it, all tasks are compared.
#[derive(PartialEq, Serialize, Deserialize)]
struct InStep {
    remote: Hash,
    tip: CommitId,
}

/// A remote's files of one task.
type Theirs<'a> = Vec<(&'a RemoteFile, Hash, &'a str)>;

impl Scope {
    pub(crate) fn add(&mut self, task: &TaskId) {
        if let Self::Only(tasks) = self {
            tasks.insert(task.clone());
        }
    }
}

impl Store<'_> {
    /// Compares `subject` and the tasks that are known to have changed, and with `is_whole` also each
    /// whose files may have. The caller holds the clone's lock.
    pub(crate) fn compare(
        &self,
        remote: &str,
        exchange: &Exchange<'_>,
        subject: Option<TaskId>,
        is_whole: bool,
    ) -> Result<Comparison, TaskError> {
        let marks = is_whole.then(|| self.marks()).flatten();
        let index = marks.as_ref().and_then(|marks| self.index(marks, FACT, remote));
        let unknown = index.as_ref().map(Index::unknown).unwrap_or_default();
        let scope = match is_whole && index.is_none() {
            true => Scope::All,
            false => self.scope(remote, exchange, unknown.iter().cloned().chain(subject)),
        };
        let mut comparison = self.compare_in(exchange, scope)?;
        comparison.is_whole = is_whole || comparison.scope == Scope::All;
        comparison.marks = marks.filter(|_| comparison.received == 0);
        // A warning is to be given again by the next sync.
        if !comparison.warnings.is_empty() {
            self.forget_indexes(FACT);
        } else if let Some(mut index) = index {
            let compared = unknown.iter().filter(|task| !comparison.legacy.contains(*task));
            compared.for_each(|task| _ = index.confirm(task, ()));
            comparison.in_step = Some(index);
        }
        Ok(comparison)
    }

    /// `subjects`, and the tasks that have changed on either side since the last sync with `remote`.
    fn scope(
        &self,
        remote: &str,
        exchange: &Exchange<'_>,
        subjects: impl Iterator<Item = TaskId>,
    ) -> Scope {
        let last =
            self.note::<InStep>(SYNCED).filter(|it| it.remote == Hash::of(remote.as_bytes()));
        let Some(changed) = last.and_then(|last| exchange.changed_since(&last.tip)) else {
            return Scope::All;
        };
        let theirs = changed.iter().filter_map(|path| path.split('/').nth(1).map(String::from));
        let ours = self.shared.iter().flat_map(|shared| shared.names(OUTBOX));
        let tasks: BTreeSet<_> =
            theirs.chain(ours).flat_map(|it| it.parse()).chain(subjects).collect();
        if tasks.len() > MAX_NAMED { Scope::All } else { Scope::Only(tasks) }
    }

    /// How many tasks have news since the last sync, if there was one.
    pub(crate) fn unsent(&self) -> Option<usize> {
        self.note::<InStep>(SYNCED).and(self.shared.as_ref()).map(|it| it.names(OUTBOX).len())
    }

    /// Notes that the remote has all events that were compared.
    pub(crate) fn note_synced(&self, exchange: &Exchange<'_>, comparison: &mut Comparison) {
        comparison.in_step.take().map(Index::save);
        let scope = &comparison.scope;
        let remote = Hash::of(exchange.remote_name().as_bytes());
        let now = exchange.tip().map(|tip| InStep { remote, tip: tip.clone() });
        now.filter(|now| self.note(SYNCED).as_ref() != Some(now))
            .inspect(|now| self.set_note(SYNCED, now));
        for task in self.shared.iter().flat_map(|shared| shared.names(OUTBOX)) {
            if !matches!(scope, Scope::Only(tasks) if !tasks.contains(task.as_str())) {
                self.forget_note(&format!("{OUTBOX}/{task}"));
            }
        }
    }

    fn compare_in(&self, exchange: &Exchange<'_>, scope: Scope) -> Result<Comparison, TaskError> {
        let former = self.other_prefixes.iter().map(|prefix| project_key(prefix));
        let keys: Vec<_> = [self.key()].into_iter().chain(former).collect();
        let (mut tasks, folders) = match &scope {
            Scope::All => (self.folders()?.0, keys.clone()),
            Scope::Only(tasks) => {
                let folders =
                    keys.iter().flat_map(|key| tasks.iter().map(move |it| format!("{key}/{it}")));
                (tasks.clone(), folders.collect())
            }
        };
        let mut comparison = Comparison { scope, ..Comparison::default() };
        let (files, mut theirs) = (exchange.files(&folders)?, BTreeMap::<_, Theirs<'_>>::new());
        for file in &files {
            // The path is rebuilt from a task id and an event's name, so it cannot lead elsewhere.
            let place = file.path.split_once('/').and_then(|(_, path)| split_event_path(path));
            let place = place.filter(|_| file.is_plain(MAX_FILE_BYTES));
            match place.and_then(|(task, name)| Some((task, EventFile::id_in(name).ok()?, name))) {
                Some((task, id, name)) => theirs.entry(task).or_default().push((file, id, name)),
                None => comparison.warnings.push(skipped_file_warning(file, &Damage::Name)),
            }
        }
        tasks.extend(theirs.keys().cloned());
        let tasks = Vec::from_iter(tasks);
        let ours: Vec<_> = self.read_each(&tasks, Contents::without_bytes).collect();
        let of = |task| theirs.get(task).map_or(&[][..], Vec::as_slice);

        // A known event of the same length is not read. One of another length is, so that a damaged
        // copy is sent again.
        let is_known = |own: &Contents, file: &RemoteFile, id: &Hash| {
            own.purged.contains_key(id)
                || own.files.get(id).is_some_and(|it| file.has_length(it.length))
        };
        let unknown = tasks.iter().zip(&ours).flat_map(|(task, own)| {
            of(task).iter().filter(move |(file, id, _)| !is_known(own, file, id)).map(|it| it.0)
        });
        let mut texts = exchange.read(&unknown.collect::<Vec<_>>())?.into_iter();
        for (task, mut own) in tasks.iter().zip(ours) {
            let (mut held, before) = (BTreeSet::new(), comparison.received);
            for &(file, id, name) in of(task) {
                if !is_known(&own, file, &id) {
                    let bytes = texts.next().unwrap_or_default();
                    match EventFile::verified(name, bytes).and_then(|file| accepted(file, task)) {
                        Ok(_) if own.files.contains_key(&id) => {}
                        Ok(new) => {
                            self.share(task, &new).map_err(FsError::from)?;
                            comparison.received += 1;
                        }
                        Err(_) if own.files.get(&id).is_some_and(|own| own.name == name) => {
                            continue;
                        }
                        Err(damage) => {
                            comparison.warnings.push(skipped_file_warning(file, &damage));
                            continue;
                        }
                    }
                }
                held.extend(file.path.starts_with(&format!("{}/", keys[0])).then_some(id));
            }
            if comparison.received > before {
                own = self.read(task);
            }
            comparison.legacy.extend(own.has_legacy.then(|| task.clone()));
            self.erase_purged(task, &own);
            // Events that came with a `git pull` are not fetched again, so they are copied to the
            // shared folder to survive a branch switch.
            let _ = self.share_missing(task, &own);
            let purged = of(task).iter().filter(|(_, id, _)| own.purged.contains_key(id));
            comparison
                .outgoing
                .purged
                .extend(purged.flat_map(|(file, ..)| file.path.parse::<ProjectPath>()));
            // A task that was removed before anyone had it stays at home.
            let removed = own.histories.iter().filter(|history| history.is_removed());
            let private =
                removed.filter(|it| it.events.iter().all(|event| !held.contains(&event.id)));
            let private: Vec<_> = private.flat_map(|it| &it.events).map(|event| event.id).collect();
            let is_gone = !private.is_empty() && held.is_empty() && own.live().next().is_none();
            let lacking = own
                .files
                .iter()
                .filter(|(id, _)| !is_gone && !held.contains(*id) && !private.contains(id));
            let lacking =
                lacking.map(|(_, file)| self.load(task, file)).collect::<Result<Vec<_>, _>>();
            self.add_outgoing(&mut comparison.outgoing, task, &lacking.map_err(FsError::from)?);
            comparison.warnings.extend(own.damage.into_iter().map(Diagnostic::into_warning));
        }
        Ok(comparison)
    }

    pub(crate) fn add_outgoing(&self, outgoing: &mut Outgoing, task: &TaskId, files: &[EventFile]) {
        let folder = format!("{}/{task}", self.key());
        outgoing
            .added
            .extend(files.iter().map(|it| (event_path(&folder, &it.name), it.bytes.clone())));
    }

    /// The folder of this project's tasks on a remote.
    fn key(&self) -> String {
        project_key(self.repository.as_ref().map_or("".into(), |repository| repository.prefix()))
    }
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
