//! Compares the project's copy of a built-in or pack definition with its original.

use std::collections::{BTreeMap, BTreeSet};

use taskflow_fs::File;
use taskflow_install::masked_diff;
use taskflow_resolve::Entry;
use taskflow_schema::ProjectPath;
use taskflow_schema::secrets::{FileKind, MaskedText};

use super::eject::{original_of, with_own_text};
use super::layout::{as_text, files_of, stem};
use crate::{Error, Project};

impl Project {
    /// A unified diff from the current built-in or pack definition to the project's override of it,
    /// if they differ.
    pub fn diff_override(&self, name: &str) -> Result<Option<String>, Error> {
        let entry = self.registry.find(name)?;
        let supplied = original_of(entry)?;
        // Both definitions are serialised again, so that layout and comments do not show in the
        // diff.
        let first_part = |entry: &Entry| entry.agent()?.modules.first().cloned();
        let whole = with_own_text(&self.registry, supplied)
            .filter(|_| first_part(supplied) != first_part(entry));
        let [old, new] = [whole.as_ref().unwrap_or(supplied.written()), entry.written()]
            .map(|definition| BTreeMap::from_iter(files_of(definition, &stem(entry))));
        let paths: BTreeSet<_> = old.keys().chain(new.keys()).collect();
        let is_one_file = old.len() == 1 && new.len() == 1;
        let mut diff = String::new();
        let mut compare = |old: Option<Named<'_>>, new: Option<Named<'_>>, label: &str| {
            if old.map(|it| it.1) != new.map(|it| it.1) {
                let labels = [&supplied.layer.to_string(), label];
                diff += &masked_diff(shown(old), shown(new), labels);
            }
        };
        if is_one_file {
            // The copy may have gone from JSON to Markdown, or back.
            let label = entry.origin.file().unwrap_or("project");
            compare(old.iter().next(), new.iter().next(), label);
        } else {
            paths.into_iter().for_each(|path| {
                compare(old.get_key_value(path), new.get_key_value(path), path.as_str())
            });
        }
        Ok(Some(diff).filter(|diff| !diff.is_empty()))
    }
}

type Named<'a> = (&'a ProjectPath, &'a File);

fn shown(file: Option<Named<'_>>) -> MaskedText {
    file.map(|(path, file)| FileKind::of(path.as_str()).read(&as_text(file))).unwrap_or_default()
}
