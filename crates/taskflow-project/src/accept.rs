//! The warnings that a team has read and accepted in its config.

use std::collections::HashMap;

use taskflow_schema::{Accepted, Code, DefinitionId, Diagnostic};

use crate::Project;

impl Project {
    /// Removes the accepted warnings from `problems`. Returns, for each entry of the config's
    /// `accept`, whether it matched a warning.
    pub(crate) fn drop_accepted(&self, problems: &mut Vec<Diagnostic>) -> Vec<bool> {
        let entries = &self.config.accept;
        let mut used = vec![false; entries.len()];
        if entries.is_empty() {
            return used;
        }
        let mut defined_in: HashMap<_, Vec<_>> = HashMap::new();
        for entry in self.registry.entries() {
            defined_in.entry(entry.origin.file()).or_default().push(entry.definition.id());
        }
        problems.retain(|problem| {
            // A warning that names no definition is about the definitions in the file that it
            // points at.
            let file = problem.location.as_ref().map(|place| place.file.as_str());
            let subjects = match &problem.id {
                Some(id) => std::slice::from_ref(id),
                None => file.and(defined_in.get(&file)).map_or(&[][..], Vec::as_slice),
            };
            let mut is_kept = true;
            for (entry, used) in entries.iter().zip(&mut used) {
                if !problem.is_error() && covers(entry, problem, subjects) {
                    (*used, is_kept) = (true, false);
                }
            }
            is_kept
        });
        used
    }

    /// Removes the accepted warnings from `all`, and adds a warning for each `accept` entry that
    /// matched none.
    pub(crate) fn unaccepted(&self, mut all: Vec<Diagnostic>) -> Vec<Diagnostic> {
        let used = self.drop_accepted(&mut all);
        let entries = self.config.accept.iter().enumerate();
        all.extend(entries.filter(|(index, _)| !used[*index]).map(|(index, entry)| {
            let about = entry.id.as_ref().map(|id| format!(" about `{id}`")).unwrap_or_default();
            let code = entry.code.escape_debug();
            let message = format!("`accept` lists a `{code}` warning{about}, and there is none");
            Diagnostic::warning(Code::UnusedAccept, message)
                .at(self.config_origin.locate(&format!("accept/{index}")))
                .help("Remove the entry, or correct its `code` or `id`.")
        }));
        all
    }
}

fn covers(entry: &Accepted, warning: &Diagnostic, subjects: &[DefinitionId]) -> bool {
    entry.code == warning.code.as_str()
        && entry.id.as_ref().is_none_or(|name| subjects.iter().any(|id| name.fits(id)))
}
