//! The variables and the folder that a line has come to, where its text leaves that open.

use std::cell::Cell;
use std::collections::HashMap;

use camino::Utf8PathBuf;

use super::script::{Flaw, QUOTED, TEMPORARY, UNKNOWN};

const MAX_VALUES: usize = 4;
const MAX_FOLDERS: usize = 8;

/// Each step to a folder may be a link, and is looked at for every later path.
const MAX_STEPS: usize = 32;

/// An assignment may be in a branch that is not taken, so a variable keeps its earlier values.
pub(super) struct Variables {
    /// The newest comes first.
    values: HashMap<String, Vec<String>>,
    /// Which of its values each variable gives.
    pub(super) age: usize,
    /// Whether a variable that was read has a still earlier one.
    pub(super) has_earlier: Cell<bool>,
}

impl Variables {
    pub(super) fn new(home: Option<String>) -> Self {
        let known = [("HOME", home), ("TMPDIR", Some(TEMPORARY.to_owned()))].into_iter();
        let values = known.filter_map(|(name, value)| Some((name.to_owned(), vec![value?])));
        Self { values: values.collect(), age: 0, has_earlier: Cell::new(false) }
    }

    pub(super) fn get(&self, name: &str) -> Option<&str> {
        let values = self.values.get(name)?;
        self.has_earlier.set(self.has_earlier.get() || values.len() > self.age + 1);
        values.get(self.age).or(values.last()).map(String::as_str)
    }

    pub(super) fn assign(&mut self, name: &str, value: String) {
        let values = self.values.entry(name.to_owned()).or_default();
        values.insert(0, value);
        values.truncate(MAX_VALUES);
    }

    pub(super) fn replace(&mut self, name: &str, value: String) {
        self.values.insert(name.to_owned(), vec![value]);
    }
}

/// The folders that the line may be in, from the one that it starts in. The first is where it is if
/// every `cd` has worked.
#[derive(Clone)]
pub(super) struct Folders(pub(super) Vec<Utf8PathBuf>);

impl Folders {
    pub(super) fn new() -> Self {
        Self(vec![Utf8PathBuf::new()])
    }

    pub(super) fn enter(&mut self, word: &str) -> Result<(), Flaw> {
        let (folder, _) = known(word);
        self.0.iter_mut().for_each(|it| it.push(&folder));
        let is_too_deep = self.0.iter().any(|it| it.components().nth(MAX_STEPS).is_some());
        if is_too_deep { Err(Flaw::Intricate) } else { Ok(()) }
    }

    /// Adds `earlier`, where the line still is if a `cd` since then has failed or was skipped.
    pub(super) fn or(&mut self, earlier: &Self) {
        for folder in &earlier.0 {
            if !self.0.contains(folder) {
                self.0.push(folder.clone());
            }
        }
        // The last is where it is if none has worked.
        self.0.drain((MAX_FOLDERS - 1).min(self.0.len() - 1)..self.0.len() - 1);
    }
}

/// A path without what is not known of it, and whether that is all of it. A start that is not
/// known, such as `$PWD/`, is taken for the present folder.
pub(super) fn known(path: &str) -> (String, bool) {
    let rest = path.strip_prefix(UNKNOWN).map_or(path, |rest| rest.trim_start_matches('/'));
    (rest.replace(UNKNOWN, "_").replace(QUOTED, ""), !path.contains(UNKNOWN))
}
