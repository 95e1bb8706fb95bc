//! Task ids: which task one names, and which one a new task gets.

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

    /// The id for a new task: `asked`, or else one made from `title`. A taken `asked` is an error,
    /// and a taken id from the title gets a number.
    pub(crate) fn free_id(&self, title: &str, asked: Option<&TaskId>) -> Result<TaskId, TaskError> {
        if let Some(id) = asked {
            let refusal = match self.lookup(id.as_str()) {
                _ if windows_refuses(id.as_str()) => Diagnostic::error(
                    Code::InvalidValue,
                    format!("Windows cannot have a folder called `{id}`"),
                ),
                Ok(None) => return Ok(id.clone()),
                Ok(Some(_)) | Err(_) => {
                    Diagnostic::error(Code::Exists, format!("task `{id}` exists already"))
                }
            };
            return Err(refusal.help("Choose another `--id`.").into());
        }

        let mut base = slug(&secrets::mask(title));
        if base.len() > MAX_DERIVED_ID {
            base.truncate(base[..=MAX_DERIVED_ID].rfind('-').unwrap_or(MAX_DERIVED_ID));
        }
        let base = if base.is_empty() { "task" } else { &base };
        let mut number = 1;
        loop {
            let id = if number == 1 { base.to_owned() } else { format!("{base}-{number}") };
            let id = id.parse().expect("a short slug is a task id");
            // A folder without events may hold the notes of a task that this clone has yet to see.
            let is_taken = self.reader.resolve(&folder_of(&id))?.exists()
                || !self.read(&id).histories.is_empty();
            if !is_taken && !windows_refuses(id.as_str()) {
                return Ok(id);
            }
            number += 1;
        }
    }
}
