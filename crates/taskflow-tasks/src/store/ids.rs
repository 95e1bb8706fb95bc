//! Task ids: which task one names, and which one a new task gets.

use std::collections::{BTreeMap, BTreeSet};

use taskflow_schema::Subcommand::Task;
use taskflow_schema::portable_names::windows_refuses;
use taskflow_schema::{Code, Diagnostic, TaskId, hint, near_miss, quoted_list, secrets, slug};

use super::contents::{ENDING_DIGITS, Found, MAX_STEM};
use super::paths::folder_of;
use super::places::Store;
use crate::error::TaskError;
use crate::event::TaskKey;

/// The longest id that is made from a title. Ids are typed often, so a longer one is cut at a word.
const MAX_DERIVED_ID: usize = 60;

impl Store<'_> {
    /// The task that `name` is the id of, if there is one.
    pub(crate) fn lookup(&self, name: &str) -> Result<Option<Found>, TaskError> {
        let Ok(id) = name.parse::<TaskId>() else { return Ok(None) };
        let contents = self.read(&id);
        let keys: Vec<_> = contents.live().map(|history| history.key.clone()).collect();
        match &keys[..] {
            [only] => return Ok(contents.into_task(only)),
            [] if contents.histories.is_empty() && !contents.damage.is_empty() => {
                return Err(taskflow_schema::Diagnostics::check(contents.damage)
                    .expect_err("damage is an error")
                    .into());
            }
            [] => {}
            several => {
                let message = format!(
                    "{} tasks were created independently with the id `{id}`",
                    several.len()
                );
                let ids = quoted_list(several.iter().map(TaskKey::full_id), "or");
                let help =
                    hint![format!("Name {ids}. "), Task.with("list"), " shows which is which."];
                return Err(Diagnostic::error(Code::AmbiguousTask, message).help(help).into());
            }
        }

        let Some((stem, _)) = name.rsplit_once('-').filter(|(_, end)| end.len() == ENDING_DIGITS)
        else {
            return Ok(None);
        };
        let mut folders: Vec<TaskId> = stem.parse().into_iter().collect();
        if stem.len() == MAX_STEM {
            folders.extend(
                self.folders()?.0.into_iter().filter(|folder| folder.as_str().starts_with(stem)),
            );
        }
        Ok(folders.iter().find_map(|folder| {
            let contents = self.read(folder);
            let key = contents
                .live()
                .map(|history| &history.key)
                .find(|key| key.full_id() == id)?
                .clone();
            contents.into_task(&key)
        }))
    }

    /// Like [`lookup`](Self::lookup), but a missing task is an error. The other tasks are listed
    /// only then, to suggest a similar id.
    pub(crate) fn find(&self, name: &str) -> Result<Found, TaskError> {
        if let Some(found) = self.lookup(name)? {
            return Ok(found);
        }
        let others: Vec<_> = self.folders()?.0.into_iter().filter(|id| *id != name).collect();
        let longer = || others.iter().find(|id| !name.is_empty() && id.as_str().starts_with(name));
        let suggestion = near_miss(name, &others).or_else(longer);
        let suggestion = suggestion.filter(|id| self.read(id).live().next().is_some()).cloned();
        Err(TaskError::Unknown { name: name.to_owned(), suggestion })
    }

    /// The shortest id that names the task `key`.
    pub(crate) fn id_of(&self, key: &TaskKey) -> TaskId {
        key.id_among(&self.read(&key.task))
    }
}

/// Gives out the ids of new tasks, each once.
pub(crate) struct FreeIds<'a> {
    store: &'a Store<'a>,
    given: BTreeSet<TaskId>,
    /// The last number that was tried after each stem.
    numbers: BTreeMap<String, u32>,
}

impl<'a> FreeIds<'a> {
    pub(crate) fn new(store: &'a Store<'a>) -> Self {
        Self { store, given: BTreeSet::new(), numbers: BTreeMap::new() }
    }

    /// Takes `id`. One that a task has is an error.
    pub(crate) fn reserve(&mut self, id: &TaskId) -> Result<(), TaskError> {
        let refusal = match self.store.lookup(id.as_str()) {
            _ if windows_refuses(id.as_str()) => Diagnostic::error(
                Code::InvalidValue,
                format!("Windows cannot have a folder called `{id}`"),
            ),
            Ok(None) if self.given.insert(id.clone()) => return Ok(()),
            Ok(_) | Err(_) => {
                Diagnostic::error(Code::Exists, format!("task `{id}` exists already"))
            }
        };
        Err(refusal.help("Choose another id.").into())
    }

    /// Takes an id that is made from `title`, with a number if need be.
    pub(crate) fn like(&mut self, title: &str) -> Result<TaskId, TaskError> {
        let mut stem = slug(&secrets::mask(title));
        if stem.len() > MAX_DERIVED_ID {
            stem.truncate(stem[..=MAX_DERIVED_ID].rfind('-').unwrap_or(MAX_DERIVED_ID));
        }
        let stem = if stem.is_empty() { "task" } else { &stem };
        let number = self.numbers.entry(stem.to_owned()).or_default();
        loop {
            *number += 1;
            let id = if *number == 1 { stem.to_owned() } else { format!("{stem}-{number}") };
            let id = id.parse().expect("a short slug is a task id");
            // A folder without events may hold the notes of a task that this clone has yet to see.
            let is_taken = self.store.reader.resolve(&folder_of(&id))?.exists()
                || !self.store.read(&id).histories.is_empty();
            if !is_taken && !windows_refuses(id.as_str()) && self.given.insert(id.clone()) {
                return Ok(id);
            }
        }
    }
}
