//! Finds the definition that an edit names, even one with a fault.

use taskflow_resolve::{Entry, Layer, LookupError};
use taskflow_schema::{DefinitionId, Origin, Value};

use super::definition_file::DefinitionFile;
use super::draft::Draft;
use crate::Error;

/// A definition that can be edited, though it may have a fault.
pub(super) struct Found {
    pub(super) id: DefinitionId,
    pub(super) origin: Origin,
    /// The definition as `show` gives it, but with secrets unmasked. For an invalid definition, the
    /// keys in its file.
    pub(super) shown: Value,
    /// `None` if an error keeps the definition out of the registry. It is then the project's own.
    pub(super) entry: Option<Entry>,
}

impl Found {
    fn of(entry: &Entry) -> Self {
        let (id, origin) = (entry.definition.id(), entry.origin.clone());
        Self { id, origin, shown: entry.written().to_value(), entry: Some(entry.clone()) }
    }

    pub(super) fn revision(&self) -> String {
        taskflow_resolve::revision(&self.shown, &self.origin)
    }

    /// The registry's entry, if the definition is built in or comes from a pack.
    pub(super) fn built_in_or_pack_entry(&self) -> Option<&Entry> {
        self.entry.as_ref().filter(|entry| entry.layer != Layer::Project)
    }
}

impl Draft<'_> {
    pub(super) fn find(&mut self, name: &str) -> Result<Found, Error> {
        let workspace = self.after()?;
        let registry = workspace.registry();
        let (id, error) = match registry.find(name) {
            // If the project's override cannot be read, the registry holds the built-in or pack
            // definition that it overrides. The user means the override.
            Ok(entry) => match registry.require_whole(&entry.definition.id()) {
                Err(LookupError::Broken { id, cause, .. })
                    if id == cause && entry.layer != Layer::Project =>
                {
                    (id.clone(), registry.require_whole(&id).expect_err("it was broken just now"))
                }
                _ => return Ok(Found::of(entry)),
            },
            Err(error) => match &error {
                LookupError::Broken { id, .. } => (id.clone(), error),
                _ => return Err(self.not_found(name, error)),
            },
        };
        let causes = workspace.with_causes(error.into());
        let own = workspace.own_files()?.1.into_definitions();
        if let Some((definition, origin)) = own.found.into_iter().find(|(one, _)| one.id() == id) {
            return Ok(Found { id, origin, shown: definition.to_value(), entry: None });
        }
        let (_, origin) = own.invalid.into_iter().find(|(one, _)| *one == id).ok_or(causes)?;
        let shown = DefinitionFile::of(id.kind(), &origin).fields(self)?;
        Ok(Found { id, origin, shown, entry: None })
    }

    fn not_found(&self, name: &str, error: LookupError) -> Error {
        match self.personal() {
            Ok(Some(personal)) if personal.registry().find(name).is_ok() => {
                let help =
                    "It is one of your personal definitions. Run the command with `--personal`.";
                error.diagnostic().help(help).into()
            }
            _ => error.into(),
        }
    }
}
